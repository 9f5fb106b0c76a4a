"""What a cell of the report stands for, and the judgments that it narrows a measure to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from evaluation.criteria import type_of
from evaluation.criteria.base import NONE, digest
from evaluation.models import Criterion
from evaluation.reports.by_type.rubric_values import item_means
from evaluation.reports.by_type.standing import standing_lists
from evaluation.reports.observations import Observations

WORST, BEST, DIVISIVE = "worst", "best", "divisive"


@dataclass(frozen=True)
class CellQuery:
    """An empty field narrows nothing."""

    setup: str
    measure: str = ""
    system: str = ""
    versus: str = ""
    #: The setup that `system`'s answers are set against.
    base: str = ""
    category: str = ""
    #: The votes of those who have this level of an attribute.
    attribute: str = ""
    level: str = ""
    #: The votes behind a bias, which is left or longer.
    bias: str = ""
    #: The items that all of these assessors judged, and if given, what each of them said.
    assessors: Sequence[str] = ()
    gave: Sequence[str] = ()
    #: win, loss or tie, for `system`.
    outcome: str = ""
    error: str = ""
    #: The kind of option that a choice chose, and its place in the prompt.
    kind: str = ""
    place: str = ""
    #: Anything, for only the replies that chose something.
    answered: str = ""
    #: An answer's label, or that of one of its errors, which may be NONE. And the error's severity.
    label: str = ""
    severity: str = ""
    #: The `item_token` of a rubric's item that went against the answer.
    item: str = ""
    #: The number of the look whose units a difference is over.
    look: str = ""
    order: str = WORST


def item_token(text: str, points: float) -> str:
    """Names the items of one text and points in an address, where a text may not fit."""
    return digest(text, float(points)) + digest(text)


def narrowed(
    observations: Observations,
    judgments: pd.DataFrame,
    wanted: CellQuery,
    said: Callable[[pd.DataFrame], Any],
) -> pd.DataFrame:
    """Those in the category, on what the assessors judged. `said` words them as `gave` does."""
    if wanted.gave:
        judgments = judgments.assign(said=said(judgments))
    if wanted.category:
        judgments = judgments[judgments["category"] == wanted.category]
    judged = [column for column in ("item", "part") if column in judgments]
    for place, name in enumerate(wanted.assessors):
        theirs = judgments[judgments["assessor"].map(observations.assessors) == name]
        if place < len(wanted.gave):
            theirs = theirs[theirs["said"] == wanted.gave[place]]
        every, own = (pd.MultiIndex.from_frame(rows[judged]) for rows in (judgments, theirs))
        judgments = judgments[every.isin(own)]
    return judgments


def amounts(
    observations: Observations, criterion: Criterion, given: pd.DataFrame, wanted: CellQuery
) -> pd.Series | None:
    """By answer, the mean count of the wanted label, errors or item in the ratings that stand.

    It has only the answers with any, and is None if the query asks for none of these.
    """
    count = _AMOUNTS.get(criterion.type)
    if not (count and (wanted.label or wanted.severity or wanted.item)):
        return None
    found = count(observations, criterion, given, wanted)
    return found[found > 0]


def _of_lists(
    observations: Observations, criterion: Criterion, given: pd.DataFrame, fits: Callable[..., bool]
) -> pd.Series:
    lists = standing_lists(observations, criterion, given)
    counts = [sum(map(fits, own)) for own in lists["data"]]
    return (lists["share"] * counts).groupby(lists["answer"]).sum()


def _labelled(
    observations: Observations, criterion: Criterion, given: pd.DataFrame, wanted: CellQuery
) -> pd.Series:
    return _of_lists(observations, criterion, given, lambda label: label == wanted.label)


def _with_errors(
    observations: Observations, criterion: Criterion, given: pd.DataFrame, wanted: CellQuery
) -> pd.Series:
    def fits(span: dict[str, str]) -> bool:
        has_label = wanted.label in ("", span["label"] or NONE)
        return has_label and wanted.severity in ("", span["severity"])

    return _of_lists(observations, criterion, given, fits)


def _missing_item(
    observations: Observations, criterion: Criterion, given: pd.DataFrame, wanted: CellQuery
) -> pd.Series:
    items = item_means(
        given, observations.rubrics_of(criterion), observations.settled_on(criterion)
    )
    items = items.loc[_is_item(items, wanted.item)]
    is_bad_if_met = (items["points"] < 0) != type_of(criterion).is_lower_better
    return items["met"].where(is_bad_if_met, 1 - items["met"]).groupby(items["answer"]).mean()


def _is_item(items: pd.DataFrame, token: str) -> list[bool]:
    return [item_token(*own) == token for own in zip(items["text"], items["points"], strict=True)]


def item_text(observations: Observations, wanted: CellQuery) -> str:
    items = observations.rubrics
    if not wanted.item or items.empty:
        return ""
    return str(next(iter(items.loc[_is_item(items, wanted.item), "text"]), ""))


_AMOUNTS = {"labels": _labelled, "rubric": _missing_item, "spans": _with_errors}
