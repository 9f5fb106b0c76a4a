"""Practice: ratings that don't count, each followed by the rating that the lead intended."""

from collections.abc import Iterable, Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from evaluation.assessing.blinding import Feedback
from evaluation.assessing.kinds.rate import RateKind
from evaluation.criteria import written
from evaluation.criteria.expected_ratings import expected_values
from evaluation.models import Answer, Assessor, Criterion, Job, Kind, Study, Unit


class PracticeKind(RateKind):
    name = Kind.PRACTICE.value
    is_preliminary = gives_feedback = True
    roles = (Unit.Role.PRACTICE,)

    title = done_label = _("Practice")
    progress_text = _("Practised %(done)s of %(total)s")
    notice = _(
        "This is practice, and doesn’t count. After each attempt you see the rating that was "
        "intended."
    )
    outro = _("Practice is over. From here on your ratings count.")

    def answers(self) -> QuerySet[Answer]:
        # Where the lead has explained some of a unit's answers, the others would teach nothing.
        answers, explained = super().answers(), ~Q(expected="", explanation="")
        return answers.filter(explained | ~Exists(answers.filter(explained, unit=OuterRef("unit"))))

    def seats_and_ranks(
        self, study: Study, judged: Iterable[tuple[int, int]]
    ) -> tuple[dict[int, int], dict[int, int]]:
        """Give everyone every unit, in the order in which they were loaded."""
        units = self.answers().filter(unit__study=study).values_list("unit", flat=True)
        # With room for the turns that follow one.
        return {}, {unit: unit << 20 for unit in units}

    def open_jobs(self, assessor: Assessor, jobs: QuerySet[Job]) -> QuerySet[Job]:
        return jobs

    def feedback(
        self, answers: Sequence[Answer], attempts: Sequence[tuple[Criterion | None, str]]
    ) -> Feedback | None:
        if not (answers and all(value for _criterion, value in attempts)):
            return None
        answer = max(answers, key=lambda answer: (answer.expected, answer.explanation))
        intended = []
        for criterion, value in attempts:
            if criterion and (values := expected_values(answer.expected, criterion)):
                words = tuple(str(written(criterion, one)) for one in values)
                intended.append((criterion.name, words, value in words))
        return Feedback(tuple(intended), answer.explanation)
