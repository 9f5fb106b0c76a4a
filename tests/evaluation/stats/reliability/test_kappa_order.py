"""A figure is the same to its last digit, in whatever order the database gives its rows."""

import numpy as np

from evaluation.stats.reliability.judge_agreement import kappa_among


def test_the_assessors_kappa_ignores_the_order_of_the_rows():
    chance = np.random.default_rng(1)
    rows = np.c_[np.arange(300) // 3, np.arange(300) % 3, chance.integers(5, size=300)]
    found = set()
    for _ in range(30):
        items, assessors, values = chance.permutation(rows).T
        found.add(kappa_among(items, assessors, values.astype(float), is_nominal=False).value)
    assert len(found) == 1
