import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.power import TTestPower

from evaluation.stats.designs import Design, PairedTestPlan, affordable, cheaper
from evaluation.stats.power import detectable, power
from evaluation.stats.variance import Variance, assessor_variance, split_variance, spread


@pytest.mark.parametrize("pairs", [1, 10])
@pytest.mark.parametrize("units", [12, 30, 120])
def test_power_and_the_detectable_difference_equal_statsmodels(units, pairs):
    def expected(difference):
        return TTestPower().power(difference / 20, units, 0.05 / pairs)

    assert power(-4, variance=400, units=units, pairs=pairs) == pytest.approx(expected(4))
    assert expected(detectable(variance=400, units=units, pairs=pairs)) == pytest.approx(0.8)


@pytest.mark.parametrize(("units", "pairs"), [(2, 1), (2, 78), (3, 10), (5, 10)])
def test_with_very_few_units_the_t_test_finds_the_difference_four_times_in_five(units, pairs):
    difference = detectable(variance=1, units=units, pairs=pairs)
    studies = np.random.default_rng(1).normal(difference, 1, (units, 40_000))
    assert (stats.ttest_1samp(studies, 0).pvalue < 0.05 / pairs).mean() == pytest.approx(0.8, 0.01)


@pytest.mark.parametrize("effect", [0.05, 0.2, 0.5, 0.8])
def test_the_units_needed_equal_statsmodels(effect):
    expected = math.ceil(TTestPower().solve_power(effect, alpha=0.05, power=0.8))
    question = PairedTestPlan(Variance(unit=60, assessor=120))
    assert question.needed(10 * effect, assessors=3, overlap=1) == Design(3, 1, expected)


def test_fewer_units_and_more_pairs_never_detect_more():
    found = [
        [detectable(variance=1, units=units, pairs=pairs) for pairs in (1, 3, 78, 4950)]
        for units in (10**7, 1000, 10, 3, 2)
    ]
    assert (np.diff(found, axis=0) > 0).all()
    assert (np.diff(found, axis=1) > 0).all()
    assert detectable(variance=1, units=1) == math.inf


def test_the_split_is_the_analysis_of_variance_and_harshness_cancels():
    chance, units = np.random.default_rng(1), np.arange(40).repeat(3)
    scores = chance.normal(0, 10, (40, 2))[units] + chance.normal(0, 8, (120, 2))
    fit = ols("d ~ C(unit)", pd.DataFrame({"d": scores[:, 0] - scores[:, 1], "unit": units})).fit()
    scores += chance.normal(0, 30, (120, 1))
    total = spread(scores.reshape(40, 3, 2).mean(axis=1)).pooled
    found = split_variance(total, assessor_variance(scores, units), dilution=1 / 3)
    expected = ((fit.mse_model - fit.mse_resid) / 3, fit.mse_resid)
    assert (found.unit, found.assessor) == pytest.approx(expected)


def test_the_parts_add_up_to_the_total():
    assert split_variance(10, 90, dilution=0.5) == Variance(0, 20)
    assert Variance.assumed(60, share=0.8, dilution=0.5).at(0.5) == pytest.approx(60)


def test_a_design_counts_what_is_done():
    design = Design(3, 0.2, 10)
    assert (design.seats, design.dilution()) == (14, pytest.approx((2 / 3 + 8) / 10))
    assert design.seats_left([1, 3, 4, 2]) == 6
    assert design.dilution([1, 3, 4, 2]) == pytest.approx((1 / 4 + 1 / 3 + 1 / 2 + 7) / 10)
    assert affordable(360, assessors=3, overlap=0.2).units == 257


@pytest.mark.parametrize(("share", "saves"), [(0.3, True), (0.95, False)])
def test_less_overlap_is_cheaper_only_where_units_carry_the_variance(share, saves):
    question = PairedTestPlan(Variance.assumed(625, share=share))
    own = question.needed(5, assessors=3, overlap=1)
    found = cheaper(question, 5, than=own)
    assert bool(found) == saves
    assert all(question.detectable(d) <= 5 and d.seats <= 0.9 * own.seats for d in found)


def test_a_cheaper_design_still_shares_twenty_units():
    question = PairedTestPlan(Variance(unit=400, assessor=0))
    own = question.needed(9, assessors=3, overlap=1)
    assert min(design.shared for design in cheaper(question, 9, than=own)) >= 20
    assert cheaper(question, 20, than=question.needed(20, assessors=3, overlap=1)) == []


def test_two_assessors_everywhere_are_cheapest_where_assessors_are_noisy():
    question = PairedTestPlan(Variance.assumed(625, share=0.8))
    best = cheaper(question, 5, than=question.needed(5, assessors=3, overlap=1))[0]
    assert (best.assessors, best.overlap) == (2, 1)
