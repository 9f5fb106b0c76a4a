import krippendorff
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.sparse import csr_array

from evaluation.stats import bootstrap
from evaluation.stats.bootstrap import RESAMPLES
from evaluation.stats.reliability import agreement as module
from evaluation.stats.reliability.agreement import BY_LEVEL, agreement


def counts_of(items, size=5):
    return np.array([np.bincount(item, minlength=size) for item in items]).reshape(-1, size)


def estimate(items, units=None, size=5):
    units = np.arange(len(items)) if units is None else np.array(units)
    return agreement(
        counts=counts_of(items, size), units=units, statistics=BY_LEVEL["ordinal"], seed=1
    )


def test_raw_agreement_counts_pairs_of_ratings():
    found = estimate([[0, 0, 1], [2, 4]])
    assert (found["exact"].value, found["within_one"].value) == (1 / 4, 3 / 4)


def test_alpha_is_not_clamped():
    assert estimate([[0, 4], [4, 0], [0, 4]])["alpha_nominal"].value == pytest.approx(-2 / 3)


@pytest.mark.parametrize(("items", "reason"), [([], "two assessors"), ([[3, 3]] * 4, "the same")])
def test_undefined_alpha_says_why(items, reason):
    alpha = estimate(items)["alpha_ordinal"]
    assert alpha.value is None
    assert reason in alpha.note


@given(st.lists(st.lists(st.integers(0, 4), min_size=2, max_size=5), min_size=1, max_size=12))
def test_the_sum_used_for_large_studies_equals_the_package(items):
    items = [*items, [0, 3]]
    from_package = estimate(items)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_PACKAGE_CELLS", 0)
        summed = estimate(items)
    for name in BY_LEVEL["ordinal"]:
        assert summed[name].value == pytest.approx(from_package[name].value, abs=1e-12)


def test_interval_equals_resampling_whole_units_through_the_package(monkeypatch):
    # The draws below are of the units in their given order.
    monkeypatch.setattr("evaluation.stats.bootstrap._sorted_by_content", lambda by_unit: by_unit)
    generator = np.random.default_rng(0)
    truth = generator.integers(5, size=(30, 1))
    items = np.clip(truth + generator.integers(-1, 2, size=(30, 3)), 0, 4)
    counts, draws = counts_of(items).reshape(10, 3, 5), np.random.default_rng(1)
    alphas = [
        krippendorff.alpha(
            value_counts=counts[draws.integers(10, size=10)].reshape(-1, 5),
            level_of_measurement="ordinal",
        )
        for _ in range(RESAMPLES)
    ]
    alpha = estimate(items, units=np.repeat(np.arange(10), 3))["alpha_ordinal"]
    tail = stats.norm.cdf(stats.t.ppf(0.025, 9) * np.sqrt(10 / 9))
    expected = np.quantile(alphas, [tail, 1 - tail], method="weibull")
    assert [alpha.low, alpha.high] == pytest.approx(expected)


@given(st.lists(st.lists(st.integers(0, 4), min_size=2, max_size=5), min_size=1, max_size=12))
def test_long_and_short_scales_count_the_same_pairs(items):
    counts, units = counts_of(items), np.arange(len(items)) // 2
    as_short = module._pairs_by_unit(counts, units).toarray()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_SHORT_SCALE", 0)
        assert module._pairs_by_unit(counts, units).toarray() == pytest.approx(as_short)


def test_resamples_do_not_depend_on_how_many_are_drawn_at_once(monkeypatch):
    table = csr_array(np.arange(62.0).reshape(31, 2))
    [at_once] = bootstrap.resampled_totals(table, seed=3)
    bootstrap._draws.cache_clear()
    monkeypatch.setattr(bootstrap, "_CELLS_IN_CACHE", 100)
    monkeypatch.setattr(bootstrap, "_CELLS_AT_ONCE", 250)
    assert (np.concatenate(list(bootstrap.resampled_totals(table, seed=3))) == at_once).all()
