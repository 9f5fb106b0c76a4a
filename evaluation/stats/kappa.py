"""Cohen's kappa between two parallel arrays of judgments. None where it is undefined."""

import numpy as np

from evaluation.stats.estimate import ROUNDING, Floats


def quadratic_kappa(a: Floats, b: Floats) -> float | None:
    """Cohen (1968), with the squared difference as the weight, written in moments."""
    by_chance = float(a.var() + b.var() + (a.mean() - b.mean()) ** 2)
    return 1 - float(((a - b) ** 2).mean()) / by_chance if by_chance > ROUNDING else None


def chance_of_match(a: Floats, b: Floats) -> float:
    return float(sum((a == value).mean() * (b == value).mean() for value in np.unique(a)))


def plain_kappa(a: Floats, b: Floats) -> float | None:
    """Cohen (1960)."""
    chance = chance_of_match(a, b)
    return (float((a == b).mean()) - chance) / (1 - chance) if 1 - chance > ROUNDING else None
