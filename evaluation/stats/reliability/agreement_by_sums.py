"""Agreement where the values are too many for a matrix of them: labels, and real numbers.

Each statistic is a function of a few sums over items, so time and memory follow the judgments.
`items` numbers each judgment's item from 0, and an item has at least two. `units[i]` is the unit of
item i, which is what resampling draws.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from evaluation.stats.bootstrap import resampled_totals, with_interval
from evaluation.stats.estimate import ROUNDING, Estimate, Floats, Integers
from evaluation.stats.reliability.agreement import ALL_THE_SAME, BY_LEVEL, UNEVEN


def nominal_agreement(
    items: Integers, points: Integers, units: Integers, *, seed: int
) -> dict[str, Estimate]:
    """Nominal alpha, exact agreement and Fleiss' kappa. `points` numbers the values."""
    counts, sizes = csr_array((np.ones(len(items)), (items, points))), np.bincount(items)
    unlike = sizes**2 - (counts * counts).sum(axis=1)

    def statistics(totals: Floats) -> Floats:
        by_chance = totals[:, :1] ** 2 - (totals[:, 4:] ** 2).sum(axis=1, keepdims=True)
        return _nominal(totals[:, :2], totals[:, 2:3], totals[:, 3:4], by_chance)

    sums = [*_size_sums(sizes), unlike, unlike / (sizes - 1)]
    table = hstack([csr_array(np.column_stack(sums)), counts])
    return _named(estimates(table, units, statistics, seed=seed), sizes)


def label_agreement(
    items: Integers, marks: csr_array, units: Integers, *, seed: int
) -> list[dict[str, Estimate]]:
    """The same for each column of judgments × labels, which has 1 where the label was given."""
    sizes, labels = np.bincount(items), marks.shape[1]
    counts = _adding(items) @ marks
    unlike = 2 * (counts * sizes[:, None] - counts * counts)

    def statistics(totals: Floats) -> Floats:
        pairs, coincidences, given = np.split(totals[:, 2:], 3, axis=1)
        return _nominal(totals[:, :2], pairs, coincidences, 2 * given * (totals[:, :1] - given))

    own = [unlike, unlike * (1 / (sizes - 1))[:, None], counts]
    table = hstack([csr_array(np.column_stack(_size_sums(sizes))), *own])
    found = estimates(table, units, statistics, seed=seed)
    return [_named(found[label::labels], sizes) for label in range(labels)]


def interval_alpha(items: Integers, values: Floats, units: Integers, *, seed: int) -> Estimate:
    """Krippendorff's alpha, with the squared difference as the distance."""
    # On 0-1, so that what counts as no variance doesn't depend on the values' size.
    values, sizes = (values - values.min()) / (np.ptp(values) or 1), np.bincount(items)
    total, squares = np.bincount(items, values), np.bincount(items, values**2)

    def alpha(totals: Floats) -> Floats:
        n, total, squares, within = np.split(totals, 4, axis=1)
        return 1 - ratio(within * (n - 1) / n, squares - total**2 / n)

    sums = [sizes, total, squares, (sizes * squares - total**2) / (sizes - 1)]
    return estimates(csr_array(np.column_stack(sums)), units, alpha, seed=seed)[0]


def estimates(
    by_item: csr_array,
    units: Integers,
    statistics: Callable[[Floats], Floats],
    *,
    seed: int,
    undefined: str = ALL_THE_SAME,
) -> list[Estimate]:
    """`statistics` turns each row of column totals into a row of figures, NaN where undefined."""
    by_unit = csr_array(_adding(np.unique(units, return_inverse=True)[1]) @ by_item)
    observed = statistics(np.asarray(by_unit.sum(axis=0), dtype=float)[None])[0]
    resamples = np.vstack([statistics(totals) for totals in resampled_totals(by_unit, seed=seed)])
    return [
        Estimate(note=undefined)
        if np.isnan(value)
        else with_interval(value, drawn, units=by_unit.shape[0])
        for value, drawn in zip(observed.tolist(), resamples.T, strict=True)
    ]


def ratio(part: Floats, whole: Floats) -> Floats:
    return np.asarray(part / np.where(whole > ROUNDING, whole, np.nan))


def _adding(groups: Integers) -> csr_array:
    """The matrix that adds up the rows of each group."""
    return csr_array((np.ones(len(groups)), (groups, np.arange(len(groups)))))


def _size_sums(sizes: Integers) -> list[Integers]:
    """Each item's judgments, and their ordered pairs."""
    return [sizes, sizes * (sizes - 1)]


def _nominal(sizes: Floats, unlike: Floats, coincidences: Floats, by_chance: Floats) -> Floats:
    """Alpha, exact agreement and kappa, side by side, from the totals of pairs that differ."""
    n, pairs = np.split(sizes, 2, axis=1)
    seen = ratio(coincidences, by_chance)
    return np.hstack([1 - (n - 1) * seen, 1 - unlike / pairs, 1 - n * seen])


def _named(found: Sequence[Estimate], sizes: Integers) -> dict[str, Estimate]:
    alpha, exact, kappa = found
    kappa = Estimate(note=UNEVEN) if np.ptp(sizes) else kappa
    return dict(zip(BY_LEVEL["nominal"], (alpha, exact, kappa), strict=True))
