"""Wins, losses and ties, each unit's share of them, and the ranking that they give."""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from pandas.util import hash_array

from evaluation.models import Kind
from evaluation.reports.comparing.rank_groups import APART, RankableSet, rank_rows
from evaluation.reports.observations import Observations
from evaluation.reports.ratings.differences import BETTER
from evaluation.reports.result_tables.of_scores import RankGroup, Sensitivity
from evaluation.reports.result_tables.of_votes import CategoryWins, GroupWins, Rank, UnitShare, Wins
from evaluation.reports.stopping.plan import IDENTICAL, Plan
from evaluation.reports.survey.weighted_opinions import groups_of
from evaluation.stats.estimate import Estimate, Floats, Integers
from evaluation.stats.votes import ConnectedSystems, Votes, bradley_terry, vote_share
from evaluation.text import gettext_noop

#: Each assessor who is left out costs a whole bootstrap, and in a crowd none has much weight.
MOST_LEFT_OUT = 12

PADDED = gettext_noop(
    "Some systems never lost to the rest, so one tie was added to each pair that met."
)
_ARBITRARY = gettext_noop("The size of the gap comes from that tie, so there is no interval.")


class Preferences:
    """The votes of one setup. A conversation's votes count as those of one unit."""

    def __init__(
        self, observations: Observations, setup: str, frame: pd.DataFrame, plan: Plan | None = None
    ) -> None:
        self._plan, self.place = plan, (setup, observations.vote_measure)
        self._observations, self._setup, self._frame = observations, setup, frame
        self._systems = sorted({*frame["system_a"], *frame["system_b"]})
        numbers = {system: number for number, system in enumerate(self._systems)}
        self._votes = Votes(
            unit=frame["conversation"].to_numpy(dtype=np.int64),
            a=frame["system_a"].map(numbers).to_numpy(dtype=np.int64),
            b=frame["system_b"].map(numbers).to_numpy(dtype=np.int64),
            share=frame["share"].to_numpy(dtype=np.float64),
        )

    @cached_property
    def _can_pool(self) -> bool:
        """Whether a system's votes against all the others are a fair figure."""
        if self._plan is None:
            return True
        is_uneven = self._plan.is_uneven(self._setup, self._observations.vote_measure)
        return not (is_uneven or any(IDENTICAL in row.note for row in self.wins()))

    @cached_property
    def _groups(self) -> list[ConnectedSystems]:
        """None where a plan leaves the systems to be compared pair by pair."""
        is_planned = self._plan and self._plan.decides(self._setup, self._observations.vote_measure)
        if is_planned or not self._can_pool:
            return []
        return bradley_terry(self._votes, seed=self._observations.seed)

    @cached_property
    def _sides(self) -> pd.DataFrame:
        """Each vote twice, once as each of its systems sees it."""
        frame = self._frame
        return pd.concat(
            [
                frame.assign(system=frame["system_a"]),
                frame.assign(system=frame["system_b"], share=1 - frame["share"]),
            ]
        )

    def wins(self) -> Iterator[Wins]:
        rows = self._wins(self._frame)
        return map(self._plan.wins, rows) if self._plan else rows

    def group_wins(self, attributes: Mapping[int, Mapping[str, str]]) -> Iterator[GroupWins]:
        """`attributes` has each assessor's, by id."""
        voters, numbers = np.unique(self._frame["assessor"], return_inverse=True)
        for attribute, levels, own in groups_of([attributes[voter] for voter in voters]):
            for number, level in enumerate(levels):
                count = int((own == number).sum())
                for row in self._wins(self._frame[own[numbers] == number]):
                    yield GroupWins(**vars(row), attribute=attribute, level=level, assessors=count)

    def _wins(self, frame: pd.DataFrame) -> Iterator[Wins]:
        """In arrays, since fifty systems make over a thousand pairs."""
        columns = [frame[name].to_numpy() for name in ("share", "conversation", "key")]
        pairs: Mapping[Any, Any] = frame.groupby(["system_a", "system_b"]).indices
        for a, b in sorted(pairs):
            given, units, keys = (column[pairs[a, b]] for column in columns)
            ties = self._ties(a, b, keys, of_all=frame is self._frame)
            shares, units = np.append(given, np.full(len(ties), 0.5)), np.append(units, ties)
            rate = vote_share(shares, units, seed=self._observations.seed)
            leads = np.bincount(np.unique(units, return_inverse=True)[1], shares - 0.5)
            counts = (len(leads), int((leads > 0).sum()), int((leads < 0).sum()))
            figures = (*_record(given), rate.value, rate.low, rate.high, *counts)
            note = f"{rate.note} {IDENTICAL}".strip() if len(ties) else rate.note
            yield Wins(self._setup, a, b, *figures, note)

    def _ties(self, a: str, b: str, voted_on: Collection[str], *, of_all: bool) -> Integers:
        """The conversation of each tie. An identical unit has as many as a judged one has votes."""
        plan, judged = self._plan, set(voted_on)
        keys = plan and plan.level_units(self._setup, Kind.COMPARE, a, b, judged, of_all=of_all)
        if not keys:
            return np.zeros(0, dtype=np.int64)
        answers = self._observations.answers
        level = answers[answers["key"].isin(keys)].drop_duplicates("unit")
        return np.tile(level["conversation"], round(len(voted_on) / len(judged)))

    def unit_shares(self) -> Iterator[UnitShare]:
        shares = self._sides.groupby(["system", "key", "category"])["share"].agg(["mean", "size"])
        for system, key, category, share, votes in shares.reset_index().itertuples(index=False):
            category = category if self._observations.categories else ""
            yield UnitShare(self._setup, system, key, category, share, votes)

    def ranking(self) -> Iterator[Rank]:
        for number, group in enumerate(self._groups, start=1):
            notes = [PADDED if group.padded else "", APART if len(self._groups) > 1 else ""]
            for place in _best_first(group):
                system, e = list(group.strengths.items())[place]
                e = Estimate(e.value, note=_ARBITRARY) if group.padded else e
                votes = self._sides[self._sides["system"] == self._systems[system]]
                by_unit = votes.groupby("conversation")["share"].mean()
                units = (len(by_unit), int((by_unit > 0.5).sum()))
                figures = (e.value, e.low, e.high, number, *_record(votes["share"].to_numpy()))
                note = " ".join(filter(None, [*notes, e.note]))
                yield Rank(self._setup, self._systems[system], *figures, *units, note)

    def rank_groups(self) -> Iterator[RankGroup]:
        fields = [
            RankableSet(
                [self._systems[system] for system in group.strengths],
                _strengths(group),
                group.resamples,
                group.units,
                *group.verdicts(),
            )
            for group in self._groups
        ]
        return rank_rows(self._setup, self._observations.vote_measure, fields)

    def category_wins(self) -> Iterator[CategoryWins]:
        groups = dict(iter(self._sides.groupby(["system", "category"]))) if self._can_pool else {}
        for system, category in product(self._systems, self._observations.categories):
            if (votes := groups.get((system, category))) is not None:
                shares, units = votes["share"].to_numpy(), votes["conversation"].to_numpy()
                e = vote_share(shares, units, seed=self._observations.seed)
                figures = (e.value, e.low, e.high, len(votes))
                yield CategoryWins(self._setup, system, category, *figures, e.note)

    def sensitivity(self) -> Iterator[Sensitivity]:
        """The ranking's conclusions again, without each of those who gave the most votes."""
        names = self._frame["assessor"].map(self._observations.assessors)
        cast = self._vote_hashes().groupby(names).agg(["size", "sum"])
        # Equal counts go by the votes themselves, so that no name decides who is tried.
        tried = cast.sort_values(["size", "sum"], ascending=False).index[:MOST_LEFT_OUT]
        before = _verdicts(self._groups)
        for name in sorted(tried) if len(cast) > 1 and before else ():
            others = self._votes.where((names != name).to_numpy())
            after = _verdicts(bradley_terry(others, seed=self._observations.seed))
            for (a, b), verdict in sorted(before.items()):
                if (without := after.get((a, b), 0)) != verdict:
                    change = (self._systems[a], self._systems[b], BETTER[verdict], BETTER[without])
                    yield Sensitivity(self._setup, self._observations.vote_measure, name, *change)

    def _vote_hashes(self) -> pd.Series:
        """A number for each vote, from its systems' strengths and from its unit's other votes."""
        votes, strengths = self._votes, np.zeros(len(self._systems))
        for group in self._groups:
            strengths[list(group.strengths)] = _strengths(group)
        whole = (1e6 * strengths).round().astype(np.int64)
        for_a, for_b = (
            hash_array(3 * whole[system] + (2 * share).astype(np.int64))
            for system, share in ((votes.a, votes.share), (votes.b, 1 - votes.share))
        )
        own = pd.Series(hash_array(for_a + for_b), self._frame.index)
        of_unit = own.groupby(votes.unit).transform("sum")
        return pd.Series(hash_array((own + of_unit).to_numpy()), own.index)


def _strengths(group: ConnectedSystems) -> Floats:
    return np.array([estimate.value for estimate in group.strengths.values()])


def _best_first(group: ConnectedSystems) -> list[int]:
    return list(map(int, np.argsort(-_strengths(group).round(9), kind="stable")))


def _verdicts(groups: list[ConnectedSystems]) -> dict[tuple[int, int], int]:
    return {
        (systems[a], systems[b]): int(verdict)
        for group in groups
        if (systems := list(group.strengths))
        for a, b, verdict in zip(*group.verdicts(), strict=True)
    }


def _record(shares: Floats) -> tuple[int, int, int]:
    return int((shares == 1).sum()), int((shares == 0).sum()), int((shares == 0.5).sum())
