"""Lists of turns, finished chats, and votes on them."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from evaluation.errors import InputError
from evaluation.loading.importers import find_importer
from evaluation.loading.importers.base import InputFile
from evaluation.tables.reading import read_sheet
from evaluation.tables.table import Sheet
from tests.evaluation.loading.importers.files import (
    MT_QUESTION,
    STEPS,
    VOTE,
    answers,
    as_lines,
    chat,
    load_lines,
    said,
    units,
)
from tests.support.studies import export, exported, load

pytestmark = pytest.mark.django_db


def test_mt_benchs_turns_are_units_and_its_choices_trials():
    load_lines("units", [MT_QUESTION | {"score_rubric": "Is it right?"}])
    assert units("key", "follows", "question", "reference", "category", "tags") == [
        ("81", "", "Q", "", "math", {"score_rubric": "Is it right?", "turn": "1"}),
        ("81-2", "81", "R", "r", "math", {"score_rubric": "Is it right?", "turn": "2"}),
    ]
    trials = (["$ERROR$", "b"], [{"content": "c"}, "d"], ["<think>Hm", "f"])
    row = {"question_id": 81, "model_id": "m", "choices": [{"turns": t} for t in trials]}
    warnings = " ".join(load_lines("answers", [row]).warnings)
    assert answers() == [("81", "m", 2, "c"), ("81-2", "m", 2, "d")]
    assert "error are no answers, and were left out: 1 (line 1, choice 1, turn 1)" in warnings
    assert "too: 1 (line 1, choice 1, turn 2)" in warnings


def test_fastchats_error_is_a_failed_call():
    trials = (["ERROR", "b"], ["ERROR is a word.", "ERROR"])
    load_lines("answers", [MT_QUESTION | {"choices": [{"turns": t} for t in trials]}], whose="m")
    assert answers() == [("81", "m", 2, "ERROR is a word.")]


def test_a_chats_models_and_verdicts_are_no_tags():
    fields = {"llm": "m", "checkpoint": "c-5", "bot": "m", "result": "FAIL", "quality": "bad"}
    summary = load_lines("answers", [fields | {"language": "Thai", "messages": chat("Q", "a")}])
    assert answers("system__name", "unit__tags") == [("m", {"language": "Thai"})]
    assert 'Ignored columns: "checkpoint", "bot", "result", "quality"' in summary.notes


@pytest.mark.parametrize("header", ["llm", "Model Name", "모델", "model_id"])
def test_any_header_for_the_system_names_a_chats(header):
    rows = [{header: model, "system": "Be brief.", "messages": chat("Q", model)} for model in "mn"]
    with pytest.raises(InputError, match="itself says whose"):
        load_lines("answers", rows, whose="o")
    load_lines("answers", rows)
    assert answers("system__name", "trial", "text") == [("m", 1, "m"), ("n", 1, "n")]


def test_questions_alone_are_no_answers():
    with pytest.raises(InputError, match=r"no replies\. Load it as units"):
        load_lines("answers", [MT_QUESTION], whose="m")


def test_systems_files_share_units_and_their_verdicts_are_no_tags():
    for system, score in (("m", 9), ("n", 2)):
        row = {"id": 1, "questions": ["Q", "R"], "outputs": [f"{system}1", f"{system}2"]}
        row |= {"query_single": {"judge_score": score}, "helpful": score, "source": "web"}
        summary = load_lines("answers", [row], whose=system)
    assert 'Ignored columns: "query_single", "helpful"' in summary.notes
    assert units("tags") == [{"source": "web", "turn": "1"}, {"source": "web", "turn": "2"}]
    assert answers("unit__key", "text") == [("1", "m1"), ("1-2", "m2"), ("1", "n1"), ("1-2", "n2")]


def test_chats_share_units_as_far_as_their_users_agree():
    chats = {"m": chat("Q", "a", "R", "b"), "n": chat("Q", "c", "S", "d")}
    rows = [{"id": "c", "model": model, "messages": said} for model, said in chats.items()]
    summary = load_lines("answers", rows)
    [_first, _second, (branch, follows)] = units("key", "follows")
    assert (branch[:4], follows) == ("c-2~", "c")
    assert answers("unit__key", "text") == [("c", "a"), ("c-2", "b"), ("c", "c"), (branch, "d")]
    assert branch in summary.warnings[0]


def test_chats_without_ids_meet_where_all_their_questions_agree():
    load("units", "question\nQ")
    files = [("m", "QR"), ("n", "QS"), ("o", "QS"), ("o", "QR"), ("m", "QR"), ("p", "Q")]
    for system, questions in files:
        messages = [message for question in questions for message in chat(question, "a")]
        load_lines("answers", [{"messages": messages}], whose=system)
    load_lines("answers", [{"id": 7, "messages": chat("Q", "a", "S", "a")}], whose="q")
    assert units("question") == ["Q", "Q", "R", "Q", "S"]
    keys = units("key")
    met = "".join(f"{name}{keys.index(key)} " for name, key in answers("system__name", "unit__key"))
    assert met == "m1 m2 n3 n4 o1 o2 o3 o4 p0 q3 q4 "


def imported_ids(rows, **options):
    """The ids that a file's rows would get in the stored study."""
    read_sheet(sheet := Sheet(), as_lines(rows), name="f.jsonl", is_known=bool)
    stored = partial(units, "key", "context", "question", "history", "follows")
    file = InputFile("answers", b"", lambda: sheet, "f", "n", stored, **options)
    return [cells["unit"] for _number, cells in find_importer(file).rows(file).rows]


