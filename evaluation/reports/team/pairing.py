"""Pairing judgments of the same question, in time that grows no faster than their number.

The others' equal judgments of a question are met once, with their count.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evaluation.stats.estimate import Floats, Integers

#: In a crowd, a judgment's question has more judgments than this on average.
_LARGEST_TEAM = 30
#: Labels and spans are seldom equal, so in a crowd only so many of an answer's are the yardstick.
_SAMPLED_LISTS = 12


class Judgments:
    """Decisions as parallel arrays, with at most one of an assessor on a question.

    A *row* is a place in them. Measures, questions and what was pressed are numbered from 0.
    """

    def __init__(self, frame: pd.DataFrame, question: list[str]) -> None:
        self.frame = frame
        self.assessor, self.item, self.unit, self.conversation = (
            frame[name].to_numpy(dtype=np.int64)
            for name in ("assessor", "item", "unit", "conversation")
        )
        self.score, self.code = (frame[name].to_numpy(dtype=float) for name in ("score", "code"))
        self.has_lists = "members" in frame
        self.members = frame["members" if self.has_lists else "score"].to_numpy()
        self.measure = pd.factorize(frame["measure"])[0]
        #: It is -1 where unknown, and otherwise a place in `words`.
        self.pressed, self.words = pd.factorize(frame["pressed"])
        questions = frame.groupby(["measure", *question], observed=True).ngroup()
        self.question: Integers = np.asarray(questions, dtype=np.int64)
        self.rows_of: dict[Any, Any] = dict(sorted(frame.groupby("assessor").indices.items()))
        self.is_crowd = bool(np.bincount(self.question)[self.question].mean() > _LARGEST_TEAM)
        self._has_turns = bool((self.unit != self.conversation).any())

    @cached_property
    def outcome(self) -> Integers:
        """A number that the rows with the same score on the same measure share."""
        return numbered(self.measure, self.score)

    @cached_property
    def shuffled(self) -> Integers:
        """The rows, in a random order that stays the same."""
        return np.random.default_rng(0).permutation(np.lexsort((self.assessor, self.question)))

    def worth(self, count: int, rows: Integers) -> int:
        """What so many of these rows are worth as evidence, if turns add nothing to the first."""
        if not (count and self._has_turns):
            return count
        return ceil(count * distinct(self.conversation[rows]) / distinct(self.unit[rows]))


@dataclass(frozen=True)
class Pairs:
    """Two rows on one question in each entry, and the number of such pairs that it stands for."""

    of: Judgments
    own: Integers
    other: Integers
    counts: Floats

    def __getitem__(self, which: Any) -> "Pairs":
        return Pairs(self.of, self.own[which], self.other[which], self.counts[which])

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    def sides(self, column: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        return column[self.own], column[self.other]

    def mean(self, values: NDArray[Any]) -> float:
        return float((values * self.counts).sum()) / self.total

    def by_measure(self) -> Iterator["Pairs"]:
        measures = self.of.measure[self.own]
        return (self[measures == measure] for measure in np.flatnonzero(np.bincount(measures)))

    def merged(self) -> "Pairs":
        """One entry for each two scores. That is all that a kappa needs."""
        own, other = self.sides(self.of.outcome)
        keys = own * len(self.of.outcome) + other
        _keys, first, places = np.unique(keys, return_index=True, return_inverse=True)
        counts = np.bincount(places, self.counts).astype(float)
        return Pairs(self.of, self.own[first], self.other[first], counts)[counts != 0]

    def less(self, part: "Pairs") -> "Pairs":
        """These without the `part`, which they hold both ways round. The result is `merged`."""
        return Pairs(
            self.of,
            np.concatenate([self.own, part.own, part.other]),
            np.concatenate([self.other, part.other, part.own]),
            np.concatenate([self.counts, -part.counts, -part.counts]),
        ).merged()


class Yardstick:
    """The judgments that assessors are compared with: all but those of the `left_out`."""

    def __init__(self, judgments: Judgments, left_out: Collection[int]) -> None:
        self._of = judgments
        #: By row.
        self.holds = ~np.isin(judgments.assessor, list(left_out))
        if judgments.is_crowd and judgments.has_lists:
            rows = judgments.shuffled[self.holds[judgments.shuffled]]
            places = pd.Series(rows).groupby(judgments.question[rows]).cumcount().to_numpy()
            self.holds[rows[places >= _SAMPLED_LISTS]] = False
        # A cell holds the equal judgments of a question, and its first row stands for them.
        rows = np.flatnonzero(self.holds)
        cells = numbered(
            *(c[rows] for c in (judgments.question, judgments.code, judgments.pressed))
        )
        _cells, first, self._sizes = np.unique(cells, return_index=True, return_counts=True)
        self._firsts, self._cell = rows[first], np.full(len(self.holds), -1)
        self._cell[rows] = cells
        questions = np.arange(judgments.question.max() + 2)
        self._starts = np.searchsorted(judgments.question[self._firsts], questions)

    def leave_out(self, assessor: int) -> None:
        rows = self._held_rows(assessor)
        self._sizes[self._cell[rows]] -= 1
        self.holds[rows] = False

    def pairs_of(self, assessor: int) -> Pairs:
        """The assessor's judgments, each with the others' on its question."""
        rows = self._of.rows_of[assessor]
        return self._pairs(
            rows, np.ones(len(rows)), np.where(self.holds[rows], self._cell[rows], -1)
        )

    def all_pairs(self) -> Pairs:
        """Every two of its own judgments on a question, both ways round."""
        return self._pairs(self._firsts, self._sizes.astype(float), self._cell[self._firsts])

    def questions(self, *, without: int, least: int) -> Integers:
        """A row of each question on which it has `least` judgments, besides that assessor's."""
        questions = self._of.question[self._firsts]
        counts = np.bincount(questions, self._sizes, len(self._starts))
        counts[self._of.question[self._held_rows(without)]] -= 1
        return self._firsts[self._starts[counts >= least]]

    def _held_rows(self, assessor: int) -> Integers:
        rows: Integers = self._of.rows_of[assessor]
        return rows[self.holds[rows]]

    def _pairs(self, rows: Integers, times: Floats, own_cells: Integers) -> Pairs:
        questions = self._of.question[rows]
        places, cells = ranges(self._starts[questions], self._starts[questions + 1])
        counts = times[places] * (self._sizes[cells] - (cells == own_cells[places]))
        return Pairs(self._of, rows[places], self._firsts[cells], counts)[counts > 0]


def ranges(starts: Integers, stops: Integers) -> tuple[Integers, Integers]:
    """Which range each number of these ranges is from, and the numbers."""
    sizes = stops - starts
    places = np.repeat(np.arange(len(sizes)), sizes)
    return places, np.arange(len(places)) + (stops - sizes.cumsum())[places]


def numbered(*columns: NDArray[Any]) -> Integers:
    """A number for each row, which equal rows share. They are in the rows' sorted order."""
    frame = pd.DataFrame(dict(enumerate(columns)))
    return np.asarray(frame.groupby(list(frame), dropna=False).ngroup(), dtype=np.int64)


def distinct(values: NDArray[Any]) -> int:
    return len(np.unique(values))
