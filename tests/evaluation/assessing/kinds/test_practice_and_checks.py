import re

import pytest

from evaluation.errors import InputError
from evaluation.reports.team.assessor_quality import team_quality
from tests.support.desk import Visitor
from tests.support.studies import design, export, load, make_study

pytestmark = pytest.mark.django_db


def add(role, units=1, systems="a", **fields):
    rows = (
        {"unit": f"{role}{n}", "question": f"question {n}", "role": role, "system": s}
        | {"text": f"known {n} {s}", "expected": "4|5", "explanation": "BECAUSE", **fields}
        for n in range(units)
        for s in systems
    )
    return load("answers", rows)


def test_practice_comes_first_for_everyone_and_in_the_leads_order():
    make_study("assessors_per_unit = 1\n[pairwise]", units=4)
    add("practice", units=3)
    load("answers", "unit,system,text\npractice0,b,unexplained\n")
    for name in ("kim", "lee"):
        visitor = Visitor(name)
        for n in range(3):
            assert visitor.get(f"{visitor.desk}compare/").texts == [f"known {n} a"]
            visitor.finish_unit()
        assert visitor.resume().texts[0].startswith("answer")
    assert export("scores") == []


def test_the_intended_rating_is_withheld_until_every_criterion_is_attempted():
    make_study("[criteria.tact]\n[criteria.wit]")
    add("practice", expected="tact=2; wit=4|5")
    kim = Visitor("kim")
    kim.save({kim.fields[0]: 2})
    assert "BECAUSE" not in str(kim.reply) + kim.resume().html
    feedback = kim.submit({kim.fields[1]: 1}).page.select_one(".feedback").get_text(" ", strip=True)
    assert re.search(r"Tact .*As intended: 2 Wit .*is different: 4 or 5 BECAUSE", feedback)


def test_checks_are_spread_through_everyones_work_and_never_enter_the_results():
    study = make_study("assessors_per_unit = 2", units=24)
    add("check", units=3, systems=["gold"])
    for name, value in (("kim", 5), ("lee", 1)):
        visitor, seen = Visitor(name), []
        while visitor.items:
            seen += visitor.texts
            visitor.submit(dict.fromkeys(visitor.fields, value if "known" in seen[-1] else 3))
        places = [place for place, text in enumerate(seen) if "known" in text]
        assert (len(places), places[0] < 24 < places[-1]) == (3, True)
    assert [(row["system"], row["score"]) for row in export("scores")] == [("a", 50), ("b", 50)]
    conduct = team_quality(study)
    kim, lee = (conduct[assessor.pk] for assessor in study.assessors.all())
    assert (kim.checks_passed, kim.checks, lee.checks_passed) == (3, 3, 0)
    assert "Passed only 0 of 3 checks." in lee.warnings
    assert Visitor("late").items == []


@pytest.mark.parametrize(
    ("rated", "others", "shown"),
    [
        ([], {"skip": ""}, "0 / 2 1 skipped"),
        ([5], {"skip": ""}, "1 / 2 1 skipped"),
        ([], {"flag": "Odd", "skip": ""}, "0 / 2 1 skipped 1 flagged"),
        ([5, 5], {"flag": "Odd"}, "2 / 2 1 flagged"),
        (["cannot_judge"] * 2, {}, "0 / 2"),
        ([5], {}, "1 / 1"),
    ],
)
def test_team_shows_a_check_that_was_avoided(rated, others, shown):
    make_study(units=1)
    add("check", systems="ab")
    kim = Visitor("kim")
    if "known" not in kim.texts[0]:
        kim.finish_unit()
    kim.save(dict(zip(kim.fields, rated, strict=False)) | others)
    page = Visitor("mina", role="lead").get("/studies/s/team/").page
    assert page.select_one("[data-label='Checks passed']").get_text(" ", strip=True) == shown


def test_skipping_checks_or_going_past_them_is_worth_a_look():
    study = make_study(units=24)
    add("check", units=3)
    kim, left = Visitor("kim"), ""
    while kim.items:
        if "known" not in kim.texts[0]:
            kim.save(dict.fromkeys(kim.fields, 3))
        elif left:
            kim.save({"skip": ""})
        else:
            left = kim.path.split("/")[-2]
        if kim.get(f"{kim.desk}rate/ahead/?besides={left}").items:
            kim.get(kim.page.main["data-url"])
    [conduct] = team_quality(study).values()
    assert "Passed only 0 of 3 checks. Check units skipped: 3." in conduct.warnings


def test_a_check_looks_and_answers_like_real_work():
    make_study(units=1)
    add("check", systems="ab")
    kim, shapes = Visitor("kim"), []
    for _ in range(2):
        work = str(kim.page.select_one("main"))
        kim.save(dict.fromkeys(kim.fields, 3), seconds=1)
        assert kim.reply["feedback"] == {}
        varying = (
            r'[0-9a-f]{24}|value="\w{10,}"|(known|answer|question) \d( \w)?|<a class="previous.*'
        )
        shapes.append(re.sub(varying, "", work).split())
        kim.resume()
    assert shapes[0] == shapes[1]
    assert "Rated 2 of 2" in kim.html


@pytest.mark.parametrize(
    ("expected", "message"),
    [
        ("good", "is not like 4"),
        ("7", "not a whole number from 1 to 5"),
        ("wit=3", 'no criterion "wit"'),
    ],
)
def test_an_expected_rating_must_fit_the_scale(expected, message):
    design("")
    with pytest.raises(InputError, match=f'row 1, column "expected": .*{message}'):
        add("check", expected=expected)


def test_an_expected_rating_on_a_test_unit_gets_a_warning():
    assert "expected has no effect in row 1" in add("test").lines()[-1]
