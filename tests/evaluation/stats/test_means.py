import numpy as np
import pytest
from scipy import stats

from evaluation.stats.boxes import BoxStats, box_stats
from evaluation.stats.means import macro_score


def test_interval_is_students_t():
    values = np.array([40.0, 55, 62.5, 70, 48])
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    score = macro_score([values])
    assert (score.value, score.low, score.high) == pytest.approx((55.1, *expected))


def test_interval_is_cut_to_the_scale():
    score = macro_score([np.array([0.0, 100])])
    assert (score.low, score.high) == (0, 100)


@pytest.mark.parametrize("hits", [3, 5, 7])
def test_equal_units_get_wilsons_interval(hits):
    expected = stats.binomtest(hits, 10).proportion_ci(method="wilson")
    score = macro_score([np.full(10, 10.0 * hits)])
    assert (score.low, score.high) == pytest.approx((100 * expected.low, 100 * expected.high))


def test_one_unit_has_no_interval_and_says_why():
    score = macro_score([np.array([75.0])])
    assert (score.value, score.low, score.high) == (75, None, None)
    assert "one unit" in score.note


def test_macro_interval_is_welchs():
    first, second = np.array([40.0, 50, 45, 65]), np.array([70.0, 72, 80, 61, 77, 75])
    # The mean of two means is half the difference between one and the other's negative.
    welch = stats.ttest_ind(first, -second, equal_var=False).confidence_interval()
    score = macro_score([first, second])
    assert (score.value, score.low, score.high) == pytest.approx(
        (61.25, welch[0] / 2, welch[1] / 2)
    )


def test_box_has_tukeys_whiskers():
    assert box_stats(np.array([0.0, 50, 55, 60, 65, 70, 75])) == BoxStats(
        50, 52.5, 60, 67.5, 75, (0,)
    )


def beta_limit(scores, end):
    """The limit from NumPy's weighted moments and SciPy's beta distribution."""
    values, weights = np.append(scores / 100, end), np.append(np.ones(len(scores)), 0.5)
    mean = np.average(values, weights=weights)
    variance = np.cov(values, aweights=weights, ddof=0) / (weights.sum() + 1)
    size = mean * (1 - mean) / variance - 1
    return 100 * stats.beta(mean * size, (1 - mean) * size).interval(0.95)[end]


@pytest.mark.parametrize(
    ("score", "units", "is_near"),
    [
        (85, 30, True),
        (15, 30, True),
        (95, 120, True),
        (75.5, 10, True),
        (75, 10, False),
        (90, 98, True),
        (90, 100, False),
        (85, 120, False),
    ],
)
def test_the_beta_limits_take_over_near_an_end_of_the_scale(score, units, is_near):
    values = score + np.resize([-5.0, 5], units)
    by_t = tuple(stats.ttest_1samp(values, 0).confidence_interval())
    by_beta = (beta_limit(values, 0), beta_limit(values, 1))
    found = macro_score([values])
    assert (found.low, found.high) == pytest.approx(by_beta if is_near else by_t)
    assert found.note == ""


def test_a_perfect_score_gets_jeffreys_limit_and_so_does_a_score_of_nothing():
    low = 100 * stats.beta(20, 0.5).ppf(0.025)
    perfect, nothing = macro_score([np.full(20, 100.0)]), macro_score([np.zeros(20)])
    assert (perfect.low, perfect.high) == (pytest.approx(low), 100)
    assert (nothing.low, nothing.high) == (0, pytest.approx(100 - low))


def test_macro_combines_the_categories_own_limits_if_one_is_near_an_end():
    high, middling = np.array([100.0, 100, 75, 100, 100]), np.array([40.0, 50, 45, 65])
    by_t = stats.ttest_1samp(middling, 0).confidence_interval()
    below = np.hypot(95 - beta_limit(high, 0), 50 - by_t.low) / 2
    above = np.hypot(beta_limit(high, 1) - 95, by_t.high - 50) / 2
    score = macro_score([high, middling])
    assert (score.value, score.low, score.high) == pytest.approx((72.5, 72.5 - below, 72.5 + above))
