"""Agreement between every two assessors who judged the same items."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from evaluation.criteria.yes_no import NO, YES
from evaluation.reports.by_type.label_shares import marks
from evaluation.reports.observations import Observations
from evaluation.reports.ratings.agreement import WHOLE_SET
from evaluation.reports.ratings.judged_items import JudgedItems
from evaluation.reports.result_tables.of_agreement import AssessorPair, Confusion
from evaluation.stats.estimate import Floats, Integers
from evaluation.stats.reliability.agreement import ALL_THE_SAME
from evaluation.stats.reliability.confusion import confusions
from evaluation.stats.reliability.kappa import KAPPAS, vote_kappa
from evaluation.stats.reliability.span_overlap import NONE_MARKED, SpanOverlap


@dataclass(frozen=True)
class PairMatrix:
    row: AssessorPair
    #: Of labels and of penalties, only those that these two gave.
    values: tuple[float | str, ...]
    #: A row for each cell that isn't 0: the places of a's and b's value, and their count.
    filled: Integers

    @cached_property
    def counts(self) -> Integers:
        counts = np.zeros((len(self.values), len(self.values)), dtype=np.int64)
        counts[self.filled[:, 0], self.filled[:, 1]] = self.filled[:, 2]
        return counts

    def cells(self) -> Iterator[Confusion]:
        pair = (self.row.setup, self.row.measure, self.row.assessor_a, self.row.assessor_b)
        for a, b, count in self.filled.tolist():
            yield Confusion(*pair, self.values[a], self.values[b], count, self.row.label)


class AssessorPairs:
    """The pairs of one measure in one setup, in the order of their names."""

    def __init__(self, observations: Observations, judged: JudgedItems) -> None:
        judgments, self._judged = judged.judgments, judged
        ids = sorted(set(judgments["assessor"].unique()), key=observations.assessors.__getitem__)
        self._names = [observations.assessors[pk] for pk in ids]
        self._items = np.unique(judgments["item"], return_inverse=True)[1]
        numbers = judgments["assessor"].map({pk: n for n, pk in enumerate(ids)})
        self._assessors = numbers.to_numpy(dtype=np.int64)

    def matrices(self) -> Iterator[PairMatrix]:
        judged, points = self._judged, self._judged.judgments["point"].to_numpy(dtype=np.int64)
        numbers, overlaps = np.arange(len(judged.values)) / (1 if judged.type else 2), None
        if judged.level == "interval":
            numbers = np.array(judged.values, dtype=float)
            spans = SpanOverlap(self._items, judged.judgments["places"].tolist())
            overlaps = spans.by_pair(self._assessors)
        for a, b, filled in confusions(self._items, self._assessors, points, size=len(numbers)):
            row, values = self._row(a, b, numbers[filled[:, :2]], filled[:, 2]), judged.values
            if judged.labels:
                row = replace(row, note=f"{row.note} {WHOLE_SET}".strip())
            if overlaps is not None:
                lack = "" if (a, b) in overlaps else NONE_MARKED
                row = replace(row, f1=overlaps.get((a, b)), note=f"{row.note} {lack}".strip())
            if not judged.type:
                filled = _by_first_choice(PairMatrix(row, values, filled).counts)
            elif judged.type.has_lists:
                used = np.unique(filled[:, :2])
                values = tuple(values[point] for point in used)
                filled[:, :2] = np.searchsorted(used, filled[:, :2])
            yield PairMatrix(row, values, filled)

    def label_matrices(self) -> Iterator[PairMatrix]:
        """Where an answer may have several labels: for each that one of the two gave."""
        labels = self._judged.labels
        by_label = marks(self._judged.judgments["data"], labels).T.tocsr()
        for place, label in enumerate(labels):
            points = by_label[[place]].toarray()[0].astype(np.int64)
            for a, b, filled in confusions(self._items, self._assessors, points, size=2):
                if filled[:, :2].any():
                    row = self._row(a, b, filled[:, :2].astype(float), filled[:, 2])
                    yield PairMatrix(replace(row, label=label), (NO, YES), filled)

    def _row(self, a: int, b: int, given: Floats, counts: Integers) -> AssessorPair:
        """`given` has the two assessors' numbers side by side, and `counts` how often they met."""
        judged, (by_a, by_b), items = self._judged, given.T, int(counts.sum())
        kappa = KAPPAS[judged.level] if judged.type else vote_kappa
        value, exact = kappa(by_a, by_b, counts.astype(float)), counts[by_a == by_b].sum() / items
        figures = (value, float(exact), items, ALL_THE_SAME if value is None else "")
        return AssessorPair(judged.setup, judged.measure, self._names[a], self._names[b], *figures)


def _by_first_choice(counts: Integers) -> Integers:
    """Recount votes with `a` as the answer that the first assessor chose, or else the second.

    As they arrive, `a` is the system whose name sorts first.
    """
    both_ways = counts + counts[::-1, ::-1]
    counts = np.array([[0, 0, 0], [0, counts[1, 1], both_ways[1, 2]], both_ways[2]])
    return np.column_stack([np.argwhere(counts), counts[counts > 0]])
