"""The percentile bootstrap over whole units, shared by every figure that resamples."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from pandas.util import hash_array
from scipy.sparse import csr_array
from scipy.special import ndtr, stdtrit

from evaluation.stats.estimate import ROUNDING, Estimate, Floats
from evaluation.text import gettext_noop

RESAMPLES = 1000
ENOUGH_UNITS = 10
TOO_FEW = gettext_noop("No interval: it rests on fewer than ten units.")
CONSTANT = gettext_noop("No interval: resampling the units doesn't change it.")
_CELLS_AT_ONCE = 2_000_000
_CELLS_IN_CACHE = 30_000


def resampled_totals(by_unit: csr_array, *, seed: int) -> Iterator[Floats]:
    """Draw the rows with replacement, and yield each resample's column totals, in batches."""
    by_unit = _sorted_by_content(by_unit)
    units, columns = by_unit.shape
    draws, batch = _draws(units, seed), max(1, _CELLS_AT_ONCE // max(units, columns))
    # Dense is several times as quick, where it fits.
    table = by_unit.toarray() if units * columns <= _CELLS_AT_ONCE else by_unit
    for start in range(0, RESAMPLES, batch):
        yield np.asarray(draws[start : start + batch].astype(float) @ table)


@lru_cache(maxsize=2)
def _draws(units: int, seed: int) -> NDArray[np.uint8]:
    """Resamples × units: how often each is drawn. Figures on as many units share them.

    A unit is drawn once on average, and 256 times with a chance below 1e-500.
    """
    generator, step = np.random.default_rng(seed), max(1, _CELLS_IN_CACHE // units)
    draws = np.empty((RESAMPLES, units), dtype=np.uint8)
    for at in range(0, RESAMPLES, step):
        part = draws[at : at + step]
        cells = generator.integers(units, size=part.shape)
        cells += units * np.arange(len(part))[:, None]
        part[:] = np.bincount(cells.ravel(), minlength=part.size).reshape(part.shape)
    return draws


def _sorted_by_content(by_unit: csr_array) -> csr_array:
    """Order the rows by what they hold, so that no name decides which units a resample draws.

    Rows and columns arrive in the order of names. Each is therefore hashed by its values, and by
    the hashes of the columns or rows in which those stand.
    """
    cells = by_unit.tocoo()
    cells.eliminate_zeros()
    ranks = np.unique(cells.data.round(6), return_inverse=True)[1]
    values = hash_array(ranks + 1)
    rows, columns = (np.zeros(size, dtype=np.uint64) for size in by_unit.shape)
    for _ in range(2):
        np.add.at(columns, cells.col, hash_array(values + rows[cells.row]))
        np.add.at(rows, cells.row, hash_array(values + columns[cells.col]))
    return by_unit[np.argsort(rows, kind="stable")]


def with_interval(value: float, resamples: Floats, *, units: int) -> Estimate:
    """Attach the interval. Resamples in which the figure is undefined are NaN, and left out."""
    if units < ENOUGH_UNITS:
        # With five units, an interval of alpha would cover the truth about 85% of the time.
        return Estimate(value, note=TOO_FEW)
    defined = resamples[~np.isnan(resamples)]
    tail = _expanded_tail(units)
    # Weibull's positions leave that share beyond each end on average. NumPy's default leaves more.
    low, high = np.quantile(defined, [tail, 1 - tail], method="weibull").tolist()
    if high - low < ROUNDING:
        return Estimate(value, note=CONSTANT)
    return Estimate(value, low, high)


def _expanded_tail(units: int) -> float:
    """The share to cut from each end: 2.5% with many units, and 1.9% with thirty.

    Plain percentiles act like z with a variance divided by n. These act like Student's t with
    n - 1: the expanded percentile interval (Hesterberg 2015).
    """
    return float(ndtr(stdtrit(units - 1, 0.025) * math.sqrt(units / (units - 1))))
