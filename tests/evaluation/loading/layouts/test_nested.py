import json
import shlex

import pandas as pd
import pytest

from evaluation.errors import InputError
from evaluation.loading.load import load_table
from evaluation.models import Answer, Unit
from tests.support.studies import export, load

pytestmark = pytest.mark.django_db


def said(role, content):
    return [{"role": role, "content": content}]


CHATS = [
    {"model": "m", "prompt": said("user", "It's late?"), "output": said("assistant", "No.")},
    {"model": "m", "prompt": said("user", "Why?"), "output": said("assistant", "a\nb")},
]


def first_suggestions(table, content, **options):
    with pytest.raises(InputError, match="holds a list or an object") as raised:
        load(table, content, **options)
    flags = [shlex.split(line.split(", or ")[0]) for line in raised.value.flag.split("\nAnd: ")]
    return [tuple(flag[1].split("=")) for flag in flags]


@pytest.mark.parametrize(
    "file",
    [
        CHATS,
        pd.DataFrame(CHATS).to_csv(index=False),
        [{key: v if key == "model" else json.dumps(v) for key, v in c.items()} for c in CHATS],
    ],
    ids=["json", "pandas csv", "json in json"],
)
def test_messages_are_asked_about_and_the_suggested_paths_give_their_texts(file):
    paths = first_suggestions("answers", file)
    assert not Unit.objects.exists()
    load("answers", file, columns=paths)
    assert [(u.question, u.tags) for u in Unit.objects.order_by("id")] == [
        ("It's late?", {}),
        ("Why?", {}),
    ]
    assert sorted(row["text"] for row in export("answers")) == ["No.", "a\nb"]


def test_a_failed_call_is_never_an_answer():
    load("units", "id,question\n1,q\n2,r")
    body = {"model": "secret-model-2024", "choices": [{"message": said("assistant", "Yes")[0]}]}
    rows = [{"id": 1, "response": body}, {"id": 2, "response": {"error": {"code": 429}}}]
    paths = first_suggestions("answers", rows, whose="m")
    assert paths == [("text", "response.choices.0.message.content")]
    summary = load("answers", rows, whose="m", columns=paths)
    assert [answer.text for answer in Answer.objects.all()] == ["Yes"]
    assert "left out: 1 (row 2)" in summary.warnings[0]


@pytest.mark.parametrize(
    "reply",
    [
        ["Because."],
        [["It's so.", "Yes"]],
        {"final": "Because."},
        json.dumps([{"generated_text": "Because."}]),
        json.dumps([{"type": "text", "text": "Because."}]),
        json.dumps({"model": "llama3", "response": "Because.", "done": True}),
        json.dumps({"candidates": [{"content": {"parts": [{"text": "So."}]}}], "modelVersion": ""}),
        "[{'content': 'Why?', 'role': 'user'}\n {'content': 'So.', 'role': 'assistant'}]",
        "ChatCompletion(id='c-1', choices=[Choice(index=0)], model='gpt-4o')",
        "content='Because.' additional_kwargs={} response_metadata={'model_name': 'gpt-4o'}",
    ],
    ids=lambda reply: str(reply)[:25],
)
def test_what_pandas_writes_of_a_reply_that_is_no_text_is_asked_about(reply):
    file = pd.DataFrame([{"question": "q", "model": "m", "response": reply}]).to_csv(index=False)
    with pytest.raises(InputError, match="holds a list or an object"):
        load("answers", file)
    load("answers", file, keep_json=True)
    assert Answer.objects.get().text == str(reply)


def test_one_python_list_among_texts_is_an_answer():
    load("answers", "question,system,text\nq,m,['a']\nq,n,It prints a list.")
    assert [row["text"] for row in export("answers")] == ["['a']", "It prints a list."]


def test_the_suggested_paths_pass_over_a_system_prompt():
    chat = said("system", "Be brief.") + said("user", "Why?") + said("assistant", "So.")
    paths = first_suggestions("answers", [{"model": "m", "prompt": chat[:2], "output": chat}])
    assert dict(paths) == {"question": "prompt.1.content", "text": "output.2.content"}


def test_a_path_must_lead_to_the_same_role_in_every_row():
    rows = [
        {"prompt": said("user", "Why?")},
        {"prompt": said("system", "Be brief.") + said("user", "How?")},
    ]
    with pytest.raises(InputError, match=r'row 2, .*message of "system" here, but of "user"'):
        load("units", rows, columns=[("question", "prompt.0.content")])
    load("units", rows, columns=[("question", "prompt.-1.content")])
    assert [row["question"] for row in export("units")] == ["Why?", "How?"]


@pytest.mark.parametrize(
    ("table", "row"),
    [
        ("units", {"question": ["first turn", "second turn"]}),
        ("units", {"question": "q", "context": {"title": "t"}}),
        ("units", {"question": "q", "answer": {"aliases": ["x"]}}),
        ("units", {"question": "q", "A": {"text": "x"}, "B": "y", "correct": "A"}),
        ("answers", {"question": "q", "system": {"name": "m"}, "text": "t"}),
        ("answers", {"question": "q", "gpt-4o": ["t"], "llama": "u"}),
        ("sources", {"keyword": "k", "text": ["one", "two"]}),
    ],
)
def test_no_text_column_takes_a_list_or_an_object_unasked(table, row):
    assert len(first_suggestions(table, [row])) == 1


def test_a_path_in_a_system_s_column_keeps_the_system_s_name():
    rows = [{"question": "q", "gpt-4o": {"text": "t"}, "llama": "u"}]
    load("answers", rows, columns=first_suggestions("answers", rows))
    assert {(r["system"], r["text"]) for r in export("answers")} == {
        ("gpt-4o", "t"),
        ("llama", "u"),
    }


def test_json_is_kept_when_the_lead_says_so():
    load("answers", [{"question": "q", "system": "m", "text": {"수": [1, 2]}}], keep_json=True)
    assert Answer.objects.get().text == '{"수": [1, 2]}'


@pytest.mark.parametrize("text", ['{"name": "Kim"}', "[1, 2]", "[a](b)", '{"role": "content":'])
def test_a_text_that_looks_like_json_stays_a_text(text):
    load("answers", [{"question": "q", "system": "m", "text": text, "meta": {"a": [1]}}])
    assert Answer.objects.get().text == text


def test_a_path_may_count_from_the_end_and_must_lead_somewhere():
    rows = [{"chat": [{"n": 1.1, "say": "old"}, {"say": "new"}]}]
    with pytest.raises(InputError, match=r'no row has anything at "chat\.2\.say"'):
        load("units", rows, columns=[("question", "chat.2.say")])
    load("units", rows, columns=[("question", "chat.-1.say"), ("id", "chat.0.n")])
    assert [(row["id"], row["question"]) for row in export("units")] == [("1.1", "new")]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("columns", [["id", "question"], ["question"]])
def test_the_json_that_pandas_writes_by_default_has_a_row_for_each_index(indent, columns):
    frame = pd.DataFrame({"id": [7, 8], "question": ["Who?", "When?"]}, index=[10, 2])
    data = frame[columns].to_json(indent=indent).encode()
    load_table(slug="s", table="units", data=data, file_name="units.json")
    assert [row["question"] for row in export("units")] == ["Who?", "When?"]
