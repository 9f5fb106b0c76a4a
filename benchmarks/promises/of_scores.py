"""Intervals of scores and their differences, on each type of criterion."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

import numpy as np
import simulated_types
from simulated import CHOICES, POLARISED, RATED, VERY_MANY, FailureModel, RatingModel, unit_scores

from evaluation.stats.accuracy import accuracy
from evaluation.stats.comparisons import compare
from evaluation.stats.means import is_near_an_end, macro_score
from promises.checks import (
    CASES,
    CATEGORIES,
    CHEAP,
    END_SCORES,
    ENDS,
    LEAST_COVERAGE,
    MISS,
    MOST_WIDTH,
    OK,
    TYPES,
    UNITS,
    CheckRow,
    Simulation,
    difference,
    false_call_row,
    interval_row,
)


def scores(run: Simulation) -> Iterator[CheckRow]:
    """A system at the case's score, and its difference from one that is five points worse."""
    for population, score in (*CASES, (POLARISED, 95)):
        case, chance = f"{population.name}, {score}", run.chance("scores", population, score)
        levels = [population.level(score), population.level(score - 5)]
        truth = unit_scores(population.ratings(chance, levels, VERY_MANY)).mean(axis=0)
        for units in UNITS:
            studies = [
                unit_scores(population.ratings(chance, levels, units))
                for _ in range(CHEAP * run.studies)
            ]
            means = [macro_score([study[:, 0]]) for study in studies]
            # The beta limits allow for failures that a population may not have, so they are wider.
            most_width = math.inf if is_near_an_end(truth[0], units) else MOST_WIDTH
            yield interval_row(("Score", case, units), truth[0], means, most_width)
            differences = [difference(study) for study in studies]
            yield interval_row(("Difference", case, units), truth[0] - truth[1], differences)


def end_coverage(
    run: Simulation, population: RatingModel | FailureModel, score: int, sizes: Sequence[int]
) -> float:
    """Coverage where the categories are from half to 1.5 times the mean's distance from the end."""
    chance, end = run.chance("ends", population, score, sizes), 100 * (score > 50)
    factors = np.linspace(0.5, 1.5, len(sizes)) if len(sizes) > 1 else np.ones(1)
    # A level is found by search, so the categories share three of them.
    targets = end + (score - end) * (2 * factors).round() / 2
    drawn = [
        population.sample(chance, t, (run.studies, n)) for t, n in zip(targets, sizes, strict=True)
    ]
    truth = np.mean([population.truth(target) for target in targets])
    estimate = macro_score
    if population in CHOICES:
        estimate = partial(accuracy, answers=population.parts * sum(sizes))
    return np.mean([e.low <= truth <= e.high for e in map(estimate, zip(*drawn, strict=True))])


def ends(run: Simulation) -> Iterator[CheckRow]:
    """Coverage near the ends of the scale, with a cell for each of END_SCORES."""
    for population, name in product((*RATED, *CHOICES), CATEGORIES):
        found = np.array(
            [
                [end_coverage(run, population, s, sizes) for s in END_SCORES]
                for sizes in CATEGORIES[name]
            ]
        )
        cells = (" · ".join(f"{100 * share:.1f}" for share in row) for row in found)
        labels = ("Accuracy" if population in CHOICES else "Score", population.name, name)
        yield CheckRow(ENDS, (*labels, *cells), OK if found.min() >= LEAST_COVERAGE else MISS)


def type_coverage(
    run: Simulation, population: simulated_types.Population, case: int, sizes: Sequence[int]
) -> float:
    chance = run.chance("types", population.figure, population.name, case, sizes)
    units, ends = population.cases[case], np.cumsum(sizes)[:-1]
    # Only a rubric's mean can be below 0, and it is cut.
    truth = max(units[:, 0].mean(), 0)
    drawn = (chance.choice(units, sum(sizes)) for _ in range(run.studies))
    found = (population.estimate(np.split(rows, ends)) for rows in drawn)
    return np.mean([e.low <= truth <= e.high for e in found])


def types(run: Simulation) -> Iterator[CheckRow]:
    """The range of coverage over each population's cases. Real ones have no categories."""
    models = (simulated_types.shares, simulated_types.rubrics, simulated_types.penalties)
    made_up = (each for model in models for each in model(run.chance(model.__name__)))
    real = simulated_types.mqm_penalties(run.mqm) if run.mqm else ()
    for population, name in (*product(made_up, ("none", "unequal")), *product(real, ["none"])):
        cases = range(len(population.cases))
        found = np.array(
            [
                [type_coverage(run, population, c, sizes) for c in cases]
                for sizes in CATEGORIES[name]
            ]
        )
        cells = (f"{100 * row.min():.1f}-{100 * row.max():.1f}" for row in found)
        labels = (population.figure, population.name, name)
        yield CheckRow(TYPES, (*labels, *cells), OK if found.min() >= LEAST_COVERAGE else MISS)


def equal_scores(run: Simulation) -> Iterator[CheckRow]:
    for (population, score), units, systems in product(CASES, UNITS, (2, 6)):
        chance = run.chance("equal", population, score, units, systems)
        levels = [population.level(score)] * systems
        called = [
            compare(unit_scores(population.ratings(chance, levels, units))).verdicts.any()
            for _ in range(CHEAP * run.studies)
        ]
        yield false_call_row(("Scores", f"{population.name}, {score}", units, systems), called)
