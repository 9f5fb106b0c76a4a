"""Practice: ratings that don't count, each followed by the rating that the lead intended."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from evaluation.assessing.blinding import Feedback
from evaluation.assessing.fields import Decision
from evaluation.assessing.kinds.rate import RateKind
from evaluation.assessing.kinds.rate_field import RatingField
from evaluation.assessing.kinds.spans_field import SpansField
from evaluation.criteria.base import PlacedError
from evaluation.criteria.expected_ratings import expectation_of
from evaluation.criteria.spans import Span
from evaluation.models import Answer, Assessor, Job, Kind, Study, Unit

_LONGEST_QUOTE = 120


@dataclass(frozen=True)
class ChecklistFeedback:
    """How an attempt at a rubric went. Only the items that differ are named."""

    title: str
    total: int
    #: Each item's number, its text and what was intended.
    misses: tuple[tuple[int, str, str], ...]

    @property
    def met(self) -> int:
        return self.total - len(self.misses)


@dataclass(frozen=True)
class PracticeFeedback(Feedback):
    checklists: tuple[ChecklistFeedback, ...]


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
        self, study: Study, units: Collection[int], judged: Collection[tuple[int, int]]
    ) -> tuple[dict[int, int], dict[int, int]]:
        """Give everyone every unit, in the order in which they were loaded."""
        # With room for the turns that follow one.
        return {}, {unit: unit << 20 for unit in units}

    def open_jobs(self, assessor: Assessor, jobs: QuerySet[Job]) -> QuerySet[Job]:
        return jobs.none() if assessor.practised_earlier else jobs

    def feedback(
        self, answers: Sequence[Answer], attempts: Sequence[tuple[Decision, str]]
    ) -> Feedback | None:
        if not (answers and all(value for _decision, value in attempts)):
            return None
        answer = max(answers, key=lambda answer: (answer.expected, answer.explanation))
        intended, rubrics = [], defaultdict(list)
        for field, value in attempts:
            assert isinstance(field, RatingField)
            if wanted := expectation_of(answer.expected, field.criterion, field.part):
                given = field.given(value, field.answers.index(answer.pk))
                is_met = given is not None and wanted.is_met(given)
                words = tuple(_said(word, field, answer) for word in wanted.words)
                if item := field.rubric_item:
                    rubrics[field.criterion].append((item.text, words[0], is_met))
                else:
                    intended.append((field.criterion.caption, words, is_met))
        checklists = (_summed_up(criterion.caption, rows) for criterion, rows in rubrics.items())
        return PracticeFeedback(tuple(intended), answer.explanation, tuple(checklists))


def _said(word: str, field: RatingField, answer: Answer) -> str:
    """An intended value. An error's comes with its words, masked as the page has them."""
    if not isinstance(word, PlacedError):
        return word
    assert isinstance(field, SpansField)
    end = min(word.end, len(answer.text))
    if word.start >= end:
        return word
    stored = Span(start=word.start, end=end, label="", severity="")
    [span] = field.shown.to_shown([stored], answer.pk)
    quote = Truncator(field.shown.text[span["start"] : span["end"] or 0]).chars(_LONGEST_QUOTE)
    return f"{word} “{quote}”" if quote else word


def _summed_up(title: str, rows: Sequence[tuple[str, str, bool]]) -> ChecklistFeedback:
    misses = ((n, text, word) for n, (text, word, is_met) in enumerate(rows, 1) if not is_met)
    return ChecklistFeedback(title, len(rows), tuple(misses))
