"""Intervals that are resampled: those of agreement and of votes."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import krippendorff
import simulated
from simulated import VERY_MANY

from evaluation.stats.means import is_near_an_end
from evaluation.stats.reliability.agreement import agreement
from evaluation.stats.votes import bradley_terry, vote_share
from promises.checks import (
    CASES,
    MOST_WIDTH,
    UNITS,
    CheckRow,
    Simulation,
    false_call_row,
    interval_row,
)


def alphas(run: Simulation) -> Iterator[CheckRow]:
    name = "alpha_ordinal"
    for population, score in CASES:
        chance, levels = run.chance("alpha", population, score), [population.level(score)] * 2
        counts, _ = simulated.value_counts(population.ratings(chance, levels, VERY_MANY))
        truth = krippendorff.alpha(value_counts=counts, level_of_measurement="ordinal")
        for units in UNITS:
            found = []
            for seed in range(run.studies):
                counts, at = simulated.value_counts(population.ratings(chance, levels, units))
                found.append(agreement(counts=counts, units=at, statistics=[name], seed=seed)[name])
            yield interval_row(("Ordinal α", f"{population.name}, {score}", units), truth, found)


def preferences(run: Simulation) -> Iterator[CheckRow]:
    """The first system wins 50%, 85% or 95% of its votes against each of the others."""
    for systems, win_rate in product((2, 5), (50, 85, 95)):
        chance, case = run.chance("votes", systems, win_rate), f"{systems} systems, {win_rate}"
        lead = simulated.lead_for(win_rate / 100) if win_rate != 50 else 0
        levels = [lead] + [0] * (systems - 1)
        everything = simulated.votes(chance, levels, VERY_MANY)
        # As one unit, since the truth needs no resampling.
        [truth] = bradley_terry(replace(everything, unit=0 * everything.unit), seed=0)
        for units in UNITS:
            studies = [simulated.votes(chance, levels, units) for _ in range(run.studies)]
            groups = [bradley_terry(votes, seed=seed)[0] for seed, votes in enumerate(studies)]
            # A system that never lost has no strength to estimate, and gets no interval.
            strengths = [group.strengths[0] for group in groups if not group.padded]
            width = math.inf if is_near_an_end(win_rate, units) else MOST_WIDTH
            yield interval_row(
                ("Strength", case, units), truth.strengths[0].value, strengths, width
            )
            if systems == 2:
                rates = [vote_share(v.share, v.unit, seed=seed) for seed, v in enumerate(studies)]
                yield interval_row(("Win rate", case, units), everything.share.mean(), rates, width)
            if not lead:
                called = [group.verdicts()[2].any() for group in groups]
                yield false_call_row(("Strengths", "votes", units, systems), called)


def rare_system(run: Simulation) -> Iterator[CheckRow]:
    """Three equal systems, of which one was judged on only a few of the 120 units."""
    for few in (3, 10):
        chance, called = run.chance("rare", few), []
        for seed in range(run.studies):
            votes = simulated.votes(chance, [0] * 3, 120)
            [group] = bradley_terry(votes.where((votes.b < 2) | (votes.unit < few)), seed=seed)
            called.append(group.verdicts()[2].any())
        yield false_call_row(("Strengths", f"votes, one system on {few} units", 120, 3), called)
