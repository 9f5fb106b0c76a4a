"""Finding the answers behind a figure of the report."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.models import ErrorTag, Study
from evaluation.reports.formatting import figure, percent
from evaluation.reports.observations import ACCURACY, STANCE, Observations
from evaluation.reports.ratings.agreement import vote_values
from evaluation.reports.ratings.scores import answer_scores

WORST, BEST, DIVISIVE = "worst", "best", "divisive"
_OUTCOMES = {"win": 1, "loss": 0, "tie": 0.5}


@dataclass(frozen=True)
class CellQuery:
    """What a cell of the report stands for. An empty field narrows nothing."""

    setup: str
    measure: str = ""
    system: str = ""
    versus: str = ""
    category: str = ""
    #: The items that all of these assessors judged, and if given, what each of them said.
    assessors: Sequence[str] = ()
    gave: Sequence[str] = ()
    #: win, loss or tie, for `system`.
    outcome: str = ""
    error: str = ""
    #: The kind of option that a choice chose, and its place in the prompt.
    kind: str = ""
    place: str = ""
    order: str = WORST


@dataclass(frozen=True)
class EvidenceRow:
    """An answer, or those that stand against each other, with the figure that they contribute."""

    answers: tuple[int, ...]
    figure: str


def find_evidence(study: Study, observations: Observations, wanted: CellQuery) -> list[EvidenceRow]:
    if wanted.error:
        return _tagged(study, observations, wanted)
    for setup, criterion, ratings in observations.rated():
        if (setup, criterion.name) == (wanted.setup, wanted.measure):
            written = ratings["value"].map(type_of(criterion).write).astype(str)
            ratings = _narrowed(observations, ratings.assign(said=written), wanted)
            answers = answer_scores(observations, criterion, ratings)
            answers["spread"] = _spread(observations, ratings, wanted)
            return (_differences if wanted.versus else _scored)(observations, answers, wanted)
    for setup, choices in observations.chosen():
        if (setup, ACCURACY) == (wanted.setup, wanted.measure):
            answers = _chosen(choices, wanted)
            return (_differences if wanted.versus else _scored)(observations, answers, wanted)
    for setup, stances in observations.stated():
        if (setup, STANCE) == (wanted.setup, wanted.measure):
            rows = _chosen(stances, wanted)
            rows = rows[rows["system"] == (wanted.system or rows["system"])]
            return [EvidenceRow((int(pk),), "") for pk in rows.index]
    for setup, votes in observations.compared():
        if (setup, observations.vote_measure) == (wanted.setup, wanted.measure):
            names = votes["assessor"].map(observations.assessors)
            said = vote_values(votes, [names == name for name in wanted.assessors])
            return _voted(_narrowed(observations, votes.assign(said=said), wanted), wanted)
    return []


def _narrowed(
    observations: Observations, judgments: pd.DataFrame, wanted: CellQuery
) -> pd.DataFrame:
    if wanted.category:
        judgments = judgments[judgments["category"] == wanted.category]
    for place, name in enumerate(wanted.assessors):
        theirs = judgments[judgments["assessor"].map(observations.assessors) == name]
        if place < len(wanted.gave):
            theirs = theirs[theirs["said"] == wanted.gave[place]]
        judgments = judgments[judgments["item"].isin(theirs["item"])]
    return judgments


def _ordered(rows: pd.DataFrame, order: str, *ties: str) -> pd.DataFrame:
    """By the columns `value` and `spread`. What only one assessor judged has no spread."""
    first = {WORST: rows["value"], BEST: -rows["value"], DIVISIVE: -rows["spread"]}[order]
    return rows.assign(first=first.round(9)).sort_values(["first", *ties])


def _spread(observations: Observations, ratings: pd.DataFrame, wanted: CellQuery) -> pd.Series:
    names = ratings["assessor"].map(observations.assessors)
    counted = ratings[names.isin(wanted.assessors)] if wanted.assessors else ratings
    return counted.groupby("answer")["value"].std()


def _chosen(choices: pd.DataFrame, wanted: CellQuery) -> pd.DataFrame:
    """Their spread is between the replies to a unit."""
    choices = choices.assign(spread=choices.groupby("unit")["score"].transform("std"))
    for column in ("category", "kind", "place"):
        if value := getattr(wanted, column):
            choices = choices[choices[column].astype(str) == value]
    return choices


def _scored(
    observations: Observations, answers: pd.DataFrame, wanted: CellQuery
) -> list[EvidenceRow]:
    if wanted.system:
        answers = answers[answers["system"] == wanted.system]
    rows = _ordered(answers.assign(value=answers["score"]), wanted.order, "unit", "system", "trial")
    figures = _figures(observations, rows, wanted, _("Score %s"))
    return [EvidenceRow((int(pk),), text) for pk, text in zip(rows.index, figures, strict=True)]


def _differences(
    observations: Observations, answers: pd.DataFrame, wanted: CellQuery
) -> list[EvidenceRow]:
    answers = answers.reset_index()
    own, other = (
        answers[answers["system"] == system]
        .groupby(["unit", "key", "conversation"])
        .agg(score=("score", "mean"), spread=("spread", "mean"), ids=("answer", tuple))
        for system in (wanted.system, wanted.versus)
    )
    units = own.join(other.add_suffix("_other"), how="inner").reset_index()
    units["value"] = units["score"] - units["score_other"]
    units["spread"] = units[["spread", "spread_other"]].mean(axis=1)
    rows = _ordered(units, wanted.order, "unit")
    figures = _figures(observations, rows, wanted, _("Difference %s"))
    return [
        EvidenceRow((*a, *b), text)
        for a, b, text in zip(rows["ids"], rows["ids_other"], figures, strict=True)
    ]


def _figures(
    observations: Observations, rows: pd.DataFrame, wanted: CellQuery, words: str
) -> list[str]:
    """Each row's `value`, and its conversation's mean if the cell's figure is the mean of those."""
    figures = [words % figure(value) for value in rows["value"]]
    if not (observations.has_conversations and wanted.system) or wanted.kind or wanted.place:
        return figures
    turns = rows.groupby(["conversation", "unit"])["value"].mean()
    means = rows["conversation"].map(turns.groupby("conversation").mean())
    whole = _("Mean of conversation %(id)s: %(mean)s")
    return [
        f"{text} · " + whole % {"id": observations.first_turn(key), "mean": figure(mean)}
        for text, key, mean in zip(figures, rows["key"], means, strict=True)
    ]


