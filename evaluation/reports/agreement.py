"""Agreement between assessors, overall and by category."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from evaluation.reports.observations import Observations
from evaluation.reports.rows import Agreement
from evaluation.stats.agreement import FOR_PREFERENCES, FOR_RATINGS, agreement

PREFERENCE = "preference"


def rating_agreement(observations: Observations) -> Iterator[Agreement]:
    for setup, criterion, ratings in observations.rated():
        once = ratings.drop_duplicates(["item", "assessor"])
        judgments = once.assign(point=once["value"] - criterion.min)
        size = len(criterion.points)
        yield from _rows(observations, setup, criterion.name, judgments, size, FOR_RATINGS)


def preference_agreement(observations: Observations) -> Iterator[Agreement]:
    for setup, votes in observations.compared():
        judgments = votes.assign(point=(2 * votes["share"]).astype(int))
        yield from _rows(observations, setup, PREFERENCE, judgments, 3, FOR_PREFERENCES)


def _rows(
    observations: Observations,
    setup: str,
    measure: str,
    judgments: pd.DataFrame,
    size: int,
    statistics: Sequence[str],
) -> Iterator[Agreement]:
    _, first, items = np.unique(judgments["item"], return_index=True, return_inverse=True)
    counts = np.zeros((len(first), size), dtype=np.int64)
    np.add.at(counts, (items, judgments["point"].to_numpy()), 1)
    units = judgments["unit"].to_numpy(dtype=np.int64)[first]
    categories = judgments["category"].to_numpy()[first]

    shared = counts.sum(axis=1) > 1
    scopes = [("overall", "", shared)] + [
        ("category", name, shared & (categories == name))
        for name in observations.categories
        if name in categories
    ]
    for scope, category, chosen in scopes:
        estimates = agreement(
            counts=counts[chosen],
            units=units[chosen],
            statistics=statistics,
            seed=observations.seed,
        )
        for statistic, e in estimates.items():
            figures = (e.value, e.low, e.high, int(chosen.sum()))
            yield Agreement(setup, measure, scope, category, statistic, *figures, e.note)
