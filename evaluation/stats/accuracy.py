"""Accuracy on 0-100, with Wilson's interval at the effective sample size."""

import math
from collections.abc import Sequence

import numpy as np

from evaluation.stats.clusters import SharedClusters
from evaluation.stats.estimate import ROUNDING, Estimate, Floats
from evaluation.stats.means import (
    SMALL_CATEGORY,
    combined_limits,
    is_near_an_end,
    macro_variance,
    wilson_interval,
)
from evaluation.text import gettext_noop

TOO_FEW = gettext_noop("No interval: it rests on one unit.")
#: The variance of a smaller category is too rough to tell how much its trials add.
_STEADY_CATEGORY = 10


def accuracy(
    categories: Sequence[Floats], shared: SharedClusters | None = None, *, answers: float
) -> Estimate:
    """The mean of the categories' means of their units' scores.

    A unit's trials are alike, so the answers are worth p(1 - p) / variance independent ones: at
    least the units, and at most all of them. At 0 and at 100 that is 0 / 0, and the units stand.
    Near an end a sample can miss the units that fail in every trial, so the interval reaches at
    least to the beta limits.
    """
    mean = math.fsum(math.fsum(units) / len(units) for units in categories) / len(categories)
    sizes = [len(units) for units in categories]
    if min(sizes) < 2:
        return Estimate(mean, note=SMALL_CATEGORY if len(sizes) > 1 else TOO_FEW)
    share = mean / 100
    variance = macro_variance([units / 100 for units in categories], shared)
    binomial = share * (1 - share)
    # Kish's effective size: unequal categories that weigh the same are worth fewer units.
    spread = shared.norm(1 / np.sqrt(sizes)) ** 2 if shared else math.fsum(1 / n for n in sizes)
    size = units = len(sizes) ** 2 / spread
    if binomial > ROUNDING and (len(sizes) == 1 or min(sizes) >= _STEADY_CATEGORY):
        most = units * answers / sum(sizes)
        size = min(max(binomial / variance if variance else math.inf, units), most)
    low, high = (100 * limit for limit in wilson_interval(share, size))
    count = shared.count if shared else sum(sizes)
    if is_near_an_end(mean, units) or is_near_an_end(np.concatenate(categories).mean(), count):
        least, most = combined_limits(categories, shared)
        low, high = min(low, least), max(high, most)
    return Estimate(mean, low, high)
