"""A study with a plan for stopping takes its looks, and deals only what they still need."""

import random

import pytest

from evaluation.models import LookFinding, Preference, Rating, Study
from evaluation.studies.looks import take_looks
from tests.support.desk import Visitor
from tests.support.studies import design, load, make_study

pytestmark = pytest.mark.django_db


def findings():
    columns = ("look__units", "system_a__name", "system_b__name", "verdict")
    return list(LookFinding.objects.values_list(*columns))


def test_a_beaten_system_is_dealt_no_more():
    make_study("assessors_per_unit = 1\n[stopping]", units=34, systems="abc")
    chance = random.Random(1)
    Visitor("kim").finish_all(lambda text: 1 if text.endswith("c") else chance.choice((4, 5)))
    assert findings() == [
        (21, "a", "b", "open"),
        (21, "a", "c", "a"),
        (21, "b", "c", "a"),
        (28, "a", "b", "open"),
        (34, "a", "b", "undecided"),
    ]
    assert Rating.objects.filter(answer__system__name="c").count() == 21
    assert Rating.objects.count() == 21 + 2 * 34


def test_the_work_ends_with_the_answer_and_a_lead_can_go_on():
    make_study("assessors_per_unit = 0\n[pairwise]\nassessors_per_pair = 1\n[stopping]", units=34)
    kim = Visitor("kim")
    kim.finish_all(lambda left, _right: "left" if left.endswith("b") else "right")
    assert (findings(), Preference.objects.count()) == ([(21, "a", "b", "b")], 21)
    design("[stopping]\nrate_everything = true")
    kim.resume().finish_all(lambda *_texts: "tie")
    assert (findings(), Preference.objects.count()) == ([(21, "a", "b", "b")], 34)


def test_identical_answers_need_no_rating_against_a_baseline():
    design('[stopping]\nbaseline = "old"\nmargin = 5')
    same = ({"unit": u, "question": f"q{u}", "text": "Yes"} for u in range(120))
    load("answers", (row | {"system": system} for row in same for system in ("old", "new")))
    take_looks(Study.objects.get())
    assert [(units, verdict) for units, _a, _b, verdict in findings()] == [
        *((units, "open") for units in (24, 48, 72)),
        (96, "no_worse"),
    ]
    assert not Visitor("kim").items


def test_the_overlap_is_a_share_of_the_budget():
    make_study("units_to_rate = 5\noverlap = 0.2\nassessors_per_unit = 2", units=12, systems="a")
    for name in ("kim", "lee"):
        Visitor(name).finish_all()
    assert Rating.objects.count() == 6
    assert Rating.objects.values("answer").distinct().count() == 5
