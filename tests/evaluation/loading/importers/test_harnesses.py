"""lm-evaluation-harness, promptfoo, OpenAI's batches, AlpacaEval, RAGAS and Label Studio."""

import json

import pandas as pd
import pytest

from evaluation.errors import InputError
from evaluation.loading.load import load_table
from tests.evaluation.loading.importers.files import (
    CALL,
    LM_SAMPLE,
    REQUEST,
    annotation,
    answers,
    batch_result,
    chat,
    control,
    load_lines,
    promptfoo_result,
    said,
    units,
)
from tests.support.studies import export, load, load_ratings, make_study

pytestmark = pytest.mark.django_db


def test_lm_evals_filters_are_one_answer_and_its_repeats_trials():
    rows = [LM_SAMPLE | {"filter": name, "resps": [["a", "b"]]} for name in ("strict", "loose")]
    load_lines("answers", rows, whose="m")
    assert answers() == [("0", "m", 1, "a"), ("0", "m", 2, "b")]
    assert units("question", "reference", "tags") == [("Why?", "So", {"subject": "law"})]


@pytest.mark.parametrize(
    "prompt",
    [
        "Why?",
        [json.dumps(chat("Why?"))],
        "<|im_start|>system\nYou are Qwen.<|im_end|>\n<|im_start|>user\nWhy?<|im_end|>\n"
        "<|im_start|>assistant\n<think>\n\n</think>\n\n",
        "<|begin_of_text|><|start_header_id|>user<|end_header_id|>\n\nWhy?<|eot_id|>"
        "<|start_header_id|>assistant<|end_header_id|>\n\n",
        "<bos><start_of_turn>user\nWhy?<end_of_turn>\n<start_of_turn>model\n",
        "<s>[INST] <<SYS>>\nBe Llama.\n<</SYS>>\n\nWhy? [/INST]",
        "<｜begin▁of▁sentence｜><｜User｜>Why?<｜Assistant｜><think>\n",
        "[|system|]You are EXAONE.[|endofturn|]\n[|user|]Why?\n[|assistant|]",
        "<|unheard_of|>Person: Why? Machine:",
    ],
    ids=lambda prompt: ascii(prompt)[:20],
)
def test_lm_evals_prompt_loses_its_chat_template(prompt):
    load("answers", [LM_SAMPLE | {"arguments": [[prompt, {"until": []}]]}], whose="m")
    assert units("question", "history") == [("Why?", [])]
    assert answers("text", "steps") == [("So. #### 4", [])]


@pytest.mark.parametrize(
    "template",
    ["<bos><start_of_turn>user\n%s<end_of_turn>\n", "<s>[INST] %s [/INST]", "<|user|>%s</s>"],
)
def test_a_question_keeps_what_only_looks_like_its_templates_markers(template):
    question = "<s>Is</s> <|im_start|>user\n <eos> in <s>this</s>"
    load("answers", [LM_SAMPLE | {"arguments": [[template % question, {}]]}], whose="m")
    assert units("question") == [question]


def test_a_likelihood_task_has_nothing_to_assess():
    row = LM_SAMPLE | {"arguments": {"gen_args_0": {"arg_0": "Why?", "arg_1": " A"}}}
    with pytest.raises(InputError, match="the model wrote nothing to assess"):
        load_lines("answers", [row | {"resps": [[["-2.0", "False"]]]}], whose="m")


RESULTS = [
    promptfoo_result("x:m", "Q", "again", test=1),
    promptfoo_result("x:m", "Q", "first", success=False, error="Expected output to contain 4"),
    promptfoo_result("x:n", json.dumps(chat("Q")), {"n": 4}, column=1),
    promptfoo_result("x:n", "Q", None, test=1, column=1, response={"error": "429"}),
]


@pytest.mark.parametrize(
    ("data", "place"),
    [
        (json.dumps({"evalId": None, "results": {"version": 3, "results": RESULTS}}), "result 4"),
        (json.dumps({"version": 2, "results": RESULTS, "table": {}}, indent=2), "result 4"),
        ("\n".join(map(json.dumps, RESULTS)), "line 4"),
    ],
    ids=["3", "2", "lines"],
)
def test_promptfoos_providers_repeats_and_errors(data, place):
    summary = load_table(slug="s", table="answers", data=data.encode(), file_name="out.json")
    assert units("question", "tags") == [("Q", {})]
    assert [a[1:] for a in answers()] == [
        ("x:m", 1, "first"),
        ("x:m", 2, "again"),
        ("x:n", 1, '{"n": 4}'),
    ]
    assert f"left out: 1 ({place})" in summary.warnings[0]


