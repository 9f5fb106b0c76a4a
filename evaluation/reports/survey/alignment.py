"""How far systems share the views of those surveyed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from evaluation.models.answers import INVALID, REFRAINED
from evaluation.models.survey import POINTS, Weighting
from evaluation.reports.choices.choice_tables import ONE_TRIAL, UNEVEN_TRIALS
from evaluation.reports.observations import Observations
from evaluation.reports.result_tables.of_survey import (
    Alignment,
    CategoryAlignment,
    GroupAlignment,
    Stances,
)
from evaluation.reports.survey.weighted_opinions import SurveyData, groups_of
from evaluation.stats import weights as weighing
from evaluation.stats.alignment import METRICS, MISSING, NEUTRAL, alignment_score, credits
from evaluation.stats.estimate import Floats, Integers
from evaluation.text import gettext_noop

BASELINES = ("(best)", "(all neutral)")
_NO_DISTRIBUTION = gettext_noop("None of its questions has a distribution.")


@dataclass(frozen=True)
class Replies:
    """The points that systems chose in one agree setup."""

    setup: str
    #: For each system, questions × trials, as `align` takes them.
    tables: dict[str, Integers]
    #: In the same shape, whether a reply is undecided.
    undecided: dict[str, np.ndarray]
    #: For each question, whether any system answered it, and its category.
    asked: np.ndarray
    categories: np.ndarray


def read_replies(survey: SurveyData, observations: Observations) -> Iterator[Replies]:
    questions = pd.Index(survey.keys, dtype=object)
    for setup, frame in observations.stated():
        frame = frame.assign(at=questions.get_indexer(pd.Index(frame["key"], dtype=object)))
        frame, tables, undecided = frame[frame["at"] >= 0], {}, {}
        for system, own in frame.groupby("system"):
            trials = np.unique(own["trial"], return_inverse=True)[1]
            table = tables[str(system)] = np.full((len(questions), trials.max() + 1), MISSING)
            table[own["at"], trials] = own["place"]
            unread = undecided[str(system)] = np.zeros(table.shape, dtype=bool)
            unread[own["at"], trials] = own["undecided"]
        categories = np.full(len(questions), "", dtype=object)
        categories[frame["at"]] = frame["category"]
        asked = np.isin(np.arange(len(questions)), frame["at"])
        yield Replies(setup, tables, undecided, asked, categories)


def highest_alignment(replies: Replies, system: str, shares: Floats, metric: str) -> float:
    """A system's figure if each of its undecided replies earns the most that it can."""
    earned = credits(shares, metric)
    best = np.nan_to_num(earned).argmax(axis=1)[:, None] + 1
    value = alignment_score(
        earned, np.where(replies.undecided[system], best, replies.tables[system])
    ).value
    return np.nan if value is None else value


def _figures(
    replies: Replies, weighting: str, shares: Floats, *, note: str = ""
) -> Iterator[Alignment]:
    """The rows of every metric. The baselines are over the questions that were asked."""
    for metric in METRICS:
        earned = credits(shares, metric)
        points = (np.nan_to_num(earned).argmax(axis=1) + 1, NEUTRAL)
        baselines = (np.where(replies.asked, point, MISSING)[:, None] for point in points)
        for system, table in (*zip(BASELINES, baselines, strict=True), *replies.tables.items()):
            found, why = alignment_score(earned, table), ""
            if found.value is None:
                why = note or _NO_DISTRIBUTION
            elif found.sd is None and system in replies.tables:
                why = UNEVEN_TRIALS if table.shape[1] > 1 else ONE_TRIAL
            figures = (found.value, found.sd, found.among_answered, found.units, why)
            yield Alignment(replies.setup, system, weighting, metric, *figures)


def alignment(survey: SurveyData, replies: Replies) -> Iterator[Alignment]:
    unknown = np.full((len(survey.keys), len(POINTS)), np.nan)
    for weighting in Weighting.values:
        note = "" if weighting in survey.shares else survey.hindrance(weighting)
        yield from _figures(replies, weighting, survey.shares.get(weighting, unknown), note=note)


def by_category(
    survey: SurveyData, replies: Replies, names: list[str]
) -> Iterator[CategoryAlignment]:
    for category in (name for name in names if name in replies.categories):
        for weighting, shares in survey.shares.items():
            within = np.where((replies.categories == category)[:, None], shares, np.nan)
            for row in _figures(replies, weighting, within):
                yield CategoryAlignment(**vars(row), category=category)


def by_group(survey: SurveyData, replies: list[Replies]) -> Iterator[GroupAlignment]:
    """Alignment with the distribution among each group's members, who keep their weights."""
    size = len(survey.keys)
    for attribute, levels, own in groups_of([p.attributes for p in survey.kept]) if replies else ():
        rows, members = own[survey.people] * size + survey.units, np.bincount(own).tolist()
        for weighting, weights in survey.opinion_weights.items():
            weighted = weighing.totals(rows, survey.values, weights, size=size * len(levels))
            shares = weighing.normalised(weighted).reshape(len(levels), size, -1)
            for group, level, count in zip(shares, levels, members, strict=True):
                for row in (row for found in replies for row in _figures(found, weighting, group)):
                    yield GroupAlignment(
                        **vars(row), attribute=attribute, level=level, respondents=count
                    )


def stances(observations: Observations) -> Iterator[Stances]:
    for setup, frame in observations.stated():
        for system, own in frame.groupby("system"):
            counts = own["outcome"].value_counts()
            chose = (int(counts.get(o, 0)) for o in (*map(str, POINTS), REFRAINED, INVALID))
            fields: tuple[Any, ...] = (*chose, int(own["undecided"].sum()), len(own))
            yield Stances(setup, str(system), *fields)
