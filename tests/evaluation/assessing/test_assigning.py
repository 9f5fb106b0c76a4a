import random
from collections import Counter

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from evaluation.assessing import assigning
from evaluation.models import Answer, Job, Rating, Task
from tests.support.desk import Visitor
from tests.support.studies import add_answers, design, export, load, load_ratings, make_study

pytestmark = pytest.mark.django_db


def assessors_by_unit():
    return Counter(unit for unit, _ in {(r["unit"], r["assessor"]) for r in export("ratings")})


def let_claims_lapse():
    Task.objects.exclude(expires_at=None).update(expires_at=timezone.now())


def test_each_unit_gets_the_assessors_asked_for():
    make_study("assessors_per_unit = 2", units=3)
    ends = [Visitor(name).finish_all().html for name in "xyz"]
    assert assessors_by_unit() == {"1": 2, "2": 2, "3": 2}
    assert ["You are finished" in html for html in ends] == [True, True, False]


def test_overlap_is_exact_and_spread_over_categories():
    make_study("overlap = 0.2", units=20, systems="a")
    load("units", [{"id": n, "question": f"question {n}", "category": n % 4} for n in range(1, 21)])
    for name in "wxyz":
        Visitor(name).finish_all()
    counts = assessors_by_unit()
    assert Counter(counts.values()) == {1: 16, 3: 4}
    assert {int(unit) % 4 for unit, count in counts.items() if count == 3} == {0, 1, 2, 3}


def test_shared_units_stay_in_the_overlap_when_units_are_added():
    make_study("overlap = 0.5\nassessors_per_unit = 2", units=8, systems="a")
    for units in (8, 16):
        add_answers(units, "a")
        for name in "xy":
            Visitor(name).finish_all()
    assert Counter(assessors_by_unit().values()) == {1: 8, 2: 8}


def test_only_open_answers_to_test_units_are_rated():
    design('[setups.open]\n[setups.mc]\nformat = "choice"')
    load("units", "id,question,option_1,option_2\n1,q,yes,no")
    rows = "1,q,test,a,open,shown\n1,q,test,a,mc,2\n2,p,example,a,open,hidden\n"
    load("answers", "unit,question,role,system,setup,text\n" + rows)
    kim = Visitor("kim")
    assert (kim.texts, kim.finish_unit().texts) == (["shown"], [])


def test_rating_can_be_turned_off():
    make_study("assessors_per_unit = 0")
    assert "nothing for you to do yet" in Visitor("kim").html


def test_order_differs_between_assessors_and_stays_for_each():
    make_study("assessors_per_unit = 4", units=1, systems="abcdefghij")
    visitors = [Visitor(name) for name in "wxyz"]
    orders = [tuple(visitor.texts) for visitor in visitors]
    assert len(set(orders)) > 2
    assert [tuple(visitor.resume().texts) for visitor in visitors] == orders
    visitors[0].finish_unit()
    rated = sorted(export("ratings"), key=lambda row: row["position"])
    assert tuple(f"answer 1 {row['system']}" for row in rated) == orders[0]


def test_a_live_claim_is_kept_and_a_lapsed_one_is_taken_over():
    make_study("assessors_per_unit = 1", units=1)
    idle, keen = Visitor("idle"), Visitor("keen")
    assert "Other assessors hold the remaining units" in keen.html
    let_claims_lapse()
    keen.resume().finish_all()
    assert idle.resume().items == []
    assert {row["assessor"] for row in export("ratings")} == {"keen"}


def test_a_lapsed_claim_is_left_alone_while_there_is_other_work():
    make_study("assessors_per_unit = 1")
    idle = Visitor("idle")
    let_claims_lapse()
    assert set(Visitor("keen").texts).isdisjoint(idle.texts)


