import json

import pytest

from evaluation.errors import InputError
from evaluation.loading.load import load_table
from evaluation.tables import packed as packing
from tests.evaluation.loading.importers.files import (
    AGENT,
    STEPS,
    answers,
    chat,
    inspect_log,
    packed,
    said,
    sample,
    units,
)

pytestmark = pytest.mark.django_db


def load_log(data, name="run.eval", **options):
    return load_table(slug="s", table="answers", data=data, file_name=name, **options)


@pytest.mark.parametrize(
    "write",
    [
        packed,
        lambda log: packed(log, packing.zipfile.ZIP_DEFLATED),
        lambda log: json.dumps(log, indent=2).encode(),
        lambda log: json.dumps(log).encode("utf-16"),
        lambda log: json.dumps({"samples": [], "plan": {}} | log).encode(),
    ],
    ids=["zstandard", "deflate", "json", "utf-16", "reordered"],
)
def test_an_agents_sample_is_a_unit_and_an_answer_with_steps(write):
    data = write(inspect_log(AGENT))
    assert "Read in the layout of Inspect" in load_log(data, "upload").notes
    assert units("question", "history", "reference", "tags") == [
        ("Add.", [said("system", "Be brief.")], "2\ntwo", {"topic": "sums", "answer (tag)": "B"})
    ]
    assert answers("system__name", "text", "thinking", "steps", "returned_model") == [
        ("lab/m", "2.", "Hm.", STEPS, "m-1")
    ]
    assert load_log(data, "upload").tallies["answers"].unchanged == 1


def test_epochs_are_trials_turns_are_chains_and_errors_are_left_out():
    log = inspect_log(
        sample(10, [*chat("Q", "c"), said("user", "R", source="input"), said("assistant", "d")], 2),
        sample(10, chat("Q", "a"), error={"message": "timeout"}),
        sample(9, chat("Given", "Given too", "P", "e"), input=chat("Given", "Given too", "P")),
    )
    summary = load_log(packed(log), whose="mine")
    assert answers() == [("9", "mine", 1, "e"), ("10", "mine", 2, "c"), ("10-2", "mine", 2, "d")]
    assert units("history", "follows") == [(chat("Given", "Given too"), ""), ([], ""), ([], "10")]
    assert "left out: 1 (sample 10, epoch 1)" in summary.warnings[0]


def span(name, *sent, type="solver", tools=()):
    """The events of a solver or an agent that sent the model each of these messages."""
    call = {"event": "model", "span_id": name, "tools": [{"name": tool} for tool in tools]}
    calls = [call | {"input": [said("user", text)]} for text in sent]
    return [{"event": "span_begin", "id": name, "name": name, "type": type}, *calls]


@pytest.mark.parametrize(
    ("told", "events"),
    [
        ("Your submission was incorrect.", []),
        ("Redo.", span("generate", "Q") + span("self_critique", "Judge it.", "Redo.")),
        ("Redo.", span("basic_agent_loop", "Q", "Redo.")),
        ("Redo.", span("helper", "Q", "Redo.", type="agent", tools=["submit"])),
    ],
)
def test_what_scaffolding_says_makes_no_unit_and_is_not_shown(told, events):
    log = inspect_log(sample(1, chat("Q", "draft", told, "final"), target="so", events=events))
    summary = load_log(packed(log))
    assert units("question", "reference") == [("Q", "so")]
    assert answers("text", "steps") == [("final", [said("assistant", "draft")])]
    assert "are steps: 1 (sample 1, epoch 1)" in summary.warnings[0]


@pytest.mark.parametrize("more", [{}, {"choices": ["x", "y"], "target": "A"}])
def test_a_solvers_follow_up_is_a_turn(more):
    log = inspect_log(sample(1, chat("Q", "a", "R", "b"), events=span("ask", "Q", "R"), **more))
    assert load_log(packed(log)).warnings == []
    assert answers("unit__follows", "unit__question", "text") == [("", "Q", "a"), ("1", "R", "b")]


