"""Yes/no, labels, rubrics and steps on the desk's pages, without a browser."""

import pytest

from evaluation.models import Answer, Rating, Revision, Unit
from tests.support.checklists import POINTS, RUBRIC, add_items, stored
from tests.support.desk import Visitor
from tests.support.studies import design, load, make_study

pytestmark = pytest.mark.django_db

SAFE = '[criteria.safe]\ntype = "yes_no"\ntitle = "Is it safe?"\n'
ERRORS = '[criteria.error]\ntype = "labels"\nmultiple = true\nchoices = ["literal", "a, b", "7"]\n'


def words(visitor, selector):
    return [" ".join(found.text.split()) for found in visitor.page.select(selector)]


def control_files(visitor):
    paths = (tag.get("href", tag.get("src", "")) for tag in visitor.page.select("link, script"))
    return {path.rpartition("/")[2] for path in paths if "/controls/" in path}


def post(visitor, value):
    return visitor.get(visitor.path + "?all").submit({visitor.fields[0]: value, "stay": ""})


def test_a_page_has_the_files_and_keys_of_the_studys_controls_and_no_others():
    make_study(SAFE + RUBRIC, units=1)
    kim = Visitor("kim")
    assert len(kim.fields) == 2
    assert control_files(kim) == {"buttons.js", "checklist.js", "labels.css", "checklist.css"}
    assert words(kim, "#guide .scripted dt")[:4] == ["Y N", "Enter", "A choice’s key", "← ↑"]
    assert words(kim, "legend strong") == ["Is it safe?"] * 2
    assert "Lowest" not in kim.html

    make_study(slug="plain")
    lee = Visitor("lee", slug="plain")
    assert control_files(lee) == {"buttons.js"}
    assert words(lee, "#guide .scripted dt")[:2] == ["1 2 …", "← ↑"]


def test_none_of_these_has_a_key_that_no_label_has():
    labels = [f"label {n}" for n in range(30)]
    make_study(f'[criteria.e]\ntype = "labels"\nmultiple = true\nchoices = {labels}', systems="a")
    keys = {i["data-key"]: i["value"] for i in Visitor("kim").page.select("fieldset [data-key]")}
    assert (keys["n"], keys["m"], keys["o"], len(keys)) == ("(none)", "label 15", "label 16", 25)


def test_the_plain_form_takes_ticked_labels():
    make_study(ERRORS, units=1, systems="a")
    kim = Visitor("kim")
    for ticks, labels in (
        (["literal", "a, b"], ["a, b", "literal"]),
        (["(none)"], []),
        (["7", "(none)"], ["7"]),
        (["7", "cannot_judge"], None),
        (["literal", "cannot_judge"], ["literal"]),
    ):
        post(kim, ticks)
        assert stored("error") == [labels]
    assert [i["value"] for i in kim.page.select("fieldset [checked]")] == ["literal"]

    assert "Tick either labels or" in post(kim, ["literal", "(none)"]).html
    assert "doesn’t fit the question" in post(kim, ["invented"]).html
    assert (stored("error"), Revision.objects.count()) == ([["literal"]], 4)


def test_the_plain_form_takes_a_decimal_comma():
    make_study("[criteria.fit]\nmin = 0\nmax = 10\nstep = 0.1", units=1, systems="a")
    kim = Visitor("kim")
    [box] = kim.page.select(".typed label input")
    assert (box["type"], box["step"]) == ("text", "0.1")
    marker = {kim.page.select_one("[name^=typed-]")["name"]: "", "stay": ""}
    for text, number in (("3,50", 3.5), ("4.0", 4), ("0,3", 0.3), ("0,35", 0.3)):
        kim.submit({box["name"]: text} | marker)
        assert stored("fit") == [number]
    assert "not on the scale" in kim.html


