from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest, ttest_rel

from evaluation.stats.comparisons import compare, holm
from evaluation.stats.ranks import rank_ranges, rank_stability, resampled_means

NAN = np.nan


def test_each_pair_matches_scipy_on_the_units_that_it_shares():
    chance = np.random.default_rng(1)
    scores = np.where(chance.random((30, 4)) < 0.2, NAN, chance.uniform(0, 100, (30, 4)))
    found = compare(scores)
    for pair, (a, b) in enumerate(combinations(range(4), 2)):
        oracle = ttest_rel(scores[:, a], scores[:, b], nan_policy="omit")
        high = found.difference[pair] + found.margin[pair]
        assert (found.p[pair], high, found.units[pair] - 1) == pytest.approx(
            (oracle.pvalue, oracle.confidence_interval().high, oracle.df)
        )


@pytest.mark.parametrize(
    ("a", "b", "p"),
    [
        ([75, 50, 100 / 3 + 25] * 2, [50, 25, 100 / 3] * 2, binomtest(6, 6).pvalue),
        ([0.1 + 0.2, 50], [0.3, 50], 1),
        ([75], [50], 1),
        ([75, NAN], [NAN, 50], NAN),
    ],
)
def test_differences_that_do_not_vary_get_the_sign_test(a, b, p):
    found = compare(np.column_stack([a, b]).astype(float))
    assert (found.p[0], found.margin[0]) == pytest.approx((p, NAN), nan_ok=True)


def test_holm_steps_down_never_falls_and_skips_what_is_undefined():
    adjusted = holm(np.array([0.04, NAN, 0.01, 0.03, 0.6, 0.005]))
    assert adjusted == pytest.approx([0.09, NAN, 0.04, 0.09, 0.6, 0.025], nan_ok=True)


@given(
    st.lists(st.sampled_from([-1, 0, 0, 1]), min_size=15, max_size=15), st.permutations(range(6))
)
def test_two_systems_share_a_letter_exactly_if_they_cannot_be_told_apart(verdicts, order):
    a, b = np.triu_indices(6, k=1)
    found = dict(zip(order, rank_ranges(order, a, b, np.array(verdicts)), strict=True))
    for x, y, verdict in zip(a, b, verdicts, strict=True):
        assert set(found[x].letters).isdisjoint(found[y].letters) == bool(verdict)


def test_a_rank_runs_between_those_that_beat_it_and_those_that_it_beats():
    found = rank_ranges([2, 0, 1], *np.triu_indices(3, k=1), np.array([0, 0, -1]))
    assert [(s.best, s.worst, s.letters) for s in found] == [
        (1, 2, ("a",)),
        (1, 3, ("a", "b")),
        (2, 3, ("b",)),
    ]


def test_an_order_survives_as_often_as_the_units_allow():
    """The second system stays above the third unless the last unit is drawn twice of twice."""
    scores = np.array([[100, 60, 10], [100, 40, 50.0]])
    whole, places = rank_stability(scores.mean(axis=0), resampled_means(scores, seed=1))
    assert (whole, *places) == pytest.approx((0.75, 1, 0.75, 0.75), abs=0.04)
