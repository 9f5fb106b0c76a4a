"""How often the stopping rule errs, what it finds and what it uses, on simulated studies.

Run from the checkout: .venv/bin/python -m benchmarks.stopping
Prints Markdown tables, and exits with 1 on a miss that the docs don't state as a limit.
"""

import argparse
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import combinations

import numpy as np
from numpy.random import Generator, default_rng
from scipy.stats import binom

from benchmarks import simulated
from benchmarks.simulated import GRADED, POLARISED, FailureModel, RatingModel, unit_scores
from evaluation.stats.designs import Design
from evaluation.stats.estimate import Floats
from evaluation.stats.look_plan import Verdict, look_levels, look_sizes
from evaluation.stats.stopping import StoppingRule, decide, failure_bound

UNITS, MOST_ERRORS = 120, 0.05
PRAGMATICS = (86, 82, 71, 61, 57)
LEAN = Design(3, 0.2, UNITS)
BEST = StoppingRule(has_baseline=False, margin=0)

Pair = tuple[int, int]
Differences = dict[Pair, Floats]
#: Draws one study: for each two systems, the first less the second on each unit.
Population = Callable[[Generator], Differences]


def of_scores(scores: Floats) -> Differences:
    return {(a, b): scores[:, a] - scores[:, b] for a, b in combinations(range(len(scores.T)), 2)}


def rated(model: RatingModel, scores: Sequence[float], chance: Generator) -> Differences:
    ratings = model.ratings(chance, [model.level(score) for score in scores], UNITS)
    return of_scores(chance.permutation(unit_scores(ratings, LEAN)))


def yes_no(rates: Sequence[float], chance: Generator) -> Differences:
    return of_scores(100.0 * (100 * chance.random((UNITS, len(rates))) < rates))


def voted(levels: Sequence[float], chance: Generator, units: int = UNITS) -> Differences:
    votes, found = simulated.votes(chance, levels, units), {}
    for a, b in combinations(range(len(levels)), 2):
        shares = votes.share[(votes.a == a) & (votes.b == b)].reshape(-1, simulated.ASSESSORS)
        found[a, b] = 200 * shares.mean(axis=1) - 100
    return found


def failing(percent: float, units: int, chance: Generator) -> Differences:
    """The first fails wholly on a few units, and is identical to the second on the rest."""
    return {(0, 1): -100.0 * (100 * chance.random(units) < percent)}


def noisy(loss: float, chance: Generator) -> Differences:
    return {(0, 1): chance.normal(-loss, 10, UNITS)}


def unlike(chance: Generator) -> Differences:
    """Both score 95: one by rare total failures, and the other by many small losses."""
    models = FailureModel("", total=1, parts=1), FailureModel("", total=0, parts=12)
    return of_scores(np.hstack([model.sample(chance, 95, (UNITS, 1)) for model in models]))


@dataclass(frozen=True)
class Outcome:
    verdicts: dict[Pair, Verdict]
    #: The share of all systems' answers that was judged.
    used: float

    @property
    def beaten(self) -> set[int]:
        losers = {Verdict.A: 1, Verdict.B: 0}
        return {pair[losers[v]] for pair, v in self.verdicts.items() if v in losers}


def run_study(rule: StoppingRule, differences: Differences) -> Outcome:
    units = max(map(len, differences.values()))
    verdicts, judged, reached = dict.fromkeys(differences, Verdict.OPEN), 0, 0
    for size, level in zip(look_sizes(units), look_levels(units, len(differences)), strict=True):
        due = {pair: differences[pair][:size] for pair, v in verdicts.items() if v == Verdict.OPEN}
        judged, reached = judged + (size - reached) * len(set().union(*due)), size
        found = decide(rule, due, level=level, is_last=size == units)
        verdicts |= {pair: finding.verdict for pair, finding in found.items()}
    return Outcome(verdicts, judged / units / len(set().union(*differences)))


@dataclass(frozen=True)
class Simulation:
    studies: int
    seed: int = 1

    def outcomes(self, name: str, rule: StoppingRule, population: Population) -> list[Outcome]:
        chance = default_rng([self.seed, zlib.crc32(name.encode())])
        return [run_study(rule, population(chance)) for _ in range(self.studies)]

    def share(self, name: str, rule: StoppingRule, population: Population, *of: Verdict) -> float:
        """The share of studies in which any pair gets one of these verdicts."""
        outcomes = self.outcomes(name, rule, population)
        return float(np.mean([any(v in of for v in o.verdicts.values()) for o in outcomes]))

    def called_different(self, name: str, population: Population) -> float:
        return self.share(name, BEST, population, Verdict.A, Verdict.B)

    def called_as_good(self, name: str, population: Population, margin: float) -> list[float]:
        """How often the first system is "no worse" than the second, and how often "equivalent"."""
        return [
            self.share(name, StoppingRule(has_baseline, margin), population, verdict)
            for has_baseline, verdict in ((True, Verdict.NO_WORSE), (False, Verdict.EQUIVALENT))
        ]


EQUAL: dict[str, Population] = {
    "2 graded, at 70": partial(rated, GRADED, [70] * 2),
    "5 graded, at 70": partial(rated, GRADED, [70] * 5),
    "3 polarised, at 90": partial(rated, POLARISED, [90] * 3),
    "2 yes/no, at 50": partial(yes_no, [50] * 2),
    "3 yes/no, at 90": partial(yes_no, [90] * 3),
    "2 by votes": partial(voted, [0] * 2),
    "3 by votes": partial(voted, [0] * 3),
}


