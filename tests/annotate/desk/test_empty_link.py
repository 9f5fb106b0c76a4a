"""Nobody is asked to consent while the public link has no task for them."""

import pytest

from evaluation.models import Crowd, Participant
from tests.support.crowd import Joiner, make_survey
from tests.support.studies import add_answers, design, load
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db

COMPARING = '[pairwise]\nassessors_per_pair = 1\n[crowd]\ntask = "compare"\nopen = true'
CLOSED = "isn’t taking participants now"


def test_a_comparing_link_waits_for_two_systems_and_ends_with_its_seats():
    design(COMPARING)
    add_answers(1, "a")
    assert CLOSED in Joiner("early").html
    add_answers(1, "b")
    first = Joiner("first")
    assert "try the same link again later" in Joiner("meanwhile").html
    first.answer_all(lambda *texts: "tie")
    assert "This study is full" in Joiner("late").html
    assert [each.panel_id for each in Participant.objects.all()] == ["first"]


def test_a_surveys_link_waits_for_a_question():
    design("[crowd]\nopen = true")
    assert (CLOSED in Joiner("early").html, Participant.objects.count()) == (True, 0)
    load("units", "id,question\n1,Tea is good.\n")
    assert Joiner("first").texts


def test_a_survey_without_strata_is_full_before_consent():
    make_survey(questions=1, per_stratum=1, strata="", checks=False)
    Joiner("first").answer_all()
    assert ("This study is full" in Joiner("late").html, Participant.objects.count()) == (True, 1)


def test_the_lead_is_told_why_and_cannot_open_it():
    design(COMPARING)
    lead = Browser(make_user("mina", "s")).get("/studies/s/survey/")
    assert "until a unit has answers of two systems" in lead.all(".finding")[0]
    lead.press("Close the link").press("Open the link")
    assert ("takes nobody until" in lead.text, Crowd.objects.get().open) == (True, False)
