"""Intraclass correlations: Shrout and Fleiss (1979), two-way random effects, absolute agreement."""

import numpy as np
from scipy.sparse import csr_array

from evaluation.stats.bootstrap import resampled_totals, with_interval
from evaluation.stats.estimate import ROUNDING, Estimate, Floats, Integers
from evaluation.text import gettext_noop

ICC = ("icc_2_1", "icc_2_k")
_UNDEFINED = gettext_noop("The items’ ratings vary too little for an intraclass correlation.")


def intraclass(ratings: Floats, units: Integers, *, seed: int) -> dict[str, Estimate]:
    """Both ICCs, from items × assessors with no gaps. `units` holds each item's unit."""
    # Whole numbers, so these sums are exact in any order.
    sums = np.column_stack(
        [np.ones(len(ratings)), (ratings**2).sum(axis=1), ratings.sum(axis=1) ** 2, ratings]
    )
    numbers = np.unique(units, return_inverse=True)[1]
    by_unit = csr_array((np.ones(len(units)), (numbers, np.arange(len(units))))) @ csr_array(sums)
    observed = _correlations(sums.sum(axis=0)[None])[0]
    resamples = np.concatenate([_correlations(t) for t in resampled_totals(by_unit, seed=seed)])
    return {
        name: Estimate(note=_UNDEFINED)
        if np.isnan(value)
        else with_interval(float(value), resamples[:, place], units=by_unit.shape[0])
        for place, (name, value) in enumerate(zip(ICC, observed, strict=True))
    }


def _correlations(totals: Floats) -> Floats:
    n, squares, item_squares, columns = totals[:, 0], totals[:, 1], totals[:, 2], totals[:, 3:]
    k = columns.shape[1]
    level = columns.sum(axis=1) ** 2 / (n * k)
    of_items, of_assessors = item_squares / k - level, (columns**2).sum(axis=1) / n - level
    freedom = np.where(n > 1, n - 1, np.nan)
    items, assessors = of_items / freedom, of_assessors / (k - 1)
    error = (squares - level - of_items - of_assessors) / (freedom * (k - 1))
    single = items + (k - 1) * error + k * (assessors - error) / n
    mean = items + (assessors - error) / n
    variances = np.column_stack([single, mean])
    return np.asarray((items - error)[:, None] / np.where(variances > ROUNDING, variances, np.nan))
