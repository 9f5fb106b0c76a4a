"""Scores on 0-100: the mean of an answer's ratings, then of a unit's trials, then of the units.

Where there are conversations, the mean of each one's turns comes before the last.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from evaluation.criteria import type_of
from evaluation.models import Criterion
from evaluation.reports.observations import ACCURACY, Observations
from evaluation.reports.result_tables import Score, UnitScore
from evaluation.stats.accuracy import accuracy
from evaluation.stats.clusters import SharedClusters
from evaluation.stats.estimate import Estimate, Floats
from evaluation.stats.means import macro_score, mean_score
from evaluation.text import gettext_noop

_UNRATED = Estimate(note=gettext_noop("No ratings."))
_PARTIAL = gettext_noop("Only over the categories that have ratings.")
_SETTLED = gettext_noop("Settled ratings stand in for some of the assessors’ own.")


def answer_scores(
    observations: Observations, criterion: Criterion, ratings: pd.DataFrame
) -> pd.DataFrame:
    """By answer: its place, its `score`, its count of `ratings`, and whether it is `settled`."""
    answers = ratings.groupby("answer")["value"].agg(score="mean", ratings="size")
    settled = {a: v for (name, a), v in observations.settled.items() if name == criterion.name}
    standing = pd.Series(settled, dtype=float).reindex(answers.index)
    answers = answers.assign(score=standing.fillna(answers["score"]), settled=standing.notna())
    answers["score"] = type_of(criterion).score(answers["score"])
    placed: pd.DataFrame = answers.join(observations.answers)
    return placed.sort_values(["system", "unit", "trial"])


def scored(observations: Observations) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """Each setup and measure that has scores, with its answers as `answer_scores` gives them."""
    for setup, criterion, ratings in observations.rated():
        yield setup, criterion.name, answer_scores(observations, criterion, ratings)
    for setup, choices in observations.chosen():
        yield setup, ACCURACY, choices.assign(ratings=1, settled=False)


def unit_scores(
    observations: Observations, measures: Iterable[tuple[str, str, pd.DataFrame]]
) -> Iterator[UnitScore]:
    """`measures` are as `scored` gives them."""
    for setup, measure, answers in measures:
        totals = {"score": "mean", "ratings": "sum", "settled": "sum"}
        units = answers.groupby(["system", "unit", "key", "category"]).agg(totals).reset_index()
        for system, _, key, category, *figures in zip(
            *(units[c].tolist() for c in units), strict=True
        ):
            category = category if observations.categories else ""
            yield UnitScore(setup, measure, system, key, category, *figures)


def scores(observations: Observations, units: list[UnitScore]) -> Iterator[Score]:
    tables: dict[tuple[str, str], dict[str, list[UnitScore]]] = {}
    for unit in units:
        tables.setdefault((unit.setup, unit.measure), defaultdict(list))[unit.system].append(unit)
    answers = observations.answers
    accuracies = {(setup, ACCURACY) for setup, _ in observations.chosen()}
    for (setup, measure), by_system in tables.items():
        answered = answers[answers["setup"] == setup]
        present = set(answered["category"].unique())
        categories = [name for name in observations.categories if name in present]
        mean = partial(_mean, observations, is_accuracy=(setup, measure) in accuracies)
        for system in sorted(set(answered["system"].unique())):
            for scope, category, estimate, rated in _estimates(by_system[system], categories, mean):
                count = len(rated)
                if observations.has_conversations:
                    count = len({observations.first_turn(unit.unit) for unit in rated})
                figures = (estimate.value, estimate.low, estimate.high, count)
                settled = _SETTLED if any(unit.settled for unit in rated) else ""
                note = f"{estimate.note} {settled}".strip()
                yield Score(setup, measure, system, scope, category, *figures, note)


_Mean = Callable[[list[list[UnitScore]]], Estimate]


def _mean(
    observations: Observations, groups: list[list[UnitScore]], *, is_accuracy: bool
) -> Estimate:
    """The mean of the groups' means of their conversations."""
    clusters = [observations.clusters([unit.unit for unit in group]) for group in groups]
    values = [own.means(_values(group)) for own, group in zip(clusters, groups, strict=True)]
    count, shared = sum(map(len, values)), None
    if observations.has_conversations and (found := SharedClusters(clusters)).count < count:
        shared = found
        # With every conversation in every category, this is a plain mean of the conversations.
        if count == found.count * len(groups):
            values, shared = [np.mean(values, axis=0)], None
    if not is_accuracy:
        return mean_score(values[0]) if len(values) == 1 else macro_score(values, shared)
    # A conversation is worth at most as many answers as one of its turns has.
    answers = sum(
        own.means(np.array([unit.ratings for unit in group], dtype=float)).sum()
        for own, group in zip(clusters, groups, strict=True)
    )
    return accuracy(values, shared, answers=float(answers) * sum(map(len, values)) / count)


def _estimates(
    units: list[UnitScore], categories: list[str], mean: _Mean
) -> Iterator[tuple[str, str, Estimate, list[UnitScore]]]:
    groups = {name: [unit for unit in units if unit.category == name] for name in categories}
    for category, group in groups.items():
        yield "category", category, mean([group]) if group else _UNRATED, group
    yield "overall", "", mean([units]) if units else _UNRATED, units
    if categories:
        rated = [groups[name] for name in sorted(groups) if groups[name]]
        macro = mean(rated) if rated else _UNRATED
        if 0 < len(rated) < len(groups):
            macro = replace(macro, note=f"{_PARTIAL} {macro.note}".strip())
        yield "macro", "", macro, units


def _values(units: list[UnitScore]) -> Floats:
    return np.array([unit.score for unit in units])
