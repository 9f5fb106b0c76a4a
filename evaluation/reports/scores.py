"""Scores on 0-100: the mean of an answer's ratings, then of a unit's trials, then of the units."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evaluation.reports.observations import Observations
from evaluation.reports.rows import Score, UnitScore
from evaluation.stats.estimate import Estimate
from evaluation.stats.means import macro_score, mean_score

_UNRATED = Estimate(note="No ratings.")


def unit_scores(observations: Observations) -> Iterator[UnitScore]:
    for setup, criterion, ratings in observations.rated():
        unit = ["system", "unit", "key", "category"]
        answers = ratings.groupby([*unit, "trial"])["value"].agg(["mean", "size"])
        units = answers.groupby(unit).agg({"mean": "mean", "size": "sum"}).reset_index()
        units["mean"] = 100 * (units["mean"] - criterion.min) / (criterion.max - criterion.min)
        for system, _, key, category, score, count in units.itertuples(index=False):
            category = category if observations.categories else ""
            yield UnitScore(setup, criterion.name, system, key, category, score, count)


def scores(observations: Observations, units: list[UnitScore]) -> Iterator[Score]:
    tables: dict[tuple[str, str], dict[str, list[UnitScore]]] = {}
    for unit in units:
        tables.setdefault((unit.setup, unit.measure), defaultdict(list))[unit.system].append(unit)
    answers = observations.answers
    for (setup, measure), by_system in tables.items():
        answered = answers[answers["setup"] == setup]
        categories = [name for name in observations.categories if name in set(answered["category"])]
        for system in sorted(set(answered["system"])):
            for scope, category, estimate, count in _estimates(by_system[system], categories):
                figures = (estimate.value, estimate.low, estimate.high)
                yield Score(setup, measure, system, scope, category, *figures, count, estimate.note)


def _estimates(
    units: list[UnitScore], categories: list[str]
) -> Iterator[tuple[str, str, Estimate, int]]:
    groups = {c: np.array([unit.score for unit in units if unit.category == c]) for c in categories}
    for category, values in groups.items():
        yield "category", category, mean_score(values) if len(values) else _UNRATED, len(values)
    overall = mean_score(np.array([unit.score for unit in units])) if units else _UNRATED
    yield "overall", "", overall, len(units)
    if categories:
        rated = [groups[name] for name in sorted(groups) if len(groups[name])]
        macro = macro_score(rated) if rated else _UNRATED
        if 0 < len(rated) < len(groups):
            partial = f"Over the {len(rated)} of {len(groups)} categories that have ratings."
            macro = replace(macro, note=f"{partial} {macro.note}".strip())
        yield "macro", "", macro, len(units)
