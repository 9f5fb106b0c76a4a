"""Intervals of scores that a judge assists."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import simulated_judges

from evaluation.stats.accuracy import accuracy
from evaluation.stats.assisted import Assisted, assisted_difference, assisted_score, shape_of
from evaluation.stats.estimate import Floats
from evaluation.stats.means import macro_score
from promises.checks import (
    ASSISTED,
    ASSISTED_SCORES,
    ASSISTED_UNITS,
    LEAST_COVERAGE,
    MISS,
    OK,
    CheckRow,
    Simulation,
    difference,
)


def assisted_figures(
    scores: Floats, judged: Floats, units: int, is_yes_no: bool
) -> tuple[Assisted, Assisted]:
    """The second system's score, and the difference, if the assessors rate the first units."""
    seen = scores[:units]
    own = accuracy([seen[:, 1]], answers=units) if is_yes_no else macro_score([seen[:, 1]])
    (a, b), (f, g) = np.where(np.arange(len(scores)) < units, scores.T, np.nan), judged.T
    shapes = shape_of(a), shape_of(b)
    return (
        assisted_score(b, g, own, shapes[1]),
        assisted_difference(a - b, f - g, difference(seen), *shapes),
    )


def assisted(run: Simulation) -> Iterator[CheckRow]:
    """Coverage at each of ASSISTED_SCORES. Worth is effective over rated units, at the first."""
    for population, judge in product(simulated_judges.POPULATIONS, simulated_judges.JUDGES):
        chance = run.chance("assisted", population, judge.__name__)
        shape = (2, len(ASSISTED_UNITS), len(ASSISTED_SCORES), run.studies)
        covers, worth = np.zeros(shape), np.zeros(shape)
        for case, score in enumerate(ASSISTED_SCORES):
            pool = simulated_judges.unit_scores(chance, population, score)
            judged, (a, b) = judge(chance, pool), pool.mean(axis=0)
            for (size, (n, more)), study in product(enumerate(ASSISTED_UNITS), range(run.studies)):
                drawn = chance.integers(len(pool), size=n + more)
                is_yes_no = population == simulated_judges.YES_NO
                found = assisted_figures(pool[drawn], judged[drawn], n, is_yes_no)
                for figure, (own, truth) in enumerate(zip(found, (b, a - b), strict=True)):
                    e, cell = own.estimate, (figure, size, case, study)
                    covers[cell] = e.low is not None and e.low <= truth <= e.high
                    worth[cell] = own.effective_units / n
        for figure, name in enumerate(("Score", "Difference")):
            shares = covers[figure].mean(axis=2)
            cells = (" · ".join(f"{100 * share:.1f}" for share in row) for row in shares)
            gain = f"{np.median(worth[figure, -1, 0]):.2f}"
            verdict = OK if shares.min() >= LEAST_COVERAGE else MISS
            yield CheckRow(ASSISTED, (name, population.name, judge.__name__, *cells, gain), verdict)
