"""The typical look is the one by which about half of simulated studies have stopped."""

import numpy as np
import pytest

from evaluation.stats.look_plan import Verdict, look_levels, look_sizes
from evaluation.stats.stopping import StoppingRule, decide
from evaluation.studies.choosing.typical_looks import closing_look, units_to_pass


def simulate(rule, deviations, gap):
    """For each of 200 studies, the units of the look that closes the pair, and its verdict."""
    chance, planned = np.random.default_rng(1), len(deviations)
    for _study in range(200):
        differences = chance.normal(gap * (deviations > 0), deviations)
        for size, level in zip(look_sizes(planned), look_levels(planned, 1), strict=True):
            [found] = decide(
                rule, {(0, 1): differences[:size]}, level=level, is_last=size == planned
            ).values()
            if found.verdict != Verdict.OPEN:
                yield size, found.verdict
                break


@pytest.mark.parametrize(
    ("margin", "gap", "spread"), [(0, 5, [24]), (0, 10, [24]), (5, 0, [20]), (5, 0, [24, 0, 0, 0])]
)
def test_the_typical_look_is_the_median_of_simulated_studies(margin, gap, spread):
    rule, deviations = StoppingRule(margin > 0, margin), np.resize(spread, 300).astype(float)
    typical, _verdict = closing_look(rule, deviations, gap=gap, pairs=1)
    sizes = np.array([size for size, _verdict in simulate(rule, deviations, gap)])
    assert typical < 300
    assert np.mean(sizes < typical) < 0.6
    assert np.mean(sizes <= typical) > 0.4


def test_the_units_for_a_margin_pass_an_equal_system_four_times_in_five():
    rule = StoppingRule(has_baseline=True, margin=5)
    deviations = np.full(units_to_pass(rule, 20, pairs=1), 20.0)
    verdicts = [verdict for _size, verdict in simulate(rule, deviations, 0)]
    assert verdicts.count(Verdict.NO_WORSE) / 200 == pytest.approx(0.8, abs=0.07)
