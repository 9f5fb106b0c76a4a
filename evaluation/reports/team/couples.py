"""Choosing the assessors who are compared two by two, to find those who copy."""

from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise

import numpy as np

from evaluation.reports.team.pairing import Judgments, Pairs, numbered, ranges
from evaluation.stats.assessor_warnings import ENOUGH_SHARED
from evaluation.stats.estimate import Integers

#: Two assessors' ids, the lower first.
Couple = tuple[int, int]

#: How often a crowd is sorted by its judgments, and how many couples show what is usual in it.
_SORTINGS, _SAMPLED = 10, 100


class Couples:
    """Those who share enough questions. A crowd has too many to try, so it is searched by sorting.

    That is the sorted neighbourhood method of finding duplicates.
    """

    def __init__(self, judgments: Judgments, excluded: Collection[int]) -> None:
        self._of, self._chance = judgments, np.random.default_rng(0)
        self._rows = {
            who: rows[np.argsort(judgments.question[rows])]
            for who, rows in judgments.rows_of.items()
            if who not in excluded and len(rows) >= ENOUGH_SHARED
        }
        #: Those that may be copies, and those that show how alike two assessors usually are.
        self.tried: list[Couple] = []
        self.usual: list[Couple] = []
        #: The couples that a crowd has, any of which chance could make alike. For a team it is 0.
        self.searched = 0
        if judgments.is_crowd:
            self._search()
        elif self._rows:
            self.tried = self.usual = self._all()

    def shared(self, couples: Iterable[Couple]) -> Iterator[tuple[Couple, Pairs]]:
        """Those of the couples that share enough, with their pairs in the order of the rows."""
        for couple in couples:
            own, other = self._rows[couple[0]], self._rows[couple[1]]
            asked, theirs = self._of.question[own], self._of.question[other]
            places = theirs.searchsorted(asked).clip(max=len(theirs) - 1)
            both = np.flatnonzero(theirs[places] == asked)
            if len(both) >= ENOUGH_SHARED:
                both = both[own[both].argsort()]
                yield couple, Pairs(self._of, own[both], other[places[both]], np.ones(len(both)))

    def _all(self) -> list[Couple]:
        rows = np.concatenate(list(self._rows.values()))
        rows = rows[np.argsort(self._of.question[rows], kind="stable")]
        questions, who = self._of.question[rows], self._of.assessor[rows]
        own, later = ranges(np.arange(len(rows)) + 1, questions.searchsorted(questions, "right"))
        base = int(who.max()) + 1
        keys, counts = np.unique(who[own] * base + who[later], return_counts=True)
        return [divmod(key, base) for key in keys[counts >= ENOUGH_SHARED].tolist()]

    def _search(self) -> None:
        judged = numbered(self._of.question, self._of.code)
        self.tried = sorted({c for _turn in range(_SORTINGS) for c in self._neighbours(judged)})
        # Sorted by their questions alone, neighbours share many, and are no more alike than others.
        sample = self._neighbours(self._of.question)
        self.usual = sample[:: len(sample) // _SAMPLED + 1]
        self.searched = len(self._rows) * (len(self._rows) - 1) // 2

    def _neighbours(self, marks: Integers) -> list[Couple]:
        """Who comes next to whom, sorted by these marks with the questions in a random order."""
        places = self._chance.permutation(self._of.question.max() + 1)[self._of.question]
        keys, people = places * len(marks) + marks, list(self._rows)
        self._chance.shuffle(people)
        people.sort(key=lambda who: np.sort(keys[self._rows[who]]).astype(">i8").tobytes())
        return [(min(two), max(two)) for two in pairwise(people)]
