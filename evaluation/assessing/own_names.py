"""The answers of a study that name their own model or maker."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from django.db.models import F, Q, QuerySet, TextField, Value

from evaluation.asking.own_names import OwnNameFinder, mask
from evaluation.assessing.transcripts.steps import spoken_in
from evaluation.db.sqlite_write_queue import BusyError
from evaluation.models import Answer, Setup, Study, Unit
from evaluation.models.conversations import MOST_TURNS
from evaluation.models.messages import Message


def find_own_names(study: Study) -> None:
    """Search the answers that haven't been searched. Must be called under the study's lock."""
    unsearched = Answer.objects.filter(unit__study=study, own_names__isnull=True)
    finders = {system.pk: OwnNameFinder(system) for system in study.systems.all()}
    turns = _FollowedTurns(study)

    @cache
    def in_earlier_history(system: int, key: str) -> set[str]:
        return names_in_history(finders[system], turns[key].history)

    columns = ("id", "system", "text", "steps", "documents", "unit__history", "unit__follows")
    thinking = F("thinking") if study.show_thinking else Value("", TextField())
    rows = unsearched.values_list(*columns, thinking, *(f"unit__{name}" for name in Unit.PROMPT))
    found = []
    for pk, system, text, steps, documents, history, follows, thought, *topic in rows.iterator(100):
        names = names_in_history(finders[system], history)
        topic += (message["content"] for message in history)
        for key in turns.before(follows):
            names |= in_earlier_history(system, key)
            topic += (getattr(turns[key], name) for name in Unit.PROMPT)
        said = [text, thought, *spoken_in(steps, with_thinking=study.show_thinking)]
        read = [step["content"] for step in steps if step["role"] == "tool"]
        read += (part for document in documents for part in document.values())
        # Who the assistant is, is not a topic.
        asked = mask(" ".join(topic), names)
        names |= _names_in(finders[system], said, read, asked=asked, is_trace=bool(steps or read))
        if names:
            found.append(Answer(pk=pk, own_names=sorted(names)))
    Answer.objects.bulk_update(found, ["own_names"], batch_size=200)
    unsearched.update(own_names=[])


def names_in_history(finder: OwnNameFinder, history: Sequence[Message]) -> set[str]:
    """The names that a history's system messages give the assistant, or that it gives itself."""
    if not history:
        return set()
    told, asked, read = (
        [message["content"] for message in history if message["role"] == role]
        for role in ("system", "user", "tool")
    )
    own = [message for message in history if message["role"] == "assistant"]
    # A history's reasoning is shown as it is stored.
    said = list(spoken_in(own, with_thinking=True))
    names = set(finder.find_in_instructions("\n".join(told)))
    return names | _names_in(finder, said, read, asked=mask(" ".join(told + asked), names))


def _names_in(
    finder: OwnNameFinder, said: list[str], read: list[str], *, asked: str, is_trace: bool = True
) -> set[str]:
    # A system that has read about ChatGPT may speak of it, whichever it is.
    names = finder.find("\n".join(filter(None, said)), prompt=" ".join([asked, *read]))
    if is_trace:
        names += finder.find_in_trace("\n".join(said + read), prompt=asked)
    return set(names)


class _FollowedTurns:
    """The turns of a study that another follows, by their keys."""

    def __init__(self, study: Study) -> None:
        self._study = study

    def before(self, follows: str) -> Iterator[str]:
        for _ in range(MOST_TURNS):
            if not follows or follows not in self._turns:
                return
            yield follows
            follows = self._turns[follows].follows

    def __getitem__(self, key: str) -> Unit:
        return self._turns[key]

    @cached_property
    def _turns(self) -> dict[str, Unit]:
        followed = self._study.units.filter(follows__gt="").values("follows")
        units = self._study.units.filter(key__in=followed)
        return {u.key: u for u in units.only("study", "key", *Unit.EARLIER, *Unit.PROMPT)}


def naming_answers(study: Study) -> QuerySet[Answer]:
    """The answers that name their own model or maker."""
    answers = Answer.objects.filter(unit__study=study)
    if answers.filter(own_names__isnull=True).exists():
        with study.locked():
            find_own_names(study)
    return answers.filter(own_names__0__isnull=False)


def undecided_answers(study: Study) -> int:
    """Count the naming answers that assessors see unmasked, though the lead hasn't chosen so.

    Every page warns of them, so the warning is left out while new answers can't be searched.
    """
    if study.mask_names:
        return 0
    shown = Q(setup__format=Setup.Format.OPEN) | Q(setup__pairwise__assessors_per_pair__gt=0)
    try:
        naming = naming_answers(study)
    except BusyError:
        return 0
    return naming.filter(shown, masked=None).exclude(unit__role=Unit.Role.RETIRED).count()
