"""Units that aren't independent, as a conversation's turns aren't, and so count as one."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from evaluation.stats.estimate import Floats


class Clusters:
    """Which cluster each row is in."""

    def __init__(self, labels: ArrayLike) -> None:
        self.labels = np.asarray(labels)
        self._are_rows = bool((self.labels[1:] > self.labels[:-1]).all())
        if not self._are_rows:
            self.labels, numbers = np.unique(labels, return_inverse=True)
            self._order = np.argsort(numbers, kind="stable")
            self._starts = np.flatnonzero(np.diff(numbers[self._order], prepend=-1))

    def means(self, values: Floats) -> Floats:
        """A row for each of `labels`: the mean of its values that aren't NaN, or else NaN."""
        if self._are_rows:
            return values
        values = values[self._order]
        counts = np.add.reduceat(~np.isnan(values), self._starts, dtype=float)
        sums = np.add.reduceat(np.nan_to_num(values), self._starts)
        return np.asarray(sums / np.where(counts, counts, np.nan))


class SharedClusters:
    """Categories that have clusters in common, so that their means err together."""

    def __init__(self, categories: Sequence[Clusters]) -> None:
        self._sizes = np.array([len(category.labels) for category in categories])
        every = np.concatenate([category.labels for category in categories])
        labels, self._numbers = np.unique(every, return_inverse=True)
        self.count = len(labels)

    def variance(self, categories: Sequence[Floats]) -> float:
        """The cluster-robust variance of the sum of the categories' means."""
        errors = [(c - c.mean()) / np.sqrt(len(c) * (len(c) - 1)) for c in categories]
        return float((np.bincount(self._numbers, np.concatenate(errors)) ** 2).sum())

    def norm(self, errors: Floats) -> float:
        """Add up an error for each category, as if a cluster erred alike in all of its own.

        It runs from the root of the sum of squares, if none is shared, to the sum, if all are.
        """
        each = (errors / np.sqrt(self._sizes)).repeat(self._sizes)
        return float(np.linalg.norm(np.bincount(self._numbers, each)))
