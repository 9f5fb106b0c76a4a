"""The tables about a survey itself: who counts, their weights, and what they said."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from django.db.models import Count, Q

from evaluation.models import Opinion
from evaluation.models.conversations import Conversations
from evaluation.models.survey import Weighting
from evaluation.reports.formatting import percent
from evaluation.reports.result_tables.of_survey import (
    Consistency,
    DistributionRow,
    Sample,
    Screening,
    Stratum,
)
from evaluation.reports.survey.weighted_opinions import SurveyData
from evaluation.stats import weights as weighing
from evaluation.stats.estimate import Estimate, Integers
from evaluation.stats.reliability.agreement import agreement
from evaluation.survey.screening import paraphrase_counts
from evaluation.survey.strata import NO_ANSWER, crossed, normalize_level, split_attribute
from evaluation.text import gettext_noop

_NO_PARAPHRASES = gettext_noop("Nobody answered two paraphrases of one question.")
#: Statistics within respondents, and those of agreement between them.
WITHIN_ALL, WITHIN_KEPT = "within_all", "within_kept"
BETWEEN = {"between_same_side": ("exact", True), "between_alpha_ordinal": ("alpha_ordinal", False)}


def screening(survey: SurveyData, names: Mapping[int, str]) -> Iterator[Screening]:
    named = ((names[pk], verdict) for pk, verdict in survey.verdicts.items() if pk in names)
    return (Screening(name, verdict.value) for name, verdict in sorted(named))


def samples(survey: SurveyData) -> Iterator[Sample]:
    for weighting in Weighting.values if survey.everyone else ():
        if hindrance := survey.hindrance(weighting):
            yield Sample(weighting, len(survey.kept), None, None, None, hindrance)
            continue
        weights = survey.person_weights(weighting)
        weights /= weights.mean()
        effective = float(len(weights) / (weights**2).mean())
        yield Sample(
            weighting, len(weights), effective, float(weights.min()), float(weights.max()), ""
        )


def distributions(survey: SurveyData) -> Iterator[DistributionRow]:
    counts = survey.counts.sum(axis=1).tolist()
    for weighting, shares in survey.shares.items():
        sizes = np.full(len(survey.keys), np.nan)
        if (weights := survey.opinion_weights.get(weighting)) is not None:
            sizes = weighing.effective_sizes(survey.units, weights, size=len(survey.keys))
        margins = weighing.margins(sizes).tolist()
        columns = (survey.keys, shares.tolist(), counts, sizes.tolist(), margins)
        for key, (a, b, c, d, e), count, size, margin in zip(*columns, strict=True):
            if not np.isnan(a):
                sample = (None, None, None) if np.isnan(size) else (count, size, margin)
                yield DistributionRow(key, weighting, a, b, c, d, e, *sample)


def stratum_counts(survey: SurveyData) -> dict[str, Integers]:
    """By stratum, the kept opinions on each question.

    It has the population's strata, those that the background questions allow, and any others met.
    """
    if not survey.keys:
        return {}
    own = survey.levels(survey.strata)
    asked = dict(survey.study.background.values_list("name", "levels"))
    offered = product(*(asked.get(part, ()) for part in split_attribute(survey.strata)))
    names = [
        *survey.population.get(survey.strata, ()),
        *(crossed(o) and normalize_level(crossed(o)) for o in offered),
    ]
    names = list(dict.fromkeys([*names, *sorted(set(own), key=lambda s: (s == NO_ANSWER, s))]))
    places = {name: place for place, name in enumerate(names)}
    cells = np.array([places[level] for level in own], dtype=np.int64)[survey.people]
    counts = np.bincount(
        cells * len(survey.keys) + survey.units, minlength=len(names) * len(survey.keys)
    )
    return dict(zip(names, counts.reshape(len(names), len(survey.keys)), strict=True))


def strata(survey: SurveyData) -> Iterator[Stratum]:
    sizes, target = Counter(survey.levels(survey.strata)), survey.screen.survey.per_stratum
    for name, found in stratum_counts(survey).items():
        filled = float(np.minimum(found, target).mean() / target)
        full, empty = int((found >= target).sum()), int((found == 0).sum())
        yield Stratum(name, sizes[name], int(found.sum()), filled, full, empty)


def paraphrases(survey: SurveyData, statistic: str) -> Iterator[tuple[str, int, int]]:
    """Each respondent who counts, their answers to paraphrases, and those off their usual side."""
    for person in survey.kept if statistic == WITHIN_KEPT else survey.everyone:
        groups = [group for group in paraphrase_counts(survey.checked[person.pk]) if group[0] > 1]
        if groups and not person.excluded:
            yield person.name, sum(n for n, _off in groups), sum(off for _n, off in groups)


def by_side(counts: Integers) -> Integers:
    """Questions × sides, from questions × points."""
    return np.add.reduceat(counts, [0, 2, 3], axis=1)


def consistency(survey: SurveyData) -> Iterator[Consistency]:
    if not survey.everyone:
        return
    for name in (WITHIN_ALL, WITHIN_KEPT):
        shares = [1 - off / answers for _person, answers, off in paraphrases(survey, name)]
        value = float(np.mean(sorted(shares))) if shares else None
        yield Consistency(name, value, None, None, len(shares), "" if shares else _NO_PARAPHRASES)
    shared = survey.counts.sum(axis=1) > 1
    firsts = np.array([*map(Conversations.of(survey.study.pk).first, survey.keys)], dtype=object)
    counts, conversations = survey.counts[shared], pd.factorize(firsts[shared])[0]
    for name, (statistic, is_by_side) in BETWEEN.items():
        e: Estimate = agreement(
            counts=by_side(counts) if is_by_side else counts,
            units=conversations,
            statistics=[statistic],
            seed=survey.study.seed,
        )[statistic]
        yield Consistency(name, e.value, e.low, e.high, len(counts), e.note)


class QuestionCount(NamedTuple):
    """A question's kept opinions, formatted for a reader."""

    unit: int
    opinions: int
    margin: str
    not_understood: str


def question_counts(survey: SurveyData) -> list[QuestionCount]:
    """Each question's count, the fewest first. The margin is under the fullest weighting."""
    weights = next(reversed(survey.opinion_weights.values()), np.ones(0))
    sizes = weighing.effective_sizes(survey.units, weights, size=len(survey.keys))
    kept = Opinion.objects.filter(
        assessor__in=[p.pk for p in survey.kept], understood__isnull=False
    )
    said = kept.values_list("unit").annotate(Count("id"), no=Count("id", filter=Q(understood=1)))
    lost = {unit: percent(no / count, 0) for unit, count, no in said}
    columns = (survey.ids, survey.counts.sum(axis=1).tolist(), weighing.margins(sizes).tolist())
    found = (
        QuestionCount(
            unit, count, f"± {percent(min(margin, 1), 1)}" if count else "—", lost.get(unit, "—")
        )
        for unit, count, margin in zip(*columns, strict=True)
    )
    return sorted(found, key=lambda row: (row.opinions, row.unit))
