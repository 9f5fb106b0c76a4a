"""A crowd's figures and warnings, for which not every two people can be compared."""

import random
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from evaluation.reports.team.comparison import Comparison, Team, middle
from evaluation.reports.team.couples import Couples
from evaluation.reports.team.pairing import Judgments, Yardstick


def crowd(people, questions=100):
    """Simulated ratings from 1 to 5, by person and question."""
    chance = np.random.default_rng(1)
    seen = chance.uniform(1, 5, questions) + chance.normal(0, 0.8, (people, questions))
    return seen.round().clip(1, 5)


def frame(values):
    who, item = np.indices(values.shape).reshape(2, -1)
    columns = dict.fromkeys(("item", "unit", "conversation"), item)
    columns |= dict.fromkeys(("score", "code"), values.ravel())
    pressed = values.ravel().astype(int).astype(str)
    return pd.DataFrame(columns).assign(assessor=who, measure="m", pressed=pressed, given_at=None)


def compared(values, excluded=()):
    team = Team({who: f"p{who}" for who in range(len(values))}, set(excluded))
    return Comparison(frame(values), team, ["item"]), team


def test_kappa_is_with_all_the_others_who_count():
    values = crowd(60)
    table = pd.crosstab(np.tile(values[0], 58), values[2:].ravel()).reindex(range(1, 6))
    wanted = cohens_kappa(table.to_numpy(), wt="quadratic").kappa
    assert compared(values, excluded=[1])[0].kappas_of(0) == [(pytest.approx(wanted), 5800)]


def test_exactly_the_careless_and_the_copies_are_found():
    values, chance = crowd(200), np.random.default_rng(2)
    values[3], values[4], values[150] = chance.integers(1, 6, 100), 3, values[10]
    values[170] = values[20]
    values[170, :3] = values[20, :3] % 5 + 1
    comparison, team = compared(values)
    comparison.warn_of_one_value()
    comparison.warn_of_copying()
    comparison.warn_of_disagreement()
    assert team.warnings.keys() == {3, 4, 10, 150, 20, 170}
    assert team.warnings[170] == ["Implausibly like p20: 97 of 100 judgments are identical."]
    assert team.warnings[3][0].startswith("Hardly agrees")


def test_a_person_costs_no_more_in_a_larger_crowd():
    judgments = Judgments(frame(crowd(500)), ["item"])
    pairs = Yardstick(judgments, ()).pairs_of(0)
    assert (pairs.total, len(pairs.own) <= 5 * 100) == (499 * 100, True)
    assert len(Couples(judgments, ()).tried) <= 10 * 500


def test_in_a_team_every_two_are_tried():
    couples = Couples(Judgments(frame(crowd(30)), ["item"]), excluded={0})
    assert couples.tried == [(a, b) for a, b in permutations(range(1, 30), 2) if a < b]


@pytest.mark.parametrize("count", range(2, 12))
def test_the_middle_has_the_median_of_the_rest(count):
    values = sorted(random.Random(count).choices(range(8), k=count))
    for place, own in enumerate(values):
        assert np.median(middle(values, without=own)) == np.median(np.delete(values, place))