def test_a_save_after_losing_the_seat_is_kept_as_a_surplus():
    make_study("assessors_per_unit = 1", units=1)
    idle = Visitor("idle")
    let_claims_lapse()
    Visitor("keen").finish_all()
    assert idle.save({idle.fields[0]: 5}) == [""]
    idle.resume().finish_all()
    assert (Rating.objects.count(), Task.objects.filter(seated=True).count()) == (4, 1)
    assert Job.objects.get().taken == 1


def test_identical_answers_are_shown_once_and_the_rating_counts_for_each():
    load("answers", "question,system,text\nq,a,same\nq,b,same \nq,c,other\n")
    kim = Visitor("kim")
    assert sorted(kim.texts) == ["other", "same"]
    kim.finish_all(lambda text: 5 if text == "same" else 1)
    assert {row["system"]: row["score"] for row in export("scores")} == {"a": 100, "b": 100, "c": 0}


def test_a_later_answer_goes_alone_to_the_units_own_assessors():
    make_study("assessors_per_unit = 1", units=1)
    kim = Visitor("kim").finish_all()
    add_answers(1, "c")
    let_claims_lapse()
    assert Visitor("stranger").items == []
    assert kim.resume().texts == ["answer 1 c"]
    assert len(kim.get(f"{kim.path}?all").texts) == 3
    assert len(kim.finish_all().items) == 0
    assert Rating.objects.count() == 3


def test_a_later_answer_identical_to_a_rated_one_takes_its_rating():
    make_study(units=1, systems="a")
    kim = Visitor("kim").finish_all(lambda text: 4)
    load("answers", "unit,system,text\n1,b,answer 1 a\n")
    assert kim.resume().items == []
    assert [row["value"] for row in export("ratings")] == [4, 4]


def test_a_later_criterion_reopens_the_unit_with_earlier_ratings_in_place():
    make_study("[criteria.tact]", units=1, systems="a")
    kim = Visitor("kim").finish_all()
    design("[criteria.wit]")
    assert list(kim.resume().items[0][1].values()) == ["3", None]


def test_deleting_an_unrated_answer_takes_it_off_the_page():
    study = make_study(units=1)
    kim = Visitor("kim")
    Answer.objects.get(system__name="a").delete()
    study.invalidate_plan()
    assert kim.resume().texts == ["answer 1 b"]


def test_loaded_ratings_take_seats_and_are_not_asked_for_again():
    make_study("assessors_per_unit = 1")
    load_ratings("unit,system,assessor,value\n1,a,kim,3\n1,b,kim,3\n2,a,kim,3\n")
    kim = Visitor("kim")
    assert kim.texts == ["answer 2 b"]
    kim.finish_all()
    assert Visitor("lee").items == []


def test_the_next_task_takes_as_many_queries_in_a_large_study():
    def queries(slug, units, systems):
        make_study(units=units, systems=systems, slug=slug)
        kim = Visitor("kim", slug=slug)
        kim.save(dict.fromkeys(kim.fields, 3))
        with CaptureQueriesContext(connection) as captured:
            kim.resume()
        return len(captured)

    assert queries("small", 2, "ab") == queries("large", 60, "abcdefg")


@pytest.mark.parametrize("seats", [1, 2])
def test_the_quick_way_to_a_unit_finds_what_the_search_would(seats, monkeypatch):
    quick, found = assigning._next_in_order, []

    def both(*arguments):
        if job := quick(*arguments):
            found.append(job == assigning._search(*arguments))
        return job

    monkeypatch.setattr(assigning, "_next_in_order", both)
    make_study(f"assessors_per_unit = {seats}", units=12, systems="a")
    people, chance = [Visitor(name) for name in "xyz"], random.Random(seats)
    while working := [person for person in people if person.texts]:
        person = chance.choice(working)
        if chance.random() < 0.5:
            desk, token = person.path.rstrip("/").split("tasks/")
            person.client.get(f"{desk}rate/ahead/", {"besides": token})
        person.finish_unit()
    assert len(found) > 3
    assert all(found)
