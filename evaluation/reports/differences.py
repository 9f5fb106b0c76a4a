"""Whether the differences between systems' scores are real, and what they hang on."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from evaluation.models import Criterion
from evaluation.reports.observations import Observations
from evaluation.reports.rank_groups import Field, rank_rows
from evaluation.reports.rows import Comparison, RankGroup, Sensitivity
from evaluation.stats.comparisons import Comparisons, compare
from evaluation.stats.estimate import Floats, Integers, defined
from evaluation.stats.ranks import resampled_means
from evaluation.text import gettext_noop

BETTER = {1: "a", -1: "b", 0: "neither"}
_APART = gettext_noop("They share no unit with a score.")
_CONSTANT = gettext_noop("Sign test, with no interval: the differences don’t vary.")


_Figures = tuple[float | None, float | None, float | None, float | None, float | None]


def paired(found: Comparisons) -> Iterator[tuple[int, int, _Figures, int, str]]:
    """Each pair; its difference, the interval's ends, p and Holm's p; its units; a note."""
    columns = (found.difference, found.margin, found.p, found.p_holm, found.units)
    for a, b, mean, margin, p, p_holm, units in zip(found.a, found.b, *columns, strict=True):
        ends = (defined(mean - margin), defined(mean + margin))
        note = _APART if not units else _CONSTANT if np.isnan(margin) else ""
        yield int(a), int(b), (defined(mean), *ends, defined(p), defined(p_holm)), int(units), note


class Differences:
    """One measure in one setup. The systems are in the order of their names."""

    def __init__(
        self, observations: Observations, setup: str, measure: str, answers: pd.DataFrame
    ) -> None:
        self._observations, self._measure, self._answers = observations, (setup, measure), answers
        answered = observations.answers[observations.answers["setup"] == setup]
        self.systems = sorted(set(answered["system"].unique()))
        units = np.unique(self._answers["unit"], return_inverse=True)[1]
        places = self._answers["system"].map({name: n for n, name in enumerate(self.systems)})
        self._cells = units * len(self.systems) + places.to_numpy(dtype=np.int64)
        self._shape = (int(units.max()) + 1, len(self.systems))
        #: Units × systems, with NaN where a system has no score.
        self.scores = self._by_unit(self._answers["score"].to_numpy())

    def _by_unit(self, scores: Floats) -> Floats:
        rated, size = ~np.isnan(scores), self._shape[0] * self._shape[1]
        sums = np.bincount(self._cells[rated], scores[rated], minlength=size)
        trials = np.bincount(self._cells[rated], minlength=size)
        return np.asarray(sums / np.where(trials, trials, np.nan)).reshape(self._shape)

    @cached_property
    def _found(self) -> Comparisons:
        return compare(self.scores)

    def comparisons(self) -> Iterator[Comparison]:
        for a, b, figures, units, note in paired(self._found):
            setup, measure = self._measure
            yield Comparison(
                setup, measure, self.systems[a], self.systems[b], *figures, units, note
            )

    def rank_groups(self) -> Iterator[RankGroup]:
        rated = (~np.isnan(self.scores)).astype(float)
        met = rated.T @ rated
        labels = connected_components(met, directed=False)[1]
        groups = (
            np.flatnonzero(labels == label) for label in np.unique(labels[met.diagonal() > 0])
        )
        return rank_rows(*self._measure, [self._field(members) for members in groups])

    def _field(self, members: Integers) -> Field:
        found, scores = self._found, self.scores[:, members]
        scores = scores[~np.isnan(scores).all(axis=1)]
        within = np.isin(found.a, members) & np.isin(found.b, members)
        return Field(
            [self.systems[member] for member in members],
            np.nanmean(scores, axis=0),
            resampled_means(scores, seed=self._observations.seed),
            len(scores),
            np.searchsorted(members, found.a[within]),
            np.searchsorted(members, found.b[within]),
            found.verdicts[within],
        )

    def sensitivity(self) -> Iterator[Sensitivity]:
        """Every comparison again, once without each assessor. A settled rating stays as it is."""
        for setup, criterion, ratings in self._observations.rated():
            if (setup, criterion.name) == self._measure:
                yield from self._without_each(criterion, ratings)

    def _without_each(self, scale: Criterion, ratings: pd.DataFrame) -> Iterator[Sensitivity]:
        before = self._found.verdicts
        places = self._answers.index.get_indexer(pd.Index(ratings["answer"]))
        ratings = ratings[["assessor", "value"]].assign(place=places)
        sums = np.bincount(ratings["place"], ratings["value"] - scale.min)
        counts, settled = self._answers["ratings"].to_numpy(), self._answers["settled"].to_numpy()
        names: Mapping[Any, str] = self._observations.assessors
        team = {names[who]: theirs for who, theirs in ratings.groupby("assessor")}
        for name, theirs in sorted(team.items()) if len(team) > 1 else ():
            own = theirs[~settled[theirs["place"]]]
            at = own["place"].to_numpy()
            others = np.where(counts[at] > 1, counts[at] - 1, np.nan)
            rest = sums[at] - (own["value"].to_numpy() - scale.min)
            scores = self._answers["score"].to_numpy(copy=True)
            scores[at] = 100 * rest / others / (scale.max - scale.min)
            after = compare(self._by_unit(scores)).verdicts
            for pair in np.flatnonzero(after != before):
                a, b = self.systems[self._found.a[pair]], self.systems[self._found.b[pair]]
                change = (BETTER[before[pair]], BETTER[after[pair]])
                yield Sensitivity(*self._measure, name, a, b, *change)
