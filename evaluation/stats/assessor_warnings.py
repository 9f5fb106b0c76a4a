"""The rules that flag a rushing, careless or copying assessor to the lead."""

from collections.abc import Sequence
from statistics import median

from scipy.special import bdtr

ENOUGH_JUDGMENTS = 15
ENOUGH_SHARED = 20
ENOUGH_CHECKS = 3
#: Below this, two people's judgments have next to nothing to do with each other.
UNRELATED_KAPPA = 0.2


def is_rushing(seconds: float, *, count: int, others: Sequence[float]) -> bool:
    """Whether an assessor's median time for an item is far below the other assessors'."""
    return count >= ENOUGH_JUDGMENTS and seconds < max(1, median(others or [0]) / 3)


def gives_one_value(share: float, *, count: int, others_share: float | None) -> bool:
    """Whether their commonest value has too great a share, beside its share among the others."""
    if count < ENOUGH_JUDGMENTS:
        return False
    if others_share is None:
        return share >= 0.95
    return share == 1 or (share >= 0.9 and share - others_share >= 0.25)


def seldom_judges(cannot: int, *, count: int) -> bool:
    return count >= ENOUGH_JUDGMENTS and cannot >= count / 2


def fails_checks(passed: int, *, count: int) -> bool:
    return count >= ENOUGH_CHECKS and passed <= count / 2


def is_implausibly_identical(
    matches: int, *, count: int, chance: float, other_pairs: Sequence[float], fallback: float
) -> bool:
    """Whether two assessors differ far more rarely than the team's other pairs do.

    With no other pair to go by, it takes honest assessors to match at the `fallback` rate.
    """
    usual = max(chance, 0.7, median(other_pairs or [fallback]))
    differences = count - matches
    # With nothing to go by, a near match may only mean an easy task, and takes more evidence.
    level = 1e-3 if other_pairs or not differences else 1e-5
    return (
        count >= ENOUGH_SHARED
        and differences <= count * (1 - usual) / 3
        and bool(bdtr(differences, count, 1 - usual) < level)
    )


def is_at_odds(kappa: float, *, count: int, among_others: float | None) -> bool:
    """Whether an assessor's judgments are unrelated to the others', which are to each other."""
    return (
        count >= ENOUGH_SHARED
        and kappa < UNRELATED_KAPPA
        and among_others is not None
        and among_others - kappa >= 0.3
    )
