"""Finding the answers behind a figure of the report."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import pandas as pd
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.models import Criterion, ErrorTag, Study
from evaluation.reports.by_type.score_words import ScoreWords, score_words
from evaluation.reports.by_type.spread import differing_pairs
from evaluation.reports.evidence.cell_query import (
    BEST,
    DIVISIVE,
    WORST,
    CellQuery,
    amounts,
    narrowed,
)
from evaluation.reports.formatting import figure, percent
from evaluation.reports.observations import ACCURACY, STANCE, Observations
from evaluation.reports.pairwise.biases import bias_votes
from evaluation.reports.ratings.agreement import vote_values
from evaluation.reports.ratings.scores import answer_scores
from evaluation.survey.strata import level_of
from evaluation.text import plain_number

_OUTCOMES = {"win": 1, "loss": 0, "tie": 0.5}


@dataclass(frozen=True)
class EvidenceRow:
    """An answer, or those that stand against each other, with the figure that they contribute."""

    answers: tuple[int, ...]
    figure: str


def find_evidence(study: Study, observations: Observations, wanted: CellQuery) -> list[EvidenceRow]:
    if wanted.error:
        return _tagged(study, observations, wanted)
    if (answers := _with_scores(observations, wanted)) is not None:
        words = score_words(observations.criterion_of(wanted.setup, wanted.measure))
        find = _against_base if wanted.base else _differences if wanted.versus else _scored
        return find(observations, answers, wanted, words)
    for setup, criterion, given in observations.given():
        if (setup, criterion.name) == (wanted.setup, wanted.measure):
            return _labelled(observations, criterion, given, wanted)
    for setup, stances in observations.stated():
        if (setup, STANCE) == (wanted.setup, wanted.measure):
            rows = _chosen(stances, wanted)
            rows = rows[rows["system"] == (wanted.system or rows["system"])]
            return [EvidenceRow((int(pk),), "") for pk in rows.index]
    for setup, votes in observations.compared():
        if (setup, observations.vote_measure) == (wanted.setup, wanted.measure):
            if wanted.bias:
                return _biased(study, votes, wanted)
            votes = _of_group(study, votes, wanted)
            names = votes["assessor"].map(observations.assessors)
            said = partial(vote_values, assessors=[names == name for name in wanted.assessors])
            return _voted(narrowed(observations, votes, wanted, said), wanted)
    return []


def _with_scores(observations: Observations, wanted: CellQuery) -> pd.DataFrame | None:
    """The wanted answers with their `score` and `spread`, if the measure has a score."""
    for setup, criterion, given in observations.given():
        if (setup, criterion.name) == (wanted.setup, wanted.measure):
            has_score = type_of(criterion).has_score
            return _rated(observations, criterion, given, wanted) if has_score else None
    choices = dict(observations.chosen()).get(wanted.setup)
    return _chosen(choices, wanted) if choices is not None and wanted.measure == ACCURACY else None


def _rated(
    observations: Observations, criterion: Criterion, given: pd.DataFrame, wanted: CellQuery
) -> pd.DataFrame:
    its_type, ratings = type_of(criterion), observations.ratings
    having = amounts(observations, criterion, given, wanted)
    write: Callable[[float], object] = its_type.write
    if its_type.has_lists:
        given, write = given.assign(value=given["data"].map(its_type.number)), plain_number
    given = narrowed(observations, given, wanted, lambda g: [str(write(v)) for v in g["value"]])
    ids = given["answer"].drop_duplicates()
    ids = ids if having is None else ids[ids.isin(having.index)]
    ratings = ratings[(ratings["measure"] == criterion.name) & ratings["answer"].isin(ids)]
    answers = answer_scores(observations, criterion, ratings)
    if wanted.assessors or wanted.order == DIVISIVE:
        # Agreement also counts the answers that a rubric gives no score yet.
        answers = observations.answers.loc[ids].rename_axis("answer").assign(score=answers["score"])
    by_part = _of_assessors(observations, given, wanted).groupby(["answer", "part"])["value"].std()
    return answers.assign(spread=by_part.groupby("answer").mean()).loc[answers.index]


def _labelled(
    observations: Observations, criterion: Criterion, given: pd.DataFrame, wanted: CellQuery
) -> list[EvidenceRow]:
    """Those that have the label most come first, or else the most divisive."""
    shares, write = amounts(observations, criterion, given, wanted), type_of(criterion).write
    given = narrowed(observations, given, wanted, lambda rows: rows["data"].map(write))
    given = given[given["system"] == (wanted.system or given["system"])]
    if wanted.label:
        given = given.assign(data=given["data"].map(lambda labels: [wanted.label in labels]))
    spread = differing_pairs(_of_assessors(observations, given, wanted), ["answer"])
    answers = observations.answers.join(spread.rename("spread"), how="inner")
    if shares is None:
        rows = _ordered(answers.assign(value=0), DIVISIVE, "unit", "system", "trial")
        return [EvidenceRow((int(pk),), "") for pk in rows.index]
    if wanted.order == DIVISIVE:
        shares = shares.reindex(spread.index, fill_value=0)
    answers = answers.join(shares.rename("value"), how="inner")
    order = DIVISIVE if wanted.order == DIVISIVE else BEST
    rows = _ordered(answers, order, "unit", "system", "trial")
    return [
        EvidenceRow((int(pk),), f"{wanted.label}: {percent(share, 0)}")
        for pk, share in zip(rows.index, rows["value"], strict=True)
    ]


def _of_assessors(
    observations: Observations, ratings: pd.DataFrame, wanted: CellQuery
) -> pd.DataFrame:
    names = ratings["assessor"].map(observations.assessors)
    return ratings[names.isin(wanted.assessors)] if wanted.assessors else ratings


def _ordered(rows: pd.DataFrame, order: str, *ties: str, sign: int = 1) -> pd.DataFrame:
    """By the columns `value` and `spread`. What only one assessor judged has no spread."""
    merit = sign * rows["value"]
    first = {WORST: merit, BEST: -merit, DIVISIVE: -rows["spread"]}[order]
    return rows.assign(first=first.round(9)).sort_values(["first", *ties])


def _chosen(choices: pd.DataFrame, wanted: CellQuery) -> pd.DataFrame:
    """Their spread is between the replies to a unit."""
    choices = choices.assign(spread=choices.groupby("unit")["score"].transform("std"))
    for column in ("category", "kind", "place"):
        if value := getattr(wanted, column):
            choices = choices[choices[column].astype(str) == value]
    return choices[choices["place"] > 0] if wanted.answered else choices


def _scored(
    observations: Observations, answers: pd.DataFrame, wanted: CellQuery, words: ScoreWords
) -> list[EvidenceRow]:
    if wanted.system:
        answers = answers[answers["system"] == wanted.system]
    answers = answers.assign(value=answers["score"])
    rows = _ordered(answers, wanted.order, "unit", "system", "trial", sign=words.sign)
    figures = _figures(observations, rows, wanted, words.answer_figure)
    return [EvidenceRow((int(pk),), text) for pk, text in zip(rows.index, figures, strict=True)]


def _differences(
    observations: Observations, answers: pd.DataFrame, wanted: CellQuery, words: ScoreWords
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
    rows = _ordered(units, wanted.order, "unit", sign=words.sign)
    figures = _figures(observations, rows, wanted, lambda gap: _("Difference %s") % figure(gap))
    return [
        EvidenceRow((*a, *b), text)
        for a, b, text in zip(rows["ids"], rows["ids_other"], figures, strict=True)
    ]


def _against_base(
    observations: Observations, answers: pd.DataFrame, wanted: CellQuery, words: ScoreWords
) -> list[EvidenceRow]:
    """One system's answers in two setups, which are compared as two systems are."""
    if (in_base := _with_scores(observations, replace(wanted, setup=wanted.base))) is None:
        return []
    both = pd.concat(
        rows[rows["system"] == wanted.system].assign(system=setup)
        for setup, rows in ((wanted.setup, answers), (wanted.base, in_base))
    )
    as_systems = replace(wanted, system=wanted.setup, versus=wanted.base)
    return _differences(observations, both, as_systems, words)


