"""What three assessors on a fifth of the units, and one on the rest, save on real ratings.

Run from the checkout: .venv/bin/python benchmarks/equal_cost.py RATINGS.csv
The file has the columns unit, system, assessor, criterion and value, from 1 to 5, and every answer
has the same three assessors. The saving is against three on every unit, at the same variance.
"""

import sys

import numpy as np
import pandas as pd

from evaluation.stats.designs import Design
from evaluation.stats.estimate import Floats
from evaluation.stats.variance import Variance, assessor_variance, split_variance, spread

FULL, LEAN = Design(3, 1, 100), Design(3, 0.2, 100)
DRAWS = 2000


def saving(*, full: float, lean: float) -> float:
    """From a unit's variance under each design. The units needed are in proportion to it."""
    return 1 - (LEAN.seats * lean) / (FULL.seats * full)


def predicted(variance: Variance) -> float:
    return saving(full=variance.at(FULL.dilution()), lean=variance.at(LEAN.dilution()))


def of_differences(scores: Floats) -> Variance:
    """From units × assessors × systems, as the planner does it."""
    units = np.arange(len(scores)).repeat(3)
    within = assessor_variance(scores.reshape(len(units), -1), units)
    return split_variance(spread(scores.mean(axis=1)).pooled, within, dilution=1 / 3)


def of_scores(scores: Floats) -> Variance:
    """The same for one system's own score, in which an assessor's harshness doesn't cancel."""
    total = scores.mean(axis=1).var(axis=0, ddof=1).mean()
    return split_variance(total, scores.var(axis=1, ddof=1).mean(), dilution=1 / 3)


def thinned(scores: Floats) -> float:
    """The saving on differences with no model: keep one assessor, at random, on most units."""
    chance, units = np.random.default_rng(1), np.arange(len(scores))
    everyone, variances = scores.mean(axis=1), []
    for _ in range(DRAWS):
        alone = scores[units, chance.integers(3, size=len(units))]
        shared = chance.random((len(units), 1)) < LEAN.overlap
        variances.append(spread(np.where(shared, everyone, alone)).pooled)
    return saving(full=spread(everyone).pooled, lean=np.mean(variances))


def main(path: str) -> None:
    print("| Criterion | Assessors' share | Saving on differences | By thinning | On one score |")
    print("|---" * 5 + "|")
    for criterion, ratings in pd.read_csv(path).groupby("criterion"):
        table = ratings.pivot(index=["unit", "assessor"], columns="system", values="value")
        scores = 25 * (table.to_numpy(dtype=float) - 1).reshape(-1, 3, table.shape[1])
        variance = of_differences(scores)
        share = variance.assessor / variance.at(1)
        figures = (share, predicted(variance), thinned(scores), predicted(of_scores(scores)))
        print(f"| {criterion} | {' | '.join(f'{figure:.0%}' for figure in figures)} |")


if __name__ == "__main__":
    main(sys.argv[1])
