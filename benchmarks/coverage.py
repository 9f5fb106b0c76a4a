"""Whether intervals, verdicts and the planner keep their promises, on simulated studies.

Run from the checkout: .venv/bin/python benchmarks/coverage.py
Prints Markdown tables, and exits with 1 on a miss that the report doesn't state as a limit.
"""

import argparse
import math
import sys
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from pathlib import Path

import krippendorff
import numpy as np
import simulated
import simulated_judges
import simulated_types
from numpy.random import Generator, default_rng
from simulated import (
    CHOICES,
    GRADED,
    POLARISED,
    RATED,
    VERY_MANY,
    FailureModel,
    RatingModel,
    unit_scores,
)

from evaluation.stats.accuracy import accuracy
from evaluation.stats.assisted import Assisted, assisted_difference, assisted_score, shape_of
from evaluation.stats.clusters import Clusters, SharedClusters
from evaluation.stats.comparisons import compare
from evaluation.stats.designs import Design
from evaluation.stats.estimate import Estimate, Floats, Integers
from evaluation.stats.means import is_near_an_end, macro_score
from evaluation.stats.power import detectable, power
from evaluation.stats.reliability.agreement import agreement
from evaluation.stats.variance import Variance, assessor_variance, split_variance, spread
from evaluation.stats.votes import bradley_terry, vote_share

UNITS = (30, 120)
END_UNITS, END_SCORES = (10, 30, 120), (2, 5, 95, 98)
#: The rated units, and those that only a judge has.
ASSISTED_UNITS, ASSISTED_SCORES = ((20, 300), (30, 70), (120, 480)), (50, 80, 97)
#: The categories' sizes, for each of END_UNITS.
CATEGORIES = {
    "none": ([10], [30], [120]),
    "equal": ([5] * 2, [10] * 3, [30] * 4),
    "unequal": ([3, 7], [3, 6, 21], [4, 16, 100]),
    "many": ([2] * 5, [3] * 10, [6] * 20),
}
CASES = list(product((GRADED, POLARISED), (50, 85)))
LEAST_COVERAGE, MOST_WIDTH, MOST_FALSE, MOST_POWER_GAP = 0.92, 1.2, 0.06, 0.05
#: Figures that need no resampling are cheap, and get this many times the studies.
CHEAP = 5
OK, LIMIT, MISS = "ok", "stated limit", "MISS"

HEADERS = {
    "Intervals": ("Figure", "Case", "Units", "Truth", "Coverage, %", "Width"),
    "Scores near an end": (
        "Figure",
        "Population",
        "Categories",
        *(f"{n} units" for n in END_UNITS),
    ),
    "Other types of criterion": (
        "Figure",
        "Population",
        "Categories",
        *(f"{n} units" for n in END_UNITS),
    ),
    "Assisted by a judge": (
        "Figure",
        "Population",
        "Judge",
        *(f"{n} of {n + more} units" for n, more in ASSISTED_UNITS),
        "Worth",
    ),
    "Equal systems called different": ("Test", "Case", "Units", "Systems", "Studies, %"),
    "Power": (
        "Case",
        "Units",
        "Systems",
        "Design",
        "Difference",
        "Typical pair, %",
        "That pair, %",
        "Simulated, %",
    ),
}
INTERVALS, ENDS, TYPES, ASSISTED, FALSE_CALLS, POWER = HEADERS


@dataclass(frozen=True)
class CheckRow:
    table: str
    cells: tuple[object, ...]
    verdict: str


@dataclass(frozen=True)
class Simulation:
    seed: int
    studies: int
    #: A table of real error spans, to resample.
    mqm: Path | None

    def chance(self, *case: object) -> Generator:
        """A stream of its own for each case, so that adding one changes no other."""
        return default_rng([self.seed, zlib.crc32(repr(case).encode())])


def rate(events: Sequence[bool]) -> str:
    """In percent, with its Monte Carlo standard error."""
    share = float(np.mean(events))
    return f"{100 * share:.1f} ± {100 * math.sqrt(share * (1 - share) / len(events)):.1f}"


def interval_row(
    labels: tuple[object, ...],
    truth: float,
    found: Sequence[Estimate],
    most_width: float = MOST_WIDTH,
) -> CheckRow:
    """Intervals' coverage and width. A withheld interval counts as a miss.

    Width is against the estimates' own middle 95%.
    """
    covers = [e.low is not None and e.low <= truth <= e.high for e in found]
    called_for = np.ptp(np.percentile([e.value for e in found], [2.5, 97.5]))
    width = np.mean([e.high - e.low for e in found if e.low is not None]) / called_for
    verdict = OK if np.mean(covers) >= LEAST_COVERAGE and width <= most_width else MISS
    return CheckRow(
        INTERVALS, (*labels, f"{round(truth, 2) + 0:.2f}", rate(covers), f"{width:.2f}"), verdict
    )


