"""The planner's power, against the simulated one."""

import math
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import simulated
from simulated import VERY_MANY, RatingModel, unit_scores

from evaluation.stats.comparisons import compare
from evaluation.stats.designs import Design
from evaluation.stats.estimate import Floats
from evaluation.stats.power import detectable, power
from evaluation.stats.variance import Variance, assessor_variance, split_variance, spread
from promises.checks import (
    CASES,
    LIMIT,
    MISS,
    MOST_POWER_GAP,
    OK,
    POWER,
    UNITS,
    CheckRow,
    Simulation,
    rate,
)


def measured(ratings: Floats) -> Variance:
    """What the planner learns from a study with three assessors on every unit."""
    by_assessor = simulated.points(ratings).mean(axis=2).transpose(0, 2, 1)
    units = np.arange(len(ratings)).repeat(simulated.ASSESSORS)
    within = assessor_variance(by_assessor.reshape(len(units), -1), units)
    return split_variance(
        spread(unit_scores(ratings)).pooled, within, dilution=1 / simulated.ASSESSORS
    )


def planned_power(pilots: Sequence[Floats], truth: float, design: Design, pairs: int) -> float:
    """The median of what the planner would say after each pilot."""
    variances = [measured(pilot).at(design.dilution()) for pilot in pilots]
    return power(truth, variance=float(np.median(variances)), units=design.units, pairs=pairs)


def power_row(
    run: Simulation, population: RatingModel, score: int, design: Design, systems: int
) -> CheckRow:
    """One system is worse than the rest, by about what the design should detect.

    The planner learns from pilots of 30 units: from all of their pairs, or from the pair at issue.
    """
    chance, pairs = run.chance("power", population, score, design, systems), math.comb(systems, 2)
    levels = [population.level(score)] * systems
    variance = measured(population.ratings(chance, levels[:2], 10_000)).at(design.dilution())
    gap = detectable(variance=variance, units=design.units, pairs=pairs)
    levels[0] = population.level(score - round(gap, 1))
    truth = np.ptp(unit_scores(population.ratings(chance, levels[:2], VERY_MANY)).mean(axis=0))
    pilots = [population.ratings(chance, levels, 30) for _ in range(run.studies // 2)]
    typical = planned_power(pilots, truth, design, pairs)
    own = planned_power([pilot[:, :2] for pilot in pilots], truth, design, pairs)
    studies = (population.ratings(chance, levels, design.units) for _ in range(2 * run.studies))
    found = [compare(unit_scores(study, design)).verdicts[0] == -1 for study in studies]
    labels = (f"{population.name}, {score}", design.units, systems, f"3 on {design.overlap:.0%}")
    figures = (f"{truth:.1f}", f"{100 * typical:.1f}", f"{100 * own:.1f}", rate(found))
    return CheckRow(POWER, (*labels, *figures), power_verdict(typical, own, np.mean(found)))


def power_verdict(typical: float, own: float, found: float) -> str:
    """The page says that pairs differ in variance, and lets the lead choose one."""
    if abs(own - found) > MOST_POWER_GAP:
        return MISS
    return OK if abs(typical - found) <= MOST_POWER_GAP else LIMIT


def powers(run: Simulation) -> Iterator[CheckRow]:
    for (population, score), units, systems, overlap in product(CASES, UNITS, (2, 5), (1, 0.2)):
        yield power_row(run, population, score, Design(3, overlap, units), systems)
