"""The order in which a unit's options are shown. An order lists their own numbers, from 1."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from evaluation.models import Unit
from evaluation.seeded_random import draw

Order = tuple[int, ...]

_STAYS_LAST = re.compile(
    r"\b(none|all|neither|both) of (the )?(above|these|them|the options|the others)\b"
    r"|^\W*(both|neither|none|all|둘 ?다( 아[니님]\S*)?)\W*$"
    r"|(위|이상|보기)\S* ?(의 |중에? ?)?((보기|내용|것)\S* ?(중에? ?)?)?"
    r"(모두|전부|어느 것도|(정)?답\S* 없|없[음다])"
    r"|^\W*(정답|답|해당( ?사항)?)[이은]? ?없(음|다|습니다)\W*$"
    r"|^\W*모두 ?(맞|옳|정답|아니|틀리|해당)\S*\W*$",
    re.IGNORECASE,
)
_LABEL = r"(?:\(?[A-E]\)?|[①-⑤]|\([1-5]\)|[1-5]번)"
_NAMES_OTHERS = re.compile(
    rf"(?:(?:[Bb]oth|[Nn]either|[Oo]nly) )?{_LABEL}"
    rf"(?:(?:, | and | n?or |[과와] ){_LABEL})+\W*(?:모두|only)?\W*"
)


def format_order(order: Order) -> str:
    return "|".join(map(str, order))


def parse_order(text: str, unit: Unit) -> Order:
    """A stored order. An empty one is the unit's own."""
    return tuple(map(int, text.split("|"))) if text else tuple(range(1, len(unit.options) + 1))


def movable(unit: Unit) -> list[int]:
    """The options that may change places. None may if one names others by their labels."""
    if any(_NAMES_OTHERS.fullmatch(option) for option in unit.options):
        return []
    return [n for n, option in enumerate(unit.options, 1) if not _STAYS_LAST.search(option)]


def arrange(unit: Unit, *, key_place: int, luck: tuple[object, ...], seed: int) -> Order:
    """The correct option at this place, counted from 0 in a circle, and the rest at random."""
    free = movable(unit)
    order = sorted(free, key=lambda number: draw(seed, *luck, number))
    if unit.correct in order:
        order.remove(unit.correct)
        order.insert(key_place % len(free), unit.correct)
    return (*order, *(n for n in range(1, len(unit.options) + 1) if n not in free))


class Shuffler:
    """Spreads the correct option evenly over the places, within each trial and over all of them.

    Units with k movable options take turns in blocks of k, and each trial moves the key on by one.
    """

    def __init__(
        self, units: Sequence[Unit], shown: Iterable[tuple[int, int, int, str]], seed: int
    ) -> None:
        """`shown` has the unit, setup, trial and order of the answers that there are."""
        self._seed = seed
        self._turns: dict[int, int] = {}
        counts: dict[int, int] = defaultdict(int)
        for unit in units:
            if unit.correct in (free := movable(unit)):
                self._turns[unit.pk] = counts[len(free)]
                counts[len(free)] += 1
        self._shown: dict[tuple[int, int], dict[int, str]] = defaultdict(dict)
        for unit_id, setup, trial, order in shown:
            self._shown[unit_id, setup].setdefault(trial, order)

    def order(self, unit: Unit, *, setup: int, trial: int, trials: int) -> Order:
        shown = self._shown.get((unit.pk, setup), {})
        # What one system was shown holds for the rest, whatever has changed in the study since.
        if trial in shown:
            return parse_order(shown[trial], unit)
        if shown and unit.correct:
            earlier = min(shown)
            place = parse_order(shown[earlier], unit).index(unit.correct) + trial - earlier
        else:
            place = self._first_place(unit, trials) + trial - 1
        return arrange(unit, key_place=place, luck=("order", unit.key, trial), seed=self._seed)

    def _first_place(self, unit: Unit, trials: int) -> int:
        size = max(len(movable(unit)), 1)
        block, turn = divmod(self._turns.get(unit.pk, 0), size)
        # Each unit starts where the one before ended, and a step further once a round has closed.
        rounds = turn // (size // math.gcd(trials, size))
        return draw(self._seed, "block", size, block) + turn * trials + rounds
