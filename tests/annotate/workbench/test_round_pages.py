"""The pages that start a round, offer one, and show them all."""

import json

import pytest

from evaluation.models import Answer, Study
from tests.support.desk import Visitor
from tests.support.studies import add_answers, load, make_study
from tests.support.workbench import Browser, make_user, upload

pytestmark = pytest.mark.django_db


@pytest.fixture
def mina():
    make_study('title = "Jokes"\n[stopping]\nbaseline = "a"\nmargin = 5', systems="abc")
    return Browser(make_user("mina", "s"))


def test_the_form_asks_for_a_baseline_only_where_it_is_unclear(mina):
    mina.get("/studies/s/rounds/new/").press("Start the round", keep=["b", "c"])
    assert 'Say which of "b", "c" takes its place' in mina.text
    assert mina.press("Start the round", baseline="c").path == "/studies/s-2/"
    assert "Jokes, round 2" in mina.text
    assert mina.follow("Log").status == 200


def test_only_the_rounds_that_one_leads_are_shown(mina):
    for _ in range(2):
        mina.get("/studies/s/rounds/new/").press("Start the round")
    assert mina.follow("Rounds").all("tbody th") == ["Jokes, round 3", "Jokes, round 2", "Jokes"]
    joon = Browser(make_user("joon", "s-2", "s-3"))
    assert joon.get("/studies/s-2/rounds/").all("tbody th") == ["Jokes, round 3", "Jokes, round 2"]
    table = joon.get("/studies/s-2/tables/rounds.json").content
    assert [row["round"] for row in json.loads(table)] == ["s-2", "s-3"]


@pytest.mark.parametrize(
    ("button", "slug", "systems"),
    [("Load it into a new round", "s-2", "ad"), ("Load the file", "s", "abcd")],
)
def test_a_new_systems_file_is_offered_a_round(mina, button, slug, systems):
    Visitor("kim").finish_unit()
    file = upload("d.csv", "unit,system,text\n1,d,new")
    mina.get("/studies/s/upload/").press("Show the preview", table="answers", file=file)
    assert "side by side with those of a" in mina.text
    assert mina.press(button).path == f"/studies/{slug}/"
    assert "nunchi round" not in mina.text
    assert Answer.objects.get(text="new").unit.study.slug == slug
    assert "".join(map(str, Study.objects.get(slug=slug).systems.all())) == systems


def test_a_system_that_only_answered_the_practice_is_not_waited_for(mina):
    load("units", [{"id": "p", "question": "try", "role": "practice"}])
    load("answers", [{"unit": "p", "system": "c", "text": "so", "expected": "3"}])
    Visitor("kim")
    mina.get("/studies/s/rounds/new/").press("Start the round")
    assert "Next, add the new answers for this round." in mina.text
    add_answers(2, "d", "s-2")
    assert "Paste for" not in mina.get("/studies/s-2/").text
    assert "Missing answers" not in mina.get("/studies/s-2/check/").text


def test_the_form_warns_of_a_system_that_lacks_answers(mina):
    assert mina.get("/studies/s/rounds/new/").all(".notice") == []
    add_answers(5, "ab")
    load("answers", [{"unit": 1, "system": "b", "setup": "other", "text": "so"}])
    gaps = [text.partition(" units.")[0] for text in mina.get(mina.path).all(".notice")]
    assert gaps == ['"b" lacks answers on 4 of 5', '"c" lacks answers on 3 of 5']
    mina.press("Start the round", keep=["a", "c"])
    assert ('"b" lacks' in mina.text, '"c" lacks answers on 3 of 5' in mina.text) == (False, True)


def test_each_figure_has_a_label_for_narrow_screens(mina):
    cells = mina.get("/studies/s/rounds/").page.select("td[data-label]")
    assert [cell["data-label"] for cell in cells] == mina.all("thead th")[2:]
