"""Paired tests between systems' scores, and their sensitivity to each assessor."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from evaluation.criteria import type_of
from evaluation.models import Criterion, Kind
from evaluation.reports.by_type.rubric_values import answer_values, item_means
from evaluation.reports.comparing.paired_tests import UNCUT, PairedTests
from evaluation.reports.comparing.rank_groups import RankableSet, rank_rows
from evaluation.reports.comparing.withheld_verdicts import Booleans, unsettled
from evaluation.reports.observations import Observations
from evaluation.reports.result_tables.of_scores import Comparison, RankGroup, Sensitivity
from evaluation.reports.stopping.plan import IDENTICAL, Plan
from evaluation.stats.estimate import Floats, Integers
from evaluation.stats.ranks import resampled_means

BETTER = {1: "a", -1: "b", 0: "neither"}


class Differences:
    """The tests of one measure in one setup. The systems are in the order of their names."""

    def __init__(
        self,
        observations: Observations,
        setup: str,
        measure: str,
        answers: pd.DataFrame,
        plan: Plan | None = None,
    ) -> None:
        self._observations, self._measure, self._answers = observations, (setup, measure), answers
        answered = observations.answers[observations.answers["setup"] == setup]
        self.systems = sorted(set(answered["system"].unique()))
        rated = {(name, c.name): (c, rows) for name, c, rows in observations.rated()}
        #: The criterion and its ratings, unless the measure is accuracy.
        self._rated = rated.get(self._measure)
        #: Turns what is higher into what is better.
        self._sign = -1 if observations.is_lower_better(setup, measure) else 1
        judged = self._with_columns(observations.sittings(setup, measure)) if self._rated else None
        plan = self._plan = plan if self._rated else None
        pairs = list(combinations(self.systems, 2))
        #: By pair of systems, the unrated units that count as no difference, if there are any.
        self.level = self._level_units(plan, pairs) if plan else {}
        units = (
            answered[["key", "unit", "conversation"]].drop_duplicates() if self.level else answered
        )
        level = [
            units[units["key"].isin(self.level[pair])].assign(pair=number)
            for number, pair in enumerate(pairs)
            if pair in self.level
        ]
        self._tests = PairedTests(
            self._with_columns(answers),
            judged,
            columns=len(self.systems),
            level=pd.concat(level) if level else None,
            untested=[
                n for n, pair in enumerate(pairs) if plan and plan.decides(setup, measure, *pair)
            ],
        )

    def _level_units(
        self, plan: Plan, pairs: list[tuple[str, str]]
    ) -> dict[tuple[str, str], set[str]]:
        answers = self._answers
        rated = {name: set(answers.loc[answers["system"] == name, "key"]) for name in self.systems}
        return {
            (a, b): keys
            for a, b in pairs
            if (keys := plan.level_units(self._measure[0], Kind.RATE, a, b, rated[a] & rated[b]))
        }

    def _with_columns(self, rows: pd.DataFrame) -> pd.DataFrame:
        places = rows["system"].map({name: n for n, name in enumerate(self.systems)})
        return rows.assign(column=places.to_numpy(dtype=np.int64))

    def comparisons(self) -> Iterator[Comparison]:
        for a, b, figures, units, note in self._tests.rows():
            pair = self.systems[a], self.systems[b]
            noted = f"{note} {IDENTICAL}".strip() if pair in self.level else note
            row = Comparison(*self._measure, *pair, *figures, units, noted)
            yield self._plan.comparison(row) if self._plan else row

    def rank_groups(self) -> Iterator[RankGroup]:
        """None for a plan's own measure: its looks find the best, and order no others."""
        if self._plan and self._plan.decides(*self._measure):
            return
        rated = (~np.isnan(self._tests.scores)).astype(float)
        met = rated.T @ rated
        labels = connected_components(met, directed=False)[1]
        groups = (
            np.flatnonzero(labels == label) for label in np.unique(labels[met.diagonal() > 0])
        )
        for row in rank_rows(*self._measure, [self._field(members) for members in groups]):
            is_cut = self._tests.is_cut[self.systems.index(row.system)]
            yield replace(row, note=f"{row.note} {UNCUT}".strip()) if is_cut else row

    def _field(self, members: Integers) -> RankableSet:
        tests = self._tests
        scores, highest = (
            tests.clusters.means(s[:, members]) for s in (tests.scores, tests.highest)
        )
        scores = scores[~np.isnan(scores).all(axis=1)]
        means = np.nanmean(scores, axis=0)
        within = np.isin(tests.a, members) & np.isin(tests.b, members)
        a, b = (np.searchsorted(members, side[within]) for side in (tests.a, tests.b))
        verdicts, by_looks = self._verdicts()
        withheld = (tests.withheld & ~by_looks)[within]
        movable = unsettled(means, np.nanmean(highest, axis=0))
        return RankableSet(
            [self.systems[member] for member in members],
            self._sign * means,
            self._sign * resampled_means(scores, seed=self._observations.seed),
            len(scores),
            a,
            b,
            self._sign * verdicts[within],
            dict.fromkeys(np.r_[a[withheld], b[withheld], movable].tolist(), tests.reason),
            is_uneven=bool(self._plan and self._plan.is_uneven(*self._measure)),
            has_stand_ins=bool(by_looks[within].any()),
        )

    def _verdicts(self) -> tuple[Integers, Booleans]:
        """The tests' verdicts, with a look's in place of a withheld one, and which are a look's."""
        tests, plan = self._tests, self._plan
        verdicts, by_looks = tests.verdicts.copy(), np.zeros_like(tests.withheld)
        for pair in np.flatnonzero(tests.withheld):
            names = self.systems[tests.a[pair]], self.systems[tests.b[pair]]
            if plan and (look := plan.stand_in(*self._measure, *names)):
                verdicts[pair], by_looks[pair] = look.sign, True
        return verdicts, by_looks

    def sensitivity(self) -> Iterator[Sensitivity]:
        """Every comparison again, once without each assessor. A settled rating stays as it is."""
        if not self._rated:
            return
        (criterion, ratings), tests = self._rated, self._tests
        its_type, before = type_of(criterion), self._sign * tests.verdicts
        without = self._rubric_without(criterion) if its_type.has_parts else self._without(ratings)
        for name, places, values in without:
            scores = self._answers["score"].to_numpy(copy=True)
            scores[places] = its_type.score(values)
            after = self._sign * tests.verdicts_with(scores)
            for pair in np.flatnonzero(after != before):
                a, b = self.systems[tests.a[pair]], self.systems[tests.b[pair]]
                change = (BETTER[before[pair]], BETTER[after[pair]])
                yield Sensitivity(*self._measure, name, a, b, *change)

    def _team(self, ratings: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
        """Each assessor's name and ratings, unless there is only one."""
        names: Mapping[Any, str] = self._observations.assessors
        team = {names[who]: theirs for who, theirs in ratings.groupby("assessor")}
        return sorted(team.items()) if len(team) > 1 else []

    def _without(self, ratings: pd.DataFrame) -> Iterator[tuple[str, Integers, Floats]]:
        """For each assessor, the places of their answers, and the values that those would have."""
        places = self._answers.index.get_indexer(pd.Index(ratings["answer"]))
        ratings = ratings[["assessor", "value"]].assign(place=places)
        sums = np.bincount(ratings["place"], ratings["value"])
        counts, settled = self._answers["ratings"].to_numpy(), self._answers["settled"].to_numpy()
        for name, theirs in self._team(ratings):
            own = theirs[~settled[theirs["place"]]]
            at = own["place"].to_numpy()
            others = np.where(counts[at] > 1, counts[at] - 1, np.nan)
            yield name, at, (sums[at] - own["value"].to_numpy()) / others

    def _rubric_without(self, criterion: Criterion) -> Iterator[tuple[str, Integers, Floats]]:
        """The same from the items, since an assessor's may fill in for those of the others."""
        observations = self._observations
        rubrics, settled = observations.rubrics_of(criterion), observations.settled_on(criterion)
        given = observations.stored[["measure", "answer", "key", "part", "assessor", "value"]]
        given = given[given["measure"] == criterion.name]
        given = given[given["answer"].isin(self._answers.index)]
        for name, theirs in self._team(given):
            answers = pd.Index(theirs["answer"].unique())
            rows = given[given["answer"].isin(answers)]
            rows = rows.assign(value=rows["value"].drop(theirs.index))
            values = answer_values(item_means(rows, rubrics, settled)).reindex(answers)
            yield name, self._answers.index.get_indexer(answers), values.to_numpy()
