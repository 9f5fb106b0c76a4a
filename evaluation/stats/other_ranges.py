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
NO_ERRORS = gettext_noop(
    "No error has cost any system a point, so the upper limit rests on the penalties alone."
)
NO_PENALTIES = gettext_noop("No interval: every penalty is 0.")


def rubric_score(
    categories: Sequence[Floats], shared: SharedClusters | None = None, *, lowest: float
) -> Estimate:
    """As for a scale from `lowest` to 100, and then cut at 0, as HealthBench's scores are.

    With negative points it always has the beta limits: a sample can miss a rare, costly item,
    however far the mean is from an end.
    """
    found = score_within(categories, shared, lowest, 100, always_beta=lowest < 0)
    cut = CUT_CATEGORY if any(units.mean() < -ROUNDING for units in categories) else ""
    if found.value is not None and found.value < -ROUNDING:
        cut = CUT
    value, low, high = (x and max(x, 0.0) for x in (found.value, found.low, found.high))
    return Estimate(value, low, high, f"{found.note} {cut}".strip())


def penalty_score(
    categories: Sequence[Floats],
    shared: SharedClusters | None = None,
    *,
    highest: float,
    bad_answer: float,
) -> Estimate:
    """With the beta limits, since a few heavy errors carry the variance.

    They run from 0 to the `highest` unit score of any system. A sample can miss the heavy errors
    altogether, so that is at least the penalty of a `bad_answer`.
    """
    if not bad_answer:
        return Estimate(0.0, note=NO_PENALTIES)
    found = score_within(categories, shared, 0, max(highest, bad_answer), always_beta=True)
    return found if highest or found.note else replace(found, note=NO_ERRORS)


def score_within(
    categories: Sequence[Floats],
    shared: SharedClusters | None,
    lowest: float,
    highest: float,
    *,
    always_beta: bool,
) -> Estimate:
    """The mean of the categories' means, with the interval that they would have on 0-100."""
    step = (highest - lowest) / 100
    rescaled = [np.clip((units - lowest) / step, 0, 100) for units in categories]
    found = macro_score(rescaled, shared, always_beta=always_beta)
    low, high = (None if x is None else lowest + step * x for x in (found.low, found.high))
    mean = math.fsum(math.fsum(units) / len(units) for units in categories) / len(categories)
    return replace(found, value=mean, low=low, high=high)
