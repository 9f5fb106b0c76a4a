"""How units follow one another. Each turn of a conversation is a unit.

Several units may follow the same one, where transcripts part ways. A conversation is then all that
goes back to the same first turn.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from django.db.models import QuerySet

from evaluation.db.prepared import Prepared
from evaluation.models.answers import Answer
from evaluation.models.units import Unit

#: Each turn is shown and asked with all those before it, so the work grows with their square.
MOST_TURNS = 200

_links = Prepared(
    lambda study: (
        Unit.objects.filter(study=study, follows__gt="")
        .order_by("id")
        .values_list("key", "follows")
    )
)
unit_by_key = Prepared(lambda study, key: Unit.objects.filter(study=study, key=key))
# With an equality in place of the range, SQLite goes through all of the study's later turns.
_followers = Prepared(
    lambda study, key: Unit.objects.filter(study=study, follows__gt="", follows__range=(key, key))
)
answers_with_thinking = Prepared(
    lambda unit: Answer.objects.filter(unit=unit).defer("messages", "parameters")
)


class Conversations:
    """The turns of a study, by their units' keys. A lone unit is a conversation of one turn."""

    def __init__(self, follows: Mapping[str, str]) -> None:
        #: For each unit that follows another, that other.
        self.follows = follows
        self._followers: dict[str, list[str]] = defaultdict(list)
        for key, before in follows.items():
            self._followers[before].append(key)

    @classmethod
    def of(cls, study: int) -> "Conversations":
        return cls(dict(_links(study)))

    def __bool__(self) -> bool:
        return bool(self.follows)

    def earlier(self, key: str) -> list[str]:
        """The turns before this one, the first one first. A circle ends at `MOST_TURNS`."""
        keys: list[str] = []
        while (key := self.follows.get(key, "")) and len(keys) < MOST_TURNS:
            keys.append(key)
        return keys[::-1]

    def first(self, key: str) -> str:
        return next(iter(self.earlier(key)), key)

    def turn(self, key: str) -> int:
        """The unit's place in its conversation, from 1."""
        return len(self.earlier(key)) + 1

    def in_order(self) -> list[list[str]]:
        """Each conversation of several turns, with its turns in reading order."""
        return [[key, *self.later(key)] for key in self._followers if key not in self.follows]

    def later(self, key: str) -> list[str]:
        """All the turns after this one, in reading order: each branch to its end."""
        keys, waiting = [], self._followers.get(key, [])[::-1]
        while waiting and waiting[-1] != key:
            keys.append(waiting.pop())
            waiting += self._followers.get(keys[-1], [])[::-1]
        return keys


def earlier_units(unit: Unit) -> list[Unit]:
    """The turns before this one, the first one first."""
    units: list[Unit] = []
    while unit.follows and len(units) < MOST_TURNS:
        if (before := unit_by_key.first(unit.study_id, unit.follows)) is None:
            break
        units.append(unit := before)
    return units[::-1]


def later_units(unit: Unit) -> list[Unit]:
    """All the turns after this one, each after the one that it follows."""
    units = [unit]
    for before in units:
        # Halfway through a file, they may make a circle.
        units += [it for it in _followers(unit.study_id, before.key) if it.key != unit.key]
    return units[1:]


def later_replies(answer: Answer) -> QuerySet[Answer]:
    """What its system went on to reply, in the same setup and trial."""
    same = {"system": answer.system_id, "setup": answer.setup_id, "trial": answer.trial}
    return Answer.objects.filter(unit__in=later_units(answer.unit), **same)


def earlier_replies(
    earlier: Iterable[Unit], answers: Iterable[Answer]
) -> dict[int, list[Answer | None]]:
    """By answer id: what its system replied to each of these turns, in the same setup and trial."""
    turns = [
        {reply.slot[1:]: reply for reply in answers_with_thinking(unit.pk)} for unit in earlier
    ]
    return {answer.pk: [turn.get(answer.slot[1:]) for turn in turns] for answer in answers}
