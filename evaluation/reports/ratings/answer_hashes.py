"""A hash for each open answer, to find the same ones among a whole study's in one pass."""

from collections.abc import Callable, Hashable, Iterator
from typing import NamedTuple

from django.db.models import TextField
from django.db.models.functions import Cast

from evaluation.models import Answer, Setup, Study, Unit
from evaluation.models.conversations import Conversations


class HashedAnswer(NamedTuple):
    unit: str
    setup: int
    trial: int
    system: str
    #: Of its text, steps and documents, and those of the system's replies to the earlier turns.
    hash: int


def hashed_answers(study: Study, normalize: Callable[[str], Hashable]) -> Iterator[HashedAnswer]:
    """The answers to test units. `normalize` takes from a text what makes no difference."""
    answers = Answer.objects.filter(unit__study=study, setup__format=Setup.Format.OPEN)
    slot = ("unit__key", "setup", "trial", "system__name")
    as_stored = (Cast(name, TextField()) for name in ("steps", "documents"))
    rows = answers.values_list(*slot, "text", *as_stored)
    own = {row[:4]: hash((normalize(row[4]), row[5:])) for row in rows.iterator()}
    conversations = Conversations.of(study.pk)
    keys = study.units.filter(role=Unit.Role.TEST).values_list("key", flat=True)
    turns = {key: [*conversations.earlier(key), key] for key in keys}
    for unit, setup, trial, system in own:
        if chain := turns.get(unit):
            replies = tuple([own.get((turn, setup, trial, system)) for turn in chain])
            yield HashedAnswer(unit, setup, trial, system, hash(replies))