def _voted(votes: pd.DataFrame, wanted: CellQuery) -> list[EvidenceRow]:
    for system in filter(None, (wanted.system, wanted.versus)):
        votes = votes[(votes["system_a"] == system) | (votes["system_b"] == system)]
    # The system that was asked about comes first.
    turned = votes["system_b"] == wanted.system
    votes = votes.assign(
        own=votes["answer_a"].mask(turned, votes["answer_b"]),
        other=votes["answer_b"].mask(turned, votes["answer_a"]),
        share=votes["share"].mask(turned, 1 - votes["share"]),
    )
    if wanted.outcome:
        having = votes.loc[votes["share"] == _OUTCOMES.get(wanted.outcome), "item"]
        votes = votes[votes["item"].isin(having)]
    pairs = votes.groupby(["unit", "own", "other"])["share"].agg(value="mean", spread="std")
    rows = _ordered(pairs.reset_index(), wanted.order, "unit", "own", "other")
    words = _("%s of the votes for the first")
    return [
        EvidenceRow((own, other), words % percent(share, 0))
        for own, other, share in rows[["own", "other", "value"]].itertuples(index=False)
    ]


def _tagged(study: Study, observations: Observations, wanted: CellQuery) -> list[EvidenceRow]:
    tags = ErrorTag.objects.filter(answer__unit__study=study, name=wanted.error)
    answers = observations.answers
    rows = answers[
        answers.index.isin(list(tags.values_list("answer", flat=True)))
        & (answers["setup"] == wanted.setup)
        & (answers["system"] == (wanted.system or answers["system"]))
    ]
    return [
        EvidenceRow((int(pk),), "") for pk in rows.sort_values(["unit", "system", "trial"]).index
    ]
