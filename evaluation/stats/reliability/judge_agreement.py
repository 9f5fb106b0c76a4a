"""How a judge's values compare with the assessors', from parallel arrays.

`units` holds each entry's unit. Every interval resamples whole units.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse import csr_array, hstack

from evaluation.stats.bootstrap import resampled_totals, with_interval
from evaluation.stats.estimate import ROUNDING, Estimate, Floats, Integers
from evaluation.stats.reliability.agreement import ALL_THE_SAME
from evaluation.text import gettext_noop

NO_VARIANCE = gettext_noop("No correlation: the judge’s values or the assessors’ don’t vary.")
NO_ORDER = gettext_noop("The judge or the assessors put no system above another.")


def ratio(tops: Floats, bottoms: Floats, units: Integers, *, seed: int) -> Estimate:
    """The sum of the tops over that of the bottoms."""
    return _resampled(_table([tops, bottoms]), units, lambda t: t[:, 0] / t[:, 1], seed)


def mean(values: Floats, units: Integers, *, seed: int) -> Estimate:
    return ratio(values, np.ones(len(values)), units, seed=seed)


def mean_of_groups(values: Floats, groups: Integers, units: Integers, *, seed: int) -> Estimate:
    """The mean of the groups' means. They are numbered from 0."""

    def statistic(totals: Floats) -> Floats:
        sums, sizes = np.split(totals, 2, axis=1)
        return np.asarray(np.nanmean(sums / sizes, axis=1))

    marks = _marks(groups, int(groups.max()) + 1)
    return _resampled(hstack([marks.multiply(values[:, None]), marks]), units, statistic, seed)


def pearson(a: Floats, b: Floats, units: Integers, *, seed: int) -> Estimate:
    def statistic(totals: Floats) -> Floats:
        var_a, var_b, covariance, _ = _moments(totals)
        varies = np.minimum(var_a, var_b) > ROUNDING
        return np.clip(np.where(varies, covariance / np.sqrt(var_a * var_b), np.nan), -1, 1)

    return _resampled(_powers(a - a.mean(), b - b.mean()), units, statistic, seed, NO_VARIANCE)


def spearman(a: Floats, b: Floats, units: Integers, *, seed: int) -> Estimate:
    """The resamples keep the ranks of the whole sample."""
    return pearson(ranks(a), ranks(b), units, seed=seed)


def ranks(values: Floats) -> Floats:
    """On 0-100. Equal values share the middle of their ranks."""
    _, places, counts = np.unique(values.round(9), return_inverse=True, return_counts=True)
    return np.asarray(100 * (counts.cumsum() - counts / 2)[places] / len(values))


def kendall(a: Floats, b: Floats) -> Estimate:
    """Kendall's tau-b."""
    of_a, of_b = (np.sign((own[:, None] - own).round(9)) for own in (a, b))
    untied = math.sqrt(np.count_nonzero(of_a) * np.count_nonzero(of_b))
    return Estimate(float((of_a * of_b).sum()) / untied) if untied else Estimate(note=NO_ORDER)


def kappa(a: Floats, b: Floats, units: Integers, *, is_nominal: bool, seed: int) -> Estimate:
    """Cohen's, without weights or with quadratic ones."""

    def quadratic(totals: Floats) -> Floats:
        var_a, var_b, covariance, gap = _moments(totals)
        by_chance = var_a + var_b + gap**2
        return np.where(by_chance > ROUNDING, 2 * covariance / by_chance, np.nan)

    def nominal(totals: Floats) -> Floats:
        shares = totals[:, 1:] / totals[:, :1]
        of_a, of_b = np.split(shares[:, 1:], 2, axis=1)
        chance = (of_a * of_b).sum(axis=1)
        return np.where(1 - chance > ROUNDING, (shares[:, 0] - chance) / (1 - chance), np.nan)

    if not is_nominal:
        return _resampled(_powers(a, b), units, quadratic, seed, ALL_THE_SAME)
    kinds, points = np.unique(np.r_[a, b], return_inverse=True)
    marks = (_marks(own, len(kinds)) for own in np.split(points, 2))
    table = hstack([_table([np.ones(len(a)), (a == b).astype(float)]), *marks])
    return _resampled(table, units, nominal, seed, ALL_THE_SAME)


def exact_among(items: Integers, values: Floats, units: Integers, *, seed: int) -> Estimate:
    """The share of equal judgments among the pairs of assessors on an item."""
    others = (np.bincount(items)[items] - 1).astype(float)
    return ratio(others - _apart(items, values, is_nominal=True), others, units, seed=seed)


def kappa_among(
    items: Integers, assessors: Integers, values: Floats, *, is_nominal: bool
) -> Estimate:
    """Cohen's kappa over those pairs, with the chance between different assessors (Conger 1980)."""
    # Summed in the values' order, so that the last digit doesn't depend on the rows'.
    order = np.argsort(values)
    items, assessors, values = items[order], assessors[order], values[order]
    (seen, pairs), (within, own), (overall, every) = (
        (math.fsum(_apart(groups, values, is_nominal)), (np.bincount(groups)[groups] - 1).sum())
        for groups in (items, assessors, 0 * items)
    )
    by_chance = (overall - within) / (every - own)
    if by_chance < ROUNDING:
        return Estimate(note=ALL_THE_SAME)
    return Estimate(float(1 - seen / pairs / by_chance))


def _apart(groups: Integers, values: Floats, is_nominal: bool) -> Floats:
    """For each value, its summed disagreement with the others of its group."""
    sizes = np.bincount(groups)[groups]
    if is_nominal:
        kinds, points = np.unique(values, return_inverse=True)
        cells = np.unique(groups * len(kinds) + points, return_inverse=True)[1]
        return (sizes - np.bincount(cells)[cells]).astype(float)
    squares = (values - np.bincount(groups, values)[groups] / sizes) ** 2
    return np.asarray(sizes * squares + np.bincount(groups, squares)[groups])


def _table(columns: Sequence[Floats]) -> csr_array:
    return csr_array(np.column_stack(columns))


def _marks(points: Integers, size: int) -> csr_array:
    rows = len(points)
    return csr_array((np.ones(rows), points, np.arange(rows + 1)), shape=(rows, size))


def _powers(a: Floats, b: Floats) -> csr_array:
    return _table([np.ones(len(a)), a, b, a * a, b * b, a * b])


def _moments(totals: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """From totals of `_powers`: the two variances, the covariance, and the means' gap."""
    a, b, aa, bb, ab = (totals[:, 1:] / totals[:, :1]).T
    return aa - a * a, bb - b * b, ab - a * b, a - b


def _resampled(
    table: csr_array,
    units: Integers,
    statistic: Callable[[Floats], Floats],
    seed: int,
    if_undefined: str = "",
) -> Estimate:
    """A statistic of the columns' totals, which it takes with a row for each resample."""
    labels, numbers = np.unique(units, return_inverse=True)
    by_unit = csr_array(_marks(numbers, len(labels)).T @ table)
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(np.array([by_unit.sum(axis=0)], float))[0])
        if math.isnan(value):
            return Estimate(note=if_undefined)
        resamples = [statistic(totals) for totals in resampled_totals(by_unit, seed=seed)]
    return with_interval(value, np.concatenate(resamples), units=len(labels))
