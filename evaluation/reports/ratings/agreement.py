"""Agreement between assessors, overall and by category."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from evaluation.criteria import type_of
from evaluation.reports.observations import Observations
from evaluation.reports.result_tables import Agreement
from evaluation.stats.agreement import BY_LEVEL, NONE_SHARED, agreement, vote_agreement
from evaluation.stats.estimate import Estimate
from evaluation.stats.icc import ICC, intraclass
from evaluation.text import gettext_noop

#: A vote's value for agreement, by twice its share for the system whose name sorts first.
VOTE_VALUES = ("b", "tie", "a")
_INCOMPLETE = gettext_noop("An intraclass correlation needs every assessor on every item.")


@dataclass(frozen=True)
class JudgedItems:
    """One judgment for each item and assessor. Its `point` is its place among `values`."""

    setup: str
    measure: str
    judgments: pd.DataFrame
    values: tuple[float | str, ...]
    #: The level of measurement: "ordinal" or "nominal".
    level: str
    is_votes: bool = False


def rated_items(observations: Observations) -> Iterator[JudgedItems]:
    for setup, criterion, ratings in observations.rated():
        has_twins = (ratings["item"] != ratings["answer"]).any()
        once = ratings.drop_duplicates(["item", "assessor"]) if has_twins else ratings
        its_type = type_of(criterion)
        judgments = once.assign(point=np.searchsorted(its_type.values, once["value"]))
        values = tuple(map(its_type.write, its_type.values))
        yield JudgedItems(setup, criterion.name, judgments, values, its_type.level)


def compared_items(observations: Observations) -> Iterator[JudgedItems]:
    for setup, votes in observations.compared():
        judgments = votes.assign(point=(2 * votes["share"]).astype(int))
        measure = observations.vote_measure
        yield JudgedItems(setup, measure, judgments, VOTE_VALUES, "nominal", is_votes=True)


def vote_values(votes: pd.DataFrame, assessors: Sequence[pd.Series]) -> list[str]:
    """Name each vote as a confusion matrix does: `a` is the first answer that these people chose.

    `assessors` marks the votes of each of them.
    """
    leaning = np.sign(votes["share"] - 0.5)
    first = pd.Series(0.0, votes.index)
    for theirs in assessors:
        first = first.where(first != 0, (leaning * theirs).groupby(votes["item"]).transform("sum"))
    return [VOTE_VALUES[int(1 + side)] for side in leaning * first.replace(0, 1)]


def agreement_rows(observations: Observations, judged: JudgedItems) -> Iterator[Agreement]:
    judgments = judged.judgments
    needed = ["item", "conversation", "category", "assessor", "point"]
    shared = judgments.loc[judgments["item"].duplicated(keep=False), needed]
    present = set(judgments["category"].unique())
    scopes = [("overall", "", shared)] + [
        ("category", name, shared[shared["category"] == name])
        for name in observations.categories
        if name in present
    ]
    for scope, category, chosen in scopes:
        items = chosen["item"].nunique()
        for statistic, e in _estimates(chosen, judged, observations.seed).items():
            figures = (e.value, e.low, e.high, items, e.note)
            yield Agreement(judged.setup, judged.measure, scope, category, statistic, *figures)


def _estimates(judgments: pd.DataFrame, judged: JudgedItems, seed: int) -> dict[str, Estimate]:
    _, first, items = np.unique(judgments["item"], return_index=True, return_inverse=True)
    points, size = judgments["point"].to_numpy(dtype=np.int64), len(judged.values)
    counts = np.bincount(items * size + points, minlength=len(first) * size).reshape(-1, size)
    units = judgments["conversation"].to_numpy(dtype=np.int64)[first]
    if judged.is_votes:
        return vote_agreement(counts=counts, units=units, seed=seed)
    estimates = agreement(counts=counts, units=units, statistics=BY_LEVEL[judged.level], seed=seed)
    if judged.level == "nominal":
        return estimates

    team, assessors = np.unique(judgments["assessor"], return_inverse=True)
    if not len(first) or len(judgments) < len(first) * len(team):
        return estimates | dict.fromkeys(
            ICC, Estimate(note=_INCOMPLETE if len(first) else NONE_SHARED)
        )
    table = np.zeros((len(first), len(team)))
    table[items, assessors] = points
    return estimates | intraclass(table, units, seed=seed)