TOOL_USE = json.dumps({"type": "tool_use", "id": "toolu_1", "name": "add", "input": {}})
ITEMS = [
    {"type": "reasoning", "summary": [{"text": "Hm."}]},
    said("assistant", "4", type="message"),
]


@pytest.mark.parametrize(
    ("response", "stored"),
    [
        (
            {"output": "Thinking: Hm.\n\nSo.\nSignature: Eq=\n\n4\n\n5"},
            ("4\n\n5", "Hm.\n\nSo.", []),
        ),
        ({"output": "Redacted Thinking: Eq=\n\n4"}, ("4", "", [])),
        ({"output": "<thinking>\nHm.\n</thinking>\n\nSignature: Eq=\n\n4"}, ("4", "Hm.", [])),
        ({"output": "Thinking: Hm.\n\n4"}, ("4", "Hm.", [])),
        ({"output": "Reasoning: Hm.\n4", "raw": {"output": ITEMS}}, ("4", "Hm.", [])),
        ({"output": f"Thinking: Hm.\nSignature: Eq=\n\nWait.\n\n{TOOL_USE}"}, ("", "Hm.", ["add"])),
        ({"output": [{"functionCall": {"name": "add", "args": {}}}]}, ("", "", ["add"])),
        ({"output": {"name": "add", "arguments": "{}"}}, ("", "", ["add"])),
        ({"output": 'a\n\n\n{"n": 4}\n\nThinking: b'}, ('a\n\n\n{"n": 4}\n\nThinking: b', "", [])),
    ],
)
def test_promptfoos_reasoning_and_tool_calls_are_no_text(response, stored):
    load_lines("answers", [promptfoo_result("m", "Q", None, response=response)])
    [(text, thinking, steps)] = answers("text", "thinking", "steps")
    assert (text, thinking, [s["tool_calls"][0]["function"]["name"] for s in steps]) == stored


def test_promptfoos_reasoning_with_no_clear_end_is_refused():
    with pytest.raises(InputError, match=r"line 1: .* showThinking: false"):
        load_lines("answers", [promptfoo_result("m", "Q", "Thinking: Hm.\n\nSo.\n\n4")])


def test_promptfoos_templates_are_units_and_its_unlabelled_configurations_systems():
    prompts = [{"raw": f"{verb} Q", "label": verb + " {{q}}"} for verb in ("Say", "Sing")] * 2
    rows = [promptfoo_result("m", "", "a", column=n) | {"prompt": p} for n, p in enumerate(prompts)]
    load_lines("answers", rows)
    assert units("tags") == [{"template": "Say {{q}}"}, {"template": "Sing {{q}}"}]
    assert answers("system__name") == ["m #1", "m #1", "m #2", "m #2"]


@pytest.mark.parametrize("has_provider", [False, True])
def test_promptfoos_first_version_names_the_provider_in_its_prompt(has_provider):
    results = [
        {"prompt": {"raw": "Q", "display": f"[{name}] {{q}}"}, "response": {"output": "a"}}
        | ({"provider": {"id": name}} if has_provider else {})
        for name in ("x:m", "x:n")
    ]
    load_lines("answers", [{"version": 1, "results": results}])
    assert answers("system__name", "unit__tags") == [("x:m", {}), ("x:n", {})]


