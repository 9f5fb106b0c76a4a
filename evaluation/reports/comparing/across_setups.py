"""Comparing each setup with its base, and multiple choice with open answers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd

from evaluation.reports.comparing.paired_tests import PairedTests
from evaluation.reports.comparing.withheld_verdicts import (
    BY_A_LOOK,
    OTHER_SITTINGS,
    UNDECIDED,
    highest_accuracies,
    unsettled,
)
from evaluation.reports.observations import ACCURACY, Observations
from evaluation.reports.result_tables.of_choices import FormatRank
from evaluation.reports.result_tables.of_scores import Comparison, Score, SetupDifference
from evaluation.stats.estimate import ROUNDING, Floats


def setups_by_measure(observations: Observations) -> list[tuple[str, list[str]]]:
    """Each measure that has scores, with its setups. The first of them is the base."""
    rated = defaultdict(list)
    for setup, criterion, _ratings in observations.rated():
        rated[criterion.name].append(setup)
    chosen = [setup for setup, _choices in observations.chosen()]
    return [*rated.items(), (ACCURACY, chosen)] if chosen else list(rated.items())


def setup_differences(
    observations: Observations, measures: Iterable[tuple[str, str, pd.DataFrame]]
) -> Iterator[SetupDifference]:
    """Test each setup against the base, with Holm's correction over all of a measure's.

    `measures` are as `scored` gives them.
    """
    scored = {(setup, measure): answers for setup, measure, answers in measures}
    rated = {(setup, criterion.name) for setup, criterion, _rows in observations.rated()}
    for measure, setups in setups_by_measure(observations):
        if len(setups) < 2:
            continue
        places = [(setup, measure) for setup in setups]
        systems = sorted({name for place in places for name in scored[place]["system"].unique()})
        cells = list(product(systems, setups))
        others = np.flatnonzero(np.arange(len(cells)) % len(setups))
        sittings = [observations.sittings(*place) for place in places if place in rated]
        # A system may have nothing but "cannot judge".
        sittings = [rows[rows["system"].isin(systems)] for rows in sittings]
        tests = PairedTests(
            _in_columns([scored[place] for place in places], systems),
            _in_columns(sittings, systems) if sittings else None,
            columns=len(cells),
            pairs=(others, others - others % len(setups)),
        )
        for cell, _base, figures, count, note in tests.rows():
            system, setup = cells[cell]
            yield SetupDifference(measure, system, setup, setups[0], *figures, count, note)


def _in_columns(by_setup: Sequence[pd.DataFrame], systems: Sequence[str]) -> pd.DataFrame:
    """The setups' rows together, with a column for each system in each setup."""
    starts = {name: n * len(by_setup) for n, name in enumerate(systems)}
    return pd.concat(
        rows.assign(column=rows["system"].map(starts).to_numpy(dtype=np.int64) + n)
        for n, rows in enumerate(by_setup)
    )


def format_ranks(
    observations: Observations, scores: Sequence[Score], comparisons: Sequence[Comparison]
) -> Iterator[FormatRank]:
    """The base choice setup beside each open measure's base, over the systems that have both."""
    overall: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for row in scores:
        if row.scope == "overall" and row.score is not None:
            overall[row.setup, row.measure][row.system] = row.score
    if (base := next(observations.chosen(), None)) is None:
        return
    choice, choices = base
    highest = highest_accuracies(choices, ["system"])
    for measure, (setup, *_others) in setups_by_measure(observations):
        if (setup, measure) == (choice, ACCURACY):
            continue
        left, right = overall[choice, ACCURACY], overall[setup, measure]
        systems = sorted(left.keys() & right.keys(), key=lambda name: (-round(left[name], 9), name))
        accuracies, ratings = (np.array([side[s] for s in systems]) for side in (left, right))
        if observations.is_lower_better(setup, measure):
            ratings = -ratings
        movable = unsettled(accuracies, highest[systems].to_numpy())
        apart = {
            system
            for row in comparisons
            if (row.setup, row.measure) == (setup, measure)
            if OTHER_SITTINGS in row.note or BY_A_LOOK in row.note
            if {row.system_a, row.system_b} <= left.keys()
            for system in (row.system_a, row.system_b)
        }
        for place, system in enumerate(systems):
            a = None if place in movable else _rank(accuracies, place)
            b = None if system in apart else _rank(ratings, place)
            note = " ".join(why for why, rank in ((UNDECIDED, a), (OTHER_SITTINGS, b)) if not rank)
            figures = (left[system], right[system], a, b, a - b if a and b else None)
            yield FormatRank(choice, setup, measure, system, *figures, note)


def _rank(values: Floats, place: int) -> int:
    return 1 + int((values - values[place] > ROUNDING).sum())
