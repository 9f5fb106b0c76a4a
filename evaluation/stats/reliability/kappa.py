"""Cohen's kappa between two parallel arrays of judgments. None where it is undefined.

`counts` says how often each entry occurs, if not once.
"""

import numpy as np
from numpy.typing import ArrayLike

from evaluation.stats.estimate import ROUNDING, Floats


def _mean(values: ArrayLike, counts: Floats | None) -> float:
    return float(np.average(np.asarray(values, dtype=float), weights=counts))


def quadratic_kappa(a: Floats, b: Floats, counts: Floats | None = None) -> float | None:
    """Cohen (1968), with the squared difference as the weight, written in moments."""
    mean_a, mean_b = _mean(a, counts), _mean(b, counts)
    by_chance = _mean((a - mean_a) ** 2 + (b - mean_b) ** 2, counts) + (mean_a - mean_b) ** 2
    return 1 - _mean((a - b) ** 2, counts) / by_chance if by_chance > ROUNDING else None


def chance_of_match(a: Floats, b: Floats, counts: Floats | None = None) -> float:
    values, points = np.unique(np.concatenate([a, b]), return_inverse=True)
    of_a, of_b = (np.bincount(own, counts, len(values)) for own in np.split(points, 2))
    return float(of_a @ of_b / of_a.sum() ** 2)


def chance_of_same_vote(a: Floats, b: Floats, counts: Floats | None = None) -> float:
    """The chance of a match between votes of 0, 0.5 or 1, with every pair entered both ways.

    Which answer of a pair has the 1 is arbitrary, so each gets half of the votes that are no tie.
    """
    ties_a, ties_b = _mean(a == 0.5, counts), _mean(b == 0.5, counts)
    return ties_a * ties_b + (1 - ties_a) * (1 - ties_b) / 2


def vote_kappa(a: Floats, b: Floats, counts: Floats | None = None) -> float | None:
    """Cohen (1960), for votes of 0, 0.5 or 1."""
    return _beyond_chance(_mean(a == b, counts), chance_of_same_vote(a, b, counts))


def nominal_kappa(a: Floats, b: Floats, counts: Floats | None = None) -> float | None:
    """Cohen (1960), without weights."""
    return _beyond_chance(_mean(a == b, counts), chance_of_match(a, b, counts))


def _beyond_chance(seen: float, chance: float) -> float | None:
    return (seen - chance) / (1 - chance) if 1 - chance > ROUNDING else None


#: The kappa that suits ratings at a level of measurement.
KAPPAS = {"ordinal": quadratic_kappa, "interval": quadratic_kappa, "nominal": nominal_kappa}
