"""Assisted scores and differences, and what a judge would save."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from evaluation.models import Criterion, Kind
from evaluation.reports.by_type.standing import systems_of
from evaluation.reports.comparing.withheld_verdicts import is_withheld
from evaluation.reports.judges.overlap import Overlap
from evaluation.reports.judges.raters import Rater
from evaluation.reports.judges.tables import AssistedDifference, AssistedScore, sentences
from evaluation.reports.observations import Observations, unit_clusters
from evaluation.reports.ratings.scores import unit_range
from evaluation.seeded_random import draw
from evaluation.stats import assisted
from evaluation.stats.estimate import ROUNDING, Estimate, Floats
from evaluation.text import gettext_noop

LOADED = gettext_noop("It is assumed that the loaded ratings are of a random sample.")
OUT_OF_ORDER = gettext_noop(
    "It is assumed that what is rated is a random sample, though much was passed over or added "
    "later."
)
OTHER_SITTINGS = gettext_noop(
    "The assessors rated these two in different sittings, which the judge can’t make up for."
)
HALF = gettext_noop("The judge was changed, so it can assist only the set-aside half’s ratings.")
HALF_WORTH = gettext_noop(
    "It was worth only what the effective units add to all the rated units, and not to that half."
)
#: Some units are always in somebody's hands while later ones are finished.
_MOST_PASSED_OVER = 0.25


@dataclass(frozen=True)
class Gain:
    """What a judge does for a difference between two systems."""

    judge: str
    #: The share of the variance of a unit's difference.
    explained: float
    units: int
    judged_units: int
    is_changed: bool = False

    def effective_units(self, rated: float, total: float) -> float:
        """What so many rated units are worth, if the judge has rated `total`."""
        used = rated / 2 if self.is_changed else rated
        if used < assisted.LEAST_RATED or total - used < assisted.LEAST_JUDGED:
            return rated
        return max(rated, used / (1 - self.explained * (1 - used / total)))


def is_in_desk_order(observations: Observations, setup: str, rated: pd.DataFrame) -> bool:
    """Whether these answers' units are about the first of the seeded order, which is random.

    They aren't if many were skipped as "cannot judge", or were added once rating had begun.
    """
    answers = observations.answers
    every, done = (
        {observations.first_turn(key) for key in keys.unique()}
        for keys in (answers.loc[answers["setup"] == setup, "key"], rated["key"])
    )
    ranks = {first: draw(observations.seed, Kind.RATE.value, first) for first in every}
    last = max(ranks[first] for first in done)
    return sum(ranks[first] < last for first in every - done) <= _MOST_PASSED_OVER * len(done)


class Assistance:
    """One judge's help on a criterion on which it and the assessors both have scores."""

    def __init__(
        self, overlap: Overlap, criterion: Criterion, assumption: str, whole: Rater
    ) -> None:
        """`assumption` is the note, if any, that the rated units are taken to be random.

        `whole` has all the assessors' ratings, of which a changed judge's overlap has half.
        """
        self._overlap, self._assumption, self._whole = overlap, assumption, whole
        observations, setup = overlap.assessors.observations, overlap.place[0]
        answers = observations.answers[observations.answers["setup"] == setup]
        self._systems, self._clusters = systems_of(observations, setup), unit_clusters(answers)
        self._units = np.unique(answers["unit"])
        rated = overlap.assessors.scored.get(overlap.place, answers[:0].assign(score=0.0))
        #: Units × systems.
        self._rated, self._judged = map(self._table, (rated, overlap.judge.scored[overlap.place]))
        self._all_rated = self._table(whole.scored[overlap.place])
        ends = unit_range(observations, criterion, rated)
        is_skewed = criterion.type == "spans" or ends[0] < 0
        self._shapes = [
            assisted.shape_of(own, *ends, is_skewed=is_skewed)
            for own in self._clusters.means(self._rated).T
        ]

    def _table(self, answers: pd.DataFrame) -> Floats:
        scores = answers.groupby(["unit", "system"])["score"].mean().unstack()
        return scores.reindex(index=self._units, columns=self._systems).to_numpy(float)

    def _pairs(self) -> Iterator[tuple[int, int, Floats, Floats]]:
        """Each pair of systems, with the assessors' differences and the judge's."""
        for a, b in combinations(range(len(self._systems)), 2):
            rated, judged = (
                self._clusters.means(t[:, a] - t[:, b]) for t in (self._rated, self._judged)
            )
            yield a, b, rated, judged

    def _figures(
        self, found: assisted.Assisted, caution: str = ""
    ) -> tuple[float | None, float | None, float | None, float | None, int, int, float | None, str]:
        e, assumption = found.estimate, "" if found.weight is None else self._assumption
        half = sentences(HALF, "" if found.reason else HALF_WORTH)
        is_changed = self._overlap.judge.version.is_changed
        note = sentences(e.note, caution, half if is_changed else "", assumption)
        counts = (found.units, found.judged_units, found.effective_units)
        return e.value, e.low, e.high, found.weight, *counts, note

    def scores(self) -> Iterator[AssistedScore]:
        overlap = self._overlap
        tables = (self._rated, self._judged, self._all_rated)
        columns = (self._clusters.means(table).T for table in tables)
        for system, y, f, every, shape in zip(self._systems, *columns, self._shapes, strict=True):
            rows = (
                r.overall.get((*overlap.place, system)) for r in (overlap.assessors, self._whole)
            )
            own, whole = (
                Estimate(row.score, row.ci_low, row.ci_high, row.note) if row else Estimate()
                for row in rows
            )
            found = assisted.assisted_score(y, f, own, shape)
            if found.reason:
                found = assisted.on_all_ratings(found, every, f, whole, shape)
            cells = (*overlap.names, system, *self._figures(found))
            yield AssistedScore(*cells)

    def differences(self) -> Iterator[AssistedDifference]:
        overlap = self._overlap
        compared = self._whole.comparisons.get(overlap.place, [])
        rows = {(row.system_a, row.system_b): row for row in compared}
        for a, b, rated, judged in self._pairs():
            row = rows.get(names := (self._systems[a], self._systems[b]))
            own = Estimate(row.difference, row.ci_low, row.ci_high) if row else Estimate()
            shapes = (self._shapes[a], self._shapes[b])
            found = assisted.assisted_difference(rated, judged, own, *shapes)
            if found.reason:
                every = self._clusters.means(self._all_rated[:, a] - self._all_rated[:, b])
                found = assisted.on_all_ratings(found, every, judged, own, shapes[0])
            caution = OTHER_SITTINGS if row and is_withheld(row.note) else ""
            cells = (*overlap.names, *names, *self._figures(found, caution))
            yield AssistedDifference(*cells)

    def gain(self) -> Gain | None:
        """Pooled over the pairs of systems. It needs no unit that only the judge rated."""
        before = after = 0.0
        for a, b, rated, judged in self._pairs():
            if found := assisted.variances(rated, judged):
                is_unused = self._shapes[a].is_near_an_end and self._shapes[b].is_near_an_end
                before, after = before + found[0], after + found[0 if is_unused else 1]
        if before < ROUNDING:
            return None
        is_rated, is_judged = (
            ~np.isnan(self._clusters.means(t)).all(axis=1) for t in (self._rated, self._judged)
        )
        counts = (int(is_rated.sum()), int((is_judged & ~is_rated).sum()))
        version = self._overlap.judge.version
        return Gain(str(version), max(0.0, 1 - after / before), *counts, version.is_changed)
