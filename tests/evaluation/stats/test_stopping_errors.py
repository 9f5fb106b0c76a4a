"""The stopping rule seldom errs, and does stop. benchmarks/stopping.py measures it more closely."""

from functools import partial

from benchmarks.stopping import (
    EQUAL,
    MOST_ERRORS,
    Simulation,
    failing,
    most_failures_passed,
    noisy,
    yes_no,
)

SIMULATION = Simulation(studies=300)


def test_equal_systems_are_seldom_called_different_and_unequal_ones_mostly():
    assert SIMULATION.called_different("equal", EQUAL["2 by votes"]) <= MOST_ERRORS
    assert SIMULATION.called_different("unequal", partial(yes_no, (90, 65))) > 0.9


def test_rare_total_failures_are_seldom_passed_and_an_equal_system_mostly():
    assert max(SIMULATION.called_as_good("fails", partial(failing, 5, 120), 5)) <= MOST_ERRORS
    assert SIMULATION.called_as_good("equal", partial(noisy, 0), 5)[0] > 0.85


def test_no_margin_lets_rare_failures_pass_too_often():
    assert 0.03 < most_failures_passed(1000) <= MOST_ERRORS
