"""A lead picks the study's question, sees its hours, and can go back or go on."""

import re

import pytest

from evaluation.assessing.forecast import forecast
from evaluation.assessing.planning import ensure_plan
from evaluation.models import LookFinding, Stopping, Study
from evaluation.studies.choosing.choices import design_choices
from evaluation.studies.looks import take_looks
from evaluation.studies.rounds.starting import start_round
from tests.support.studies import add_answers, design, load, load_ratings

PAGE = "/studies/s/design/question/"


def rate(units, **values):
    load_ratings(
        {"unit": unit, "system": system, "assessor": "kim", "value": value}
        for unit in units
        for system, value in values.items()
    )


def seats():
    ensure_plan(study := Study.objects.get())
    return sum(study.jobs.values_list("seats", flat=True))


def test_one_click_takes_the_cheaper_design_and_one_goes_back(lead):
    design("overlap = 0.5")
    add_answers(100, "abc")
    before = lead.get(PAGE).all("#costs tbody td")
    assert not lead.page.select("[name=measure], [name=back]")
    lead.press("Use this design", question="best")
    assert (Stopping.objects.get().question, Study.objects.get().overlap) == ("best", 0.2)
    assert lead.all("#costs tbody td") == before
    assert "only 20% of the units, which is 20 at most" in lead.text

    lead.press("Go back")
    assert (Stopping.objects.count(), Study.objects.get().overlap) == (0, 0.5)
    log = lead.get("/studies/s/activity/").text
    assert "The question: Which system is best?" in log
    assert "The question: Score and rank every system" in log
    assert "stopping" not in log


@pytest.mark.parametrize("votes", ["", "[pairwise]", "assessors_per_unit = 0\n[pairwise]"])
def test_the_most_hours_are_the_forecasts_once_the_design_is_taken(lead, votes):
    design(f"units_to_rate = 60\n{votes}")
    texts = {(u, s): "same" if u % 3 else f"{s} " * 300 for u in range(90) for s in "abc"}
    load(
        "answers",
        ({"unit": u, "question": "q", "system": s, "text": t} for (u, s), t in texts.items()),
    )
    choices = design_choices(Study.objects.get())
    assert choices[0].most_hours >= choices[1].most_hours > choices[2].most_hours
    for choice in choices:
        lead.get(PAGE).press("Use this design", question=choice.question)
        hours = [again.most_hours for again in design_choices(Study.objects.get())]
        assert hours == pytest.approx([first.most_hours for first in choices])
        work = forecast(Study.objects.get())
        minutes = work.team * sum(share.minutes for share in work.shares)
        assert 60 * choice.most_hours == pytest.approx(minutes, abs=3)


def test_a_margin_is_told_in_the_scales_points_with_the_units_that_it_takes(lead):
    add_answers(40, "ab")
    lead.get(PAGE).press("Calculate", question="baseline", baseline="b", margin=5)
    assert "5 points of 100, or 0.2 on the scale from 1 to 5" in lead.text
    least = int(re.search(r"not even a system .*? That takes (\d+) units", lead.text)[1])
    assert not Stopping.objects.exists()
    assert "must be above 0" in lead.press("Use this design", margin=0).all(".error")[0]

    for slug, units, verdict in (("few", least - 1, "undecided"), ("just", least, "no_worse")):
        design('[stopping]\nbaseline = "b"\nmargin = 5', slug)
        same = ({"unit": u, "question": f"q{u}", "text": "Yes"} for u in range(units))
        load("answers", (row | {"system": system} for row in same for system in "ab"), slug)
        take_looks(Study.objects.get(slug=slug))
        assert LookFinding.objects.last().verdict == verdict


def test_the_check_tells_what_a_plan_lacks(lead):
    design('[stopping]\nbaseline = "old"\nmargin = 5')
    add_answers(12, "ab")
    assert (
        "has no answers yet, so there is nothing to compare" in lead.get("/studies/s/check/").text
    )
    lead.get(PAGE).press("Use this design", question="best")
    assert "at least 20 units on which two systems can be compared, and the study has 12" in (
        lead.get("/studies/s/check/").text
    )


