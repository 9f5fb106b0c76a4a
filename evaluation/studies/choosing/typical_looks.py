"""What the stopping rule does with a sample that has exactly the expected mean and spread.

About half of real studies stop sooner than that, and half later.
"""

from bisect import bisect_left

import numpy as np

from evaluation.stats.estimate import Floats
from evaluation.stats.look_plan import LEAST_UNITS, Verdict, look_levels, look_sizes
from evaluation.stats.stopping import StoppingRule, decide

#: The search for enough units ends here.
MOST_UNITS = 20_000
#: In standard errors, how far below its expectation a mean falls one time in five.
_UNLUCKY = 0.84


def closing_look(
    rule: StoppingRule, deviations: Floats, *, gap: float, pairs: int
) -> tuple[int, Verdict]:
    """The units of the look that closes a pair, and its verdict.

    `deviations` has each planned unit's, which is 0 where the two answers are identical.
    """
    planned = len(deviations)
    for size, level in zip(look_sizes(planned), look_levels(planned, pairs), strict=True):
        verdict = _verdict(rule, _sample(deviations[:size], gap), level)
        if verdict != Verdict.OPEN:
            return size, verdict
    return planned, Verdict.UNDECIDED


def units_to_pass(rule: StoppingRule, deviation: float, *, pairs: int) -> int | None:
    """The units with which the baseline's equal is found no worse four times in five."""

    def passes(units: int) -> bool:
        sample = _sample(np.full(units, deviation), 0) - _UNLUCKY * deviation / np.sqrt(units)
        return _verdict(rule, sample, look_levels(units, pairs)[-1]) == Verdict.NO_WORSE

    found = bisect_left(range(MOST_UNITS + 1), True, lo=LEAST_UNITS, key=passes)
    return found if found <= MOST_UNITS else None


def _sample(deviations: Floats, gap: float) -> Floats:
    sample, differs = np.zeros(len(deviations)), deviations > 0
    if differs.any():
        swings = deviations[differs] * np.resize([1, -1], differs.sum())
        sample[differs] = gap + swings - swings.mean()
    return sample


def _verdict(rule: StoppingRule, differences: Floats, level: float) -> Verdict:
    possible = differences.clip(-rule.widest, rule.widest)
    return decide(rule, {(0, 1): possible}, level=level, is_last=False)[0, 1].verdict
