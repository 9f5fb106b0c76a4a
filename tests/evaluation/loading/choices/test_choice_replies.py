"""Replies to multiple-choice questions that were asked elsewhere."""

import json
from importlib import import_module

import pytest
from django.core.management import call_command
from django.db.migrations.loader import MigrationLoader

from annotate.hosting.upgrading import finish_upgrade
from evaluation.errors import InputError
from evaluation.generation.pasting import prompt_sheet
from evaluation.generation.reread_choices import read_again
from evaluation.models import Answer, Study, Unit
from evaluation.tables.writing import write_file
from tests.support.studies import (
    PUBLIC_DATA,
    design,
    export,
    exported,
    load,
    needs_public_data,
    read_csv,
)

pytestmark = pytest.mark.django_db

CHOICE = '[setups.choice]\nformat = "choice"'
UNIT = {"id": 1, "question": "Which one floats?", "options": ["lead", "cork", "gold"]}
OTHER = {"id": 2, "question": "Which one rusts?", "options": ["iron", "glass", "wool"]}
NUMBERED = "Which one floats?\n\n(1) lead\n(2) cork\n(3) gold"


def outcomes(slug="s"):
    answers = Answer.objects.filter(unit__study__slug=slug).order_by("id")
    return ["?" if answer.undecided else answer.outcome for answer in answers]


def texts():
    return [row["text"] for row in export("answers")]


def choice_study(slug="s"):
    design(CHOICE, slug)
    load("units", [UNIT | {"correct": "B"}, OTHER | {"correct": "A"}], slug)
    return Study.objects.get(slug=slug)


def reply(text="The answer is (B).", **cells):
    return [{"unit": 1, "system": "m", "text": text, **cells}]


@pytest.mark.parametrize(
    ("cells", "outcome"),
    [
        ({}, "2"),
        ({"option_order": "2|3|1"}, "3"),
        ({"messages": [{"role": "user", "content": "A. lead\nB. cork\nC. gold"}]}, "2"),
        ({"messages": [{"role": "user", "content": [{"text": "Pick one."}]}, 7]}, "2"),
        ({"messages": {"prompt": "Pick one."}}, "2"),
        ({"messages": [{"role": "user", "content": NUMBERED}]}, "?"),
    ],
)
def test_a_letter_names_a_place_unless_the_prompt_numbered_the_options(cells, outcome):
    study = choice_study()
    load("answers", reply(**cells))
    assert outcomes() == [outcome]
    assert read_again(study, undo_model=True, by="t") == 0

    copy = choice_study("copy")
    load("answers", exported("answers", "csv").decode("utf-8-sig"), "copy")
    assert outcomes("copy") == [outcome]
    assert read_again(copy, undo_model=True, by="t") == 0


def test_a_letter_is_undecided_in_a_prompt_sheet():
    design(f"{CHOICE}\n[systems.m]")
    load("units", [UNIT | {"correct": "B"}])
    study = Study.objects.get()
    sheet = read_csv(b"".join(write_file(prompt_sheet(study), "csv")).decode("utf-8-sig"))
    load("answers", [row | {"text": "B"} for row in sheet])
    read_again(study, undo_model=False, by="t")
    assert set(outcomes()) == {"?"}


@pytest.mark.parametrize(("method", "outcome"), [("rules", "2"), ("model", "1"), ("", "1")])
def test_a_reading_by_earlier_rules_is_made_again(method, outcome):
    choice_study()
    load("answers", reply(outcome="1", method=method))
    assert outcomes() == [outcome]
    Answer.objects.update(outcome="1")
    load("answers", reply())
    assert outcomes() == [outcome]


def test_the_upgrade_reads_again_what_the_rules_had_read():
    study = choice_study()
    load("answers", [*reply(trial=1), *reply(trial=2, outcome="3", method="person")])
    Answer.objects.filter(method="rules").update(outcome="invalid", undecided=True)
    name = "0004_read_choices_again"
    apps = MigrationLoader(None).project_state(("evaluation", name)).apps
    import_module(f"evaluation.migrations.{name}").forget_readings(apps, None)
    finish_upgrade()
    assert outcomes() == ["2", "3"]
    assert study.activities.get(by="upgrade").details == {"answers": 1}


def test_a_reply_in_a_fixture_is_read(tmp_path):
    choice_study()
    load("answers", reply("3"))
    stored = Answer.objects.get()
    slot = {"unit": stored.unit_id, "system": stored.system_id, "setup": stored.setup_id}
    fixture = tmp_path / "replies.json"
    fields = slot | {"trial": 2, "text": "B"}
    fixture.write_text(json.dumps([{"model": "evaluation.answer", "fields": fields}]))
    call_command("loaddata", fixture, verbosity=0)
    assert outcomes() == ["3", "2"]


def test_a_key_may_be_the_text_of_two_options():
    load("units", [UNIT | {"options": ["lead", "cork", "cork"], "correct": "cork"}])
    assert Unit.objects.get().correct == 2
    with pytest.raises(InputError, match="more than one option"):
        load("units", [OTHER | {"options": ["Co", "CO"], "correct": "co"}])


