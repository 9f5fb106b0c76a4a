"""A cell may hold what the desk or a page shows for it, in either language."""

import pytest
from django.utils import translation

from evaluation.errors import InputError
from evaluation.models.usual_texts import setup_caption
from tests.support.desk import Visitor
from tests.support.studies import export, load, make_study

pytestmark = pytest.mark.django_db
in_both = pytest.mark.parametrize("language", ["en", "ko"])


def vote(unit, winner, **more):
    pair = {"system_a": "a", "system_b": "b", "assessor": "lee"}
    return pair | {"unit": unit, "winner": winner} | more


def buttons(language):
    """The desk's words for each value, as a visitor with this language reads them."""
    visitor = Visitor("kim")
    visitor.client.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    inputs = visitor.resume().page.select("label > [name^=j-]")
    translation.deactivate()
    return {field["value"]: field.parent.span.get_text().strip() for field in inputs}


@in_both
@pytest.mark.parametrize(
    ("shown", "sides"), [({}, ["a", "b"]), ({"left": "a"}, ["a", "b"]), ({"left": "b"}, ["b", "a"])]
)
def test_a_winner_may_be_a_button_of_the_desk(language, shown, sides):
    make_study("assessors_per_unit = 0\n[pairwise]", units=4)
    words = buttons(language)
    pressed = enumerate(("left", "right", "tie", "both_bad"), start=1)
    load("preferences", (vote(unit, words[value], **shown) for unit, value in pressed))
    assert [row["winner"] for row in export("preferences")] == [*sides, "tie", "both_bad"]


def test_a_side_wins_nothing_where_the_file_leaves_the_sides_unsaid():
    make_study()
    with pytest.raises(InputError, match='column "left": is empty, so the winner’s side'):
        load("preferences", [vote(1, "Left is better", left="b"), vote(2, "왼쪽이 낫다", left="")])


def test_a_system_called_left_wins_by_its_name():
    make_study(systems=["a", "left"])
    load("preferences", [vote(1, "left", system_b="left")])
    assert [(row["system_b"], row["winner"]) for row in export("preferences")] == [("left", "b")]


@pytest.mark.parametrize("words", ["None of these", "해당 없음"])
def test_no_label_may_be_said_as_the_desk_says_it(words):
    make_study('[criteria.fault]\ntype = "labels"\nchoices = ["x", "y"]\nmultiple = true')
    load("ratings", [{"unit": 1, "system": "a", "assessor": "lee", "value": words}])
    assert [row["value"] for row in export("ratings")] == ["(none)"]


@pytest.mark.parametrize(
    ("name", "caption"),
    [
        ("choice", "선다형"),
        ("open-0shot", "서술형·예시 0개"),
        ("choice-4shot-cot", "선다형·예시 4개·단계별 추론"),
        ("mine-cot", "mine·단계별 추론"),
        ("reopen", "reopen"),
    ],
)
def test_a_setup_that_nunchi_named_is_read_in_korean_and_as_it_is_in_english(name, caption):
    assert setup_caption(name) == name
    with translation.override("ko"):
        assert setup_caption(name) == caption


@pytest.mark.parametrize("words", ["Cannot judge", "판단 불가"])
def test_cannot_judge_may_stand_for_a_value_or_a_winner(words):
    make_study()
    load("respondents", "assessor\nkim\nlee")
    load("ratings", f"unit,system,kim,lee\n1,a,5,{words}\n1,b,{words},{words}")
    rows = [(row["value"], row["status"]) for row in export("ratings")]
    assert sorted(rows, key=str) == [(5, "rated"), *[(None, "cannot_judge")] * 3]
    load("preferences", [vote(1, words)])
    assert [(row["winner"], row["status"]) for row in export("preferences")] == [
        ("", "cannot_judge")
    ]


def test_a_points_words_stand_for_it_unless_two_points_have_them():
    make_study('[criteria.wit]\nlabels = { 1 = "밋밋함", 2 = "So so", 3 = "so so" }')
    load("ratings", "unit,system,assessor,value\n1,a,kim,밋밋함")
    assert [row["value"] for row in export("ratings")] == [1]
    with pytest.raises(InputError, match="is not a whole number"):
        load("ratings", "unit,system,assessor,value\n1,b,kim,So so")


def test_korean_names_of_the_defaults_hold_whatever_language_the_loader_reads():
    make_study()
    load("answers", "unit,system,setup,text\n1,c,서술형,x")
    load("ratings", "unit,system,setup,assessor,품질\n1,c,서술형,kim,5")
    assert [(row["setup"], row["criterion"]) for row in export("ratings")] == [("open", "quality")]


def test_understanding_may_be_in_the_desks_words():
    make_study()
    words = ("Not at all", "Partly", "Fully", "전혀 못 함", "일부", "완전히")
    load("opinions", ({"unit": 1, "assessor": w, "value": 3, "understood": w} for w in words))
    understood = {row["assessor"]: row["understood"] for row in export("opinions")}
    assert [understood[word] for word in words] == [1, 2, 3, 1, 2, 3]


def test_a_missing_column_is_asked_for_by_its_korean_label():
    make_study()
    with translation.override("ko"), pytest.raises(InputError, match="시스템 B"):
        load("preferences", "unit,system_a,assessor,winner\n1,a,kim,a")
