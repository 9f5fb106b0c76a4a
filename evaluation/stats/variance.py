"""The variance of unit differences, split by whether more assessors reduce it.

The one-way analysis of variance of each assessor's own difference between two systems, with units
as the groups. An assessor's harshness cancels in that difference, as it does in the paired test.
"""

from dataclasses import dataclass
from itertools import combinations
from statistics import median_low

import numpy as np

from evaluation.stats.clusters import Clusters
from evaluation.stats.estimate import ROUNDING, Floats, Integers


@dataclass(frozen=True)
class Variance:
    """In squared points. With k assessors, a unit's difference varies by unit + assessor / k."""

    unit: float
    assessor: float

    def at(self, dilution: float) -> float:
        """`dilution` is the mean over the units of 1 / k."""
        return self.unit + self.assessor * dilution

    @classmethod
    def assumed(cls, total: float, *, share: float, dilution: float = 1) -> "Variance":
        """Split `total`, if assessors cause that share of a single assessor's variance."""
        single = total / (1 - share + share * dilution)
        return cls(single * (1 - share), single * share)


@dataclass(frozen=True)
class Spread:
    """How the unit differences vary, over the pairs of systems that share two units or more."""

    #: The pairs' variances pooled by their degrees of freedom, and the largest of them.
    pooled: float
    largest: float
    #: The units that the median pair shares.
    units: int


def spread(scores: Floats, clusters: Clusters | None = None) -> Spread | None:
    """The spread in units × systems, with NaN for no score. None if no pair shares two units."""
    shared = [d for _, d in _differences(scores, clusters) if len(d) > 1]
    if not shared:
        return None
    variances = np.array([d.var(ddof=1) for d in shared])
    variances[variances < ROUNDING] = 0
    sizes = [len(d) for d in shared]
    pooled = np.average(variances, weights=np.array(sizes) - 1)
    return Spread(float(pooled), float(variances.max()), median_low(sizes))


def assessor_variance(scores: Floats, units: Integers) -> float | None:
    """How far assessors of one unit disagree on a difference. None if no two gave one.

    `scores` has a row for each assessor of each unit, whose number is in `units`, and a column
    for each system.
    """
    squares, freedom = 0.0, 0
    for rows, differences in _differences(scores):
        _, groups, sizes = np.unique(units[rows], return_inverse=True, return_counts=True)
        means = np.bincount(groups, differences) / sizes
        squares += float(((differences - means[groups]) ** 2).sum())
        freedom += len(differences) - len(sizes)
    return squares / freedom if freedom else None


def split_variance(total: float, assessor: float, *, dilution: float) -> Variance:
    """Split by the method of moments. The parts add up to the variance that the test meets.

    By chance the assessors can seem to explain more than all of it, and are then cut to all of it.
    """
    assessor = min(assessor, total / dilution)
    return Variance(max(0.0, total - assessor * dilution), assessor)


def _differences(scores: Floats, clusters: Clusters | None = None) -> list[tuple[Integers, Floats]]:
    """For each pair of columns, the rows or clusters that have both, and the differences there."""
    found = []
    for a, b in combinations(range(scores.shape[1]), 2):
        differences = scores[:, a] - scores[:, b]
        if clusters:
            differences = clusters.means(differences)
        rows = np.flatnonzero(~np.isnan(differences))
        found.append((rows, differences[rows]))
    return found
