"""How far assessors mark the same characters: twice those that both did, over each one's (F1)."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from evaluation.stats.estimate import Estimate, Integers
from evaluation.stats.reliability.agreement_by_sums import estimates, ratio
from evaluation.text import gettext_noop

NONE_MARKED = gettext_noop("No characters were marked.")
#: More than any text's length, so that all items' characters can be numbered in one line.
_ITEM_WIDTH = 2**32

#: A start, and the end that lies outside.
Place = tuple[int, int]


class SpanOverlap:
    """The texts are cut where any span starts or ends, so that their length costs nothing."""

    def __init__(self, items: Integers, places: Sequence[Sequence[Place]]) -> None:
        """For each judgment: its item, numbered from 0, and the places that it marks."""
        found = [(row, *place) for row, own in enumerate(places) for place in _merged(own)]
        spans = np.array(found, dtype=np.int64).reshape(-1, 3)
        rows, ends = spans[:, 0], spans[:, 1:] + _ITEM_WIDTH * items[spans[:, :1]]
        cuts = np.unique(ends)
        first, last = np.searchsorted(cuts, ends).T
        counts = last - first
        self._items = items
        #: For each piece that a judgment marks: the piece, the judgment, and the piece's length.
        self._pieces = np.arange(counts.sum()) + (last - counts.cumsum()).repeat(counts)
        self._rows = rows.repeat(counts)
        self._lengths = cuts[self._pieces + 1] - cuts[self._pieces]

    def overall(self, units: Integers, *, seed: int) -> Estimate:
        """Over every two judgments of an item. `units` has each item's."""
        items, others = self._items[self._rows], np.bincount(self._pieces)[self._pieces] - 1
        both = np.bincount(items, self._lengths * others, minlength=len(units))
        each = np.bincount(items, self._lengths, minlength=len(units))
        sums = csr_array(np.column_stack([both, each * (np.bincount(self._items) - 1)]))
        return estimates(
            sums, units, lambda t: ratio(t[:, :1], t[:, 1:]), seed=seed, undefined=NONE_MARKED
        )[0]

    def by_pair(self, assessors: Integers) -> dict[tuple[int, int], float]:
        """For every two assessors, unless neither marked anything on the items that they share."""
        team, who = int(assessors.max()) + 1, assessors[self._rows]

        def table(rows: Integers, columns: Integers, cells: Integers, height: int) -> csr_array:
            return csr_array((cells, (rows, columns)), shape=(height, team))

        pieces, items = int(self._pieces.max(initial=0)) + 1, int(self._items.max()) + 1
        marked = table(self._pieces, who, np.ones_like(who), pieces)
        both = (marked.T @ table(self._pieces, who, self._lengths, pieces)).todok()
        judged = table(self._items, assessors, np.ones_like(assessors), items)
        own = judged.T @ table(self._items[self._rows], who, self._lengths, items)
        each = (own + own.T).todok()
        return {(int(a), int(b)): float(2 * both[a, b] / n) for (a, b), n in each.items() if a < b}


def _merged(places: Iterable[Place]) -> Iterator[Place]:
    """The same characters, each of them once."""
    reached = 0
    for start, end in sorted(places):
        if end > reached:
            yield max(start, reached), end
            reached = end