@pytest.mark.parametrize("key", ["answer", "target", "gold", "label", "정답", "ground_truth"])
@pytest.mark.parametrize("text", ["response", "generated_text", "model_output"])
@pytest.mark.parametrize("units_first", [False, True])
def test_the_key_beside_a_reply_is_the_key(key, text, units_first):
    rows = [{key: "B", "pred": "C", text: "So (C)."}, {key: "A", "pred": "A", text: "So (A)."}]
    if units_first:
        choice_study()
    units = [{"id": 1}, {"id": 2}] if units_first else [UNIT, OTHER]
    load("answers", [unit | row for unit, row in zip(units, rows, strict=True)], whose="m")
    assert texts() == ["So (C).", "So (A)."]
    assert outcomes() == ["3", "1"]
    assert [unit.correct for unit in Unit.objects.order_by("key")] == [2, 1]


@pytest.mark.parametrize(
    "row",
    [
        UNIT | {"answer": "B"},
        UNIT | {"answer": "cork", "otter": "gold"},
        OTHER | {"answer": "A", "answer_index": 0, "otter": "C"},
        UNIT | {"answer": "B", "prediction": "C"},
        {"question": "Which one floats?", "A": "lead", "B": "cork", "answer": "B"},
        {"question": "Which one floats?\nA. lead\nB. cork", "answer": "B"},
        {"id": 1, "answer": "B", "otter": "C"},
        {"id": 1, "answer": "C", "llm_response": "A"},
        {"question": "Why?", "answer": "It is light.", "response": "It is dry."},
        {"question": "Why?", "answer": "It is light.", "모델 예측": "It is dry."},
        {"question": "Why?", "output": "It is light.", "predicted_output": "It is dry."},
    ],
)
def test_a_column_that_may_be_the_key_is_asked_about(row):
    choice_study()
    with pytest.raises(InputError) as raised:
        load("answers", [row], whose="m")
    assert raised.value.flag.startswith('--column "text=')
    assert texts() == []


@pytest.mark.parametrize(
    ("row", "columns"),
    [
        ({"id": 1, "answer": "B"}, []),
        ({"id": 1, "answer": "C", "run": "x"}, []),
        (UNIT | {"target": "B", "answer": "C"}, []),
        ({"id": 1, "answer": "B", "prediction": "C"}, [("text", "answer")]),
    ],
)
def test_a_column_headed_answer_may_be_the_reply(row, columns):
    choice_study()
    load("answers", [row], whose="m", columns=columns)
    assert texts() == [row["answer"]]


@pytest.mark.parametrize("key", ["target", "ground truth", "expected_output", "true answer"])
def test_a_key_is_no_system(key):
    with pytest.raises(InputError, match=f'"{key}": could be a system'):
        load("answers", [{"question": "Why?", key: "It is light.", "gpt-4o": "It is dry."}])


@pytest.mark.parametrize("header", ["correct", "label"])
def test_marks_for_right_and_wrong_are_not_taken_for_the_key(header):
    rows = [UNIT | {"answer": "B", "response": "C", header: 0}]
    rows += [OTHER | {"answer": "A", "response": "A", header: 1}]
    with pytest.raises(InputError, match="whether each answer was right"):
        load("answers", rows, whose="m")
    load("answers", rows, whose="m", columns=[("ignore", header)])
    assert [unit.correct for unit in Unit.objects.order_by("key")] == [2, 1]


def test_two_keys_that_differ_are_asked_about():
    rows = [UNIT | {"answer": "B", "answer_index": 1}, OTHER | {"answer": "A", "answer_index": 2}]
    with pytest.raises(InputError, match="could each be correct"):
        load("answers", [row | {"response": "A"} for row in rows], whose="m")


@pytest.mark.parametrize(
    ("toml", "setup"),
    [("", "choice"), (f"[setups.free]\n{CHOICE}", "choice"), ("[setups.free]", "free")],
)
def test_replies_beside_their_options_go_to_a_choice_setup(toml, setup):
    design(toml)
    load("answers", [UNIT | {"answer": "B", "response": "C"}], whose="m")
    assert Answer.objects.get().setup.name == setup


@needs_public_data
@pytest.mark.parametrize(
    ("toml", "columns"),
    [
        ("", []),
        (CHOICE, []),
        (CHOICE, [("text", "generated_text")]),
        (CHOICE, [("text", "generated_text"), ("correct", "answer")]),
        (CHOICE, [("text", "generated_text"), ("correct", "answer_index")]),
    ],
)
def test_a_published_result_file_is_read_as_its_authors_read_it(toml, columns):
    path = PUBLIC_DATA / "published-files" / "mmlu-pro.json"
    design(toml)
    load("answers", path, whose="m", columns=columns)
    theirs = [str(ord(row["pred"]) - ord("A") + 1) for row in json.loads(path.read_bytes())]
    assert all(ours in (their, "?") for ours, their in zip(outcomes(), theirs, strict=True))
    assert 46 <= export("accuracy")[0]["accuracy"] <= 52


@pytest.mark.parametrize(("others", "read"), [("ab", "2"), ("12", "?")])
def test_a_small_letter_is_a_place_unless_the_file_answers_by_number(others, read):
    choice_study()
    load("answers", [reply(text, trial=n)[0] for n, text in enumerate(f"b{others}", 1)])
    assert outcomes() == [read, "1", "2"]
