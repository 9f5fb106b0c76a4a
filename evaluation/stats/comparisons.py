"""Paired comparisons between systems, with Holm's (1979) correction."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from evaluation.stats.clusters import Clusters
from evaluation.stats.estimate import ROUNDING, Floats, Integers

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Comparisons:
    """Parallel arrays, with an entry for each pair of systems a < b. What is undefined is NaN."""

    a: Integers
    b: Integers
    units: Integers
    difference: Floats
    margin: Floats
    p: Floats

    @property
    def p_holm(self) -> Floats:
        return holm(self.p)

    @property
    def verdicts(self) -> Integers:
        """1 where a is higher, -1 where b is, and 0 where they can't be told apart."""
        return verdicts(self.difference, self.p)


def compare(
    scores: Floats,
    pairs: tuple[Integers, Integers] | None = None,
    clusters: Clusters | None = None,
    level: tuple[Integers, Integers] | None = None,
) -> Comparisons:
    """The paired t test between the columns of units × systems, over the units that both have.

    Where the differences don't vary, t is undefined: the exact sign test stands in, with no margin.
    `pairs` are the columns a and b, if not every two. With `clusters`, the differences are
    averaged within each, and it takes the unit's place. `level` gives the units, each with a pair,
    that count as no difference.
    """
    a, b = pairs or np.triu_indices(scores.shape[1], k=1)
    differences = scores[:, a] - scores[:, b]
    if level:
        differences[level] = 0
    if clusters:
        differences = clusters.means(differences)
    shared = ~np.isnan(differences)
    units = shared.sum(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        mean = np.nansum(differences, axis=0) / units
        deviations = np.where(shared, differences - mean, 0)
        varies = np.abs(deviations).max(axis=0, initial=0) > ROUNDING
        error = np.sqrt((deviations**2).sum(axis=0) / (units - 1) / units)
        mean[np.abs(mean) < ROUNDING] = 0
        by_t = 2 * stdtr(units - 1, -np.abs(mean / error))
    by_sign = np.where(mean == 0, 1, 0.5 ** (units - 1.0))
    p = np.where(units == 0, np.nan, np.where(varies, by_t, by_sign))
    margin = np.where(varies, stdtrit(units - 1, 1 - SIGNIFICANCE / 2) * error, np.nan)
    return Comparisons(a, b, units, mean, margin, p)


def holm(p: Floats) -> Floats:
    """Adjusted p values. An undefined one stays so, and is not counted as a test."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    steps = p[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(steps), 1)
    return adjusted


def verdicts(difference: Floats, p: Floats) -> Integers:
    return np.where(holm(p) < SIGNIFICANCE, np.sign(difference), 0).astype(np.int64)
