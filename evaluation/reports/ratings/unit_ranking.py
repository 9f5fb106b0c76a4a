"""Which units the systems found hardest, and which split the assessors most."""

from dataclasses import dataclass

import pandas as pd

from evaluation.criteria import type_of
from evaluation.reports.by_type.spread import differing_pairs
from evaluation.reports.formatting import figure
from evaluation.reports.observations import ACCURACY, Observations
from evaluation.reports.ratings.scores import answer_scores

HARDEST, EASIEST, DIVISIVE = "hardest", "easiest", "divisive"


@dataclass(frozen=True)
class UnitSummary:
    """A unit's figures, formatted for a reader."""

    key: str
    #: The mean of the systems' scores, and the gap from the lowest to the highest.
    score: str
    gap: str
    #: The deviation between assessors in points of the score, as a mean over the unit's items.
    #: For labels, it is the percentage of pairs of assessors who differ.
    split: str


def measures(observations: Observations) -> list[tuple[str, str]]:
    """Each setup and measure that has judgments."""
    scored = {(setup, criterion) for setup, criterion, _ratings in observations.rated()}
    rated = [
        (setup, criterion.name)
        for setup, criterion, _given in observations.given()
        if (setup, criterion) in scored or not type_of(criterion).has_score
    ]
    rated += [(setup, ACCURACY) for setup, _choices in observations.chosen()]
    return rated + [(setup, observations.vote_measure) for setup, _votes in observations.compared()]


def rank_units(
    observations: Observations, setup: str, measure: str, order: str
) -> list[UnitSummary]:
    units = _figures(observations, setup, measure)[["score", "gap", "split"]].round(9)
    column = "split" if order == DIVISIVE else "score"
    lowest_first = EASIEST if observations.is_lower_better(setup, measure) else HARDEST
    units = units.sort_values(column, ascending=order == lowest_first, kind="stable")
    return [
        UnitSummary(key, *("—" if pd.isna(value) else figure(value) for value in values))
        for key, *values in units.itertuples()
    ]


def _figures(observations: Observations, setup: str, measure: str) -> pd.DataFrame:
    for name, criterion, ratings in observations.rated():
        if (name, criterion.name) == (setup, measure):
            once = ratings.drop_duplicates(["item", "assessor"])
            split = type_of(criterion).score_gap(_split(once, "value"))
            return _scores(answer_scores(observations, criterion, ratings)).assign(split=split)
    for name, criterion, given in observations.given("labels"):
        if (name, criterion.name) == (setup, measure):
            once = given.drop_duplicates(["item", "assessor"])
            return _unscored(differing_pairs(once, ["key", "item"]).groupby("key").mean())
    if measure == ACCURACY:
        return _scores(dict(observations.chosen())[setup]).assign(split=float("nan"))
    return _unscored(_split(dict(observations.compared())[setup], "share"))


def _unscored(split: pd.Series) -> pd.DataFrame:
    return (100 * split).to_frame("split").assign(score=float("nan"), gap=float("nan"))


def _scores(answers: pd.DataFrame) -> pd.DataFrame:
    by_unit = answers.groupby(["key", "system"])["score"].mean().groupby("key")
    return pd.DataFrame({"score": by_unit.mean(), "gap": by_unit.max() - by_unit.min()})


def _split(judgments: pd.DataFrame, column: str) -> pd.Series:
    return judgments.groupby(["key", "item"])[column].std().groupby("key").mean()