def test_a_batchs_requests_are_units_and_its_bodies_answers():
    bodies = [{"prompt": "R"}, {"instructions": "Be brief.", "input": "S"}, {"input": chat("T")}]
    more = [REQUEST | {"custom_id": str(n), "body": body} for n, body in enumerate(bodies, 2)]
    load_lines("units", [REQUEST, *more])
    assert units("question") == ["Q", "R", "S", "T"]
    assert units("history")[2] == [said("system", "Be brief.")]
    choices = [
        {"message": said("assistant", None, refusal="No."), "finish_reason": "stop"},
        {"message": said("assistant", None, tool_calls=[CALL]), "finish_reason": "tool_calls"},
    ]
    output = [
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": "Hm."}]},
        said("assistant", [{"type": "output_text", "text": "c"}], type="message"),
    ]
    results = [
        batch_result({"choices": choices}),
        batch_result({"choices": [{"text": "b", "finish_reason": "length"}]}, "2"),
        batch_result({"output": output, "status": "completed", "error": None}, "3"),
        batch_result({}, "4", status=429),
        {"custom_id": "4", "response": None, "error": {"code": "batch_expired"}},
    ]
    summary = load_lines("answers", results, whose="m", columns=[("unit", "custom_id")])
    assert answers("unit__key", "trial", "text", "thinking", "finish_reason") == [
        ("1", 1, "No.", "", "stop"),
        ("2", 1, "b", "", "length"),
        ("3", 1, "c", "Hm.", "completed"),
        ("1", 2, "", "", ""),
    ]
    assert "left out: 2 (line 4; line 5)" in summary.warnings[0]


def test_alpaca_evals_outputs_and_annotations_share_units():
    asked = {"instruction": "Q", "dataset": "koala"}
    load("answers", [asked | {"output": "a", "generator": "m"}])
    pair = {"output_1": "a", "generator_1": "m", "output_2": "b", "generator_2": "n"}
    load("answers", [asked | pair | {"annotator": name, "preference": 2} for name in "xy"])
    assert units("question", "tags") == [("Q", {"dataset": "koala"})]
    assert [answer[1:] for answer in answers()] == [("m", 1, "a"), ("n", 1, "b")]


def test_ragas_contexts_are_documents_and_its_metrics_no_tags():
    row = {"user_input": "Q", "retrieved_contexts": ["It's so."], "response": "a", "recall": 0.5}
    load("answers", pd.DataFrame([row]).to_csv(index=False), whose="m")
    assert answers("documents", "unit__tags") == [([{"title": "", "text": "It's so."}], {})]


def test_label_studios_annotations_are_ratings():
    make_study()
    results = [control("fluency", "choices", ["4 - Good"]), control("why", "textarea", ["Apt."])]
    annotations = [
        annotation(
            {"id": 1, "email": "kim@example.org"}, *results, control("x", "choices", ["Odd"])
        ),
        annotation(2, control("fluency", "rating", 1), was_cancelled=True),
        annotation(3, control("fluency", "number", 2)),
    ]
    data = {"question_id": 2, "model": "b", "score": 0.9}
    summary = load_ratings([{"id": 1, "data": data, "annotations": annotations}])
    columns = ("unit", "system", "assessor", "criterion", "value", "comment", "seconds")
    assert {tuple(rating[name] for name in columns) for rating in export("ratings")} == {
        ("2", "b", "kim@example.org", "fluency", 4, "Apt.", 9.5),
        ("2", "b", "3", "fluency", 2, "", 9.5),
    }
    assert "left out: 1 (row 1, annotation 2)" in " ".join(summary.notes)
    assert 'left out: "x"' in summary.warnings[0]


def load_choices(*choices):
    annotations = [annotation(n, control("acc", "choices", [c])) for n, c in enumerate(choices, 1)]
    return load_ratings([{"data": {"unit": 2, "system": "b"}, "annotations": annotations}])


def test_label_studios_numbered_choices_load_whole_or_not_at_all():
    make_study()
    with pytest.raises(
        InputError, match=r'(?s)annotation 2: "Bad" is not.*3: "1 - 2 slips" is not'
    ):
        load_choices("4", "Bad", "1 - 2 slips")
    summary = load_choices("1 - 0 facts right", "3 - 50% right", "5/5", "2. Poor", "N/A")
    assert sorted(rating["value"] for rating in export("ratings")) == [1, 2, 3, 5]
    assert "left out: 1 (row 1, annotation 5)" in " ".join(summary.notes)
    assert not [warning for warning in summary.warnings if "controls" in warning]


def test_label_studios_flat_export():
    make_study()
    row = {"id": 1, "unit": 2, "system": "b", "annotator": 7, "annotation_id": 1, "lead_time": 3}
    load_ratings([row | {"fluency": [{"rating": 4}]}])
    assert [(r["unit"], r["assessor"], r["value"]) for r in export("ratings")] == [("2", "7", 4)]
