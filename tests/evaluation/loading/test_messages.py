"""Providers' traces, as they are stored and shown."""

import re

import pytest

from evaluation.assessing.transcripts.envelopes import bare_result
from evaluation.loading.messages.lists import read_messages


def said(role, *parts, **more):
    return {"role": role, "content": list(parts), **more}


def trace(messages):
    """Each call with the result that it got, and all else that was said."""
    stored = read_messages(messages)
    results = {m["tool_call_id"]: bare_result(m["content"]) for m in stored if m["role"] == "tool"}
    calls = [call for message in stored for call in message.get("tool_calls", [])]
    texts = [m["content"] for m in stored if m["role"] != "tool" and m["content"]]
    return [(*call["function"].values(), results[call["id"]]) for call in calls] + texts


def bedrock(id, content, **more):
    return {"toolResult": {"toolUseId": id, "content": [content], **more}}


def vercel(kind, id, **more):
    return {"type": f"tool-{kind}", "toolCallId": id, "toolName": id, **more}


@pytest.mark.parametrize(
    "messages",
    [
        [
            said(
                "assistant", *({"type": "tool_use", "id": n, "name": n, "input": {}} for n in "fg")
            ),
            said(
                "user",
                {"type": "tool_result", "tool_use_id": "f", "content": "1", "is_error": False},
                {"type": "tool_result", "tool_use_id": "g", "content": "No", "is_error": True},
            ),
        ],
        [
            said("assistant", *(vercel("call", n, input={}) for n in "fg")),
            said(
                "tool",
                vercel("result", "g", output={"type": "error-text", "value": "No"}),
                vercel("result", "f", output={"type": "text", "value": "1"}),
            ),
        ],
        [
            said(
                "assistant",
                {"reasoningContent": {"reasoningText": {"text": "Hm.", "signature": "x"}}},
                *({"toolUse": {"toolUseId": n, "name": n, "input": {}}} for n in "fg"),
            ),
            said(
                "user",
                bedrock("g", {"text": "No"}, status="error"),
                bedrock("f", {"json": 1}),
                {"cachePoint": {"type": "default"}},
            ),
        ],
        [
            said(
                "assistant",
                *(f'<tool_call>{{"name": "{n}", "arguments": {{}}}}</tool_call>' for n in "fg"),
            ),
            said("user", *(f"<tool_response>\n{t}\n</tool_response>" for t in ("1", "error: No"))),
        ],
        [
            said("assistant", tool_calls=[{"id": n, "function": n, "arguments": {}} for n in "fg"]),
            said("tool", {"type": "document", "document": {"data": "1"}}, tool_call_id="f"),
            {"role": "tool", "content": "", "tool_call_id": "g", "error": {"message": "No"}},
        ],
    ],
    ids=["anthropic", "vercel", "bedrock", "qwen", "cohere and inspect"],
)
def test_each_call_gets_its_result_or_its_failure(messages):
    assert trace(messages) == [("f", "{}", "1"), ("g", "{}", "error: No")]


def test_geminis_code_is_a_call():
    code = {"executableCode": {"language": "PYTHON", "code": "print(2)"}}
    result = {"codeExecutionResult": {"outcome": "OUTCOME_OK", "output": "2"}}
    assert trace([said("model", code, result)]) == [("code_execution", "print(2)", "2")]


def test_tags_that_answer_no_call_stay_a_users_text():
    text = "<tool_response>1</tool_response>"
    assert trace([said("assistant", "Yes?"), said("user", text)]) == ["Yes?", text]


@pytest.mark.parametrize(
    ("part", "text"),
    [
        ({"type": "document", "title": "T", "source": {"type": "text", "data": "A"}}, "T\nA"),
        ({"type": "document", "source": {"type": "base64", "data": "QQ=="}}, "[document]"),
        ({"document": {"name": "n", "source": {"text": "A"}}}, "A"),
        ({"type": "audio", "audio": {"data": "QQ==", "transcript": "A"}}, "[audio]\nA"),
        ({"type": "image", "text": None}, "[image]"),
        ({"inlineData": {"mimeType": "image/png", "data": "QQ=="}}, "[attachment]"),
        ({"type": "quote", "words": "A"}, '{"words": "A"}'),
    ],
)
def test_only_what_is_no_text_leaves_a_mark(part, text):
    [message] = read_messages([said("user", part)])
    assert re.sub(r" \w{6}, not shown", "", message["content"]) == text


def test_a_tools_own_data_is_no_medium():
    found = {"type": "video", "title": "Cats"}
    [message] = read_messages([said("tool", found)])
    assert message["content"] == '[{"type": "video", "title": "Cats"}]'
