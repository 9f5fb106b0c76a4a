"""The table `preference_pairs`: a better and a worse answer to one prompt.

Each source, which is a criterion or the votes, gives its own pairs. Identical answers are taken as
one, on which each assessor has one voice. `margin` is the winner's lead as a share of the greatest
possible, since TRL's RewardTrainer subtracts it from a logit: 25 points would swamp the loss.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import combinations, groupby
from statistics import fmean
from typing import Any, NamedTuple

import pandas as pd

from evaluation.criteria import type_of
from evaluation.models import Criterion, Study
from evaluation.reports.observations import Observations
from evaluation.reports.ratings.scores import answer_scores, unit_range
from evaluation.reports.training.texts import Exchange, Exchanges
from evaluation.tables.table import Table

_COLUMNS = "unit prompt chosen rejected margin source"
#: Means that are equal may differ in later places.
_PLACES = 10


class _Judgment(NamedTuple):
    setup: str
    source: str
    assessor: int
    answer: int
    #: The answer that a vote sets against it. In a rating it is the answer itself.
    other: int
    #: How good the answer is, on a range of 1. In a vote: 1 if it won, -1 if it lost, or else 0.
    merit: float


class _Lead(NamedTuple):
    """How far one answer is ahead of another, and how many assessors judged both."""

    first: int
    second: int
    margin: float
    assessors: int


def preference_pairs(study: Study, observations: Observations) -> Table:
    columns = _COLUMNS.split()
    ratings = [_ratings(observations, *measure[1:]) for measure in observations.rated()]
    votes = [_votes(observations, own) for _setup, own in observations.compared()]
    if not (ratings or votes):
        return Table(columns, ())
    judgments = pd.concat(frame[["key", *_Judgment._fields]] for frame in (*votes, *ratings))
    is_needed = {
        "setup": judgments["setup"].nunique() > 1,
        "assessors": any(map(_has_uneven_assessors, ratings)),
        "conversation": observations.has_conversations,
    }
    columns += filter(is_needed.get, is_needed)
    exchanges = Exchanges(study)
    in_order = observations.answers.sort_values(["system", "trial"]).index
    places = pd.Series(range(len(in_order)), in_order)

    def rows() -> Iterator[list[object]]:
        for key, own in judgments.groupby("key"):
            given = list(map(_Judgment, *(own[name].tolist() for name in _Judgment._fields)))
            answers = list({answer for each in given for answer in (each.answer, each.other)})
            found = exchanges.of_unit(str(key), set(answers))
            # By system and trial, so that nothing depends on the order of loading.
            texts = {a: found[a] for a in places.loc[answers].sort_values().index if a in found}
            of_unit = {"unit": key, "conversation": observations.first_turn(str(key))}
            for cells in _pairs(given, texts):
                cells |= of_unit
                yield [cells[name] for name in columns]

    return Table(columns, rows())


def _ratings(
    observations: Observations, criterion: Criterion, ratings: pd.DataFrame
) -> pd.DataFrame:
    """A settled rating stands in for each assessor's."""
    its_type, answers = type_of(criterion), answer_scores(observations, criterion, ratings)
    settled = ratings["answer"].map(answers.loc[answers["settled"], "score"])
    lowest, highest = unit_range(observations, criterion, answers)
    merit = settled.fillna(its_type.score(ratings["value"])) / ((highest - lowest) or 1)
    return ratings.assign(
        source=criterion.name,
        other=ratings["answer"],
        merit=-merit if its_type.is_lower_better else merit,
    )


def _votes(observations: Observations, votes: pd.DataFrame) -> pd.DataFrame:
    named = votes.rename(columns={"answer_a": "answer", "answer_b": "other"})
    return named.assign(source=observations.vote_measure, merit=2 * votes["share"] - 1)


def _has_uneven_assessors(ratings: pd.DataFrame) -> bool:
    """Whether the answers to some unit weren't all rated by the same people."""
    units = ratings.groupby("unit")
    return bool((units.size() < units["answer"].nunique() * units["assessor"].nunique()).any())


def _pairs(judgments: list[_Judgment], texts: Mapping[int, Exchange]) -> Iterator[dict[str, Any]]:
    """One unit's pairs. Its judgments come grouped by setup and source."""
    distinct: dict[Hashable, int] = {}
    #: For each answer, the place of its text among the distinct ones.
    place = {
        answer: distinct.setdefault((text.prompt_key, text.reply_key), len(distinct))
        for answer, text in texts.items()
    }
    for (setup, source), own in groupby(judgments, key=lambda each: each[:2]):
        given = [each for each in own if each.answer in texts and each.other in texts]
        judged = {answer for each in given for answer in (each.answer, each.other)}
        shown = {place[a]: texts[a] for a in reversed(list(texts)) if a in judged}
        are_votes = any(each.answer != each.other for each in given)
        for lead in (_by_votes if are_votes else _by_ratings)(given, place):
            first, second = shown[lead.first], shown[lead.second]
            if first.prompt_key == second.prompt_key and (margin := round(lead.margin, _PLACES)):
                chosen, rejected = (first, second) if margin > 0 else (second, first)
                yield {
                    # One of them may have had the messages pasted as one.
                    "prompt": max(first.prompt, second.prompt, key=len),
                    "chosen": chosen.reply,
                    "rejected": rejected.reply,
                    "margin": min(abs(margin), 1.0),
                    "source": source,
                    "setup": setup,
                    "assessors": lead.assessors,
                }


def _by_votes(votes: list[_Judgment], place: Mapping[int, int]) -> Iterator[_Lead]:
    """The share of the votes that one won, less the share that it lost."""
    sides = ((place[vote.answer], place[vote.other], vote) for vote in votes)
    voices = _by_assessor(
        ((min(a, b), max(a, b)), vote.assessor, vote.merit if a < b else -vote.merit)
        for a, b, vote in sides
        if a != b
    )
    for (first, second), own in voices:
        yield _Lead(first, second, fmean(own.values()), len(own))


def _by_ratings(ratings: list[_Judgment], place: Mapping[int, int]) -> Iterator[_Lead]:
    """Only those who rated both count, if anyone did, so a strict assessor can't turn a pair."""
    voices = _by_assessor((place[r.answer], r.assessor, r.merit) for r in ratings)
    for (first, a), (second, b) in combinations(voices, 2):
        if both := a.keys() & b.keys():
            yield _Lead(first, second, fmean([a[who] - b[who] for who in both]), len(both))
        else:
            yield _Lead(first, second, fmean(a.values()) - fmean(b.values()), 0)


def _by_assessor(merits: Iterable[tuple[Any, int, float]]) -> list[tuple[Any, dict[int, float]]]:
    """For each thing judged, in order: the mean of each assessor's merits."""
    found: dict[Any, dict[int, list[float]]] = defaultdict(lambda: defaultdict(list))
    for judged, assessor, merit in merits:
        found[judged][assessor].append(merit)
    return [(key, {who: fmean(own) for who, own in found[key].items()}) for key in sorted(found)]