def test_after_the_first_look_a_lead_can_only_go_on(lead):
    design("assessors_per_unit = 1\nunits_to_rate = 25\n[stopping]")
    texts = [(u, s) for u in range(1, 51) for s in "ab"]
    load(
        "answers",
        ({"unit": u, "question": "q", "system": s, "text": f"{s} " * 1190} for u, s in texts),
    )
    lead.get(PAGE)
    rate(Stopping.objects.get().units[:20], a=5, b=1)
    assert "so nothing was saved" in lead.press("Go back").text
    assert "a is the best" in lead.text
    # A unit takes 12 minutes, and 5 of the budget's are left, or 30 of all.
    assert lead.all("form .actions span") == ["About 60 min, within the budget", "About 6.0 h"]
    lead.press("Go on to rate everything")
    assert seats() == 25
    lead.press("Lift the budget")
    assert seats() == 50
    assert "Went on to rate everything." in lead.get("/studies/s/activity/").text


def test_a_round_is_planned_from_the_spread_of_the_one_before(lead):
    add_answers(40, "ab")
    assert (
        "deviation of 25.0. That is a guess"
        in design_choices(Study.objects.get())[1].assumptions[-1]
    )
    rate(range(1, 11), a=3, b=5)
    rate(range(11, 21), a=3, b=1)
    start_round(Study.objects.get(), "next", keep=["a"], by="mina")
    add_answers(40, "c", "next")
    # Twenty differences of 50 points, half of them each way.
    said = design_choices(Study.objects.get(slug="next"))[1].assumptions[-1]
    assert f"{50 * (20 / 19) ** 0.5:.1f}, as measured in the round before" in said


def test_the_votes_can_be_the_question(lead):
    design('[systems.a]\n[systems.b]\n[systems.c]\n[pairwise]\nsystems = ["b", "c"]')
    add_answers(30, "abc")
    pair = {"system_a": "b", "system_b": "c", "assessor": "kim"}
    load("preferences", (pair | {"unit": u + 1, "winner": "ab"[u % 2]} for u in range(20)))
    votes = lead.get(PAGE).page.select("[name=measure] option")[-1]["value"]
    lead.press("Use this design", question="baseline", measure=votes, baseline="a", margin=20)
    assert lead.all(".error") == ["This system is not compared in pairs."]
    lead.press("Use this design", baseline="b")
    assert Stopping.objects.get().on_votes
    assert "20 more votes lost than won, in every 100" in lead.text
    assert f"{100 * (20 / 19) ** 0.5:.1f}, as measured in this study" in lead.text


def test_the_planner_fills_in_the_budget_and_then_follows_it(lead):
    add_answers(150, "ab")
    page = "/studies/s/planner/"
    units = int(lead.get(page, difference=8).all("[aria-labelledby=needs] tbody td")[0])
    lead.press(f"Rate only {units} units")
    assert seats() == 3 * units
    assert lead.all("[aria-labelledby=detects] tbody td")[2] == str(units)
    assert "Rate only" not in lead.text

    design("[stopping]")
    assert "ends when its question is answered" in lead.get(page, difference=8).text
    assert units < int(re.search(r"Rate only (\d+)", lead.text)[1]) < 1.2 * units

    lead.get("/studies/s/design/").press("Save", units_to_rate="")
    assert Study.objects.get().units_to_rate is None


def test_the_planners_cheaper_design_is_taken_with_one_click(lead):
    add_answers(150, "ab")
    advice = lead.get("/studies/s/planner/", difference=6, share=30).all(".advice")[0]
    lead.press("Use this design")
    study = Study.objects.get()
    assert f"“Overlap” to {study.overlap:g}. It needs {study.units_to_rate} units" in advice
    assert study.overlap < 1


def test_adding_a_system_to_a_rated_study_offers_a_round_first(lead):
    add_answers(2, "ab")
    assert "round" not in lead.get("/studies/s/design/systems/new/").text
    rate([1], a=4)
    lead.get("/studies/s/design/systems/new/")
    assert lead.all(".primary") == ["Start the next round"]
    lead.press("Save", name="c")
    assert Study.objects.get().systems.count() == 3
