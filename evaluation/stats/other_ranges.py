"""Means of unit scores that don't lie on 0-100: a rubric's, and sums of penalties."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evaluation.stats.clusters import SharedClusters
from evaluation.stats.estimate import ROUNDING, Estimate, Floats
from evaluation.stats.means import macro_score
from evaluation.text import gettext_noop

CUT = gettext_noop("The mean is below 0, and is cut to 0.")
CUT_CATEGORY = gettext_noop("A category’s mean is below 0, and counts uncut.")
NO_PENALTY = gettext_noop(
    "No interval: with no penalty anywhere, nothing shows how high one can be."
)


def rubric_score(
    categories: Sequence[Floats], shared: SharedClusters | None = None, *, lowest: float
) -> Estimate:
    """As for a scale from `lowest` to 100, and then cut at 0, as HealthBench's scores are."""
    found = _within(categories, shared, lowest, 100)
    cut = CUT_CATEGORY if any(units.mean() < -ROUNDING for units in categories) else ""
    if found.value is not None and found.value < -ROUNDING:
        cut = CUT
    value, low, high = (x and max(x, 0.0) for x in (found.value, found.low, found.high))
    return Estimate(value, low, high, f"{found.note} {cut}".strip())


def penalty_score(
    categories: Sequence[Floats], shared: SharedClusters | None = None, *, highest: float
) -> Estimate:
    """With the beta limits from 0 to `highest`, since a few heavy errors carry the variance."""
    if highest < ROUNDING:
        return Estimate(0.0, note=NO_PENALTY)
    return _within(categories, shared, 0, highest, always_beta=True)


def _within(
    categories: Sequence[Floats],
    shared: SharedClusters | None,
    lowest: float,
    highest: float,
    *,
    always_beta: bool = False,
) -> Estimate:
    """The mean of the categories' means, with the interval that they would have on 0-100."""
    step = (highest - lowest) / 100
    rescaled = [np.clip((units - lowest) / step, 0, 100) for units in categories]
    found = macro_score(rescaled, shared, always_beta=always_beta)
    low, high = (None if x is None else lowest + step * x for x in (found.low, found.high))
    mean = math.fsum(math.fsum(units) / len(units) for units in categories) / len(categories)
    return replace(found, value=mean, low=low, high=high)
