"""Intervals cover a score near an end. benchmarks/coverage.py measures this more closely."""

from functools import partial

import numpy as np
import pytest

from evaluation.stats.accuracy import accuracy
from evaluation.stats.means import macro_score

STUDIES, PARTS = 400, 5


def unit_scores(chance, score, size):
    """Half of what is lost goes to total failures, and half to single trials or assessors."""
    failing = (1 - score / 100) / 2
    kept = chance.binomial(PARTS, score / 100 / (1 - failing), size) / PARTS
    return 100 * kept * (chance.random(size) >= failing)


@pytest.mark.parametrize("score", [95, 98])
@pytest.mark.parametrize("sizes", [[10], [30], [120], [3, 6, 21], [6] * 20], ids=str)
@pytest.mark.parametrize("figure", ["score", "accuracy"])
def test_an_interval_covers_the_true_score(figure, sizes, score):
    chance = np.random.default_rng(1)
    estimate = macro_score if figure == "score" else partial(accuracy, answers=PARTS * sum(sizes))
    found = [estimate([unit_scores(chance, score, n) for n in sizes]) for _ in range(STUDIES)]
    assert np.mean([e.low <= score <= e.high for e in found]) >= 0.92


def test_unequal_categories_are_worth_fewer_units_for_accuracy():
    """Categories of 4 and 12 units are worth 4 / (1/4 + 1/12) = 12."""
    apart = accuracy([np.resize([0.0, 100], size) for size in (4, 12)], answers=16)
    plain = accuracy([np.resize([0.0, 100], 12)], answers=12)
    assert (apart.low, apart.high) == pytest.approx((plain.low, plain.high))
