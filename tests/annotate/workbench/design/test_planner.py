import math
import re
from itertools import combinations

import numpy as np
import pytest
from statsmodels.stats.power import TTestPower

from evaluation.models import Study
from evaluation.reports.formatting import figure
from tests.support.desk import link_for
from tests.support.studies import add_answers, design, export, load, load_ratings

PAGE = "/studies/s/planner/"


def rate(units, *, systems="ab", assessors="xyz", noise=0.4, **columns):
    """Load simulated ratings, and return them on 0-100 as units × systems × assessors."""
    chance, shape = np.random.default_rng(1), (units, len(systems), len(assessors))
    seen = chance.normal(3, 1, (*shape[:2], 1)) + chance.normal(0, noise, shape)
    values = seen.round().clip(1, 5)
    rows = (
        {"unit": u + 1, "system": systems[s], "assessor": assessors[a], "value": int(v)} | columns
        for (u, s, a), v in np.ndenumerate(values)
    )
    load_ratings(rows)
    return 25 * (values - 1)


def smallest(variance, units, pairs=1):
    effect = TTestPower().solve_power(nobs=units, alpha=0.05 / pairs, power=0.8)
    return effect * math.sqrt(variance)


def test_before_rating_the_figures_follow_the_stated_assumptions(lead):
    add_answers(60, "ab")
    lead.get(PAGE).press("Calculate", deviation=30, share=50, seconds=36, difference=6)
    variance = 450 + 450 / 3
    assert f"{figure(smallest(variance, 60))} points" in lead.all(".finding")[0]
    units = math.ceil(TTestPower().solve_power(6 / math.sqrt(variance), alpha=0.05, power=0.8))
    needs = [f"{units} {units - 60} to add", f"{6 * units}", f"{figure(6 * units / 100, 1)} h"]
    assert lead.all("[aria-labelledby=needs] tbody td") == needs
    assert lead.all(".basis .badge") == ["Assumed"] * 4


def test_during_a_study_the_page_and_the_table_use_its_own_variance_and_pace(lead):
    add_answers(50, "abc")
    scores = rate(25, systems="abc", seconds=12)
    differences = np.array([scores[:, a] - scores[:, b] for a, b in combinations(range(3), 2)])
    total, within = differences.mean(2).var(1, ddof=1).mean(), differences.var(2, ddof=1).mean()
    [row] = export("power")
    names = ("detectable_holm", "detectable", "final_detectable_holm", "final_detectable")
    expected = [smallest(total, units, pairs) for units in (25, 50) for pairs in (3, 1)]
    assert [row[name] for name in names] == pytest.approx(expected, rel=1e-4)
    split = (row["unit_variance"], row["assessor_variance"])
    assert split == pytest.approx((total - within / 3, within))

    shown = lead.get(PAGE, deviation=99, seconds=99).all("[aria-labelledby=detects] tbody td")
    assert shown[1:3] + shown[4:] == [figure(row[name]) for name in names]
    assert lead.all(".basis td")[-2:] == ["12.0", "Measured"]
    assert lead.all(".basis .badge") == []

    lead.press("Calculate", pair=lead.page.select("[name=pair] option")[-1]["value"])
    own = smallest(differences[-1].mean(1).var(ddof=1), 50, 3)
    assert f"{figure(own)} points" in lead.all(".finding")[0]


def test_one_assessor_a_unit_leaves_the_split_assumed(lead):
    add_answers(40, "ab")
    scores = rate(30, assessors="x")
    [row] = export("power")
    assert row["detectable"] == pytest.approx(smallest(np.diff(scores, axis=1).var(ddof=1), 30))
    assert (row["unit_variance"], row["assessor_variance"], row["final_detectable"]) == (None,) * 3
    assert "can’t be split" in lead.get(PAGE).text
    assert lead.all(".basis td")[1:6:2] == ["Measured", "Assumed", "Assumed"]
    design("assessors_per_unit = 1")
    assert export("power")[0]["final_detectable"] == pytest.approx(smallest(row["variance"], 40))