def false_call_row(labels: tuple[object, ...], called: Sequence[bool]) -> CheckRow:
    return CheckRow(
        FALSE_CALLS, (*labels, rate(called)), OK if np.mean(called) <= MOST_FALSE else MISS
    )


def difference(scores: Floats, clusters: Clusters | None = None) -> Estimate:
    found = compare(scores, clusters=clusters)
    value, margin = float(found.difference[0]), float(found.margin[0])
    return (
        Estimate(value) if math.isnan(margin) else Estimate(value, value - margin, value + margin)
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


def equal_scores(run: Simulation) -> Iterator[CheckRow]:
    for (population, score), units, systems in product(CASES, UNITS, (2, 6)):
        chance = run.chance("equal", population, score, units, systems)
        levels = [population.level(score)] * systems
        called = [
            compare(unit_scores(population.ratings(chance, levels, units))).verdicts.any()
            for _ in range(CHEAP * run.studies)
        ]
        yield false_call_row(("Scores", f"{population.name}, {score}", units, systems), called)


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


def conversation_figures(
    ratings: Floats, of_turn: Integers, places: Integers
) -> dict[str, Estimate]:
    scores, clusters = unit_scores(ratings), Clusters(of_turn)
    turns = [places == place for place in range(places.max() + 1)]
    shared = SharedClusters([Clusters(of_turn[turn]) for turn in turns])
    return {
        "Score": macro_score([clusters.means(scores[:, 0])]),
        "Macro over turns": macro_score([scores[turn, 0] for turn in turns], shared),
        "Difference": difference(scores, clusters),
    }


def resampled_figures(ratings: Floats, of_turn: Integers, seed: int) -> dict[str, Estimate]:
    """Each assessor votes for the answer that they rated higher."""
    counts, at = simulated.value_counts(ratings)
    alpha = agreement(counts=counts, units=of_turn[at], statistics=["alpha_ordinal"], seed=seed)
    shares = (np.sign(ratings[:, 0] - ratings[:, 1]).ravel() + 1) / 2
    return {
        "Ordinal α": alpha["alpha_ordinal"],
        "Win rate": vote_share(shares, of_turn.repeat(simulated.ASSESSORS), seed=seed),
    }


def conversations(run: Simulation) -> Iterator[CheckRow]:
    """Correlated turns. The column Units counts the conversations."""
    chance, case, levels = run.chance("conversations"), "conversations", [3.2, 3]
    ratings, of_turn, places = simulated.conversations(chance, levels, VERY_MANY)
    # As one conversation, since the truth needs no resampling.
    truths = resampled_figures(ratings, 0 * of_turn, 0)
    truths |= conversation_figures(ratings, of_turn, places)
    for count in UNITS:
        studies, called = [], []
        for seed in range(run.studies):
            ratings, of_turn, places = simulated.conversations(chance, levels, count)
            found = conversation_figures(ratings, of_turn, places)
            studies.append(found | resampled_figures(ratings, of_turn, seed))
            ratings, of_turn, _ = simulated.conversations(chance, [3, 3], count)
            called.append(compare(unit_scores(ratings), clusters=Clusters(of_turn)).verdicts.any())
        for name, truth in truths.items():
            yield interval_row((name, case, count), truth.value, [s[name] for s in studies])
        yield false_call_row(("Scores", case, count, 2), called)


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


PARTS = {
    part.__name__: part
    for part in (
        scores,
        ends,
        types,
        assisted,
        equal_scores,
        alphas,
        preferences,
        rare_system,
        conversations,
        powers,
    )
}


def print_tables(rows: Sequence[CheckRow]) -> None:
    for table, headers in HEADERS.items():
        if chosen := sorted((r for r in rows if r.table == table), key=lambda r: r.cells[0]):
            print(f"## {table}\n\n| {' | '.join(headers)} | Verdict |")
            print("|---" * (len(headers) + 1) + "|")
            for row in chosen:
                print(f"| {' | '.join(map(str, row.cells))} | {row.verdict} |")
            print()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--studies", type=int, default=2000, help="for each resampled figure")
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--mqm", type=Path, help="a table of MQM spans for `types` to resample")
    options = parser.parse_args()
    rows: list[CheckRow] = []
    for name in options.only or PARTS:
        print(f"Simulating {name}", file=sys.stderr)
        rows += PARTS[name](Simulation(options.seed, options.studies, options.mqm))
    print_tables(rows)
    return int(any(row.verdict == MISS for row in rows))


if __name__ == "__main__":
    sys.exit(main())
