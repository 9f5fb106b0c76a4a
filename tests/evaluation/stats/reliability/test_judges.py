"""The statistics of judges, against SciPy, plain loops and figures worked out by hand."""

import numpy as np
import pytest
from scipy import stats

from evaluation.stats import assisted
from evaluation.stats.assisted import assisted_difference, assisted_score, shape_of
from evaluation.stats.estimate import Estimate
from evaluation.stats.other_ranges import penalty_score
from evaluation.stats.reliability import judge_agreement
from evaluation.stats.reliability.kappa import nominal_kappa, quadratic_kappa
from evaluation.stats.reliability.substitution import discoveries, item_wins, substitution

A, B = np.random.default_rng(1).multivariate_normal([2, 2], [[1, 0.6], [0.6, 1]], 60).round().T
UNITS = np.arange(60) // 2
OWN = Estimate(1, 0, 2)


def test_correlations_are_scipys():
    for name, oracle in (("pearson", stats.pearsonr), ("spearman", stats.spearmanr)):
        found = getattr(judge_agreement, name)(A, B, UNITS, seed=1)
        assert found.value == pytest.approx(oracle(A, B).statistic)
        assert 0 < found.low < found.value < found.high < 1
    assert judge_agreement.kendall(A, B).value == pytest.approx(stats.kendalltau(A, B).statistic)
    assert judge_agreement.pearson(A, 0 * B, UNITS, seed=1).note == judge_agreement.NO_VARIANCE


@pytest.mark.parametrize("is_nominal", [True, False])
def test_both_kappas_are_cohens_for_two_raters(is_nominal):
    cohen = pytest.approx((nominal_kappa if is_nominal else quadratic_kappa)(A, B))
    assert judge_agreement.kappa(A, B, UNITS, is_nominal=is_nominal, seed=1).value == cohen
    items, who, values = np.tile(np.arange(60), 2), np.arange(120) // 60, np.r_[A, B]
    assert judge_agreement.kappa_among(items, who, values, is_nominal=is_nominal).value == cohen
    assert judge_agreement.exact_among(items, values, items, seed=1).value == (A == B).mean()


@pytest.mark.parametrize("is_nominal", [True, False])
def test_an_item_is_won_by_whoever_is_closer_to_the_others(is_nominal):
    def score(value, others):
        return np.mean(others == value) if is_nominal else -np.sqrt(np.mean((others - value) ** 2))

    items = np.arange(60) // 4
    judged, leads = B[items], []
    for at, item in enumerate(items):
        others = A[(items == item) & (np.arange(60) != at)]
        leads.append(score(A[at], others) - score(judged[at], others))
    own, judges = item_wins(items, A, judged, is_nominal=is_nominal)
    assert (own.tolist(), judges.tolist()) == ([x >= 0 for x in leads], [x <= 0 for x in leads])


def test_the_correction_is_benjamini_and_yekutielis():
    for p in np.random.default_rng(1).random((50, 5)) / 20:
        assert discoveries(p) == (stats.false_discovery_control(p, method="by") <= 0.05).sum()


@pytest.mark.parametrize(("margin", "rate"), [(0.2, 1), (0, 0)])
def test_a_judge_that_always_ties_passes_only_with_a_margin(margin, rate):
    found = substitution(np.arange(60) // 30, np.ones(60), np.ones(60), margin)
    assert (found.winning_rate, found.advantage) == (rate, 1)


def rated_first(scores, units):
    return np.where(np.arange(len(scores)) < units, scores, np.nan)


@pytest.mark.parametrize(
    ("units", "level", "weight", "note"),
    [
        (19, 50, None, assisted.FEW_RATED),
        (59, 50, None, assisted.FEW_JUDGED),
        (30, 90, 0, assisted.NEAR_AN_END),
    ],
)
def test_the_assessors_own_figure_stands(units, level, weight, note):
    rated = rated_first(level + A, units)
    found = assisted_score(rated, B, OWN, shape_of(rated))
    assert (found.estimate, found.weight) == (Estimate(1, 0, 2, note), weight)


@pytest.mark.parametrize("judged", [0 * A, -A], ids=["constant", "contrary"])
def test_a_worthless_judge_is_said_to_be(judged):
    rated = rated_first(50 + A, 30)
    found = assisted_score(rated, judged, OWN, shape_of(rated))
    assert (found.weight, found.effective_units) == (0, 30)
    assert found.estimate.value == pytest.approx(50 + A[:30].mean())
    assert found.estimate.note == assisted.WORTHLESS


def test_a_judge_that_fails_on_the_worst_answers_does_not_raise_the_score():
    scores = np.resize([10.0, 40, 60, 80], 100)
    rated, judged = rated_first(scores, 40), np.where(scores > 10, scores, np.nan)
    found = assisted_score(rated, judged, OWN, shape_of(rated))
    assert (found.estimate.value, found.units, found.judged_units) == (47.5, 40, 45)


def test_no_error_on_twenty_yes_or_no_units_does_not_make_a_judge_perfect():
    scores = np.resize([0.0, 100], 10_000)
    rated = rated_first(scores, 20)
    found = assisted_score(rated, scores, OWN, shape_of(rated)).estimate
    assert (found.low, found.high) == pytest.approx((39.4, 60.6), abs=0.1)


def test_penalties_keep_the_reach_of_their_beta_limits():
    rated = rated_first(np.where(A > 2, 20, 5 + A), 40)
    own = penalty_score([rated[:40]], highest=25, bad_answer=10)
    plain, skewed = (
        assisted_score(rated, 4 * B, own, shape_of(rated, 0, 25, is_skewed=flag)).estimate
        for flag in (False, True)
    )
    margin = stats.t.ppf(0.975, 39) * stats.sem(rated[:40])
    assert skewed.high - plain.high == pytest.approx(own.high - own.value - margin)
    assert skewed.high > plain.high


def test_a_difference_between_two_flawless_samples_has_an_interval():
    rated = rated_first(np.full(60, 100.0), 20)
    found = assisted_difference(rated - rated, A, Estimate(0), *[shape_of(rated)] * 2)
    assert (found.weight, found.estimate.value) == (0, 0)
    assert found.estimate.low < -5 < 5 < found.estimate.high
