"""The percentile bootstrap over whole units, shared by every figure that resamples."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array
from scipy.special import ndtr, stdtrit

from evaluation.stats.estimate import ROUNDING, Estimate, Floats
from evaluation.text import gettext_noop

RESAMPLES = 1000
_ENOUGH_UNITS = 10
_CELLS_AT_ONCE = 2_000_000
_CELLS_IN_CACHE = 30_000


def resampled_totals(by_unit: csr_array, *, seed: int) -> Iterator[Floats]:
    """Draw the rows with replacement, and yield each resample's column totals, in batches."""
    units, columns = by_unit.shape
    generator = np.random.default_rng(seed)
    batch = max(1, _CELLS_AT_ONCE // max(units, columns))
    step = max(1, _CELLS_IN_CACHE // units)
    # Dense is several times as quick, where it fits.
    table = by_unit.toarray() if units * columns <= _CELLS_AT_ONCE else by_unit
    for start in range(0, RESAMPLES, batch):
        draws = np.empty((min(batch, RESAMPLES - start), units))
        for at in range(0, len(draws), step):
            part = draws[at : at + step]
            cells = generator.integers(units, size=part.shape)
            cells += units * np.arange(len(part))[:, None]
            part[:] = np.bincount(cells.ravel(), minlength=part.size).reshape(part.shape)
        yield np.asarray(draws @ table)


def with_interval(value: float, resamples: Floats, *, units: int) -> Estimate:
    """Attach the interval. Resamples in which the figure is undefined are NaN, and left out."""
    if units < 2:
        return Estimate(value, note=gettext_noop("No interval: it rests on one unit."))
    defined = resamples[~np.isnan(resamples)]
    tail = _expanded_tail(units)
    # Weibull's positions leave that share beyond each end on average. NumPy's default leaves more.
    low, high = np.quantile(defined, [tail, 1 - tail], method="weibull").tolist()
    if high - low < ROUNDING:
        return Estimate(
            value, note=gettext_noop("No interval: resampling the units doesn't change it.")
        )
    few = gettext_noop("From fewer than ten units, so the interval is probably too narrow.")
    return Estimate(value, low, high, few if units < _ENOUGH_UNITS else "")


def _expanded_tail(units: int) -> float:
    """The share to cut from each end: 2.5% with many units, and 1.9% with thirty.

    Plain percentiles act like z with a variance divided by n. These act like Student's t with
    n - 1: the expanded percentile interval (Hesterberg 2015).
    """
    return float(ndtr(stdtrit(units - 1, 0.025) * math.sqrt(units / (units - 1))))
