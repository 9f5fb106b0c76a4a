"""Scores on 0-100: the mean of an answer's ratings, then of a unit's trials, then of the units."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evaluation.reports.observations import Observations
from evaluation.reports.rows import Score, UnitScore
from evaluation.stats.estimate import Estimate, Floats
from evaluation.stats.means import macro_score, mean_score
from evaluation.text import gettext_noop

_UNRATED = Estimate(note=gettext_noop("No ratings."))
_PARTIAL = gettext_noop("Only over the categories that have ratings.")
_SETTLED = gettext_noop("Settled ratings stand in for some of the assessors’ own.")


def unit_scores(observations: Observations) -> Iterator[UnitScore]:
    for setup, criterion, ratings in observations.rated():
        unit = ["system", "unit", "key", "category"]
        answers = ratings.groupby([*unit, "trial", "answer"])["value"].agg(["mean", "size"])
        settled = {a: v for (name, a), v in observations.settled.items() if name == criterion.name}
        answers["settled"] = answers.index.get_level_values("answer").map(settled).astype(float)
        answers["mean"] = answers["settled"].fillna(answers["mean"])
        totals = {"mean": "mean", "size": "sum", "settled": "count"}
        units = answers.groupby(unit).agg(totals).reset_index()
        units["mean"] = 100 * (units["mean"] - criterion.min) / (criterion.max - criterion.min)
        for system, _, key, category, *figures in units.itertuples(index=False):
            category = category if observations.categories else ""
            yield UnitScore(setup, criterion.name, system, key, category, *figures)


def scores(observations: Observations, units: list[UnitScore]) -> Iterator[Score]:
    tables: dict[tuple[str, str], dict[str, list[UnitScore]]] = {}
    for unit in units:
        tables.setdefault((unit.setup, unit.measure), defaultdict(list))[unit.system].append(unit)
    answers = observations.answers
    for (setup, measure), by_system in tables.items():
        answered = answers[answers["setup"] == setup]
        categories = [name for name in observations.categories if name in set(answered["category"])]
        for system in sorted(set(answered["system"])):
            for scope, category, estimate, rated in _estimates(by_system[system], categories):
                figures = (estimate.value, estimate.low, estimate.high, len(rated))
                note = f"{estimate.note} {_SETTLED * any(unit.settled for unit in rated)}".strip()
                yield Score(setup, measure, system, scope, category, *figures, note)


def _estimates(
    units: list[UnitScore], categories: list[str]
) -> Iterator[tuple[str, str, Estimate, list[UnitScore]]]:
    groups = {name: [unit for unit in units if unit.category == name] for name in categories}
    for category, group in groups.items():
        yield "category", category, mean_score(_values(group)) if group else _UNRATED, group
    yield "overall", "", mean_score(_values(units)) if units else _UNRATED, units
    if categories:
        rated = [_values(groups[name]) for name in sorted(groups) if groups[name]]
        macro = macro_score(rated) if rated else _UNRATED
        if 0 < len(rated) < len(groups):
            macro = replace(macro, note=f"{_PARTIAL} {macro.note}".strip())
        yield "macro", "", macro, units


def _values(units: list[UnitScore]) -> Floats:
    return np.array([unit.score for unit in units])
