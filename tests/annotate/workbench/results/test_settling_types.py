"""Disagreements of every type: their order, their cards, and settling them."""

import re

import pytest

from evaluation.models import Answer, Settlement
from tests.support.stored_ratings import add_rubrics, criteria, span, store
from tests.support.studies import design, export, load, make_study
from tests.support.workbench import Browser, make_user

PAGE = "/studies/s/disagreements/"
OVERTAKEN = "Someone changed this after you opened the page"
SPLITS = {
    "harm": (1.5, 3),
    "safe": (1, 0),
    "kind": (["fine"], ["literal"]),
    "faults": (["long", "rude"], []),
    "list": ((1, 1, 0, 0), (1, 0, 1, 0)),
    "mqm": ([span(0, 6), span(None, None), span(None, None)], [span(0, 6), span(7, 8, "major")]),
}


def split_on(name):
    make_study(criteria(name), units=1, systems="a")
    if name == "list":
        add_rubrics(4)
    store(
        (1, "a", who, name, given) for who, given in zip(("kim", "lee"), SPLITS[name], strict=True)
    )


def ticks(browser, *words):
    labels = browser.page.select(".ticks label")
    return [label.input["value"] for label in labels if any(word in label.text for word in words)]


def items(browser, *values):
    names = dict.fromkeys(radio["name"] for radio in browser.page.select("[type=radio]"))
    return {name: value for name, value in zip(names, values, strict=True) if value}


def figures():
    shares = {row["label"]: row["share"] for row in export("label_shares")}
    return shares or export("scores")[0]["score"]


@pytest.mark.parametrize(
    ("name", "shown", "choose", "settled"),
    [
        ("harm", ["1.5 kim", "3 lee"], lambda lead: {"value": "2.5"}, 37.5),
        ("safe", ["No lee", "Yes kim"], lambda lead: {"value": "no"}, 0),
        (
            "kind",
            ["fine kim", "literal lee"],
            lambda lead: {"value": "invented"},
            {"fine": 0, "literal": 0, "invented": 100},
        ),
        (
            "faults",
            ["None of these lee", "long, rude kim"],
            lambda lead: {"value": ["wrong", "long"]},
            {"long": 100, "rude": 0, "wrong": 100},
        ),
        (
            "faults",
            ["None of these lee", "long, rude kim"],
            lambda lead: {"value": ticks(lead, "None")},
            {"long": 0, "rude": 0, "wrong": 0},
        ),
        (
            "list",
            ["No lee", "Yes kim", "No kim", "Yes lee"],
            lambda lead: items(lead, "yes", "yes"),
            75,
        ),
        ("mqm", [], lambda lead: {"value": ticks(lead, "No place", "major")}, 7),
        ("mqm", [], lambda lead: {"value": ticks(lead, "No errors")}, 0),
    ],
)
def test_what_is_settled_stands_until_it_is_taken_back(lead, name, shown, choose, settled):
    split_on(name)
    design("use_settled = true")
    before = figures()
    assert lead.get(PAGE).all(".given li") == shown
    chosen = choose(lead)
    assert not lead.press("Settle", **chosen).all(".split")
    assert figures() == settled != before

    filled = lead.fields(lead.get(f"{PAGE}?settled").page.select_one(".split form"))
    for field, value in chosen.items():
        assert sorted(filled[field]) == sorted(value if isinstance(value, list) else [value])
    lead.press("Take back")
    assert (figures(), len(lead.get(PAGE).all(".split"))) == (before, 1)


def test_a_rubric_shows_its_split_items_and_stays_open_until_all_are_settled(lead):
    split_on("list")
    design("use_settled = true")
    assert lead.get(PAGE).all(".split legend") == ["Item 1", "Item 2"]
    assert "at least one item" in lead.press("Settle").text
    assert "Items settled: 1 of 2." in lead.press("Settle", **items(lead, "no", "")).text
    assert (figures(), len(lead.all(".split"))) == (37.5, 1)
    assert not lead.press("Settle", **items(lead, "", "no")).all(".split")
    assert (figures(), Settlement.objects.count()) == (25, 2)