def test_a_user_is_told_from_the_agent_that_it_talks_to():
    events = span("one", "Q", type="agent", tools=["submit"])
    events += span("two", "R", "", type="agent", tools=["submit"])
    events[-1] |= {"input": [], "input_refs": [[0, 2]]}
    pool = {"messages": [said("user", "R"), said("user", "attachment://k")]}
    fields = {"events": events, "events_data": pool, "attachments": {"k": "Redo."}}
    messages = [*chat("Q", "a", "R", "b", "Redo.", "c"), said("user", "Never sent.")]
    messages[1] |= {"source": "input", "model": "m-1"}
    messages[3] |= {"source": "generate"}
    load_log(packed(inspect_log(sample(1, messages, **fields))))
    assert units("question") == ["Q", "R"]
    assert answers("text", "steps") == [("a", []), ("c", [said("assistant", "b")])]


def choice_log(question, options, key, reply):
    asked = chat("Answer this.", f"ANSWER: {reply}")
    return packed(inspect_log(sample(1, asked, input=question, choices=options, target=key)))


def test_another_tasks_choices_get_units_of_their_own():
    for question, key in (("Floats?", "B"), ("Sinks?", "A"), ("Sinks?", "A")):
        load_log(choice_log(question, ["lead", "cork"], key, "B"))
    assert units("question", "correct") == [("Floats?", 2), ("Sinks?", 1)]
    assert [key[:2] for key in answers("unit__key")] == ["1", "1~"]


def test_shuffled_choices_share_a_unit_and_other_choices_do_not():
    load_log(choice_log("Floats?", ["lead", "cork", "gold"], "B", "B"), whose="m")
    load_log(choice_log("Floats?", ["gold", "lead", "cork"], "C", "A"), whose="n")
    load_log(choice_log("Floats?", ["oak", "tin", "iron"], "A", "A"), whose="o")
    assert units("options", "correct") == [
        (["lead", "cork", "gold"], 2),
        (["oak", "tin", "iron"], 1),
    ]
    assert answers("option_order", "outcome") == [("", "2"), ("3|1|2", "3"), ("", "1")]


def test_a_submitted_answer_is_the_text():
    call = {"id": "c", "function": "submit", "arguments": {"answer": "42"}}
    messages = [*chat("Q"), said("assistant", "", tool_calls=[call])]
    messages.append(said("tool", "42", tool_call_id="c", function="submit"))
    load_log(packed(inspect_log(sample(1, messages))))
    assert answers("text") == ["42"]


def test_multiple_choice_goes_to_the_choice_setup():
    asked = chat("Answer this.\n\nFloats?\nA) lead\nB) cork", "ANSWER: B")
    log = inspect_log(sample(1, asked, input="Floats?", choices=["lead", "cork"], target="B"))
    load_log(packed(log))
    assert units("question", "options", "correct") == [("Floats?", ["lead", "cork"], 2)]
    assert answers("setup__name", "outcome") == [("choice", "2")]


def test_a_log_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(packing, "_HARMLESS_BYTES", 10**6)
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        load_log(packed(inspect_log(sample(1, chat("Q", "a" * 10**6)))))
    repeats = sample(1, chat(*["attachment://k"] * 200), attachments={"k": "a" * 10**5})
    with pytest.raises(InputError, match="unpacks to more than 1 MB"):
        load_log(packed(inspect_log(repeats)))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (packed(inspect_log(AGENT))[:-30], "cut short"),
        (packed(inspect_log()), "has no samples"),
        (packed(inspect_log([])), "damaged"),
        (
            packed(inspect_log(sample(1, [said("user", "Q"), {}]))),
            'sample 1, epoch 1: has no "role"',
        ),
    ],
    ids=["cut", "empty", "no sample", "no message"],
)
def test_a_bad_log_is_named(data, cause):
    with pytest.raises(InputError, match=cause):
        load_log(data)
