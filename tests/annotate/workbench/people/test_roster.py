"""Whom the Team page lists, and with which columns."""

import json

import pytest

from evaluation.models import Review, Study
from tests.support.studies import design, load, load_ratings, make_study
from tests.support.teams import simulated_ratings
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db


def team_page():
    return Browser(make_user("mina", "s")).get("/studies/s/team/")


def test_a_new_team_has_only_the_column_of_its_work():
    make_study()
    lead = team_page().press("Make their links", name="kim")
    assert lead.all(".team thead th") == ["Assessor", "Units rated"]


def test_the_checks_warnings_come_before_the_first_invitation_only():
    load("answers", "question,system,text\nq,a,\nq,b,Yes\n")
    lead = team_page()
    assert "Empty answers of" in lead.all(".concerns")[0]
    assert lead.press("Make their links", name="kim").all(".concerns") == []


def test_reviewers_work_is_shown_and_exported():
    design("")
    load("units", [{"id": n, "question": f"q{n}", "role": "draft"} for n in range(4)])
    study = Study.objects.get()
    kim = study.assessors.create(name="kim")
    verdicts = ("accepted", "edited", "edited", "rejected")
    for unit, verdict in zip(study.units.all(), verdicts, strict=True):
        words = {"before": unit.content, "after": unit.content}
        Review.objects.create(unit=unit, assessor=kim, round=1, verdict=verdict, **words)
    lead = team_page()
    assert lead.all(".team thead th") == ["Assessor", "Drafts reviewed"]
    assert lead.all(".team [data-label]") == ["4 2 edited, 1 rejected"]
    [row] = json.loads(lead.get("/studies/s/tables/team.json").content)
    assert (row["reviewed"], row["edited"], row["rejected"]) == (4, 2, 1)


def test_a_long_list_opens_with_those_who_stand_out_and_can_be_searched():
    make_study(units=10)
    styles = {f"p{n:02}": "honest" for n in range(24)} | {"last": "flat"}
    load_ratings(simulated_ratings(styles, units=10, systems="ab"))
    lead = team_page()
    names = lead.all(".team tbody th > bdi")
    assert (len(names), names[0], lead.all(".doubts dt")) == (20, "last", ["last"])
    assert lead.press("Show", q="P23").all(".team tbody th > bdi") == ["p23"]
