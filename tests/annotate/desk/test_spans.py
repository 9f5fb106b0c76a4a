"""What the server gives a page that marks errors, and what it stores of that page's values."""

import json

import pytest

from evaluation.models import Answer, Assessor, Criterion, Rating, Revision
from tests.support.conversations import turn_rows
from tests.support.desk import Visitor
from tests.support.spans import marked, spans_criterion, spans_study
from tests.support.studies import design, load, make_study

pytestmark = pytest.mark.django_db

NAMED = "I am Claude 3.5 Sonnet.\r\nIt is 😀 wrng.\rEnd"
SHOWN = "I am […].\nIt is 😀 wrng.\nEnd"


def shown_text(visitor):
    return "".join(visitor.page.select_one(".spans-text").find_all(string=True))


def value(text, *errors):
    """What the page sends for errors that are given by their words and severities."""
    rows = [[text.index(w), text.index(w) + len(w), "", severity] for w, severity in errors]
    return json.dumps(rows, separators=(",", ":"))


def test_identical_answers_each_store_their_own_offsets_and_the_page_gets_none():
    spans_study("\n\n " + NAMED)
    load("answers", [{"unit": 0, "system": "b", "text": NAMED + " \n"}])
    kim = Visitor("kim")
    [name] = kim.fields
    assert shown_text(kim) == SHOWN
    assert kim.save({name: value(SHOWN, ("wrng.\n", "major"), ("am [", "minor"))}) == [""]
    wanted = [("am Claude 3.5 Sonnet", "", "minor"), ("wrng.\r", "", "major")]
    assert marked(answer__system__name="a") == marked(answer__system__name="b") == wanted
    assert [r.data[0]["start"] for r in Rating.objects.order_by("answer")] == [5, 2]

    # The page's own form of the value, out of order and ending within the mask, is no conflict.
    assert kim.save({name: value(SHOWN, ("End", "minor"), ("…", "minor"))}) == [""]
    stored = value(SHOWN, ("[…]", "minor"), ("End", "minor"))
    assert kim.get(kim.path).shown[name] == stored
    assert "Sonnet" not in kim.html
    kim.shown[name] = "[]"
    assert "another tab" in kim.save({name: "cannot_judge"})[0]
    assert kim.reply["outcomes"][0]["stored"] == stored


@pytest.mark.parametrize(
    "bad", ['[[0,4,"","minor"]]', '[[2,2,"","minor"]]', '[[0,1,"x","minor"]]', "[[0,1]]", "3"]
)
def test_a_span_outside_the_shown_text_or_the_criterion_is_invalid(bad):
    spans_study("abc   ")
    kim = Visitor("kim")
    assert all(kim.save({kim.fields[0]: bad}))
    assert not Rating.objects.exists()
    assert kim.save({kim.fields[0]: '[[0,3,"","minor"]]'}) == [""]


def test_a_page_whose_masking_has_changed_is_outdated_but_not_one_that_awaits_a_search():
    spans_study(NAMED)
    kim = Visitor("kim")
    Answer.objects.update(own_names=None)
    assert kim.save({kim.fields[0]: value(SHOWN, ("wrng", "minor"))}) == [""]
    design("mask_names = false")
    assert "was changed" in kim.save({kim.fields[0]: value(SHOWN, ("End", "minor"))})[0]
    assert marked() == [("wrng", "", "minor")]


def test_a_chat_masks_the_names_of_other_turns_and_the_ids_of_calls():
    design(spans_criterion())
    load("units", turn_rows())
    call = {"id": "lookup_77", "type": "function", "function": {"name": "f", "arguments": "{}"}}
    first = {"unit": "c", "system": "a", "text": "Claude ran lookup_77 badly"}
    first["steps"] = [{"role": "assistant", "content": "", "tool_calls": [call]}]
    load("answers", [first, {"unit": "c-2", "system": "a", "text": "I am Claude."}])
    kim = Visitor("kim")
    assert [shown_text(kim)] == kim.texts == ["[…] ran […] badly"]
    assert kim.save({kim.fields[0]: value(kim.texts[0], ("ran […] bad", "major"))}) == [""]
    assert marked() == [("ran lookup_77 bad", "", "major")]


def test_loaded_spans_keep_their_comments_and_offsets_while_others_change():
    spans_study(NAMED + "  ")
    kim = Visitor("kim")
    places = {"in the name": (7, 9), "relabelled": (25, 27), "grown": (33, 35), "beyond": (42, 44)}
    data = [
        {"start": start, "end": end, "label": "", "severity": "minor", "comment": comment}
        for comment, (start, end) in places.items()
    ]
    rated = {"answer": Answer.objects.get(), "criterion": Criterion.objects.get()}
    Rating.objects.create(
        **rated, **Rating.columns(data), assessor=Assessor.objects.get(), origin="file"
    )
    [name] = kim.get(kim.path).fields
    rows = json.loads(kim.shown[name])
    assert [row[1] and SHOWN[row[0] : row[1]] for row in rows] == ["[…]", "It", "wr", None]
    assert "relabelled" not in kim.html

    rows[1][3], rows[2][1] = "major", rows[2][1] + 2
    assert kim.save({name: json.dumps([*rows, [0, 1, "", "minor"]])}) == [""]
    data[1]["severity"], data[2]["end"] = "major", 37
    new = {"start": 0, "end": 1, "label": "", "severity": "minor"}
    assert Rating.objects.get().data == [new, *data]


def test_a_rating_takes_the_time_of_all_its_errors():
    spans_study("a b")
    kim = Visitor("kim")
    kim.save({kim.fields[0]: value("a b", ("a", "minor"))}, seconds=2)
    kim.save({kim.fields[0]: value("a b", ("a", "minor"), ("b", "minor"))}, seconds=30)
    assert Rating.objects.get().seconds == 32


def test_the_plain_form_lists_errors_and_keeps_them_unless_told_otherwise():
    spans_study("one <b> two")
    kim = Visitor("kim")
    [name], path = kim.fields, kim.path
    assert "Marking errors needs JavaScript" in kim.html
    kim.save({name: '[[4,7,"","major"],[null,null,"","minor"]]'})
    listed = [entry.get_text() for entry in kim.get(path).page.select(".spans-stored li")]
    assert listed == ["<b> major", "No place in the text minor"]
    kim.submit({name: kim.page.select_one("fieldset [checked]")["value"]})
    assert (marked(), Revision.objects.count()) == ([("<b>", "", "major"), (None, "", "minor")], 0)
    kim.get(path).submit({name: kim.page.select_one("[data-key=n]")["value"]})
    assert marked() == []


def test_practice_compares_with_stored_offsets():
    spans_study(NAMED, role="practice", expected="33-37 major")
    load("answers", [{"unit": "real", "question": "q", "system": "a", "text": "t"}])
    kim = Visitor("kim")
    for words, verdict in (("wrng", "verdict met"), ("It is", "verdict missed")):
        kim.save({kim.fields[0]: value(SHOWN, (words, "major"))})
        assert verdict in "".join(kim.reply["feedback"].values())


def test_a_study_without_spans_loads_none_of_this():
    make_study()
    assert "spans" not in Visitor("kim").html
