"""The answers of a study that name their own model or maker."""

from collections.abc import Iterator
from functools import cached_property

from django.db.models import F, Q, QuerySet, TextField, Value

from evaluation.asking.own_names import OwnNameFinder
from evaluation.assessing.transcripts.steps import spoken_in
from evaluation.models import Answer, Setup, Study, Unit
from evaluation.models.conversations import MOST_TURNS


def find_own_names(study: Study) -> None:
    """Search the answers that haven't been searched. Must be called under the study's lock."""
    unsearched = Answer.objects.filter(unit__study=study, own_names__isnull=True)
    finders = {system.pk: OwnNameFinder(system) for system in study.systems.all()}
    topics = _Topics(study)
    columns = ("id", "system", "text", "steps", "documents", "unit__history", "unit__follows")
    thinking = F("thinking") if study.show_thinking else Value("", TextField())
    rows = unsearched.values_list(*columns, thinking, *(f"unit__{name}" for name in Unit.PROMPT))
    found = []
    for pk, system, text, steps, documents, history, follows, thought, *topic in rows.iterator(100):
        results = [step["content"] for step in steps if step["role"] == "tool"]
        said = [text, thought, *spoken_in(steps, with_thinking=study.show_thinking)]
        topic += (*topics.before(follows), *(message["content"] for message in history))
        asked, finder = " ".join(topic), finders[system]
        # A system that has read about ChatGPT may speak of it, whichever it is.
        read = [*results, *(part for document in documents for part in document.values())]
        names = finder.find("\n".join(filter(None, said)), prompt=" ".join([asked, *read]))
        if steps:
            trace = "\n".join([*said, *results])
            names = sorted({*names, *finder.find_in_trace(trace, prompt=asked)})
        if names:
            found.append(Answer(pk=pk, own_names=names))
    Answer.objects.bulk_update(found, ["own_names"], batch_size=200)
    unsearched.update(own_names=[])


class _Topics:
    """What the user has said in the earlier turns of a study's conversations."""

    def __init__(self, study: Study) -> None:
        self._study = study

    def before(self, follows: str) -> Iterator[str]:
        for _ in range(MOST_TURNS):
            if not follows or follows not in self._turns:
                return
            follows, *texts = self._turns[follows]
            yield from texts

    @cached_property
    def _turns(self) -> dict[str, list[str]]:
        followed = self._study.units.filter(follows__gt="").values("follows")
        units = self._study.units.filter(key__in=followed)
        return {key: rest for key, *rest in units.values_list("key", "follows", *Unit.PROMPT)}


def naming_answers(study: Study) -> QuerySet[Answer]:
    """The answers that name their own model or maker."""
    answers = Answer.objects.filter(unit__study=study)
    if answers.filter(own_names__isnull=True).exists():
        with study.locked():
            find_own_names(study)
    return answers.filter(own_names__0__isnull=False)


def undecided_answers(study: Study) -> int:
    """Count the naming answers that assessors see unmasked, though the lead hasn't chosen so."""
    if study.mask_names:
        return 0
    shown = Q(setup__format=Setup.Format.OPEN) | Q(setup__pairwise__assessors_per_pair__gt=0)
    return (
        naming_answers(study)
        .filter(shown, masked=None)
        .exclude(unit__role=Unit.Role.RETIRED)
        .count()
    )
