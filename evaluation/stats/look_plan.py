"""When a study that may stop early is looked at, and what a look can say."""

from enum import StrEnum, auto

LEAST_UNITS = 20
#: The units that a pair must share to get a verdict.
LEAST_SHARED = 10
_LOOKS = 5
#: The chance of any wrong verdict that the last look may spend, and all the others together.
_LAST_LEVEL, _EARLIER_LEVELS = 0.03, 0.02


class Verdict(StrEnum):
    OPEN = auto()
    A = auto()
    B = auto()
    EQUIVALENT = auto()
    NO_WORSE = auto()
    WORSE = auto()
    #: Closed with no finding: at the last look, or because one of the two was beaten.
    UNDECIDED = auto()


def look_sizes(planned: int) -> list[int]:
    """How many units each look is at: a fifth of them, two fifths, and so on."""
    sizes = (-(-planned * fifths // _LOOKS) for fifths in range(1, _LOOKS + 1))
    return [size for size in sizes if size >= LEAST_UNITS]


def look_levels(planned: int, pairs: int) -> list[float]:
    """Each look's two-sided level for one pair, by Bonferroni's rule."""
    looks = len(look_sizes(planned))
    levels = [
        _LAST_LEVEL if n == looks else _EARLIER_LEVELS / (looks - 1) for n in range(1, looks + 1)
    ]
    return [level / pairs for level in levels]
