"""Means of unit scores on 0-100, with intervals."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from evaluation.stats.estimate import ROUNDING, Estimate, Floats
from evaluation.text import gettext_noop

_ONE_UNIT = gettext_noop("No interval: only one unit is rated.")
_SMALL_CATEGORY = gettext_noop("No interval: a category has only one unit.")
WILSON = gettext_noop("Wilson interval: unit scores don't vary.")


def mean_score(units: Floats) -> Estimate:
    """The mean with Student's t interval, or with the beta limits near an end of the scale."""
    return macro_score([units], too_few=_ONE_UNIT)


def macro_score(categories: Sequence[Floats], *, too_few: str = _SMALL_CATEGORY) -> Estimate:
    """The mean of the categories' means.

    If any category is near an end of the scale, the interval combines the categories' own limits.
    """
    means = np.array([math.fsum(units) / len(units) for units in categories])
    mean, sizes = math.fsum(means) / len(means), [len(units) for units in categories]
    if min(sizes) < 2:
        return Estimate(mean, note=too_few)
    if not any(map(is_near_an_end, means, sizes)):
        return _with_t_interval(mean, categories)
    limits = [_own_limits(own, units) for own, units in zip(means, categories, strict=True)]
    # MOVER (Zou and Donner 2008): on each side, the distances to the limits add up as errors do.
    below, above = np.linalg.norm(np.array(limits) - means[:, None], axis=0) / len(means)
    return Estimate(mean, max(0.0, mean - float(below)), min(100.0, mean + float(above)))


def is_near_an_end(mean: float, units: int) -> bool:
    """Whether the variance may hang on a few failures, or successes, that a sample can miss.

    It is the rule for a proportion, which wants ten of each.
    """
    distance = min(mean, 100 - mean) + ROUNDING
    return distance < 25 and units * distance / 100 < 10


def _own_limits(mean: float, units: Floats) -> tuple[float | None, float | None]:
    if is_near_an_end(mean, len(units)):
        return 100 * _beta_limit(units / 100, end=0), 100 * _beta_limit(units / 100, end=1)
    found = _with_t_interval(mean, [units])
    return found.low, found.high


def _beta_limit(shares: Floats, *, end: int) -> float:
    """The limit of the mean towards an end, 0 or 1. On 0/1 data it is close to Jeffreys'.

    Half a unit at that end stands for the failures, or successes, that the sample may have missed.
    """
    size = len(shares) + 0.5
    mean = (math.fsum(shares) + end / 2) / size
    if abs(mean - end) < ROUNDING:
        return end
    variance = (math.fsum((shares - mean) ** 2) + (end - mean) ** 2 / 2) / (size * (size + 1))
    weight = mean * (1 - mean) / variance - 1
    return float(betaincinv(mean * weight, (1 - mean) * weight, 0.975 if end else 0.025))


def _with_t_interval(mean: float, categories: Sequence[Floats]) -> Estimate:
    """Attach Student's interval, with Welch and Satterthwaite's degrees of freedom.

    Where nothing varies, t would give an interval of no width, so Wilson's stands in.
    """
    sizes = np.array([len(units) for units in categories])
    if all(np.ptp(units) < ROUNDING for units in categories):
        low, high = wilson_interval(mean / 100, int(sizes.sum()))
        return Estimate(mean, 100 * low, 100 * high, WILSON)
    variances = np.array([np.var(units, ddof=1) for units in categories]) / sizes
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    margin = float(stdtrit(freedom, 0.975)) * math.sqrt(variances.sum()) / len(categories)
    return Estimate(mean, max(0.0, mean - margin), min(100.0, mean + margin))


def wilson_interval(share: float, size: float) -> tuple[float, float]:
    """Wilson (1927), without continuity correction."""
    z = float(ndtri(0.975))
    centre = share + z**2 / (2 * size)
    margin = z * math.sqrt(max(0.0, share * (1 - share)) / size + z**2 / (4 * size**2))
    scale = 1 + z**2 / size
    low, high = (centre - margin) / scale, (centre + margin) / scale
    return (0.0 if low < ROUNDING else low, 1.0 if high > 1 - ROUNDING else high)
