"""Ratings of every type, and votes, in the one form from which agreement is measured."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from evaluation.criteria import type_of
from evaluation.criteria.base import CriterionType
from evaluation.criteria.spans import moved
from evaluation.models import Answer
from evaluation.reports.observations import Observations
from evaluation.text import plain_number

#: A vote's value for agreement, by twice its share for the system whose name sorts first.
VOTE_VALUES = ("b", "tie", "a")

_Values = tuple[float | str, ...]


@dataclass(frozen=True)
class JudgedItems:
    """One judgment for each item and assessor. Its `point` is its place among `values`.

    At the level "interval", which is that of error spans, it also has the `places` that it marks.
    """

    setup: str
    measure: str
    judgments: pd.DataFrame
    values: _Values
    #: None for votes.
    type: CriterionType | None = None

    @property
    def level(self) -> str:
        return self.type.level if self.type else "nominal"

    @property
    def labels(self) -> Sequence[str]:
        """Those that are given or withheld one by one, in each judgment's `data`."""
        return self.type.criterion.choices if self.type and self.type.criterion.multiple else ()


def rated_items(observations: Observations) -> Iterator[JudgedItems]:
    for setup, criterion, ratings in observations.as_stored():
        its_type = type_of(criterion)
        judgments, values = _READERS.get(criterion.type, _numbers)(its_type, _once(ratings))
        yield JudgedItems(setup, criterion.name, judgments, values, its_type)


def compared_items(observations: Observations) -> Iterator[JudgedItems]:
    for setup, votes in observations.compared():
        judgments = votes.assign(point=(2 * votes["share"]).astype(int))
        yield JudgedItems(setup, observations.vote_measure, judgments, VOTE_VALUES)


def _once(ratings: pd.DataFrame) -> pd.DataFrame:
    """One rating of answers that were shown as one."""
    if (ratings["item"] == ratings["answer"]).all():
        return ratings
    return ratings.drop_duplicates([c for c in ("item", "assessor", "part") if c in ratings])


def _numbers(its_type: CriterionType, ratings: pd.DataFrame) -> tuple[pd.DataFrame, _Values]:
    judgments = ratings.assign(point=np.searchsorted(its_type.values, ratings["value"]))
    return judgments, tuple(map(its_type.write, its_type.values))


def _rubric_items(its_type: CriterionType, ratings: pd.DataFrame) -> tuple[pd.DataFrame, _Values]:
    return _numbers(its_type, ratings.assign(item=ratings.groupby(["item", "part"]).ngroup()))


def _label_sets(its_type: CriterionType, ratings: pd.DataFrame) -> tuple[pd.DataFrame, _Values]:
    choices = its_type.criterion.choices
    places = {label: place for place, label in enumerate(choices)}
    sets = [tuple(sorted(places[label] for label in own)) for own in ratings["data"]]
    points = {own: point for point, own in enumerate(sorted(set(sets)))}
    values = tuple(its_type.write([choices[place] for place in own]) for own in points)
    return ratings.assign(point=[points[own] for own in sets]), values


def _penalties(its_type: CriterionType, ratings: pd.DataFrame) -> tuple[pd.DataFrame, _Values]:
    totals = np.array([its_type.number(own) for own in ratings["data"]], dtype=float)
    values, points = np.unique(totals, return_inverse=True)
    # Identical answers may differ in the white space around them.
    twins = ratings.loc[ratings["item"] != ratings["answer"], ["answer", "item"]]
    answers = Answer.objects.only("text").in_bulk(np.unique(twins).tolist())
    places = []
    for own, answer, item in zip(*(ratings[c] for c in ("data", "answer", "item")), strict=True):
        if answer != item:
            own = moved(own, text=answers[answer].text, to=answers[item].text)
        places.append([(span["start"], span["end"]) for span in own if span["start"] is not None])
    judgments = ratings.assign(point=points, places=pd.Series(places, ratings.index))
    return judgments, tuple(map(plain_number, values.tolist()))


_READERS: dict[str, Callable[[CriterionType, pd.DataFrame], tuple[pd.DataFrame, _Values]]] = {
    "labels": _label_sets,
    "rubric": _rubric_items,
    "spans": _penalties,
}
