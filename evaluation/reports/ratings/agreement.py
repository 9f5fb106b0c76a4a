"""Agreement between assessors: overall, by category, and by label."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from evaluation.reports.by_type.label_shares import marks
from evaluation.reports.observations import Observations
from evaluation.reports.ratings.judged_items import VOTE_VALUES, JudgedItems
from evaluation.reports.result_tables.of_agreement import Agreement
from evaluation.stats.estimate import Estimate, Integers
from evaluation.stats.reliability.agreement import BY_LEVEL, NONE_SHARED, agreement, vote_agreement
from evaluation.stats.reliability.agreement_by_sums import (
    interval_alpha,
    label_agreement,
    nominal_agreement,
)
from evaluation.stats.reliability.icc import ICC, intraclass
from evaluation.stats.reliability.span_overlap import SpanOverlap
from evaluation.text import gettext_noop

WHOLE_SET = gettext_noop("Two judgments agree only if all their labels do.")
_ONE_STEP = gettext_noop("A point is one step of the scale.")
_INCOMPLETE = gettext_noop("An intraclass correlation needs every assessor on every item.")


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
    judgments, seed = judged.judgments, observations.seed
    needed = ["item", "conversation", "category", "assessor", "point", "data", "places"]
    shared = judgments.filter(needed)[judgments["item"].duplicated(keep=False)]
    present = set(judgments["category"].unique())
    scopes = [("overall", "", shared)] + [
        ("category", name, shared[shared["category"] == name])
        for name in observations.categories
        if name in present
    ]
    found = [
        (scope, category, chosen["item"].nunique(), _estimates(chosen, judged, seed))
        for scope, category, chosen in scopes
    ]
    if judged.labels and len(shared):
        items, units = _numbered(shared)
        by_label = label_agreement(items, marks(shared["data"], judged.labels), units, seed=seed)
        found += [
            ("label", label, len(units), own)
            for label, own in zip(judged.labels, by_label, strict=True)
        ]
    for scope, category, count, estimates in found:
        for statistic, e in estimates.items():
            figures = (e.value, e.low, e.high, count, e.note)
            yield Agreement(judged.setup, judged.measure, scope, category, statistic, *figures)


def _numbered(judgments: pd.DataFrame) -> tuple[Integers, Integers]:
    """Each judgment's item, numbered from 0, and each item's conversation."""
    _, first, items = np.unique(judgments["item"], return_index=True, return_inverse=True)
    return items, judgments["conversation"].to_numpy(dtype=np.int64)[first]


def _estimates(judgments: pd.DataFrame, judged: JudgedItems, seed: int) -> dict[str, Estimate]:
    if judgments.empty:
        statistics = (*BY_LEVEL[judged.level], *(ICC if judged.level == "ordinal" else ()))
        return dict.fromkeys(statistics, Estimate(note=NONE_SHARED))
    return (_BY_LEVEL[judged.level] if judged.type else _votes)(judgments, judged, seed)


def _counts(judgments: pd.DataFrame, items: Integers, size: int) -> Integers:
    cells = items * size + judgments["point"].to_numpy(dtype=np.int64)
    return np.bincount(cells, minlength=(items.max() + 1) * size).reshape(-1, size)


def _votes(judgments: pd.DataFrame, judged: JudgedItems, seed: int) -> dict[str, Estimate]:
    items, units = _numbered(judgments)
    counts = _counts(judgments, items, len(judged.values))
    return vote_agreement(counts=counts, units=units, seed=seed)


def _ordinal(judgments: pd.DataFrame, judged: JudgedItems, seed: int) -> dict[str, Estimate]:
    items, units = _numbered(judgments)
    counts = _counts(judgments, items, len(judged.values))
    found = agreement(counts=counts, units=units, statistics=BY_LEVEL["ordinal"], seed=seed)
    if judged.type and judged.type.criterion.step != 1:
        found["within_one"] = _noted(found["within_one"], _ONE_STEP)
    team, assessors = np.unique(judgments["assessor"], return_inverse=True)
    if len(judgments) < len(units) * len(team):
        return found | dict.fromkeys(ICC, Estimate(note=_INCOMPLETE))
    table = np.zeros((len(units), len(team)))
    table[items, assessors] = judgments["point"]
    return found | intraclass(table, units, seed=seed)


def _nominal(judgments: pd.DataFrame, judged: JudgedItems, seed: int) -> dict[str, Estimate]:
    items, units = _numbered(judgments)
    found = nominal_agreement(items, judgments["point"].to_numpy(), units, seed=seed)
    return {name: _noted(e, WHOLE_SET) for name, e in found.items()} if judged.labels else found


def _interval(judgments: pd.DataFrame, judged: JudgedItems, seed: int) -> dict[str, Estimate]:
    items, units = _numbered(judgments)
    penalties = np.array(judged.values, dtype=float)[judgments["point"]]
    alpha = interval_alpha(items, penalties, units, seed=seed)
    overlap = SpanOverlap(items, judgments["places"].tolist()).overall(units, seed=seed)
    return dict(zip(BY_LEVEL["interval"], (alpha, overlap), strict=True))


def _noted(estimate: Estimate, note: str) -> Estimate:
    return replace(estimate, note=f"{estimate.note} {note}".strip())


_BY_LEVEL = {"ordinal": _ordinal, "nominal": _nominal, "interval": _interval}
