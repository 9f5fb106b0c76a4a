import numpy as np
import pytest
from scipy import stats

from evaluation.stats.boxes import Box, box
from evaluation.stats.means import macro_score, mean_score


def test_interval_is_students_t():
    values = np.array([40.0, 55, 62.5, 70, 48])
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    score = mean_score(values)
    assert (score.value, score.low, score.high) == pytest.approx((55.1, *expected))


def test_interval_is_cut_to_the_scale():
    score = mean_score(np.array([0.0, 100]))
    assert (score.low, score.high) == (0, 100)


@pytest.mark.parametrize("hits", [0, 5, 10])
def test_equal_units_get_wilsons_interval(hits):
    expected = stats.binomtest(hits, 10).proportion_ci(method="wilson")
    score = mean_score(np.full(10, 10.0 * hits))
    assert (score.low, score.high) == pytest.approx((100 * expected.low, 100 * expected.high))


def test_one_unit_has_no_interval_and_says_why():
    score = mean_score(np.array([75.0]))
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
    assert box(np.array([0.0, 50, 55, 60, 65, 70, 75])) == Box(50, 52.5, 60, 67.5, 75, (0,))


@pytest.mark.parametrize(
    ("score", "units", "noted"),
    [(85, 30, True), (15, 30, True), (95, 120, True), (85, 120, False), (50, 10, False)],
)
def test_an_interval_near_an_end_of_the_scale_says_that_it_may_be_narrow(score, units, noted):
    assert ("too narrow" in mean_score(score + np.resize([-5.0, 5], units)).note) == noted
