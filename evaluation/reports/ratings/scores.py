"""Scores: the mean of an answer's ratings, then of a unit's trials, then of the units.

Where there are conversations, the mean of each one's turns comes before the last.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from evaluation.criteria import type_of
from evaluation.criteria.spans import Spans
from evaluation.models import Criterion
from evaluation.reports.observations import ACCURACY, Observations
from evaluation.reports.result_tables.of_scores import Score, UnitScore
from evaluation.stats.accuracy import accuracy
from evaluation.stats.clusters import SharedClusters
from evaluation.stats.estimate import Estimate, Floats
from evaluation.stats.means import macro_score
from evaluation.stats.other_ranges import penalty_score, rubric_score
from evaluation.text import gettext_noop

_UNRATED = Estimate(note=gettext_noop("No ratings."))
_UNFINISHED = Estimate(note=gettext_noop("No answer has had every item judged."))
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


def scores(
    observations: Observations,
    measures: Iterable[tuple[str, str, pd.DataFrame]],
    units: list[UnitScore],
) -> Iterator[Score]:
    """`units` are the unit scores of `measures`."""
    tables: dict[tuple[str, str], dict[str, list[UnitScore]]] = {}
    for unit in units:
        tables.setdefault((unit.setup, unit.measure), defaultdict(list))[unit.system].append(unit)
    answers = observations.answers
    for setup, measure, scored_answers in measures:
        by_system = tables[setup, measure]
        answered = answers[answers["setup"] == setup]
        present = set(answered["category"].unique())
        categories = [name for name in observations.categories if name in present]
        mean = _mean_of(observations, setup, measure, scored_answers)
        criterion = observations.criterion_of(setup, measure)
        empty = _UNFINISHED if criterion and type_of(criterion).has_parts else _UNRATED
        for system in sorted(set(answered["system"].unique())):
            found = _estimates(by_system[system], categories, mean, empty)
            for scope, category, estimate, rated in found:
                count = len(rated)
                if observations.has_conversations:
                    count = len({observations.first_turn(unit.unit) for unit in rated})
                figures = (estimate.value, estimate.low, estimate.high, count)
                settled = _SETTLED if any(unit.settled for unit in rated) else ""
                note = f"{estimate.note} {settled}".strip()
                yield Score(setup, measure, system, scope, category, *figures, note)


_Mean = Callable[[list[list[UnitScore]]], Estimate]


def _mean_of(observations: Observations, setup: str, measure: str, answers: pd.DataFrame) -> _Mean:
    """The mean with the interval that suits this measure."""
    criterion = observations.criterion_of(setup, measure)
    if criterion is None:
        return partial(_share, observations, lambda unit: unit.ratings)
    return _BY_TYPE.get(criterion.type, _of_scale)(observations, criterion, answers)


def _of_scale(observations: Observations, criterion: Criterion, answers: pd.DataFrame) -> _Mean:
    return lambda groups: macro_score(*_by_conversation(observations, groups))


def _of_yes_no(observations: Observations, criterion: Criterion, answers: pd.DataFrame) -> _Mean:
    """An answer counts once however many rated it, since they all saw the same one."""
    trials: Mapping[Any, int] = answers.groupby(["system", "key"]).size().to_dict()
    return partial(_share, observations, lambda unit: trials[unit.system, unit.unit])


def _of_rubric(observations: Observations, criterion: Criterion, answers: pd.DataFrame) -> _Mean:
    lowest = unit_range(observations, criterion, answers)[0]
    return lambda groups: rubric_score(*_by_conversation(observations, groups), lowest=lowest)


def _of_spans(observations: Observations, criterion: Criterion, answers: pd.DataFrame) -> _Mean:
    bad_answer = Spans(criterion).bad_answer
    score = partial(penalty_score, highest=_highest(answers), bad_answer=bad_answer)
    return lambda groups: score(*_by_conversation(observations, groups))


_BY_TYPE = {"yes_no": _of_yes_no, "rubric": _of_rubric, "spans": _of_spans}


def unit_range(
    observations: Observations, criterion: Criterion, answers: pd.DataFrame
) -> tuple[float, float]:
    """The lowest and the highest unit score that the intervals allow for."""
    if criterion.type == "spans":
        return 0, max(Spans(criterion).bad_answer, _highest(answers))
    if criterion.type == "rubric":
        items = observations.rubrics_of(criterion)
        return 100 * float(items["worth"].clip(upper=0).groupby(items["key"]).sum().min()), 100
    return 0, 100


def _highest(answers: pd.DataFrame) -> float:
    return float(answers.groupby(["system", "unit"])["score"].mean().max())


def _by_conversation(
    observations: Observations, groups: list[list[UnitScore]]
) -> tuple[list[Floats], SharedClusters | None]:
    """Each group's means of its conversations, and which of those the groups share."""
    clusters = [observations.clusters([unit.unit for unit in group]) for group in groups]
    values = [own.means(_values(group)) for own, group in zip(clusters, groups, strict=True)]
    count = sum(map(len, values))
    if not observations.has_conversations or (shared := SharedClusters(clusters)).count == count:
        return values, None
    # With every conversation in every category, this is a plain mean of the conversations.
    if count == shared.count * len(groups):
        return [np.mean(values, axis=0)], None
    return values, shared


def _share(
    observations: Observations, trials: Callable[[UnitScore], int], groups: list[list[UnitScore]]
) -> Estimate:
    """As accuracy. A conversation is worth at most as many answers as one of its turns has."""
    values, shared = _by_conversation(observations, groups)
    each = [
        observations.clusters([unit.unit for unit in group]).means(
            np.array([trials(unit) for unit in group], dtype=float)
        )
        for group in groups
    ]
    answers = float(sum(own.sum() for own in each)) * sum(map(len, values)) / sum(map(len, each))
    return accuracy(values, shared, answers=answers)


def _estimates(
    units: list[UnitScore], categories: list[str], mean: _Mean, empty: Estimate
) -> Iterator[tuple[str, str, Estimate, list[UnitScore]]]:
    groups = {name: [unit for unit in units if unit.category == name] for name in categories}
    for category, group in groups.items():
        yield "category", category, mean([group]) if group else empty, group
    yield "overall", "", mean([units]) if units else empty, units
    if categories:
        rated = [groups[name] for name in sorted(groups) if groups[name]]
        macro = mean(rated) if rated else empty
        if 0 < len(rated) < len(groups):
            macro = replace(macro, note=f"{_PARTIAL} {macro.note}".strip())
        yield "macro", "", macro, units


def _values(units: list[UnitScore]) -> Floats:
    return np.array([unit.score for unit in units])
