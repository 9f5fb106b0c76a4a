"""The percentile bootstrap over whole units, shared by every figure that resamples."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from evaluation.stats.estimate import ROUNDING, Estimate, Floats
from evaluation.text import gettext_noop

RESAMPLES = 1000
_ENOUGH_UNITS = 10
_CELLS_AT_ONCE = 2_000_000


def resampled_totals(by_unit: csr_array, *, seed: int) -> Iterator[Floats]:
    """Draw the rows with replacement, and yield each resample's column totals, in batches."""
    units, columns = by_unit.shape
    generator = np.random.default_rng(seed)
    batch = max(1, _CELLS_AT_ONCE // max(units, columns))
    for start in range(0, RESAMPLES, batch):
        draws = [
            np.bincount(generator.integers(units, size=units), minlength=units)
            for _ in range(min(batch, RESAMPLES - start))
        ]
        yield np.asarray(np.array(draws, dtype=float) @ by_unit)


def with_interval(value: float, resamples: Floats, *, units: int) -> Estimate:
    """Attach the interval. Resamples in which the figure is undefined are NaN, and left out."""
    if units < 2:
        return Estimate(value, note=gettext_noop("No interval: it rests on one unit."))
    defined = resamples[~np.isnan(resamples)]
    low, high = np.percentile(defined, [2.5, 97.5]).tolist()
    if high - low < ROUNDING:
        return Estimate(
            value, note=gettext_noop("No interval: resampling the units doesn't change it.")
        )
    few = gettext_noop("From fewer than ten units, so the interval is probably too narrow.")
    return Estimate(value, low, high, few if units < _ENOUGH_UNITS else "")
