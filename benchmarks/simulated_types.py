"""Populations of unit scores for the other types of criterion, for coverage.py.

Each has the figure's interval, as the report computes it, and cases of units × systems.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit, ndtri
from simulated import VERY_MANY

from evaluation.stats.accuracy import accuracy
from evaluation.stats.estimate import Estimate, Floats
from evaluation.stats.other_ranges import penalty_score, rubric_score

MINOR, MAJOR, UNTRANSLATED = 1, 5, 25


@dataclass(frozen=True)
class Population:
    figure: str
    name: str
    #: Units × columns. The first column has the scores of the system at issue.
    cases: Sequence[Floats]
    #: From each category's rows of a case.
    estimate: Callable[[Sequence[Floats]], Estimate]


def _own(categories: Sequence[Floats]) -> list[Floats]:
    return [rows[:, 0] for rows in categories]


def _seen(chance: Generator, trials: int, assessors: int) -> Floats:
    """A standard normal quality: half the unit's, and a quarter each the trial's and assessor's."""
    shape = (VERY_MANY, trials, assessors)
    parts = [chance.normal(0, 0.5, shape[:axes] + (1,) * (3 - axes)) for axes in (1, 2, 3)]
    return np.sqrt(2) * parts[0] + parts[1] + parts[2]


def _share(trials: int) -> Callable[[Sequence[Floats]], Estimate]:
    return lambda rows: accuracy(_own(rows), answers=trials * sum(map(len, rows)))


def shares(chance: Generator) -> Iterator[Population]:
    """Yes for 2, 20, 50 and 95% of the ratings, and four labels with 1, 9, 35 and 55%."""
    for trials, assessors in ((1, 1), (1, 3), (3, 3)):
        seen, name = _seen(chance, trials, assessors), f"trials: {trials}, assessors: {assessors}"
        yeses = [seen < ndtri(share) for share in (0.02, 0.2, 0.5, 0.95)]
        labels = np.searchsorted(ndtri([0.01, 0.1, 0.45]), seen)
        for figure, given in (("Yes/no", yeses), ("Label", [labels == n for n in range(4)])):
            cases = [100 * each.mean(axis=(1, 2))[:, None] for each in given]
            yield Population(figure, name, cases, _share(trials))


def _rubric(rows: Sequence[Floats]) -> Estimate:
    return rubric_score(_own(rows), lowest=min(own[:, 1].min() for own in rows))


def rubrics(chance: Generator) -> Iterator[Population]:
    """The second column is the unit's lowest possible score. The cases run from below 0 to 98."""
    shape = (VERY_MANY, 12)
    sizes = chance.integers(3, 13, (VERY_MANY, 1))
    points = chance.integers(1, 11, shape) * (np.arange(12) < sizes)
    points[:, 2:] *= np.where(chance.random(shape) < 0.35, -1, 1)[:, 2:]
    worth = 100 * points / points.clip(min=0).sum(axis=1, keepdims=True)
    ease, lowest = chance.normal(0, 1.2, (VERY_MANY, 1)), worth.clip(max=0).sum(axis=1)
    done_well = (chance.random(shape) < expit(level + ease) for level in (-2, -1, 0.7, 5))
    scores = [(worth * (well == (points > 0))).sum(axis=1) for well in done_well]
    cases = [np.column_stack([own, lowest]) for own in scores]
    yield Population("Rubric", "3 to 12 items, a quarter negative", cases, _rubric)

    scores = [
        20.0 * chance.binomial(5, met, VERY_MANY) - 200 * (chance.random(VERY_MANY) < harm)
        for met, harm in ((0.1, 0.03), (0.6, 0.03), (0.9, 0.05), (0.99, 0.01))
    ]
    cases = [np.column_stack([own, np.full(VERY_MANY, -200)]) for own in scores]
    yield Population("Rubric", "a rare item of −200", cases, _rubric)


def _penalty(bad_answer: float) -> Callable[[Sequence[Floats]], Estimate]:
    return lambda rows: penalty_score(
        _own(rows), highest=max(own.max() for own in rows), bad_answer=bad_answer
    )


def penalties(chance: Generator) -> Iterator[Population]:
    """0.05 or 1 minor errors an answer, a quarter as many major ones, and 1 or 5% untranslated."""
    for systems in (1, 5):
        shape = (VERY_MANY, systems)
        cases = [
            MINOR * chance.poisson(errors, shape)
            + MAJOR * chance.poisson(errors / 4, shape)
            + UNTRANSLATED * (chance.random(shape) < rare).astype(float)
            for errors in (0.05, 1)
            for rare in (0.01, 0.05)
        ]
        name = f"rare heavy errors, systems: {systems}"
        yield Population("Spans", name, cases, _penalty(UNTRANSLATED))


def mqm_penalties(path: Path) -> Iterator[Population]:
    """Each system of a table of MQM spans, beside all the others and alone."""
    spans = pd.read_csv(path)
    is_slight = (spans["label"] == "Fluency/Punctuation") & (spans["severity"] == "minor")
    each = spans["severity"].map({"minor": MINOR, "major": MAJOR}).fillna(0).mask(is_slight, 0.1)
    ratings = each.groupby([spans["unit"], spans["system"], spans["assessor"]]).sum()
    scores = ratings.groupby(["unit", "system"]).mean().unstack().to_numpy()
    cases = [np.roll(scores, -system, axis=1) for system in range(scores.shape[1])]
    yield Population("Spans", f"MQM, systems: {len(cases)}", cases, _penalty(2 * MAJOR))
    yield Population("Spans", "MQM, systems: 1", [c[:, :1] for c in cases], _penalty(2 * MAJOR))
