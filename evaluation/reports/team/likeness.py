"""How far apart two assessors' ratings of one answer are, for each type of criterion."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd

from evaluation.criteria import type_of
from evaluation.criteria.spans import Span, Spans
from evaluation.models import Criterion
from evaluation.reports.team.pairing import Pairs
from evaluation.stats.estimate import ROUNDING, Floats
from evaluation.stats.reliability.kappa import KAPPAS, quadratic_kappa

#: Scores that are no further apart than a step from 1 to 5 count as a match.
_NEAR = 25 + ROUNDING

#: A span's start, end and penalty.
_Mark = tuple[int, int, float]


class Likeness:
    """For ratings that are numbers.

    `decisions` are as the method of that name gives them, and `pairs` are made of those.
    """

    def __init__(self, criterion: Criterion) -> None:
        self.its_type = type_of(criterion)
        #: The columns that say what was asked.
        self.question = ["item", "part"] if self.its_type.has_parts else ["item"]

    def decisions(self, given: pd.DataFrame) -> pd.DataFrame:
        """Each once, with a `score`, a `code` that equal ones share, and the words `pressed`.

        `steps` counts the rubric's items and the marked errors, each of which takes time.
        """
        once = given.drop_duplicates([*self.question, "assessor"])
        scores = self.its_type.score(once["value"])
        words = {value: self.its_type.say(value) for value in once["value"].unique().tolist()}
        pressed, steps = once["value"].map(words), int(self.its_type.has_parts)
        return once.assign(score=scores, code=scores, pressed=pressed, steps=steps)

    def kappa(self, pairs: Pairs) -> float | None:
        return KAPPAS[self.its_type.level](*pairs.sides(pairs.of.score), pairs.counts)

    def mismatches(self, pairs: Pairs) -> Floats:
        """For each pair, from 0 for a match to 1 for nothing in common."""
        own, other = pairs.sides(pairs.of.score)
        return np.asarray(abs(own - other) > _NEAR, dtype=float)

    def splits(self, decisions: pd.DataFrame) -> pd.DataFrame:
        """The `width` and `spread` of each answer whose ratings differ, by its item."""
        found = decisions.groupby(self.question)["score"].agg(["min", "max", "std"]).fillna(0)
        found = pd.DataFrame({"width": found["max"] - found["min"], "spread": found["std"]})
        found = found.groupby("item").mean()
        return found[found["width"] > 0]

    def width_by_chance(self, decisions: pd.DataFrame) -> float:
        """How far apart two ratings of unrelated answers are: Gini's mean difference."""
        scores, count = np.sort(decisions["score"].to_numpy(dtype=float)), len(decisions)
        return float(2 * scores @ np.arange(1 - count, count, 2) / count**2)


class _OfLists(Likeness, ABC):
    """For ratings that are lists. The column `members` has each in the form that is compared."""

    @abstractmethod
    def _members(self, value: list[Any]) -> Any: ...

    @abstractmethod
    def _distance(self, own: Any, other: Any) -> float: ...

    @abstractmethod
    def _furthest(self, own: Any, other: Any) -> float:
        """The distance if the two had nothing in common."""

    def decisions(self, given: pd.DataFrame) -> pd.DataFrame:
        # Identical answers may have other offsets, so everyone's is taken from the same one.
        once = given.sort_values("answer").drop_duplicates(["item", "assessor"])
        codes = pd.factorize(once["data"].map(self.its_type.entry))[0].astype(float)
        members, pressed = once["data"].map(self._members), once["data"].map(self.its_type.say)
        return once.assign(score=codes, code=codes, pressed=pressed, steps=0, members=members)

    def mismatches(self, pairs: Pairs) -> Floats:
        both = list(zip(*pairs.sides(pairs.of.members), strict=True))
        shares = {two: self._distance(*two) / (self._furthest(*two) or 1) for two in set(both)}
        return np.array([shares[two] for two in both], dtype=float)

    def splits(self, decisions: pd.DataFrame) -> pd.DataFrame:
        differing = decisions[decisions.groupby("item")["code"].transform("nunique") > 1]
        by_item = defaultdict(list)
        for item, members in zip(differing["item"], differing["members"], strict=True):
            by_item[item].append(members)
        apart = ([self._distance(*two) for two in combinations(own, 2)] for own in by_item.values())
        rows = [(max(distances), fmean(distances)) for distances in apart]
        return pd.DataFrame(rows, index=list(by_item), columns=["width", "spread"], dtype=float)


class _OfLabels(_OfLists):
    """The distance is the number of labels that only one of the two gave."""

    def _members(self, value: list[str]) -> frozenset[str]:
        return frozenset(value)

    def _distance(self, own: frozenset[str], other: frozenset[str]) -> float:
        return len(own ^ other)

    def _furthest(self, own: frozenset[str], other: frozenset[str]) -> float:
        return len(own | other)

    def kappa(self, pairs: Pairs) -> float | None:
        """Cohen's, pooled over the labels. With one label to an answer, that is the usual one."""
        pairs = pairs.merged()
        own, other = pairs.sides(pairs.of.members)
        by_chance = self._by_chance(own, other, pairs.counts.tolist())
        distances = np.array(list(map(self._distance, own, other)))
        return 1 - pairs.mean(distances) / by_chance if by_chance else None

    def width_by_chance(self, decisions: pd.DataFrame) -> float:
        counts = Counter(decisions["members"])
        return self._by_chance(counts, counts, list(counts.values()))

    def _by_chance(self, own: Iterable[Any], other: Iterable[Any], counts: list[int]) -> float:
        a, b, count = Counter[str](), Counter[str](), sum(counts)
        for mine, theirs, times in zip(own, other, counts, strict=True):
            a.update(dict.fromkeys(mine, times))
            b.update(dict.fromkeys(theirs, times))
        return sum(a[k] * (count - b[k]) + b[k] * (count - a[k]) for k in a | b) / count**2


class _OfSpans(_OfLists):
    """The distance is the penalty of what only one marked, and the gap on what both did."""

    its_type: Spans

    def _members(self, value: list[Span]) -> tuple[_Mark, ...]:
        # Errors with no place meet each other, before the text.
        return tuple(
            (-1 if s["start"] is None else s["start"], s["end"] or 0, self.its_type.penalty(s))
            for s in value
        )

    def _distance(self, own: tuple[_Mark, ...], other: tuple[_Mark, ...]) -> float:
        met = min(_penalty_met(own, other), _penalty_met(other, own))
        return self._furthest(own, other) - 2 * met

    def _furthest(self, own: tuple[_Mark, ...], other: tuple[_Mark, ...]) -> float:
        return sum(penalty for _start, _end, penalty in (*own, *other))

    def decisions(self, given: pd.DataFrame) -> pd.DataFrame:
        once = super().decisions(given)
        return once.assign(score=once["data"].map(self.its_type.total), steps=once["value"] + 1)

    def kappa(self, pairs: Pairs) -> float | None:
        return quadratic_kappa(*pairs.sides(pairs.of.score), pairs.counts)

    def width_by_chance(self, decisions: pd.DataFrame) -> float:
        return 2 * float(decisions["score"].mean())


def _penalty_met(own: tuple[_Mark, ...], other: tuple[_Mark, ...]) -> float:
    return sum(p for start, end, p in own if any(a < end and start < b for a, b, _p in other))


_OF_LISTS: dict[str, type[Likeness]] = {"labels": _OfLabels, "spans": _OfSpans}


def likeness_of(criterion: Criterion) -> Likeness:
    return _OF_LISTS.get(criterion.type, Likeness)(criterion)
