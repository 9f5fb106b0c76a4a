"""Cells and columns of an answers file that only look like answers, or like their systems."""

import pytest

from evaluation.errors import InputError
from evaluation.models import Answer, System
from tests.support.studies import export, load

pytestmark = pytest.mark.django_db


def predictions(replies, options=("lead", "cork", "gold"), **more):
    return [
        {"question": f"q{key}", "choices": options, "answer": "ABC"[key], "model": "m"}
        | {"response": reply, **more}
        for key, reply in enumerate(replies)
    ]


def outcomes():
    return list(Answer.objects.order_by("id").values_list("outcome", flat=True))


@pytest.mark.parametrize(
    ("base", "more", "chosen"),
    [
        (0, {}, ["1", "2", "3"]),
        (0, {"option_order": "3|1|2"}, ["3", "1", "2"]),
        (1, {}, ["invalid", "1", "2"]),
    ],
)
def test_replies_that_may_count_from_zero_are_asked_about(base, more, chosen):
    rows = predictions([0, 1, 2], **more)
    with pytest.raises(InputError, match="from 0 or 1") as raised:
        load("answers", rows)
    assert (len(raised.value.problems), raised.value.flag) == (1, "--key-base 0 or --key-base 1")
    load("answers", rows, key_base=base)
    assert outcomes() == chosen
    load("answers", export("answers"))
    assert outcomes() == chosen


@pytest.mark.parametrize(
    ("rows", "chosen"),
    [
        (predictions([0, 2, 3]), ["invalid", "2", "3"]),
        (predictions([0, "B", 1]), ["invalid", "2", "1"]),
        (predictions([0, 0], options=("7", "0", "9")), ["2", "2"]),
    ],
)
def test_a_zero_that_is_no_index_is_not_asked_about(rows, chosen):
    load("answers", rows)
    assert outcomes() == chosen


def test_an_option_s_initial_is_left_for_a_reader():
    load("answers", predictions(["F"], options=("True", "False")))
    assert Answer.objects.get().undecided


@pytest.mark.parametrize(
    "failed",
    [
        {"text": "", "error": "429 Too Many Requests"},
        {"text": None, "error_message": "timed out"},
        {"text": "Error code: 429 - {'error': {'message': 'Rate limit reached for gpt-4o'}}"},
        {"text": "$ERROR$"},
    ],
)
def test_a_call_that_ended_in_an_error_is_left_out(failed):
    rows = [
        {"system": "empty", "text": "", "error": "None"},
        {"system": "wrong", "text": "Error code: 429 means too many calls.", "error": "off topic"},
        {"system": "failed", **failed},
    ]
    summary = load("answers", [{"question": "q", **row} for row in rows])
    assert sorted(row["system"] for row in export("answers")) == ["empty", "wrong"]
    assert "left out: 1 (row 3)" in summary.warnings[0]


@pytest.mark.parametrize("prompt", ["You are a tutor", "Answer in one short sentence."])
@pytest.mark.parametrize(("more", "whose"), [({"model": "m"}, None), ({}, "m")])
def test_a_system_prompt_is_not_taken_for_a_system(prompt, more, whose):
    rows = [{"system": prompt, "question": "q", "response": "t", **more}]
    with pytest.raises(InputError, match="reads like a system prompt"):
        load("answers", rows)
    load("answers", rows, columns=[("ignore", "system")], whose=whose)
    assert System.objects.get().name == "m"


@pytest.mark.parametrize("header", ["system_prompt", "error", "gpt-4o reasoning"])
def test_a_column_about_the_call_is_no_system_unasked(header):
    with pytest.raises(InputError, match=f'"{header}": could be a system'):
        load("answers", [{"question": "q", "gpt-4o": "t", header: "Some words here."}])


@pytest.mark.parametrize("header", ["llama-3", "gen", "model_output"])
def test_a_key_beside_a_reply_is_not_the_column_that_is_suggested(header):
    with pytest.raises(InputError, match="could each be text") as raised:
        load("answers", [{"question": "2+2?", "answer": "4", header: "It is 5."}], whose="m")
    assert raised.value.flag == f'--column "text={header}"'
