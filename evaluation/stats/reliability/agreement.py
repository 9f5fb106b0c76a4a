"""Agreement between assessors: Krippendorff's alpha, Fleiss' kappa, and raw agreement.

Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability".
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Literal

import krippendorff
import numpy as np
from scipy.sparse import csr_array

from evaluation.stats.bootstrap import resampled_totals, with_interval
from evaluation.stats.estimate import Estimate, Floats, Integers
from evaluation.text import gettext_noop

Level = Literal["ordinal", "interval", "nominal"]

_LEVELS: dict[str, Level] = {
    "alpha_ordinal": "ordinal",
    "alpha_interval": "interval",
    "alpha_nominal": "nominal",
}
_TOLERANCES = {"exact": 0, "within_one": 1}
_FLEISS = "fleiss_kappa"
_PACKAGE_CELLS = 500_000
_SHORT_SCALE = 7

NONE_SHARED = gettext_noop("No item has two assessors' judgments.")
ALL_THE_SAME = gettext_noop("Every judgment is the same, so agreement beyond chance is undefined.")
UNEVEN = gettext_noop("Fleiss’ κ needs the same number of judgments on every item.")

#: The statistics that suit a level of measurement, the headline first.
BY_LEVEL = {
    "ordinal": (*_LEVELS, *_TOLERANCES, _FLEISS),
    "nominal": ("alpha_nominal", "exact", _FLEISS),
    "interval": ("alpha_interval", "span_f1"),
}


def agreement(
    *, counts: Integers, units: Integers, statistics: Sequence[str], seed: int
) -> dict[str, Estimate]:
    """Estimate each statistic.

    `counts[i, v]` is how many assessors gave item i the scale's v-th value, and is at least two
    over each item. `units[i]` is the item's unit, which is what resampling draws.
    """
    if not len(counts):
        return dict.fromkeys(statistics, Estimate(note=NONE_SHARED))
    # In a fixed order, so that sums round the same way however the items arrived.
    order = np.lexsort((*counts.T, units))
    counts, units, size = counts[order], units[order], counts.shape[1]
    by_unit = _pairs_by_unit(counts, np.unique(units, return_inverse=True)[1])
    observed = np.asarray(by_unit.sum(axis=0)).reshape(1, 2, size, size)
    resamples: dict[str, list[Floats]] = {name: [] for name in statistics}
    for totals in resampled_totals(by_unit, seed=seed):
        for name in statistics:
            resamples[name].append(_statistic(name, totals.reshape(-1, 2, size, size)))

    estimates = {}
    for name in statistics:
        value = float(_statistic(name, observed)[0])
        if name == _FLEISS and np.ptp(counts.sum(axis=1)):
            estimates[name] = Estimate(note=UNEVEN)
            continue
        if np.isnan(value):
            estimates[name] = Estimate(note=ALL_THE_SAME)
            continue
        if name in _LEVELS:
            value = _alpha(counts, _LEVELS[name], fallback=value)
        estimates[name] = with_interval(
            value, np.concatenate(resamples[name]), units=by_unit.shape[0]
        )
    return estimates


def vote_agreement(*, counts: Integers, units: Integers, seed: int) -> dict[str, Estimate]:
    """Estimate agreement from each pair's votes for one answer, for a tie, and for the other.

    Which answer comes first is arbitrary, so every pair is entered both ways, within its unit.
    """
    both_ways = np.vstack([counts, counts[:, ::-1]])
    statistics = BY_LEVEL["nominal"]
    return agreement(counts=both_ways, units=np.tile(units, 2), statistics=statistics, seed=seed)


def _alpha(counts: Integers, level: Level, *, fallback: float) -> float:
    """Ask the krippendorff package, unless its items × values² arrays would be large."""
    items, size = counts.shape
    if items * size**2 > _PACKAGE_CELLS:
        return fallback
    return float(
        krippendorff.alpha(
            value_counts=counts, value_domain=np.arange(size), level_of_measurement=level
        )
    )


def _pairs_by_unit(counts: Integers, units: Integers) -> csr_array:
    """For each unit, two flattened value × value matrices of the pairs within its items.

    The first is Krippendorff's coincidences, in which a pair of an item with m judgments weighs
    1 / (m - 1). In the second every pair weighs 1.
    """
    size = counts.shape[1]
    weights = 1 / (counts.sum(axis=1) - 1)
    if size <= _SHORT_SCALE:
        return _pairs_on_short_scale(counts, units, weights)
    rows, columns, cells = [], [], []
    for first in range(size):
        items = np.flatnonzero(counts[:, first])
        pairs = counts[items] * counts[items, first][:, None]
        pairs[:, first] -= counts[items, first]
        at, second = np.nonzero(pairs)
        for matrix, weight in enumerate((weights[items[at]], 1.0)):
            rows.append(units[items[at]])
            columns.append((matrix * size + first) * size + second)
            cells.append(pairs[at, second] * weight)
    return csr_array(
        (np.concatenate(cells), (np.concatenate(rows), np.concatenate(columns))),
        shape=(int(units.max()) + 1, 2 * size**2),
    )


def _pairs_on_short_scale(counts: Integers, units: Integers, weights: Floats) -> csr_array:
    """The same, several times as quickly where most pairs of values occur."""
    size, by_value = counts.shape[1], np.ascontiguousarray(counts.T, dtype=float)
    table = np.zeros((int(units.max()) + 1, 2, size, size))
    for first, second in combinations_with_replacement(range(size), 2):
        pairs = by_value[first] * (by_value[second] - (first == second))
        for matrix, weighed in enumerate((pairs * weights, pairs)):
            totals = np.bincount(units, weighed)
            table[:, matrix, first, second] = table[:, matrix, second, first] = totals
    return csr_array(table.reshape(len(table), -1))


def _statistic(name: str, totals: Floats) -> Floats:
    """The statistic for each of a stack of totals from `_pairs_by_unit`; NaN where undefined."""
    coincidences, pairs = totals[:, 0], totals[:, 1]
    values = np.arange(totals.shape[-1])
    gaps = np.abs(values[:, None] - values)
    if name in _TOLERANCES:
        return np.asarray((pairs * (gaps <= _TOLERANCES[name])).sum((1, 2)) / pairs.sum((1, 2)))

    margins = coincidences.sum(axis=2)
    level = _LEVELS.get(name, "nominal")
    if level == "ordinal":
        midranks = margins.cumsum(axis=1) - margins / 2
        distances = (midranks[:, :, None] - midranks[:, None, :]) ** 2
    else:
        distances = gaps**2 if level == "interval" else gaps > 0
    by_chance = (margins[:, :, None] * margins[:, None, :] * distances).sum((1, 2))
    # Fleiss (1971) draws a pair by chance with replacement, and Krippendorff without.
    draws = margins.sum(axis=1) - (name != _FLEISS)
    seen = (coincidences * distances).sum((1, 2)) * draws
    return np.asarray(1 - seen / np.where(by_chance > 0, by_chance, np.nan))