def test_a_later_file_never_takes_the_id_of_other_messages():
    load_lines("answers", [{"id": 1, "messages": chat("Q", "a", "R", "b")}], whose="m")
    assert imported_ids([{"id": 1, "messages": chat("Q\n", "c", "R", "d")}]) == ["1", "1-2"]
    [first, second] = imported_ids([{"id": 1, "messages": chat("Q", "c", "S", "d")}])
    assert (first, second[:4]) == ("1", "1-2~")
    prompted = [{"id": 1, "messages": [said("system", "Rhyme."), *chat("Q", "c")]}]
    assert imported_ids(prompted, ignored=["history"]) == ["1"]


@pytest.mark.parametrize("ids", [(None, None, None), (1, 2, 1)])
def test_chats_that_open_alike_are_apart_and_a_repeated_chat_is_a_trial(ids):
    chats = [chat("Hi", "a", "R", "b"), chat("Hi", "c", "S", "d"), chat("Hi", "e", "R", "f")]
    rows = [{"id": id, "messages": messages} for id, messages in zip(ids, chats, strict=True)]
    load_lines("answers", [{"messages": chat("Hi", "z")}, *rows], whose="m")
    assert units("question") == ["Hi", "Hi", "R", "Hi", "S"]
    assert answers("trial", "text") == [*((1, text) for text in "zabcd"), (2, "e"), (2, "f")]


TOOL_USE = {"type": "tool_use", "id": "c1", "name": "add", "input": {"a": 1}}
TOOL_RESULT = {"type": "tool_result", "tool_use_id": "c1", "content": "2"}


@pytest.mark.parametrize(
    "steps",
    [
        STEPS,
        [said("assistant", [TOOL_USE]), said("user", [TOOL_RESULT])],
        [
            {"type": "function_call", "call_id": "c1", "name": "add", "arguments": '{"a": 1}'},
            {"type": "function_call_output", "call_id": "c1", "output": "2"},
        ],
    ],
    ids=["openai", "anthropic", "responses"],
)
def test_tool_calls_are_steps_and_no_turns(steps):
    last = said("assistant", [{"type": "text", "text": "2."}], reasoning_content="Hm.")
    load_lines("answers", [{"messages": [*chat("Add."), *steps, last]}], whose="m")
    assert answers("text", "steps", "thinking") == [("2.", STEPS, "Hm.")]


def test_sharegpts_system_prompt_calls_and_unanswered_end():
    call = '{"name": "add", "arguments": {"a": 1}}'
    turns = [("human", "Add."), ("function_call", call), ("observation", "2"), ("gpt", "2.")]
    turns = [{"from": who, "value": text} for who, text in [*turns, ("human", "Thanks.")]]
    summary = load("answers", [{"system": "Be brief.", "conversations": turns}], whose="m")
    [(asks, result)] = answers("steps")
    assert asks["tool_calls"][0]["function"] == {"name": "add", "arguments": '{"a": 1}'}
    assert (result["content"], result["tool_call_id"]) == ("2", asks["tool_calls"][0]["id"])
    assert units("history") == [[said("system", "Be brief.")]]
    assert "no reply were left out: 1 (row 1, turn 2)" in summary.warnings[0]


@pytest.mark.parametrize("completion", ["d", [said("assistant", "d")], chat("Q", "a", "R", "d")])
def test_a_prompt_of_several_messages_is_one_unit(completion):
    rows = [{"model": "m", "prompt": chat("Q", "a", "R"), "completion": completion}]
    load("answers", pd.DataFrame(rows).to_csv(index=False))
    assert units("question", "history", "tags") == [("R", chat("Q", "a"), {})]
    assert answers("text") == ["d"]


def test_arena_hards_system_prompt_stays_with_its_answer():
    reply = said("assistant", {"thought": "Hm.", "answer": "a"})
    messages = [said("system", "You are M."), *chat("Q"), reply]
    load_lines("answers", [{"uid": "u", "ans_id": "x", "model": "m", "messages": messages}])
    assert units("key", "history", "tags") == [("u", [], {})]
    assert answers("text", "thinking", "messages") == [("a", "Hm.", messages[:2])]