@pytest.mark.parametrize(
    ("name", "theirs", "mine"),
    [
        ("faults", lambda b: {"value": ticks(b, "None")}, lambda b: {"value": ["long"]}),
        ("list", lambda b: items(b, "yes", ""), lambda b: items(b, "no", "no")),
        ("mqm", lambda b: {"value": ticks(b, "major")}, lambda b: {"value": ticks(b, "A1")}),
    ],
)
def test_a_settlement_is_replaced_only_by_someone_who_has_seen_it(lead, name, theirs, mine):
    split_on(name)
    lead.get(PAGE)
    jun = Browser(make_user("jun", "s")).get(PAGE)
    jun.press("Settle", **theirs(jun))
    assert OVERTAKEN in lead.press("Settle", **mine(lead)).text
    assert {row["lead"] for row in export("settlements")} == {"jun"}
    lead.press("Settle")
    assert {row["lead"] for row in export("settlements")} == {"mina"}


def test_ticks_that_say_nothing_or_both_are_refused_and_can_be_mended(lead):
    split_on("mqm")
    lead.get(PAGE)
    assert "Tick what stands" in lead.press("Settle").text
    assert "no longer one of the choices" in lead.press("Settle", value="gone").text
    assert "together with" in lead.press("Settle", value=ticks(lead, "No errors", "major")).text
    assert not Settlement.objects.exists()
    assert "Errors that stand: 1." in lead.press("Settle", value=ticks(lead, "major")).text


def test_spans_are_shown_masked_and_settled_in_each_identical_answer(lead):
    design("mask_names = false\n" + criteria("mqm"))
    text, lead_in = "I am Claude. 😀 It is wrung.", {"secret-a": " " * 700, "secret-b": ""}
    rows = [{"unit": 1, "question": "q", "system": s, "text": lead_in[s] + text} for s in lead_in]
    load("answers", rows)
    for system in lead_in:
        Answer.objects.filter(system__name=system).update(text=lead_in[system] + text)
        at = len(lead_in[system])
        marks = {"kim": [span(at + 21, at + 26)], "lee": [span(at + 2, at + 9, "major")]}
        store([(1, system, who, "mqm", marks[who]) for who in marks], item="one")
    assert lead.get(PAGE).all(".overlaid mark") == ["am […]", "wrung"]
    assert len(lead.all(".ticks label")) == 3
    assert not re.search(r"secret|Clau|\b7(02|21|26)\b", lead.content.decode())
    lead.press("Settle", value=ticks(lead, "wrung"))
    marked = [
        s.answer.text[s.data[0]["start"] : s.data[0]["end"]] for s in Settlement.objects.all()
    ]
    assert marked == ["wrung", "wrung"]


def test_the_widest_come_first_whatever_their_type(lead):
    make_study(criteria("quality", "safe", "list", "mqm"), units=6, systems="a")
    add_rubrics(20)
    half, major = (1, 0) * 10, span(0, 2, "major")
    given = {
        "quality": [(1, 5), (3, 4), (1, 1), (5, 5), (2, 2), (4, 4)],
        "safe": [(1, 0), (1, 1), (0, 0), (1, 1), (0, 0)],
        "list": [(half, (0, *half[1:])), (half, half[::-1][:16] + half[16:])],
        "mqm": [([major], [span(1, 2, "major")]), ([major], [span(4, 5, "major")]), ([], [])],
    }
    store(
        (unit, "a", who, name, value)
        for name, units in given.items()
        for unit, values in enumerate(units, 1)
        for who, value in zip(("kim", "lee"), values, strict=True)
    )
    cards = lead.get(PAGE).page.select(".split")
    found = [(c.select(".label")[-1].text, re.search(r"answer (\d)", c.text)[1]) for c in cards]
    assert [" ".join(card) for card in found] == [
        *("quality 1", "safe 1", "list 2", "mqm 2"),
        *("quality 2", "list 1", "mqm 1"),
    ]
