"""The judgments that count. Every figure, on a page or in an export, starts from these."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from evaluation.criteria import type_of
from evaluation.models import Criterion
from evaluation.models.judgments import Value
from evaluation.reports.by_type import rubric_values
from evaluation.stats.clusters import Clusters

ACCURACY, STANCE = "accuracy", "stance"
#: The columns that only some types of criterion fill, and what the others have there.
EMPTY_COLUMNS: dict[str, Any] = {"part": "", "data": None}


@dataclass(frozen=True)
class Observations:
    """The judgments that count, as data frames.

    Units are numbered in the order of their keys, so no figure depends on the load order. So are
    conversations, by their first turns. A frame that has `unit` also has `conversation`, which is
    what intervals and tests count. A lone unit is a conversation of one turn.
    """

    #: One for each answer and assessor, on the criteria that have a score: setup, measure, unit,
    #: key, category, system, answer, item, assessor, value (which the type scores), sitting
    ratings: pd.DataFrame
    #: Every rating that counts, as it is stored. It has `part` and `data` if any criterion does.
    stored: pd.DataFrame
    #: As `read_rubrics` gives them.
    rubrics: pd.DataFrame
    #: The "cannot judge" that would otherwise count, with the same columns but `item`.
    abstentions: pd.DataFrame
    #: setup, unit, key, category, item, assessor, system_a, system_b (a sorts first), answer_a,
    #: answer_b, share (of the vote, for a), pressed (left, right, or the kind of tie; None where
    #: the sides are unknown)
    votes: pd.DataFrame
    #: Every answer that could be judged: setup, unit, key, category, system, trial
    answers: pd.DataFrame
    #: Those of them that are choices, with the columns that `read_choices` adds.
    choices: pd.DataFrame
    setups: list[str]
    criteria: list[Criterion]
    #: The keys of all test units, answered or not.
    units: set[str]
    #: For each of them, the first turn of its conversation. Empty if none follows another unit.
    first_turns: dict[str, str]
    #: Empty if no unit has one.
    categories: list[str]
    #: How many judgments don't count, by the reason.
    left_out: Counter[str]
    #: The settled ratings that stand in for the assessors' own, by measure, answer and part.
    settlements: dict[tuple[str, int, str], Value]
    #: The name of each assessor, by id.
    assessors: dict[int, str]
    seed: int

    @property
    def vote_measure(self) -> str:
        """What the tables call the votes. A criterion may have taken the usual name."""
        taken = any(criterion.name == "preference" for criterion in self.criteria)
        return "preference (votes)" if taken else "preference"

    @property
    def has_conversations(self) -> bool:
        return bool(self.first_turns)

    @property
    def conversation_count(self) -> int:
        return len(set(self.first_turns.values()) or self.units)

    def first_turn(self, key: str) -> str:
        return self.first_turns.get(key, key)

    def clusters(self, keys: Sequence[str]) -> Clusters:
        """The conversations of these units."""
        if not self.has_conversations:
            return Clusters(np.arange(len(keys)))
        return Clusters([self.first_turn(key) for key in keys])

    def with_categories(self, names: dict[str, str]) -> "Observations":
        """The same, with each category under a new name."""
        frames: dict[str, Any] = {
            field: frame.assign(category=frame["category"].map(lambda name: names.get(name, name)))
            for field, frame in vars(self).items()
            if not field.startswith("_") and isinstance(frame, pd.DataFrame) and "category" in frame
        }
        return replace(self, categories=[names[name] for name in self.categories], **frames)

    def rated(self) -> Iterator[tuple[str, Criterion, pd.DataFrame]]:
        """The ratings of each setup on each criterion that has a score. They are never pooled."""
        for setup in self.setups:
            for criterion in self.criteria:
                if (ratings := self._ratings_by_measure.get((setup, criterion.name))) is not None:
                    yield setup, criterion, ratings

    def as_stored(self) -> Iterator[tuple[str, Criterion, pd.DataFrame]]:
        """The same for every criterion, from `stored`."""
        for setup in self.setups:
            for criterion in self.criteria:
                if (rows := self._stored_by_measure.get((setup, criterion.name))) is not None:
                    yield setup, criterion, rows

    def given(self, *types: str) -> Iterator[tuple[str, Criterion, pd.DataFrame]]:
        """As `as_stored`, for these types or all, and always with `part` and `data`."""
        for setup, criterion, rows in self.as_stored():
            if criterion.type in types or not types:
                lacking = {name: empty for name, empty in EMPTY_COLUMNS.items() if name not in rows}
                yield setup, criterion, rows.assign(**lacking)

    def criterion_of(self, setup: str, measure: str) -> Criterion | None:
        """None for votes and for accuracy, whose names a criterion may have in another setup."""
        is_rated = (setup, measure) in self._stored_by_measure
        return next((c for c in self.criteria if is_rated and c.name == measure), None)

    def is_lower_better(self, setup: str, measure: str) -> bool:
        criterion = self.criterion_of(setup, measure)
        return criterion is not None and type_of(criterion).is_lower_better

    def rubrics_of(self, criterion: Criterion) -> pd.DataFrame:
        return self.rubrics[self.rubrics["measure"] == criterion.name]

    def settled_on(self, criterion: Criterion) -> dict[tuple[int, str], Value]:
        """One criterion's `settlements`, by answer and part."""
        found = self.settlements.items()
        return {(a, part): value for (name, a, part), value in found if name == criterion.name}

    @cached_property
    def settled(self) -> dict[tuple[str, int], float]:
        """What `settlements` put in place of the mean of an answer's `ratings`, by measure."""
        found: dict[tuple[str, int], float] = {}
        for criterion in self.criteria:
            its_type, own = type_of(criterion), self.settled_on(criterion)
            values: dict[Any, float] = {}
            if own and its_type.has_parts:
                rows = self.stored[self.stored["measure"] == criterion.name]
                rows = rows[rows["answer"].isin([answer for answer, _part in own])]
                items = rubric_values.item_means(rows, self.rubrics_of(criterion), own)
                values = rubric_values.answer_values(items).to_dict()
            elif its_type.has_score:
                values = {answer: its_type.number(value) for (answer, _part), value in own.items()}
            found |= {(criterion.name, answer): value for answer, value in values.items()}
        return found

    def sittings(self, setup: str, measure: str) -> pd.DataFrame:
        """Who judged which system on which unit, and when. "Cannot judge" has no `value`."""
        abstained = self.abstentions
        own = abstained[(abstained["setup"] == setup) & (abstained["measure"] == measure)]
        columns = ["conversation", "unit", "system", "assessor", "sitting", "value"]
        return pd.concat([self._ratings_by_measure[setup, measure][columns], own[columns]])

    @cached_property
    def _ratings_by_measure(self) -> dict[object, pd.DataFrame]:
        return dict(iter(self.ratings.groupby(["setup", "measure"])))

    @cached_property
    def _stored_by_measure(self) -> dict[object, pd.DataFrame]:
        if self.stored is self.ratings:
            return self._ratings_by_measure
        return dict(iter(self.stored.groupby(["setup", "measure"])))

    @cached_property
    def _keyed_choices(self) -> dict[object, pd.DataFrame]:
        return dict(iter(self.choices[self.choices["score"].notna()].groupby("setup")))

    def chosen(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """The choices of each setup that can be scored, because their unit has a correct option."""
        return ((s, self._keyed_choices[s]) for s in self.setups if s in self._keyed_choices)

    def stated(self) -> Iterator[tuple[str, pd.DataFrame]]:
        """The stances of each agree setup."""
        return ((s, self._stances[s]) for s in self.setups if s in self._stances)

    @cached_property
    def _stances(self) -> dict[object, pd.DataFrame]:
        return dict(iter(self.choices[self.choices["order"].map(len) == 0].groupby("setup")))

    def compared(self) -> Iterator[tuple[str, pd.DataFrame]]:
        for setup in self.setups if len(self.votes) else ():
            if len(votes := self.votes[self.votes["setup"] == setup]):
                yield setup, votes


def unit_clusters(rows: pd.DataFrame) -> Clusters:
    """The conversations of these rows' units, which are taken once each and in order."""
    first = np.unique(rows["unit"], return_index=True)[1]
    return Clusters(rows["conversation"].to_numpy()[first])