@cache
def _loss_by_votes(lead: float) -> float:
    return -float(voted([0, lead], default_rng(0), simulated.VERY_MANY)[0, 1].mean())


def worse_by_the_margin() -> Iterator[tuple[str, Population, float]]:
    """Each population with its true loss, which is the margin."""
    for percent, units in ((5, 120), (10, 120), (20, 30), (2, 300), (5, 300)):
        yield f"Fails on {percent}% of {units} units", partial(failing, percent, units), percent
    yield "Noise of 10 points", partial(noisy, 5), 5
    for model, scores in ((GRADED, (70, 80)), (POLARISED, (80, 90))):
        loss = model.truth(scores[1]) - model.truth(scores[0])
        yield f"{model.name.capitalize()}, {scores}", partial(rated, model, scores), loss
    for rates in ((50, 70), (88, 98)):
        yield f"Yes/no, {rates}", partial(yes_no, rates), rates[1] - rates[0]
    yield "Votes", partial(voted, [0, 0.3]), _loss_by_votes(0.3)


def most_failures_passed(units: int, systems: int = 1) -> float:
    """Exactly, and at the worst margin: how often one that fails that often is "no worse".

    `systems` are compared with the baseline. A margin is at its worst where it just lets some
    count of failures pass.
    """
    counts, sizes = np.arange(20), look_sizes(units)
    losses = []
    for size, level in zip(sizes, look_levels(units, systems), strict=True):
        samples = {(k, -1): -100.0 * (np.arange(size) < k) for k in counts}
        found = decide(StoppingRule(True, margin=1), samples, level=level, is_last=False)
        bounds = [failure_bound(sample, level=level, widest=100) for sample in samples.values()]
        losses.append(np.maximum([-finding.low for finding in found.values()], bounds))

    def passed(margin: float) -> float:
        still_open, total = np.eye(len(counts))[0], 0.0
        for more, loss in zip(np.diff([0, *sizes]), losses, strict=True):
            still_open = np.convolve(still_open, binom.pmf(counts, more, margin / 100))[counts]
            total += still_open[loss <= margin].sum()
            still_open[loss <= margin] = 0
        return total

    return max(passed(margin) for loss in losses for margin in loss[:10])


def _table(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n{'|---' * len(columns)}|")


def _row(name: str, *shares: float) -> None:
    print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


def errors(simulation: Simulation) -> Iterator[float]:
    """Print the error rates, and yield those that are promised."""
    _table("Equal systems", "Called different")
    for name, population in EQUAL.items():
        _row(name, share := simulation.called_different(name, population))
        yield share
    name = "A stated limit: rare failures against small losses, both at 95"
    _row(name, simulation.called_different(name, unlike))
    _table("Worse by the margin", "No worse", "Equivalent")
    for name, population, margin in worse_by_the_margin():
        shares = simulation.called_as_good(name, population, margin)
        _row(f"{name}; margin {margin:.0f}", *shares)
        yield from shares
    _table("Rare failures, exactly and at the worst margin", "No worse", "Each of four systems")
    for units in (20, 50, 120, 300, 1000, 10_000):
        shares = [most_failures_passed(units, systems) for systems in (1, 4)]
        _row(f"{units} units", *shares)
        yield from shares


def power(simulation: Simulation) -> None:
    _table("The truth", "Found", "Answers judged")
    cases = {
        "Graded, 80 beats 70": (BEST, partial(rated, GRADED, (80, 70)), Verdict.A),
        "Graded, 75 beats 70": (BEST, partial(rated, GRADED, (75, 70)), Verdict.A),
        "Yes/no, 90 beats 70": (BEST, partial(yes_no, (90, 70)), Verdict.A),
        f"Votes, a lead of {_loss_by_votes(0.3):.0f}": (BEST, partial(voted, (0.3, 0)), Verdict.A),
        "Equal, noise of 10; margin 5": (
            StoppingRule(True, 5),
            partial(noisy, 0),
            Verdict.NO_WORSE,
        ),
    }
    for margin in (5, 10):
        equal = (StoppingRule(True, margin), EQUAL["2 graded, at 70"], Verdict.NO_WORSE)
        cases[f"Equal, graded; margin {margin}"] = equal
    for name, (rule, population, truth) in cases.items():
        outcomes = simulation.outcomes(name, rule, population)
        _row(name, *np.mean([(o.verdicts[0, 1] == truth, o.used) for o in outcomes], axis=0))


def pragmatics(simulation: Simulation) -> float:
    """Print what a study of that shape finds and uses. Returns how often its best is beaten."""
    outcomes = simulation.outcomes("pragmatics", BEST, partial(rated, GRADED, PRAGMATICS))
    beaten = np.mean([[n in o.beaten for n in range(len(PRAGMATICS))] for o in outcomes], axis=0)
    used = np.array([outcome.used for outcome in outcomes]) * LEAN.seats / (3 * UNITS)
    _table("Five systems", *(f"{score} beaten" for score in PRAGMATICS), "Ratings", "At most")
    _row("With `overlap = 0.2`", *beaten, used.mean(), used.max())
    return float(beaten[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    simulation = Simulation(**vars(parser.parse_args()))
    worst = max(*errors(simulation), pragmatics(simulation))
    power(simulation)
    print(f"\nThe highest error rate is {worst:.1%}, and the target at most {MOST_ERRORS:.0%}.")
    sys.exit(worst > MOST_ERRORS)


if __name__ == "__main__":
    main()
