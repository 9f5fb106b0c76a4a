"""Weighting a sample to a population, and the distributions of its weighted opinions."""

from collections.abc import Mapping

import numpy as np
from scipy.special import ndtri

from evaluation.stats.estimate import Floats, Integers

POINTS = 5


def level_weights(population: Mapping[str, float], counts: Mapping[str, int]) -> dict[str, float]:
    """Each level's share of the population over its share of the sample.

    Both shares are taken among the levels that both have, so these weights average 1.
    """
    shared = [level for level in population if counts.get(level)]
    whole, sample = sum(population[level] for level in shared), sum(counts[s] for s in shared)
    return {s: population[s] / whole * sample / counts[s] for s in shared} if whole else {}


def sampling_weights(units: Integers, people: Integers, strata: Integers) -> Floats:
    """For each opinion, its stratum's size over how many of the stratum answered that question.

    `strata` has each person's.
    """
    sizes = np.bincount(strata)
    cells = units * len(sizes) + strata[people]
    return np.asarray(sizes[strata[people]] / np.bincount(cells)[cells])


def totals(rows: Integers, values: Integers, weights: Floats, *, size: int) -> Floats:
    """Rows × points: the weight of the opinions, which run from 1."""
    flat = np.bincount(rows * POINTS + values - 1, weights, minlength=size * POINTS)
    return np.asarray(flat, dtype=np.float64).reshape(size, POINTS)


def normalised(weighted: Floats) -> Floats:
    """Shares along the last axis, or NaN where there is no weight."""
    whole = weighted.sum(axis=-1, keepdims=True)
    return np.asarray(weighted / np.where(whole > 0, whole, np.nan))


def effective_sizes(rows: Integers, weights: Floats, *, size: int) -> Floats:
    """Kish (1965): the square of the weights' sum over the sum of their squares."""
    squares = np.bincount(rows, weights**2, minlength=size)
    return np.asarray(np.bincount(rows, weights, size) ** 2 / np.where(squares, squares, np.nan))


def margins(effective: Floats) -> Floats:
    """Half the 95% interval of a share of one half, which is the widest."""
    return np.asarray(ndtri(0.975) * 0.5 / np.sqrt(effective))