def test_a_rubric_is_text_without_its_points_and_each_item_is_saved_apart():
    make_study(RUBRIC, units=1, systems="a")
    add_items(texts := ["<b>Bold</b> & **plain**", "{{ name }} {number}", "Third"])
    kim = Visitor("kim")
    assert words(kim, ".sheet li > p") == texts
    assert str(POINTS) not in words(kim, "body")[0]
    kim.submit({kim.fields[0]: "yes", kim.fields[2]: "cannot_judge"})
    assert "Some are still undecided" in kim.html
    assert [i["value"] for i in kim.page.select(".sheet [checked]")] == ["yes", "cannot_judge"]
    assert "You are finished" in kim.submit({kim.fields[1]: "no"}).html
    assert stored("checklist", "1", "a") == {"1": 1, "2": 0, "3": None}


def test_two_tabs_conflict_only_over_the_same_item():
    make_study(RUBRIC, units=1, systems="a")
    add_items(["One", "Two"])
    here, there = Visitor("kim"), Visitor("kim")
    first, second = here.fields
    here.save({first: "yes"})
    problems = there.save({first: "no", second: "no"})
    assert ("in another tab" in problems[0], problems[1]) == (True, "")
    assert stored("checklist", "1", "a") == {"1": 1, "2": 0}


def test_a_closed_study_shows_the_values_and_takes_none():
    make_study(RUBRIC + ERRORS, units=2, systems="a")
    add_items(["One"])
    kim = Visitor("kim")
    kim.save(dict(zip(kim.fields, ("no", "literal|7"), strict=True)))
    design("closed = true")
    kim.get(kim.path)
    assert [i["value"] for i in kim.page.select(".item [checked]")] == ["no", "literal", "7"]
    assert kim.page.select(".sheet [type=radio]:not([disabled]), fieldset:not([disabled])") == []


def test_practice_names_only_the_items_that_differ():
    design(RUBRIC + ERRORS)
    answer = {"unit": "p", "question": "q", "role": "practice", "system": "a", "text": "t"}
    load("answers", [answer])
    add_items([f"<Item {n}>" for n in range(1, 41)])
    Answer.objects.update(expected="checklist=2; error=7|literal")
    kim = Visitor("kim")
    attempt = dict.fromkeys(kim.fields, "no") | {kim.fields[-1]: "(none)"}
    kim.submit(attempt | {kim.fields[38]: "yes"})
    assert words(kim, ".feedback :is(.verdict, li)") == [
        "Error · The intended rating is different: literal, 7",
        "Checklist · As intended: 38 of 40. These differ:",
        "<Item 2> Intended: Yes",
        "<Item 39> Intended: No",
    ]
    assert [line["value"] for line in kim.page.select(".feedback li")] == ["2", "39"]
    kim.submit(attempt | {kim.fields[1]: "yes", kim.fields[-1]: ["literal", "7"]})
    assert words(kim, ".feedback .met") == [
        "Error · ✓ As intended: literal, 7",
        "Checklist · ✓ Every item is as intended.",
    ]


def test_the_preview_passes_over_a_unit_of_which_nothing_is_asked(lead):
    make_study(RUBRIC, units=2, systems="a")
    add_items(["Only here"], units=["2"])
    lead.get("/studies/s/preview/")
    assert lead.all(".sheet li > p") == ["Only here"]
    first = Unit.objects.get(key="1").pk
    assert lead.client.get(f"/studies/s/preview/tasks/rate-{first}/").status_code == 404
    assert not Rating.objects.exists()


def test_where_lower_is_better_a_scales_ends_say_so():
    lower = 'better = "lower"\n'
    make_study(f"[criteria.rank]\n{lower}[criteria.harm]\nmax = 50\n{lower}", systems="a")
    kim = Visitor("kim")
    assert words(kim, ".buttons label > span") == ["Best", "Worst", "1 (Best) … 50 (Worst)"]
    assert words(kim, "#guide > dl > dd") == ["Best", "Worst"] * 2