def test_one_name_is_refused_for_several_systems():
    rows = [{"model": model, "messages": chat("Q", "a")} for model in "mn"]
    with pytest.raises(InputError, match="itself says whose"):
        load_lines("answers", rows, whose="o")


def test_questions_about_two_images_are_two_units_with_a_warning():
    parts = [[{"type": "image_url", "image_url": {"url": u}}, "What?"] for u in ("a.png", "b.png")]
    summary = load_lines("answers", [{"messages": chat(p, "A cat.")} for p in parts], whose="m")
    assert [(q[:7], q[13:]) for q in units("question")] == [("[image ", ", not shown]\nWhat?")] * 2
    assert "can’t be shown" in summary.warnings[0]


def test_arenas_votes_give_answers_once_and_then_preferences():
    votes = [VOTE, VOTE | {"turn": 1, "winner": "tie (bothbad)"}]
    load_lines("answers", votes)
    assert answers("trial", "text") == [(1, "m1"), (1, "m2"), (1, "n1"), (1, "n2")]
    with pytest.raises(InputError, match="people or models"):
        load_lines("preferences", votes)
    load_lines("preferences", votes, columns=[("assessor", "judge")])
    assert {p["unit"]: p["winner"] for p in export("preferences")} == {
        "81-2": "b",
        "81": "both_bad",
    }


@pytest.mark.parametrize("id", [81, None])
def test_a_vote_goes_to_the_unit_that_its_conversations_became(id):
    load("answers", "unit,question,system,text\n81,Other,m,x\n81,Other,n,y")
    votes, people = [VOTE | {"question_id": id, "turn": 1}], [("assessor", "judge")]
    with pytest.raises(InputError, match="line 1: the study lacks the conversations"):
        load_lines("preferences", votes, columns=people)
    load_lines("answers", votes)
    load_lines("preferences", votes, columns=people)
    [(key, question)] = units("key", "question")[1:2]
    assert ([p["unit"] for p in export("preferences")], question) == ([key], "Q")


def test_a_vote_goes_to_the_trials_that_it_was_on():
    second = VOTE | {"conversation_b": chat("Q", "n1", "R", "n3"), "judge": "lee"}
    load_lines("answers", [VOTE])
    with pytest.raises(InputError, match="line 1: the study lacks the conversations"):
        load_lines("preferences", [second], columns=[("assessor", "judge")])
    load_lines("answers", [VOTE, second])
    load_lines("preferences", [second, VOTE], columns=[("assessor", "judge")])
    trials = {p["assessor"]: (p["trial_a"], p["trial_b"]) for p in export("preferences")}
    assert trials == {"kim": (1, 1), "lee": (1, 2)}


def test_the_lead_can_name_a_chats_system_column():
    rows = [{"bot": bot, "messages": [said("system", bot), *chat("Q", bot)]} for bot in "mn"]
    with pytest.raises(InputError, match="had different system prompts"):
        load_lines("answers", rows, columns=[("system", "bot")])
    load_lines("answers", rows, columns=[("system", "bot"), ("ignore", "system_prompt")])
    assert answers("system__name", "trial", "text") == [("m", 1, "m"), ("n", 1, "n")]


def test_numpys_lists_are_read_with_their_texts_whole():
    chats = [np.array(chat("Q", text)) for text in ("a} {b", "c")]
    vote = VOTE | dict(zip(("conversation_a", "conversation_b"), map(str, chats), strict=True))
    load("answers", pd.DataFrame([vote]).to_csv(index=False).replace("\n ", " "))
    assert answers("text") == ["a} {b", "c"]


@pytest.mark.parametrize(
    ("table", "row"),
    [
        ("units", {"question": "q", "turns": ["a"], "messages": chat("Q", "a")}),
        ("answers", {"unit": 1, "system": "m", "text": "t", "messages": chat("Q")}),
        ("answers", {"unit": 1, "messages": chat("Q"), "gpt-4o": "t", "llama": "u"}),
        ("answers", {"prompt": "q", "model": "m", "completion": "t"}),
        ("answers", {"instruction": "q", "output": "t", "generator": "g", "model": "m"}),
    ],
)
def test_a_plain_table_is_no_tools_file(table, row):
    load("units", "id,question\n1,q")
    assert not [note for note in load_lines(table, [row]).notes if "layout" in note]


@pytest.mark.parametrize("format", ["csv", "json"])
def test_the_exports_of_imported_chats_load_back_as_plain_tables(format, tmp_path):
    messages = [said("system", "You are M."), *chat("Add."), *STEPS, *chat("", "2.", "R", "b")[1:]]
    load_lines("answers", [{"ans_id": "x", "model": "m", "messages": messages}])
    for table in ("units", "answers"):
        (path := tmp_path / f"{table}.{format}").write_bytes(exported(table, format))
        assert not [note for note in load(table, path, "copy").notes if "layout" in note]
        assert export(table, "copy") == export(table)
