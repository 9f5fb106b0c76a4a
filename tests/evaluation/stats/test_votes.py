import math

import choix
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evaluation.stats.means import macro_score
from evaluation.stats.votes import Votes, bradley_terry, vote_share


def win_rate(given, *, seed):
    return vote_share(given.share, given.unit, seed=seed)


def votes(rows, units=None):
    a, b, share = map(np.array, zip(*rows, strict=True))
    return Votes(np.arange(len(a)) if units is None else np.array(units), a, b, share.astype(float))


def strengths(group):
    return [group.strengths[system].value for system in sorted(group.strengths)]


@given(st.lists(st.tuples(st.permutations(range(4)), st.sampled_from([0, 0.5, 1])), max_size=40))
def test_strengths_equal_an_independent_fit(games):
    rows = [(order[0], order[1], share) for order, share in games]
    rows += [(0, 1, 0.5), (1, 2, 0.5), (2, 3, 0.5)]
    halves = [
        pair
        for a, b, share in rows
        for pair in [(a, b)] * int(2 * share) + [(b, a)] * int(2 - 2 * share)
    ]
    [group] = bradley_terry(votes(rows), seed=1)
    assert not group.padded
    assert strengths(group) == pytest.approx(choix.ilsr_pairwise(4, halves, max_iter=999), abs=1e-6)


@pytest.mark.parametrize("wins", [1, 3, 5000])
def test_an_unbeaten_system_gets_one_tie(wins):
    [group] = bradley_terry(votes([(0, 1, 1)] * wins), seed=1)
    half = math.log((wins + 0.5) / 0.5) / 2
    assert group.padded
    assert strengths(group) == pytest.approx([half, -half])


def test_groups_that_never_met_are_ranked_apart():
    groups = bradley_terry(votes([(0, 1, 1), (0, 1, 0), (2, 3, 1)]), seed=1)
    assert [(sorted(g.strengths), g.padded) for g in groups] == [([0, 1], False), ([2, 3], True)]


def test_votes_on_one_unit_do_not_narrow_the_interval():
    rows = [(0, 1, share) for share in (1, 1, 0, 0.5, 1, 0, 1, 1, 0, 1)]
    once = win_rate(votes(rows), seed=1)
    assert once.low < once.value == 6.5 / 10 < once.high
    assert win_rate(votes(rows * 5, units=list(range(10)) * 5), seed=1) == once


def test_an_interval_of_no_width_is_withheld():
    rate = win_rate(votes([(0, 1, 1)] * 12), seed=1)
    assert (rate.value, rate.low, rate.high) == (1, None, None)
    assert rate.note.startswith("No interval")


def test_three_units_cannot_set_a_system_apart_however_many_the_others_have():
    rows = [(0, 1, unit % 2) for unit in range(100)] + [(0, 2, 1), (1, 2, 1)] * 9
    [group] = bradley_terry(votes(rows, units=[*range(100), *np.arange(3).repeat(6)]), seed=1)
    assert group.verdicts()[2].tolist() == [0, 0, 0]


def test_a_win_rate_near_an_end_reaches_to_the_beta_limits():
    """One tie in 30 votes. No resample holds a loss, but the next 30 votes may."""
    shares = np.array([0.5] + [1.0] * 29)
    rate = win_rate(votes([(0, 1, share) for share in shares]), seed=1)
    assert rate.low == pytest.approx(macro_score([100 * shares]).low / 100)


def test_a_lopsided_strength_allows_for_losses_that_the_sample_missed():
    """Of two systems, a strength is half the log odds of the win rate, and so are its limits."""
    units, shares = np.arange(30), np.array([0.0] + [1.0] * 29)
    [group] = bradley_terry(Votes(units, 0 * units, 0 * units + 1, shares), seed=1)
    rate, strength = vote_share(shares, units, seed=1), group.strengths[0]
    assert strength.low == pytest.approx(np.log(rate.low / (1 - rate.low)) / 2)
    assert group.strengths[1].high == pytest.approx(-strength.low)
    assert rate.low < 0.86
