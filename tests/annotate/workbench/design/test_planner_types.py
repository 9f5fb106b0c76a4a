"""The planner and the forecast of work for every type of criterion."""

import math

import numpy as np
import pytest
from statsmodels.stats.power import TTestPower
from statsmodels.stats.proportion import proportion_confint

from evaluation.assessing.forecast import forecast
from evaluation.models import Rating, Study
from evaluation.reports.formatting import figure
from evaluation.reports.team.effort import Pace, measured_pace
from tests.support.stored_ratings import CRITERIA, add_rubrics, criteria, span, store
from tests.support.studies import design, export, make_study

PAGE = "/studies/s/planner/"
ALONE = "assessors_per_unit = 1\n"


def smallest(deviation, units):
    return TTestPower().solve_power(nobs=units, alpha=0.05, power=0.8) * deviation


def measure(lead, caption):
    return next(o["value"] for o in lead.page.select("[name=measure] option") if o.text == caption)


def test_each_type_starts_from_its_own_assumptions_in_one_study(lead):
    make_study(ALONE + criteria(*CRITERIA), units=40)
    add_rubrics(5, key__in=range(1, 31))
    margin = 50 - 100 * proportion_confint(20, 40, method="wilson")[0]
    lead.get(PAGE)
    for caption, found in {
        "safe": f"{figure(smallest(50, 40))} points",
        "mqm": f"{figure(smallest(3.5, 40))} penalty points",
        "kind": f"{margin:.1f} percentage points",
        "Harm done": f"{figure(smallest(25, 40))} points",
        "list": f"{figure(smallest(30, 30))} points",
    }.items():
        assert lead.press("Calculate", measure=measure(lead, caption)).all(".finding strong") == [
            found
        ]
        assert caption != "mqm" or "to 100" not in lead.text
    assert "gives 22 ratings on a unit" in lead.text
    assert f"{figure(smallest(10, 30))} points" in lead.press("Calculate", deviation=10).text


@pytest.mark.parametrize(
    ("name", "value", "factor"),
    [
        ("safe", lambda n: n % 2, None),
        ("list", lambda n: (1,) * n + (0,) * (4 - n), 25),
        ("mqm", lambda n: [span(0, 1, "major")] * 40 * n, 200),
    ],
)
def test_the_variance_is_that_of_the_unit_scores(lead, name, value, factor):
    make_study(ALONE + criteria(name), units=12)
    if name == "list":
        add_rubrics(4)
    drawn = np.random.default_rng(1).integers(5, size=(12, 2))
    store((u + 1, "ab"[s], "kim", name, value(int(n))) for (u, s), n in np.ndenumerate(drawn))
    variance = np.diff(drawn * factor if factor else drawn % 2 * 100).var(ddof=1)
    [row], found = export("power"), smallest(math.sqrt(variance), 12)
    assert (row["variance"], row["detectable"]) == pytest.approx((variance, found), rel=1e-4)
    assert lead.get(PAGE).all(".finding strong")[0].startswith(figure(row["detectable"]))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("faults", "Labels have no score"),
        ("list", "No unit has a rubric"),
        ("mqm", "fewer than two"),
    ],
)
def test_an_empty_study_says_what_can_be_planned(lead, name, words):
    design(criteria(name))
    assert words in lead.get(PAGE).all(".finding")[0]


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("name", "decisions", "seconds", "words"),
    [("safe", 1, 3, 0), ("faults", 1, 6, 0), ("list", 10, 30, 20), ("mqm", 1, 20, 6)],
)
def test_the_forecast_counts_and_times_each_types_decisions(name, decisions, seconds, words):
    study = make_study(criteria(name), units=50)
    if name == "list":
        add_rubrics(10)
    [share] = forecast(Study.objects.get(pk=study.pk)).shares
    minutes = 50 * (2 + 6 + words) / 200 + 100 * seconds / 60
    assert (share.decisions, share.minutes) == (100 * decisions, round(minutes))


@pytest.mark.django_db
def test_the_pace_counts_every_item_of_a_timed_rubric():
    study = make_study(criteria("list"), units=1)
    add_rubrics(4)
    store([(1, "a", "kim", "list", (1, 1, 0, 0), 1), (1, "b", "kim", "list", (1, 1, 0, 0))])
    Rating.objects.filter(seconds=1, part="i0").update(seconds=10)
    Rating.objects.filter(seconds=1, part="i3").update(seconds=0)
    assert measured_pace(study) == Pace(3, 4)


@pytest.mark.django_db
def test_the_pace_weighs_the_types_as_they_are_asked_and_not_as_they_were_timed():
    study = make_study(criteria("list", "mqm"), units=3)
    add_rubrics(4)
    store((unit, "a", "kim", "mqm", [], 31) for unit in (1, 2, 3))
    assert measured_pace(study) is None
    store([(1, "a", "kim", "list", (1, 1, 0, 0), 1)])
    assert measured_pace(study) == Pace((31 + 4) / 5, 7)
