"""Agreement between every two assessors who judged the same items."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evaluation.reports.observations import Observations
from evaluation.reports.ratings.agreement import JudgedItems
from evaluation.reports.result_tables import AssessorPair, Confusion
from evaluation.stats.agreement import ALL_THE_SAME
from evaluation.stats.confusion import confusions
from evaluation.stats.estimate import Integers
from evaluation.stats.kappa import KAPPAS, vote_kappa


@dataclass(frozen=True)
class PairMatrix:
    row: AssessorPair
    values: tuple[float | str, ...]
    counts: Integers

    def cells(self) -> Iterator[Confusion]:
        pair = (self.row.setup, self.row.measure, self.row.assessor_a, self.row.assessor_b)
        for a, b in np.argwhere(self.counts):
            yield Confusion(*pair, self.values[a], self.values[b], int(self.counts[a, b]))


def pair_matrices(observations: Observations, judged: JudgedItems) -> Iterator[PairMatrix]:
    judgments = judged.judgments
    ids = sorted(set(judgments["assessor"].unique()), key=observations.assessors.__getitem__)
    names = [observations.assessors[pk] for pk in ids]
    found = confusions(
        np.unique(judgments["item"], return_inverse=True)[1],
        judgments["assessor"].map({pk: n for n, pk in enumerate(ids)}).to_numpy(dtype=np.int64),
        judgments["point"].to_numpy(dtype=np.int64),
        size=len(judged.values),
    )
    kappa = vote_kappa if judged.is_votes else KAPPAS[judged.level]
    for a, b, counts in found:
        points_a, points_b = np.argwhere(counts).T / (2 if judged.is_votes else 1)
        value, items = (
            kappa(points_a, points_b, counts[counts > 0].astype(float)),
            int(counts.sum()),
        )
        figures = (
            value,
            float(counts.trace() / items),
            items,
            ALL_THE_SAME if value is None else "",
        )
        row = AssessorPair(judged.setup, judged.measure, names[a], names[b], *figures)
        yield PairMatrix(
            row, judged.values, _by_first_choice(counts) if judged.is_votes else counts
        )


def _by_first_choice(counts: Integers) -> Integers:
    """Recount votes with `a` as the answer that the first assessor chose, or else the second.

    As they arrive, `a` is the system whose name sorts first.
    """
    both_ways = counts + counts[::-1, ::-1]
    return np.array([[0, 0, 0], [0, counts[1, 1], both_ways[1, 2]], both_ways[2]])
