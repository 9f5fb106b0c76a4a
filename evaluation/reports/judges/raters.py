"""The assessors and each judge as `Observations` of their own, so that one code scores them all."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from evaluation.criteria import type_of
from evaluation.models import Criterion, Judge, JudgePreference, JudgeRating, JudgeVersion
from evaluation.reports.by_type import rubric_values
from evaluation.reports.observations import Observations
from evaluation.reports.observing import by_system_name, read_frame
from evaluation.reports.ratings import scores
from evaluation.reports.ratings.differences import Differences
from evaluation.reports.result_tables.of_scores import Comparison, Score

#: A setup and a measure.
Place = tuple[str, str]


class Rater:
    """The judgments of the assessors together, or of one version of a judge."""

    def __init__(self, observations: Observations) -> None:
        self.observations = observations

    @cached_property
    def given(self) -> dict[Place, pd.DataFrame]:
        """The ratings as they are stored, and the votes."""
        own = self.observations
        rated = {(setup, criterion.name): rows for setup, criterion, rows in own.given()}
        return rated | {(setup, own.vote_measure): votes for setup, votes in own.compared()}

    @cached_property
    def scored(self) -> dict[Place, pd.DataFrame]:
        """The answers' scores."""
        return {
            (setup, criterion.name): scores.answer_scores(self.observations, criterion, ratings)
            for setup, criterion, ratings in self.observations.rated()
        }

    def scores(self, *, by_category: bool = True, only: Place | None = None) -> Iterator[Score]:
        own = self.observations if by_category else replace(self.observations, categories=[])
        measures = [(*place, rows) for place, rows in self.scored.items() if only in (None, place)]
        return scores.scores(own, measures, list(scores.unit_scores(own, measures)))

    @cached_property
    def overall(self) -> dict[tuple[str, str, str], Score]:
        """The scores by setup, measure and system."""
        return {(s.setup, s.measure, s.system): s for s in self.scores(by_category=False)}

    @cached_property
    def comparisons(self) -> dict[Place, list[Comparison]]:
        return {
            place: list(Differences(self.observations, *place, answers).comparisons())
            for place, answers in self.scored.items()
        }

    def on_units(self, keys: Collection[str]) -> "Rater":
        frames = (self.observations.ratings, self.observations.stored, self.observations.votes)
        ratings, stored, votes = (rows[rows["key"].isin(keys)] for rows in frames)
        return Rater(replace(self.observations, ratings=ratings, stored=stored, votes=votes))


class JudgeRater(Rater):
    """A judge's numbers are turned to the criterion's direction. It has one vote on a pair."""

    def __init__(
        self,
        version: JudgeVersion,
        assessors: Observations,
        ratings: pd.DataFrame,
        orders: pd.DataFrame,
    ) -> None:
        self.version = version
        #: Its verdicts on pairs, one for each order, in the form of votes.
        self.orders = orders
        #: The criteria on which it has a scale of its own. Its numbers there run from 0 to 1.
        self.rescaled = {c.name for c in assessors.criteria if _has_own_scale(version.judge, c)}
        stored, scored = [ratings[:0]], [ratings[:0]]
        for criterion in assessors.criteria:
            if (rows := ratings[ratings["measure"] == criterion.name]).empty:
                continue
            if type_of(criterion).has_parts:
                scored.append(rubric_values.by_assessor(rows, assessors.rubrics_of(criterion)))
            elif type_of(criterion).has_score:
                rows = rows.assign(value=_numbers(version.judge, criterion, rows["value"]))
                scored.append(rows)
            stored.append(rows)
        criteria = [
            Criterion(name=c.name, min=0, max=1) if c.name in self.rescaled else c
            for c in assessors.criteria
        ]
        super().__init__(
            replace(
                assessors,
                ratings=pd.concat(scored),
                stored=pd.concat(stored),
                votes=_one_vote_each(orders),
                criteria=criteria,
                settlements={},
            )
        )


def read_judges(versions: Iterable[JudgeVersion], assessors: Observations) -> list[JudgeRater]:
    """What these versions gave to the answers of test units, but for "cannot judge"."""
    answers, names = assessors.answers, {c.pk: c.name for c in assessors.criteria}
    ratings = read_frame(
        JudgeRating.objects.filter(version__in=versions, value__isnull=False),
        answer="answer",
        measure="criterion",
        assessor="version",
        value="value",
        part="part",
        data="data",
    ).join(answers, on="answer", how="inner")
    ratings["measure"] = ratings["measure"].map(names).astype("category")
    verdicts = read_frame(
        JudgePreference.objects.filter(version__in=versions).exclude(winner=""),
        answer="answer_a",
        other="answer_b",
        assessor="version",
        winner="winner",
        left="left",
    )
    is_known = verdicts["answer"].isin(answers.index) & verdicts["other"].isin(answers.index)
    orders = by_system_name(verdicts[is_known], answers)
    return [
        JudgeRater(v, assessors, *(rows[rows["assessor"] == v.pk] for rows in (ratings, orders)))
        for v in versions
    ]


def _has_own_scale(judge: Judge, criterion: Criterion) -> bool:
    points = type_of(criterion).values
    return judge.is_scaled_on(criterion) and (judge.min, judge.max) != (*points[:1], *points[-1:])


def _numbers(judge: Judge, criterion: Criterion, values: pd.Series) -> pd.Series:
    if not judge.is_scaled_on(criterion):
        return values
    its_type, (low, high) = type_of(criterion), judge.ends_on(criterion)
    if judge.is_turned(is_lower_better=its_type.is_lower_better):
        values = low + high - values
    return (values - low) / (high - low) if _has_own_scale(judge, criterion) else values


def _one_vote_each(orders: pd.DataFrame) -> pd.DataFrame:
    """A row for each pair, with its count of `orders`. Two that differ make a tie."""
    shares = orders.groupby("item")["share"]
    differs = shares.transform("min") != shares.transform("max")
    votes = orders.assign(
        share=np.where(differs, 0.5, orders["share"]),
        orders=shares.transform("size"),
        differs=differs,
    )
    return votes.drop_duplicates("item")
