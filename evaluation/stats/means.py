"""Means of unit scores on 0-100, with intervals."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import betaincinv, ndtri, stdtrit

from evaluation.stats.clusters import SharedClusters
from evaluation.stats.estimate import ROUNDING, Estimate, Floats
from evaluation.text import gettext_noop

ONE_UNIT = gettext_noop("No interval: only one unit is rated.")
SMALL_CATEGORY = gettext_noop("No interval: a category has only one unit.")
WILSON = gettext_noop("Wilson interval: unit scores don't vary.")


def macro_score(
    categories: Sequence[Floats],
    shared: SharedClusters | None = None,
    *,
    always_beta: bool = False,
) -> Estimate:
    """The mean of the categories' means, which with one category is a plain mean.

    The interval is Student's t. If any category is near an end of the scale, or with `always_beta`,
    it combines the categories' own limits.
    `shared` is for categories that aren't independent.
    """
    means = np.array([math.fsum(units) / len(units) for units in categories])
    mean, sizes = math.fsum(means) / len(means), [len(units) for units in categories]
    if min(sizes) < 2:
        return Estimate(mean, note=SMALL_CATEGORY if len(sizes) > 1 else ONE_UNIT)
    if not always_beta and not any(map(is_near_an_end, means, sizes)):
        return _with_t_interval(mean, categories, shared)
    return Estimate(mean, *combined_limits(categories, shared, always_beta=always_beta))


def is_near_an_end(mean: float, units: float) -> bool:
    """Whether the variance may hang on a few failures, or successes, that a sample can miss.

    It is the rule for a proportion, which wants ten of each.
    """
    distance = min(mean, 100 - mean) + ROUNDING
    return distance < 25 and units * distance / 100 < 10


def macro_variance(categories: Sequence[Floats], shared: SharedClusters | None) -> float:
    """The variance of the mean of the categories' means."""
    if shared:
        return shared.variance(categories) / len(categories) ** 2
    return math.fsum(np.var(c, ddof=1) / len(c) for c in categories) / len(categories) ** 2


def combined_limits(
    categories: Sequence[Floats], shared: SharedClusters | None = None, *, always_beta: bool = False
) -> tuple[float, float]:
    """The limits of the mean of the categories' means, combined from each category's own.

    As in MOVER (Zou and Donner 2008), the distances to the limits on each side add up as errors do.
    """
    own = np.array([_own_limits(units, always_beta) for units in categories])
    mean, size = math.fsum(own[:, 0]) / len(own), len(own)
    distances = own[:, 1:] - own[:, :1]
    below, above = map(shared.norm, distances.T) if shared else np.linalg.norm(distances, axis=0)
    low, high = max(0.0, mean - float(below) / size), min(100.0, mean + float(above) / size)
    variance = macro_variance(categories, shared)
    if size == 1 or variance < ROUNDING:
        return low, high
    # MOVER keeps each category's skew. A mean of many has less, and needs a longer short side.
    least, most = (_beta_quantile(mean, variance, end=end) for end in (0, 100))
    return min(low, least), max(high, most)


def _own_limits(units: Floats, always_beta: bool) -> tuple[float, float | None, float | None]:
    """One category's mean, and its lower and upper limit."""
    mean = math.fsum(units) / len(units)
    if always_beta or is_near_an_end(mean, len(units)):
        return mean, beta_limit(units, end=0), beta_limit(units, end=100)
    found = _with_t_interval(mean, [units])
    return mean, found.low, found.high


def beta_limit(units: Floats, *, end: int, added: float = 0.5, tail: float = 0.025) -> float:
    """The limit of the mean towards an end, 0 or 100. On right-or-wrong data it is near Jeffreys'.

    What is `added` at that end stands for the failures, or successes, that the sample may miss.
    """
    size = len(units) + added
    mean = (math.fsum(units) + end * added) / size
    if abs(mean - end) < ROUNDING:
        return end
    squares = math.fsum((units - mean) ** 2) + (end - mean) ** 2 * added
    return _beta_quantile(mean, squares / (size * (size + 1)), end=end, tail=tail)


def _beta_quantile(mean: float, variance: float, *, end: int, tail: float = 0.025) -> float:
    """The point with the `tail` between it and an end, in the beta distribution on 0-100."""
    weight, share = mean * (100 - mean) / variance - 1, mean / 100
    below = 1 - tail if end else tail
    return 100 * float(betaincinv(share * weight, (1 - share) * weight, below))


def _with_t_interval(
    mean: float, categories: Sequence[Floats], shared: SharedClusters | None = None
) -> Estimate:
    """Attach Student's interval, with Welch and Satterthwaite's degrees of freedom.

    Where nothing varies, t would give an interval of no width, so Wilson's stands in.
    """
    sizes = np.array([len(units) for units in categories])
    if all(np.ptp(units) < ROUNDING for units in categories):
        low, high = wilson_interval(mean / 100, shared.count if shared else int(sizes.sum()))
        return Estimate(mean, 100 * low, 100 * high, WILSON)
    variances = np.array([np.var(units, ddof=1) for units in categories]) / sizes
    variance, doubt = variances.sum(), (variances**2 / (sizes - 1)).sum()
    if shared:
        variance = shared.variance(categories)
        doubt = shared.norm(variances / np.sqrt(sizes - 1)) ** 2
    freedom = variances.sum() ** 2 / doubt
    margin = float(stdtrit(freedom, 0.975)) * math.sqrt(variance) / len(categories)
    return Estimate(mean, max(0.0, mean - margin), min(100.0, mean + margin))


def wilson_interval(share: float, size: float) -> tuple[float, float]:
    """Wilson (1927), without continuity correction."""
    z = float(ndtri(0.975))
    centre = share + z**2 / (2 * size)
    margin = z * math.sqrt(max(0.0, share * (1 - share)) / size + z**2 / (4 * size**2))
    scale = 1 + z**2 / size
    low, high = (centre - margin) / scale, (centre + margin) / scale
    return (0.0 if low < ROUNDING else low, 1.0 if high > 1 - ROUNDING else high)
