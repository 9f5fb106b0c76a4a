"""Means of unit scores on 0-100, with intervals."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri, stdtrit

from evaluation.stats.estimate import ROUNDING, Estimate, Floats
from evaluation.text import gettext_noop

_ONE_UNIT = gettext_noop("No interval: only one unit is rated.")
_SMALL_CATEGORY = gettext_noop("No interval: a category has only one unit.")
WILSON = gettext_noop("Wilson interval: unit scores don't vary.")
NEAR_AN_END = gettext_noop(
    "Near an end of the scale for this many units, so the interval may be too narrow."
)


def mean_score(units: Floats) -> Estimate:
    """The mean with Student's t interval."""
    return macro_score([units], too_few=_ONE_UNIT)


def macro_score(categories: Sequence[Floats], *, too_few: str = _SMALL_CATEGORY) -> Estimate:
    """The mean of the categories' means, with Welch and Satterthwaite's degrees of freedom.

    With one category this is the plain t interval. Where nothing varies, t would give an interval
    of no width, so Wilson's stands in.
    """
    mean = math.fsum(math.fsum(units) / len(units) for units in categories) / len(categories)
    sizes = np.array([len(units) for units in categories])
    if sizes.min() < 2:
        return Estimate(mean, note=too_few)
    if all(np.ptp(units) < ROUNDING for units in categories):
        low, high = wilson_interval(mean / 100, int(sizes.sum()))
        return Estimate(mean, 100 * low, 100 * high, WILSON)
    variances = np.array([np.var(units, ddof=1) for units in categories]) / sizes
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    margin = float(stdtrit(freedom, 0.975)) * math.sqrt(variances.sum()) / len(categories)
    note = NEAR_AN_END if _is_near_an_end(mean, int(sizes.sum())) else ""
    return Estimate(mean, max(0.0, mean - margin), min(100.0, mean + margin), note)


def _is_near_an_end(mean: float, units: int) -> bool:
    """Whether the variance may hang on a few failures, or successes, that a sample can miss.

    It is the rule for a proportion, which wants ten of each. docs/accuracy.md has the coverage.
    """
    distance = min(mean, 100 - mean)
    return distance < 25 and units * distance / 100 < 10


def wilson_interval(share: float, size: float) -> tuple[float, float]:
    """Wilson (1927), without continuity correction."""
    z = float(ndtri(0.975))
    centre = share + z**2 / (2 * size)
    margin = z * math.sqrt(max(0.0, share * (1 - share)) / size + z**2 / (4 * size**2))
    scale = 1 + z**2 / size
    low, high = (centre - margin) / scale, (centre + margin) / scale
    return (0.0 if low < ROUNDING else low, 1.0 if high > 1 - ROUNDING else high)
