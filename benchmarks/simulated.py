"""Simulated ratings from 1 to 5, and simulated votes, for coverage.py.

Behind both is a normal quality: the unit's, the system's on that unit, and the trial's. So a unit's
trials are correlated, and so are its systems. An assessor adds harshness and noise, and rounds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.random import Generator, default_rng
from scipy.optimize import brentq

from evaluation.stats.designs import Design
from evaluation.stats.estimate import Floats, Integers
from evaluation.stats.votes import Votes

TRIALS = 3
HARSHNESS = np.array([-0.25, 0, 0.25])
ASSESSORS = len(HARSHNESS)
VERY_MANY = 200_000


@dataclass(frozen=True)
class RatingModel:
    """Standard deviations, in steps of the scale."""

    name: str
    unit: float
    system_on_unit: float
    trial: float
    noise: float

    def ratings(self, chance: Generator, levels: Sequence[float], units: int) -> Floats:
        """Units × systems × trials × assessors."""
        shape = (units, len(levels), TRIALS, ASSESSORS)
        seen = np.reshape(levels, (-1, 1, 1)) + HARSHNESS
        for axes, size in enumerate((self.unit, self.system_on_unit, self.trial, self.noise), 1):
            seen = seen + chance.normal(0, size, shape[:axes] + (1,) * (4 - axes))
        return np.clip(seen.round(), 1, 5)

    @cache  # noqa: B019 (there are only two populations)
    def level(self, score: float) -> float:
        """The quality at which a system's true score is about this."""

        def excess(level: float) -> float:
            return unit_scores(self.ratings(default_rng(0), [level], 50_000)).mean() - score

        return brentq(excess, -10, 15, xtol=1e-3)

    @cache  # noqa: B019
    def _pool(self, score: float) -> Floats:
        return unit_scores(self.ratings(default_rng(1), [self.level(score)], VERY_MANY))[:, 0]

    def truth(self, score: float) -> float:
        return float(self._pool(score).mean())

    def sample(self, chance: Generator, score: float, shape: tuple[int, int]) -> Floats:
        """Unit scores of a system whose true score is about this."""
        return chance.choice(self._pool(score), shape)


GRADED = RatingModel("graded", unit=0.5, system_on_unit=0.6, trial=0.4, noise=0.6)
#: A system mostly gets a unit or misses it, so near the ceiling a few failures carry the variance.
POLARISED = RatingModel("polarised", unit=1.5, system_on_unit=2.0, trial=0.6, noise=0.7)


@dataclass(frozen=True)
class FailureModel:
    """A system that gets a unit right but for total failures and small losses."""

    name: str
    #: The share of all that it loses that is lost to total failures.
    total: float
    #: The parts of a unit that can be lost one by one.
    parts: int

    def truth(self, score: float) -> float:
        return score

    def sample(self, chance: Generator, score: float, shape: tuple[int, int]) -> Floats:
        """Unit scores. Below 50 it is the mirror image: rare successes and small gains."""
        if score < 50:
            return 100 - self.sample(chance, 100 - score, shape)
        failing = self.total * (1 - score / 100)
        kept = chance.binomial(self.parts, min(1, score / 100 / (1 - failing)), shape) / self.parts
        return 100 * kept * (chance.random(shape) >= failing)


#: Twelve parts are three assessors with four steps each.
RATED = (
    GRADED,
    POLARISED,
    FailureModel("total failures", total=1, parts=1),
    FailureModel("small losses", total=0, parts=12),
    FailureModel("failures and losses", total=0.5, parts=12),
)
#: In multiple choice a part is a trial.
CHOICES = (
    FailureModel("one trial", total=1, parts=1),
    FailureModel("five trials", total=0.5, parts=5),
)


def points(ratings: Floats) -> Floats:
    return 25 * (ratings - 1)


def unit_scores(ratings: Floats, design: Design | None = None) -> Floats:
    """Units × systems. Outside the design's overlap, the assessors take the units in turn."""
    by_assessor = points(ratings).mean(axis=2)
    scores = by_assessor.mean(axis=2)
    if design:
        alone = np.arange(design.shared, design.units)
        scores[alone] = by_assessor[alone, :, alone % ASSESSORS]
    return scores


def value_counts(ratings: Floats) -> tuple[Integers, Integers]:
    """How many assessors gave each answer each value, and each answer's unit."""
    counts = (ratings.reshape(-1, ASSESSORS, 1) == np.arange(1, 6)).sum(axis=1)
    return counts, np.arange(len(counts)) // (len(counts) // len(ratings))


def votes(chance: Generator, levels: Sequence[float], units: int) -> Votes:
    """Three assessors vote on up to four of a unit's pairs, and call a close one a tie."""
    first, second = np.triu_indices(len(levels), k=1)
    pairs = chance.random((units, len(first))).argsort(axis=1)[:, :4]
    unit = np.arange(units).repeat(pairs.shape[1] * ASSESSORS)
    a, b = first[pairs].repeat(ASSESSORS), second[pairs].repeat(ASSESSORS)
    quality = chance.normal(levels, 0.7, (units, len(levels)))
    lead = quality[unit, a] - quality[unit, b] + chance.normal(0, 0.7, len(unit))
    return Votes(unit, a, b, np.where(np.abs(lead) < 0.25, 0.5, lead > 0))


def conversations(
    chance: Generator, levels: Sequence[float], count: int
) -> tuple[Floats, Integers, Integers]:
    """Ratings of conversations of one to four turns; and each turn's conversation and place.

    A system that does well in a conversation tends to do so in all its turns.
    """
    lengths = chance.permutation(np.resize([1, 2, 3, 4], count))
    of_turn = np.arange(count).repeat(lengths)
    places = np.arange(len(of_turn)) - (lengths.cumsum() - lengths)[of_turn]
    lasting = chance.normal(0, 0.5, (count, 1)) + chance.normal(0, 0.7, (count, len(levels)))
    quality = (levels + lasting)[of_turn] + chance.normal(0, 0.4, (len(of_turn), len(levels)))
    seen = quality[:, :, None, None] + HARSHNESS
    return np.clip(chance.normal(seen, 0.6).round(), 1, 5), of_turn, places


def lead_for(win_rate: float) -> float:
    """How much better a system must be to win about this share of its votes against another."""

    def excess(lead: float) -> float:
        return votes(default_rng(0), [lead, 0], 50_000).share.mean() - win_rate

    return brentq(excess, -5, 5, xtol=1e-3)
