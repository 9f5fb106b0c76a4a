"""Each setup against its base, and multiple choice against open answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd

from evaluation.reports.differences import paired
from evaluation.reports.observations import ACCURACY, Observations
from evaluation.reports.rows import FormatRank, Score, SetupDifference, UnitScore
from evaluation.stats.comparisons import compare
from evaluation.stats.estimate import ROUNDING


def families(observations: Observations) -> list[tuple[str, list[str]]]:
    """Each measure that has scores, with its setups. The first of them is the base."""
    rated = defaultdict(list)
    for setup, criterion, _ratings in observations.rated():
        rated[criterion.name].append(setup)
    chosen = [setup for setup, _choices in observations.chosen()]
    return [*rated.items(), *[(ACCURACY, chosen)] * bool(chosen)]


def setup_differences(
    observations: Observations, units: Sequence[UnitScore]
) -> Iterator[SetupDifference]:
    """Holm's correction runs over all the systems and setups of a measure."""
    for measure, (base, *others) in families(observations):
        if not others:
            continue
        scores: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
        for row in units:
            if row.measure == measure and row.setup in (base, *others):
                scores[row.system, row.setup][row.unit] = row.score
        cells = list(product(sorted({system for system, _setup in scores}), (base, *others)))
        table = pd.DataFrame(
            {n: pd.Series(scores[cell], dtype=float) for n, cell in enumerate(cells)}
        )
        a = np.array([n for n, (_system, setup) in enumerate(cells) if setup != base])
        found = compare(table.sort_index().to_numpy(), (a, a - a % (len(others) + 1)))
        for cell, _base, figures, count, note in paired(found):
            system, setup = cells[cell]
            yield SetupDifference(measure, system, setup, base, *figures, count, note)


def format_ranks(observations: Observations, scores: Sequence[Score]) -> Iterator[FormatRank]:
    """The base choice setup beside each open measure's base, over the systems that have both."""
    overall: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for row in scores:
        if row.scope == "overall" and row.score is not None:
            overall[row.setup, row.measure][row.system] = row.score
    choice = next((setup for setup, _choices in observations.chosen()), None)
    for measure, (setup, *_others) in families(observations):
        if choice is None or (setup, measure) == (choice, ACCURACY):
            continue
        left, right = overall[choice, ACCURACY], overall[setup, measure]
        systems = sorted(left.keys() & right.keys(), key=lambda name: (-round(left[name], 9), name))
        for system in systems:
            a, b = (
                1 + sum(side[s] - side[system] > ROUNDING for s in systems)
                for side in (left, right)
            )
            yield FormatRank(
                choice, setup, measure, system, left[system], right[system], a, b, a - b
            )
