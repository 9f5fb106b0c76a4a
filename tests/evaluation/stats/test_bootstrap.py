import numpy as np
import pytest
from scipy import stats

from evaluation.stats.bootstrap import with_interval


@pytest.mark.parametrize("units", [10, 30, 500])
def test_for_a_normal_mean_the_interval_is_students(units):
    values = np.random.default_rng(1).normal(size=units)
    # The bootstrap's own distribution of the mean, without the noise of drawing it.
    resamples = stats.norm(values.mean(), stats.sem(values, ddof=0)).ppf(np.arange(1, 10**5) / 1e5)
    found = with_interval(values.mean(), resamples, units=units)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (found.low, found.high) == pytest.approx(expected, abs=1e-4)


def test_fewer_than_ten_units_get_no_interval_and_the_reason():
    found = with_interval(0.5, np.linspace(0, 1, 1000), units=9)
    assert (found.value, found.low, found.high) == (0.5, None, None)
    assert "fewer than ten units" in found.note