def test_the_recommended_values_give_the_promised_design(lead):
    add_answers(150, "ab")
    rate(20)
    advice = lead.get(PAGE, difference=9).all(".advice")[0]
    assessors, overlap = lead.all(".advice b")
    design(f"assessors_per_unit = {assessors}\noverlap = {overlap}")
    units = int(re.search(r"It needs (\d+) units", advice)[1])
    assert (assessors, overlap) == ("3", "0.2")
    assert lead.get(PAGE, difference=9).all("[aria-labelledby=needs] tbody td")[0] == str(units)
    assert not lead.all(".advice")
    link_for("kim")
    seats = sum(Study.objects.get().jobs.values_list("seats", flat=True))
    assert f"What {2 * seats} ratings" in lead.text


@pytest.mark.parametrize(
    ("query", "why"),
    [
        ({"difference": 2, "share": 30}, "and the study has 150"),
        ({"difference": 5, "share": 95}, "No other design"),
        ({"difference": 30, "share": 30}, "No other design"),
    ],
)
def test_nothing_is_recommended_without_the_units_or_a_saving(lead, query, why):
    add_answers(150, "ab")
    assert why in lead.get(PAGE, **query).text
    assert not lead.all(".advice")


def test_identical_answers_are_one_rating_and_are_timed_once(lead):
    texts = {"a": "same", "b": "same", "c": "other"}
    load("answers", ({"unit": 1, "question": "q", "system": s, "text": texts[s]} for s in texts))
    given = "1,a,x,3,i,30\n1,b,x,3,i,30\n1,c,x,4,j,10"
    load_ratings(f"unit,system,assessor,value,item,seconds\n{given}")
    assert "gives 2 ratings on a unit" in lead.get(PAGE).text
    assert lead.all(".basis td")[-2:] == ["20.0", "Measured"]


@pytest.mark.parametrize(
    ("units", "systems", "why"),
    [(3, "a", "Only one system"), (1, "ab", "Fewer than two units"), (3, "ab", "don’t vary")],
)
def test_ratings_without_a_variance_say_why(lead, units, systems, why):
    add_answers(units, systems)
    places = [{"unit": u + 1, "system": s} for u in range(units) for s in systems]
    load_ratings(place | {"assessor": a, "value": 4} for place in places for a in "xyz")
    [row] = export("power")
    assert (row["variance"], row["detectable"], row["final_detectable"]) == (None,) * 3
    assert why in row["note"]
    assert why in lead.get(PAGE).text


def test_a_partial_overlap_is_named_in_percent(lead):
    design("overlap = 0.25")
    assert lead.get(PAGE).all("#needs") == ["3 assessors on 25% of units, one on the rest"]


def test_an_empty_study_and_one_of_preferences_explain_themselves(lead):
    assert "fewer than two units" in lead.get(PAGE).text
    design("assessors_per_unit = 0\n[pairwise]")
    add_answers(3, "ab")
    assert "asks for no ratings" in lead.get(PAGE).text
    rate(3)
    assert "Rating is turned off" in lead.get(PAGE).text


def test_a_pair_that_never_met_has_no_figure(lead):
    met = [(1, "ab"), (2, "ab"), (3, "bc"), (4, "bc")]
    rows = [{"unit": unit, "system": system} for unit, pair in met for system in pair]
    load("answers", (r | {"question": f"q{r['unit']}", "text": r["system"]} for r in rows))
    load_ratings((row | {"assessor": "x", "value": 1 + n * n % 5} for n, row in enumerate(rows)))
    apart = lead.get(PAGE).page.find("option", string="a – c")["value"]
    assert "fewer than two units" in lead.press("Calculate", pair=apart).all(".finding")[0]


@pytest.mark.parametrize("value", ["0", "-1", "nan", "1e999", "many"])
@pytest.mark.parametrize("field", ["difference", "deviation", "seconds", "measure", "pair"])
def test_a_bad_value_is_refused_at_its_field(lead, field, value):
    assert lead.get(PAGE, **{field: value}).page.select_one(f"#id_{field}_error")
