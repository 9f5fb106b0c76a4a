"""What a load keeps out of the answers, and what it must leave as it was judged."""

import pytest

from annotate.exports.reports import export_report
from evaluation.models import Answer, Rating, Study
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from tests.support.desk import Visitor
from tests.support.studies import design, export, exported, load, make_study

pytestmark = pytest.mark.django_db

THOUGHT = "Hm.\n</think>\n\nTea."


def stored(slug="s"):
    return {row["system"]: (row["text"], row["thinking"]) for row in export("answers", slug)}


def row(system, text, **more):
    return {"unit": 1, "question": "q", "system": system, "text": text, **more}


@pytest.mark.parametrize(
    "rows",
    [
        [row("gpt-a", THOUGHT), row("gpt-b", "Write `</think>`.")],
        [{"unit": 1, "question": "q", "gpt-a": THOUGHT, "gpt-b": "Write `</think>`."}],
    ],
)
def test_reasoning_goes_to_thinking_and_a_second_load_changes_nothing(rows):
    load("answers", rows)
    assert stored() == {"gpt-a": ("Tea.", "Hm."), "gpt-b": ("Write `</think>`.", "")}
    Visitor("kim").finish_all()
    assert load("answers", rows).tallies["answers"].unchanged == 2


def test_a_prompt_sheet_keeps_reasoning_apart():
    design("[systems.app]")
    load("units", [{"id": 1, "question": "q"}])
    load("answers", [{"unit": 1, "system": "app", "prompt_to_copy": "q", "text": THOUGHT}])
    assert stored() == {"app": ("Tea.", "Hm.")}


def test_a_row_that_is_no_answer_is_left_out():
    rows = [
        row("filtered", "Te", finish_reason="CONTENT_FILTER"),
        row("tool", None, finish_reason="tool_calls"),
        row("endless", "<think>Hm, or", finish_reason="length"),
        row("cut", "Mil", finish_reason="model_length"),
        row("retried", "Ju", finish_reason="abort"),
        row("retried", "Juice.", finish_reason="end_turn"),
    ]
    assert "left out: 4" in load("answers", rows).warnings[0]
    assert sorted(Visitor("kim").texts) == ["Juice.", "Mil"]


def test_a_choice_that_is_all_reasoning_counts_as_invalid():
    design('[setups.mc]\nformat = "choice"')
    load("units", [{"id": 1, "question": "q", "option_1": "x", "option_2": "y", "correct": 1}])
    load("answers", [{"unit": 1, "system": "a", "text": "<think>It is (1), or"}])
    assert Answer.objects.values_list("outcome", "thinking").get() == ("invalid", "It is (1), or")


@pytest.fixture
def judged():
    """A study whose assessor read reasoning and a broken-off reply, as 0.1.0 let them."""
    make_study(units=1)
    Answer.objects.filter(system__name="a").update(text=THOUGHT)
    Answer.objects.filter(system__name="b").update(text="Te", finish_reason="content_filter")
    Visitor("kim").finish_all()
    return stored()


def test_loading_a_judged_text_again_leaves_it(judged):
    rows = [
        {"unit": 1, "system": "a", "text": THOUGHT},
        {"unit": 1, "system": "b", "text": "Te", "finish_reason": "content_filter"},
    ]
    assert load("answers", rows).tallies["answers"].unchanged == 2
    assert stored() == judged


def test_an_export_brings_no_reasoning_to_the_assessors_of_another_study(judged):
    for table in ("units", "answers"):
        load(table, exported(table, "csv").decode("utf-8-sig"), "t")
    assert stored("t") == {"a": ("Tea.", "Hm.")}


def test_a_bundle_loads_as_it_was_judged(judged):
    data = export_report(Study.objects.get(), "zip", by="t").data
    load_bundle(open_bundle(data, "s.zip"), slug="t")
    assert (stored("t"), Rating.objects.count()) == (judged, 4)
