"""The tables about a survey itself: who counts, their weights, and what they said."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import product
from typing import NamedTuple

import numpy as np
from django.db.models import Count, Q

from evaluation.models import Opinion
from evaluation.models.survey import Weighting
from evaluation.reports.formatting import percent
from evaluation.reports.result_tables import Consistency, Distribution, Sample, Screening, Stratum
from evaluation.reports.survey.weighted_opinions import Poll
from evaluation.stats import weights as weighing
from evaluation.stats.agreement import agreement
from evaluation.stats.estimate import Estimate
from evaluation.survey.screening import paraphrase_counts
from evaluation.survey.strata import NO_ANSWER, crossed, spelled, split
from evaluation.text import gettext_noop

_NO_PARAPHRASES = gettext_noop("Nobody answered two paraphrases of one question.")
#: Statistics within respondents, and those of agreement between them.
WITHIN_ALL, WITHIN_KEPT = "within_all", "within_kept"
BETWEEN = {"between_same_side": ("exact", True), "between_alpha_ordinal": ("alpha_ordinal", False)}


def screening(poll: Poll, names: Mapping[int, str]) -> Iterator[Screening]:
    named = ((names[pk], verdict) for pk, verdict in poll.verdicts.items() if pk in names)
    return (Screening(name, verdict.value) for name, verdict in sorted(named))


def samples(poll: Poll) -> Iterator[Sample]:
    for weighting in Weighting.values if poll.everyone else ():
        if hindrance := poll.hindrance(weighting):
            yield Sample(weighting, len(poll.kept), None, None, None, hindrance)
            continue
        weights = poll.person_weights(weighting)
        weights /= weights.mean()
        effective = float(len(weights) / (weights**2).mean())
        yield Sample(
            weighting, len(weights), effective, float(weights.min()), float(weights.max()), ""
        )


def distributions(poll: Poll) -> Iterator[Distribution]:
    counts = poll.counts.sum(axis=1).tolist()
    for weighting, shares in poll.shares.items():
        sizes = np.full(len(poll.keys), np.nan)
        if (weights := poll.opinion_weights.get(weighting)) is not None:
            sizes = weighing.effective_sizes(poll.units, weights, size=len(poll.keys))
        columns = (
            poll.keys,
            shares.tolist(),
            counts,
            sizes.tolist(),
            weighing.margins(sizes).tolist(),
        )
        for key, (a, b, c, d, e), count, size, margin in zip(*columns, strict=True):
            if not np.isnan(a):
                sample = (None, None, None) if np.isnan(size) else (count, size, margin)
                yield Distribution(key, weighting, a, b, c, d, e, *sample)


def strata(poll: Poll) -> Iterator[Stratum]:
    """Those of the population, those that the background questions allow, and any others met."""
    if not poll.keys:
        return
    own, target = poll.levels(poll.strata), poll.screen.survey.per_stratum
    asked = dict(poll.study.background.values_list("name", "levels"))
    offered = product(*(asked.get(part, ()) for part in split(poll.strata)))
    names = [
        *poll.population.get(poll.strata, ()),
        *(crossed(o) and spelled(crossed(o)) for o in offered),
    ]
    names = list(dict.fromkeys([*names, *sorted(set(own), key=lambda s: (s == NO_ANSWER, s))]))
    places = {name: place for place, name in enumerate(names)}
    cells = np.array([places[level] for level in own], dtype=np.int64)[poll.people]
    counts = np.bincount(cells * len(poll.keys) + poll.units, minlength=len(names) * len(poll.keys))
    sizes = Counter(own)
    for name, found in zip(names, counts.reshape(len(names), len(poll.keys)), strict=True):
        filled = float(np.minimum(found, target).mean() / target)
        full, empty = int((found >= target).sum()), int((found == 0).sum())
        yield Stratum(name, sizes[name], int(found.sum()), filled, full, empty)


def consistency(poll: Poll) -> Iterator[Consistency]:
    if not poll.everyone:
        return
    counted = [person for person in poll.everyone if not person.excluded]
    for name, people in ((WITHIN_ALL, counted), (WITHIN_KEPT, poll.kept)):
        shares = []
        for person in people:
            groups = [group for group in paraphrase_counts(poll.checked[person.pk]) if group[0] > 1]
            if groups:
                shares.append(1 - sum(off for _n, off in groups) / sum(n for n, _off in groups))
        value = float(np.mean(sorted(shares))) if shares else None
        yield Consistency(name, value, None, None, len(shares), _NO_PARAPHRASES * (not shares))
    counts = poll.counts[poll.counts.sum(axis=1) > 1]
    for name, (statistic, by_side) in BETWEEN.items():
        e: Estimate = agreement(
            counts=np.add.reduceat(counts, [0, 2, 3], axis=1) if by_side else counts,
            units=np.arange(len(counts)),
            statistics=[statistic],
            seed=poll.study.seed,
        )[statistic]
        yield Consistency(name, e.value, e.low, e.high, len(counts), e.note)


class QuestionCount(NamedTuple):
    """Its figures are as a reader sees them."""

    unit: int
    opinions: int
    margin: str
    not_understood: str


def question_counts(poll: Poll) -> list[QuestionCount]:
    """Those with the fewest kept opinions first. The margin is under the fullest weighting."""
    weights = next(reversed(poll.opinion_weights.values()), np.ones(0))
    sizes = weighing.effective_sizes(poll.units, weights, size=len(poll.keys))
    kept = Opinion.objects.filter(assessor__in=[p.pk for p in poll.kept], understood__isnull=False)
    said = kept.values_list("unit").annotate(Count("id"), no=Count("id", filter=Q(understood=1)))
    lost = {unit: percent(no / count, 0) for unit, count, no in said}
    columns = (poll.ids, poll.counts.sum(axis=1).tolist(), weighing.margins(sizes).tolist())
    found = (
        QuestionCount(
            unit, count, f"± {percent(min(margin, 1), 1)}" if count else "—", lost.get(unit, "—")
        )
        for unit, count, margin in zip(*columns, strict=True)
    )
    return sorted(found, key=lambda row: (row.opinions, row.unit))
