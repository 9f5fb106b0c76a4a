"""Paired tests between columns of unit scores, with the verdicts that are withheld left out.

A conversation counts once, with its mean difference over the turns that both columns have.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from evaluation.reports.comparing.withheld_verdicts import (
    OTHER_SITTINGS,
    UNDECIDED,
    ceilings,
    overturnable,
    rated_apart,
)
from evaluation.reports.observations import unit_clusters
from evaluation.stats.comparisons import Comparisons, compare
from evaluation.stats.estimate import ROUNDING, Floats, Integers, defined
from evaluation.text import gettext_noop

_APART = gettext_noop("They share no unit with a score.")
_CONSTANT = gettext_noop("Sign test, with no interval: the differences don’t vary.")
_NO_INTERVAL = gettext_noop("No interval: the differences don’t vary.")
UNCUT = gettext_noop("A mean below 0 is shown as 0, but counts uncut in differences and ranks.")

_Figures = tuple[float | None, float | None, float | None, float | None, float | None]


class PairedTests:
    """The tests between columns, each of which is a system, or a system in one setup."""

    def __init__(
        self,
        answers: pd.DataFrame,
        ratings: pd.DataFrame | None,
        *,
        columns: int,
        pairs: tuple[Integers, Integers] | None = None,
        level: pd.DataFrame | None = None,
        untested: Sequence[int] = (),
    ) -> None:
        """Each scored answer, and each rating behind them, has its `column`. Choices have none.

        `level` has the unrated units that count as no difference, each with the number of its
        `pair`. The pairs numbered in `untested` get no p value.
        """
        placed = answers if level is None else pd.concat([answers, level])
        units = np.unique(placed["unit"], return_inverse=True)[1]
        self._cells = units[: len(answers)] * columns + answers["column"].to_numpy(dtype=np.int64)
        self._level = None if level is None else (units[len(answers) :], level["pair"].to_numpy())
        self._shape = (int(units.max()) + 1, columns)
        self.clusters = unit_clusters(placed)
        #: Units × columns, with NaN where there is no score.
        self.scores = self._by_unit(answers["score"].to_numpy())
        #: For each column, whether its mean is below 0, as a rubric's can be.
        self.is_cut = np.nansum(self.clusters.means(self.scores), axis=0) < -ROUNDING
        #: The same scores, if the undecided replies count as right.
        self.highest = self.scores
        found = compare(self.scores, pairs, self.clusters)
        self.a, self.b = found.a, found.b
        self._untested = np.isin(np.arange(len(found.a)), untested)
        if ratings is None:
            self.highest = self._by_unit(ceilings(answers).to_numpy())
            self.reason = UNDECIDED
            self.withheld = overturnable(self.scores, self.highest, found, self.clusters)
        else:
            self.reason, self.withheld = OTHER_SITTINGS, rated_apart(ratings, found)
            self._untested |= self.withheld
        self._found = self._tested(self.scores)
        #: 1 where a is higher, -1 where b is, and 0 where neither is called so.
        self.verdicts = np.where(self.withheld, 0, self._found.verdicts)

    def _by_unit(self, scores: Floats) -> Floats:
        rated, size = ~np.isnan(scores), self._shape[0] * self._shape[1]
        sums = np.bincount(self._cells[rated], scores[rated], minlength=size)
        trials = np.bincount(self._cells[rated], minlength=size)
        return np.asarray(sums / np.where(trials, trials, np.nan)).reshape(self._shape)

    def _tested(self, scores: Floats) -> Comparisons:
        """A pair across sittings is never tested, so Holm's correction doesn't count it.

        One that undecided replies could overturn was tested, and counts.
        """
        found = compare(scores, (self.a, self.b), self.clusters, self._level)
        return replace(found, p=np.where(self._untested, np.nan, found.p))

    def verdicts_with(self, scores: Floats) -> Integers:
        """The verdicts if the rated answers had these scores."""
        return self._tested(self._by_unit(scores)).verdicts

    def rows(self) -> Iterator[tuple[int, int, _Figures, int, str]]:
        """Each pair; its difference, the interval's ends, p and Holm's p; its units; a note."""
        found = self._found
        p, p_holm = (np.where(self.withheld, np.nan, p) for p in (found.p, found.p_holm))
        for pair, (mean, margin) in enumerate(zip(found.difference, found.margin, strict=True)):
            ends = (defined(mean - margin), defined(mean + margin))
            figures = (defined(mean), *ends, defined(p[pair]), defined(p_holm[pair]))
            a, b, units = int(self.a[pair]), int(self.b[pair]), int(found.units[pair])
            cut = UNCUT if units and (self.is_cut[a] or self.is_cut[b]) else ""
            yield a, b, figures, units, f"{self._note(pair)} {cut}".strip()

    def _note(self, pair: int) -> str:
        is_constant = np.isnan(self._found.margin[pair])
        if self.withheld[pair]:
            return f"{self.reason} {_NO_INTERVAL}" if is_constant else self.reason
        if not self._found.units[pair]:
            return _APART
        return _CONSTANT if is_constant else ""
