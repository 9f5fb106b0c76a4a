"""The rules that flag a rushing, careless or copying assessor to the lead."""

import math
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from scipy.special import bdtr

ENOUGH_JUDGMENTS = 15
ENOUGH_SHARED = 20
ENOUGH_CHECKS = 3
#: Below this, two people's judgments have next to nothing to do with each other.
UNRELATED_KAPPA = 0.2
NEARLY_ALL = 0.9
#: Nobody reads and answers a rubric's item, or marks an error, in fewer seconds.
_QUICKEST_STEP = 0.3
#: Standard errors that chance passes once in a thousand times.
_CLEARLY = 3.09
#: The couples in a team of 30.
_MOST_COUPLES = 435


class Speed(NamedTuple):
    """Median seconds. A step is a rubric's item or a marked error, or else the whole answer."""

    answer: float
    step: float


def is_rushing(own: Speed, *, count: int, others: Sequence[Speed]) -> bool:
    """Whether an assessor is far quicker than the others, and not for having had less to do."""
    usual = Speed(*map(median, zip(*others, strict=True))) if others else Speed(0, 0)
    is_quicker = own.answer < usual.answer / 3 and own.step < usual.step / 3
    return count >= ENOUGH_JUDGMENTS and (own.answer < 1 or own.step < _QUICKEST_STEP or is_quicker)


def gives_one_value(share: float, *, count: int, others_share: float | None) -> bool:
    """Whether their commonest value has too great a share, beside its share among the others."""
    if count < ENOUGH_JUDGMENTS:
        return False
    if others_share is None:
        return share >= 0.95
    return share == 1 or (share >= NEARLY_ALL and share - others_share >= 0.25)


def overlooks(share: float, *, others_share: float, counts: tuple[int, int]) -> bool:
    """Whether they give anything but their commonest value far more rarely than the others do."""
    return share <= others_share / 4 and _gap(others_share, share, counts[::-1]) > _CLEARLY


def seldom_judges(cannot: int, *, count: int) -> bool:
    return count >= ENOUGH_JUDGMENTS and cannot >= count / 2


def passes_check(right: Sequence[int], *, due: Sequence[int]) -> bool:
    """Whether a check is passed, by the right and the due decisions for each intended value.

    A fifth of a rubric's items may be wrong. But one slip aside, half of those that are met and
    half of the rest must be right, or saying yes to everything would pass where most are met.
    """
    wrong = [count - hits for hits, count in zip(right, due, strict=True)]
    return sum(wrong) <= sum(due) / 5 and all(
        misses <= max(1, count / 2) for misses, count in zip(wrong, due, strict=True)
    )


def fails_checks(passed: int, *, count: int) -> bool:
    return count >= ENOUGH_CHECKS and passed <= count / 2


def seldom_differs(differences: int, *, count: int, usual: float) -> bool:
    """Whether two assessors differ at most a third as often as with the `usual` rate of matches."""
    return count >= ENOUGH_SHARED and differences <= count * (1 - usual) / 3


def is_implausibly_identical(
    matches: int,
    *,
    count: int,
    least: float,
    other_pairs: Sequence[float],
    fallback: float | None,
    searched: int = 0,
) -> bool:
    """Whether two assessors differ far more rarely than the team's other pairs do.

    It takes honest assessors to match at the `least` rate or more. With no other pair to go by,
    they match at the `fallback` rate, or if that is None, possibly always. The more couples of a
    crowd were `searched`, the more evidence it takes (Bonferroni).
    """
    usual = max(least, median(other_pairs or [fallback or 1]))
    differences = count - matches
    # With nothing to go by, a near match may only mean an easy task, and takes more evidence.
    level = 1e-3 if other_pairs or not differences else 1e-5
    level /= max(searched / _MOST_COUPLES, 1)
    is_rare = seldom_differs(differences, count=count, usual=usual)
    return is_rare and bool(bdtr(differences, count, 1 - usual) < level)


def is_at_odds(kappa: float, *, count: int, among_others: float | None) -> bool:
    """Whether an assessor's judgments are unrelated to the others', which are to each other."""
    return (
        count >= ENOUGH_SHARED
        and kappa < UNRELATED_KAPPA
        and among_others is not None
        and among_others - kappa >= 0.3
    )


def is_beyond_chance(kappa: float | None, *, count: int) -> bool:
    """Whether two assessors are shown to agree. By chance, kappa's variance is about 1 / count."""
    return kappa is not None and kappa >= max(UNRELATED_KAPPA, _CLEARLY / math.sqrt(count))


def differs_too_often(
    share: float,
    *,
    among_others: float,
    counts: tuple[int, int],
    kappas: tuple[float | None, float | None],
) -> bool:
    """Whether an assessor differs from the others far more than they do from each other.

    Where one value is nearly always right, kappa rests on a few answers or is undefined. So a low
    one is not enough, and a wide gap in the shares will do without it.
    """
    own, among = kappas
    is_unrelated = own is not None and is_at_odds(own, count=counts[0], among_others=among)
    is_wide = share - among_others >= 0.25
    return (is_unrelated or is_wide) and _gap(share, among_others, counts) > _CLEARLY


def _gap(share: float, other: float, counts: tuple[int, int]) -> float:
    """How far one share is above another in standard errors, by Anscombe's (1948) arcsine."""
    first, second = (
        2 * math.asin(math.sqrt((part * count + 3 / 8) / (count + 3 / 4)))
        for part, count in zip((share, other), counts, strict=True)
    )
    return (first - second) / math.sqrt(sum(1 / (count + 1 / 2) for count in counts))
