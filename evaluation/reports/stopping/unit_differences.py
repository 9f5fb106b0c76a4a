"""Two systems' difference on each unit, on the measure that a plan for stopping is about."""

from collections.abc import Collection

import numpy as np
import pandas as pd

from evaluation.criteria import type_of
from evaluation.models import Stopping, System
from evaluation.models.identical_answers import identical_units
from evaluation.reports.comparing.withheld_verdicts import rated_apart
from evaluation.reports.observations import Observations
from evaluation.reports.ratings.scores import answer_scores, unit_range
from evaluation.stats.comparisons import compare
from evaluation.stats.estimate import Floats
from evaluation.stats.stopping import StoppingRule


class UnitDifferences:
    """Reads only the conversations that begin with one of `firsts`."""

    def __init__(
        self, observations: Observations, stopping: Stopping, firsts: Collection[str]
    ) -> None:
        self._observations, self._stopping = observations, stopping
        self._keys = {key for key in observations.units if observations.first_turn(key) in firsts}
        criterion, setup = stopping.criterion_in_use(), str(stopping.setup_in_use())
        rows = observations.ratings if criterion else observations.votes
        rows = rows[(rows["setup"] == setup) & rows["key"].isin(self._keys)]
        #: The judgments that count.
        self.judgments = rows[rows["measure"] == criterion.name] if criterion else rows
        self._scores: pd.DataFrame | None = None
        widest = 100.0
        if criterion:
            answers = answer_scores(observations, criterion, self.judgments)
            named = answers.astype({"key": object, "system": object})
            self._scores = named.pivot_table("score", "key", "system", dropna=False)
            lowest, highest = unit_range(observations, criterion, answers)
            widest = highest - lowest
        self.rule = StoppingRule(
            has_baseline=stopping.baseline_id is not None,
            margin=stopping.margin,
            widest=widest,
            is_lower_better=bool(criterion and type_of(criterion).is_lower_better),
        )

    def between(self, a: System, b: System) -> Floats:
        """a less b, for each conversation that has a score for both."""
        found = self._by_unit(a.name, b.name)
        if self.rule.has_baseline:
            answers = self._stopping.answers().filter(system__in=(a, b))
            alike = identical_units(self._stopping.study, answers) & self._keys
            found |= dict.fromkeys(alike, 0.0)
        units = pd.Series(found, dtype=float).sort_index()
        return np.asarray(units.groupby(self._observations.first_turn).mean(), dtype=float)

    def were_rated_apart(self, a: System, b: System) -> bool:
        """Whether most of the units that they share were rated in other sittings."""
        if self._scores is None or self.judgments.empty:
            return False
        scores = self._scores.reindex(columns=[a.name, b.name])
        found = compare(
            scores.to_numpy(float), None, self._observations.clusters(list(scores.index))
        )
        rows = self._observations.sittings(*self.judgments.iloc[0][["setup", "measure"]])
        rows = rows[rows["unit"].isin(self.judgments["unit"]) & rows["system"].isin(scores.columns)]
        return bool(
            rated_apart(rows.assign(column=(rows["system"] == b.name).astype(int)), found)[0]
        )

    def _by_unit(self, a: str, b: str) -> dict[str, float]:
        if self._scores is not None:
            scores = self._scores.reindex(columns=[a, b])
            differences = (scores[a] - scores[b]).dropna()
        elif "share" in self.judgments:
            votes = self.judgments
            votes = votes[(votes["system_a"] == min(a, b)) & (votes["system_b"] == max(a, b))]
            # The share of the votes that a won, less the share that it lost.
            differences = (200 * votes.groupby("key")["share"].mean() - 100) * (1 if a < b else -1)
        else:
            return {}
        return dict(zip(differences.index, differences, strict=True))
