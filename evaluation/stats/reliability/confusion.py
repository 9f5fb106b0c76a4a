"""Confusion matrices between every two assessors."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from evaluation.stats.estimate import Integers


def confusions(
    items: Integers, assessors: Integers, points: Integers, *, size: int
) -> Iterator[tuple[int, int, Integers]]:
    """For assessors a < b who share an item: a row of a's point, b's point and their count."""
    chosen = csr_array((np.ones(len(items), dtype=np.int64), (items, assessors * size + points)))
    together = (chosen.T @ chosen).tocoo()
    (a, row), (b, column) = np.divmod(together.row, size), np.divmod(together.col, size)
    kept = np.flatnonzero(a < b)
    kept = kept[np.lexsort((column[kept], row[kept], b[kept], a[kept]))]
    starts = np.flatnonzero(np.diff(a[kept]) | np.diff(b[kept])) + 1
    table = np.column_stack([row, column, together.data])
    for cells in np.split(kept, starts) if len(kept) else ():
        yield int(a[cells[0]]), int(b[cells[0]]), table[cells]