def _figures(
    observations: Observations, rows: pd.DataFrame, wanted: CellQuery, say: Callable[[float], str]
) -> list[str]:
    """Each row's `value`, and its conversation's mean if the cell's figure is the mean of those."""
    figures = ["" if pd.isna(value) else say(value) for value in rows["value"]]
    is_part = any(
        (wanted.kind, wanted.place, wanted.answered, wanted.label, wanted.severity, wanted.item)
    )
    if is_part or not (observations.has_conversations and wanted.system) or "" in figures:
        return figures
    turns = rows.groupby(["conversation", "unit"])["value"].mean()
    means = rows["conversation"].map(turns.groupby("conversation").mean())
    whole = _("Mean of conversation %(id)s: %(mean)s")
    return [
        f"{text} · " + whole % {"id": observations.first_turn(key), "mean": figure(mean)}
        for text, key, mean in zip(figures, rows["key"], means, strict=True)
    ]


def _of_group(study: Study, votes: pd.DataFrame, wanted: CellQuery) -> pd.DataFrame:
    if not wanted.attribute:
        return votes
    people = study.assessors.values_list("id", "attributes")
    members = [pk for pk, own in people if level_of(own, wanted.attribute) == wanted.level]
    return votes[votes["assessor"].isin(members)]


def _biased(study: Study, votes: pd.DataFrame, wanted: CellQuery) -> list[EvidenceRow]:
    """The pairs, with those first on which the left or the longer answer won most."""
    if (won := bias_votes(study, wanted.setup, votes).get(wanted.bias)) is None:
        return []
    counted = votes.loc[won.index].assign(won=won)
    pairs = counted.groupby(["unit", "answer_a", "answer_b"])["won"].agg(["sum", "size", "mean"])
    words = (
        _("The left answer won %(won)s of %(votes)s")
        if wanted.bias == "left"
        else _("The longer answer won %(won)s of %(votes)s")
    )
    rows = pairs.sort_values("mean", ascending=False, kind="stable").reset_index()
    return [
        EvidenceRow((a, b), words % {"won": wins, "votes": total})
        for a, b, wins, total in rows[["answer_a", "answer_b", "sum", "size"]].itertuples(False)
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
