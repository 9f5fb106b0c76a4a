"""Accuracy on 0-100, with Wilson's interval at the effective sample size."""

import math
from collections.abc import Sequence

import numpy as np

from evaluation.stats.estimate import ROUNDING, Estimate, Floats
from evaluation.stats.means import wilson_interval
from evaluation.text import gettext_noop

_TOO_FEW = gettext_noop("No interval: it rests on one unit.")
_SMALL_CATEGORY = gettext_noop("No interval: a category has only one unit.")


def accuracy(categories: Sequence[Floats], *, answers: int) -> Estimate:
    """The mean of the categories' means of their units' scores.

    A unit's trials are alike, so the answers are worth p(1 - p) / variance independent ones: at
    least the units, and at most all of them. At 0 and at 100 that is 0 / 0, and the units stand.
    """
    mean = math.fsum(math.fsum(units) / len(units) for units in categories) / len(categories)
    sizes = [len(units) for units in categories]
    if min(sizes) < 2:
        return Estimate(mean, note=_SMALL_CATEGORY if len(sizes) > 1 else _TOO_FEW)
    share = mean / 100
    variance = math.fsum(np.var(c / 100, ddof=1) / len(c) for c in categories) / len(sizes) ** 2
    binomial = share * (1 - share)
    size = float(sum(sizes))
    if binomial > ROUNDING:
        size = min(max(binomial / variance if variance else math.inf, size), answers)
    low, high = wilson_interval(share, size)
    return Estimate(mean, 100 * low, 100 * high)
