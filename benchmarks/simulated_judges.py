"""Simulated judges of two systems' unit scores, for coverage.py."""

import numpy as np
import simulated
from numpy.random import Generator
from simulated import FailureModel, RatingModel

from evaluation.stats.estimate import Floats

YES_NO = FailureModel("yes or no", total=1, parts=1)
POPULATIONS = (simulated.GRADED, simulated.POLARISED, YES_NO)
POOL = 50_000


def unit_scores(chance: Generator, population: RatingModel | FailureModel, score: int) -> Floats:
    """Units × two systems, of which the second is five points worse."""
    if isinstance(population, FailureModel):
        return np.hstack([population.sample(chance, s, (POOL, 1)) for s in (score, score - 5)])
    levels = [population.level(score), population.level(score - 5)]
    return simulated.unit_scores(population.ratings(chance, levels, POOL))


def good(chance: Generator, scores: Floats) -> Floats:
    """It errs by half the scores' deviation. On yes or no, it misses a tenth of the failures."""
    if np.isin(scores, (0, 100)).all():
        return np.where(chance.random(scores.shape) < 0.1, 100, scores)
    return np.clip(chance.normal(scores, scores.std() / 2), 0, 100)


def useless(chance: Generator, scores: Floats) -> Floats:
    return chance.permuted(good(chance, scores), axis=0)


def favouring(chance: Generator, scores: Floats) -> Floats:
    """A good one that gives the worse system full marks on a fifth of the units."""
    return np.where(chance.random(scores.shape) < [0, 0.2], 100, good(chance, scores))


JUDGES = (good, useless, favouring)
