"""Where a unit stands in its conversation, in the words of a page."""

from collections.abc import Iterable
from dataclasses import dataclass

from evaluation.models import Unit
from evaluation.models.conversations import Conversations


@dataclass(frozen=True)
class Place:
    turn: int
    #: What the user said first. Many second turns have the same words, and this tells them apart.
    start: str


def first_turn(unit: Unit) -> int:
    """The number of a turn that follows no other. Its history may hold earlier ones."""
    return 1 + sum(message["role"] == "user" for message in unit.history)


def places_of(units: Iterable[Unit]) -> dict[int, Place]:
    """By id, the place of each of a study's units that is not a first turn."""
    units = [unit for unit in units if unit.follows or first_turn(unit) > 1]
    if not units:
        return {}
    conversations = Conversations.of(study := units[0].study_id)
    keys = {conversations.first(unit.key) for unit in units}
    firsts = {unit.key: unit for unit in Unit.objects.filter(study=study, key__in=keys)}
    places = {}
    for unit in units:
        first = firsts.get(conversations.first(unit.key), unit)
        said = (message["content"] for message in first.history if message["role"] == "user")
        turn = first_turn(first) + len(conversations.earlier(unit.key))
        places[unit.pk] = Place(turn, next(said, first.opening))
    return places


def prompt_of(unit: Unit) -> str:
    """What the user says in this turn."""
    texts = filter(None, (getattr(unit, name) for name in Unit.PROMPT))
    return "\n\n".join(texts) or unit.choice_question
