import pytest

from evaluation.errors import InputError
from tests.support.studies import export, exported, load

pytestmark = pytest.mark.django_db

HISTORY = [{"role": "system", "content": "Be brief."}]
CALL = {"id": "c1", "type": "function", "function": {"name": "add", "arguments": '{"a": 1}'}}
STEPS = [
    {"role": "assistant", "content": "", "tool_calls": [CALL]},
    {"role": "tool", "content": "2", "tool_call_id": "c1"},
]


@pytest.mark.parametrize("format", ["csv", "json"])
def test_conversations_steps_and_documents_load_back(format, tmp_path):
    first = {"unit": "1", "question": "Add.", "history": HISTORY, "steps": STEPS}
    second = {"unit": "1-2", "question": "Why?", "follows": "1", "documents": ["Sums."]}
    load("answers", [row | {"system": "a", "text": "t"} for row in (first, second)])
    for table in ("units", "answers"):
        (path := tmp_path / f"{table}.{format}").write_bytes(exported(table, format))
        load(table, path, "copy")
    assert [(u["history"], u["follows"]) for u in export("units", "copy")] == [
        (HISTORY, ""),
        ([], "1"),
    ]
    assert [(a["steps"], a["documents"]) for a in export("answers", "copy")] == [
        (STEPS, []),
        ([], [{"title": "", "text": "Sums."}]),
    ]


def test_a_history_in_prose_is_a_tag():
    summary = load("units", "id,question,history\n1,What ails her?,Asthma since 2019\n")
    assert 'Kept as tags: "history"' in summary.notes
    assert export("units")[0]["history"] == "Asthma since 2019"


def test_a_bad_message_is_named():
    with pytest.raises(InputError, match=r"row 1.*history.*role of message 2"):
        load("units", [{"question": "q", "history": [*HISTORY, {"role": "poet", "content": "x"}]}])


TALK = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": "Yes?"}]


@pytest.mark.parametrize(
    "history",
    [
        [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "Yes?"}],
        [["Hi", "Yes?"]],
        [{"user": "Hi", "bot": "Yes?"}],
        [{"role": "user", "parts": [{"text": "Hi"}]}, {"role": "model", "parts": ["Yes?"]}],
        [{"type": "human", "data": {"content": "Hi"}}, {"type": "ai", "content": "Yes?"}],
        [TALK[0], {"role": "assistant", "content": [{"type": "text", "text": "Yes?"}]}],
        "[('human', 'Hi'), ('ai', 'Yes?')]",
        "[{'content': 'Hi', 'role': 'user'}\n {'content': 'Yes?', 'role': 'assistant'}]",
        "[HumanMessage(content='Hi', additional_kwargs={}), AIMessage(content='Yes?')]",
    ],
    ids=lambda history: str(history)[:20],
)
def test_a_history_as_people_write_it(history):
    load("units", [{"question": "q", "history": history}])
    assert export("units")[0]["history"] == TALK


@pytest.mark.parametrize(
    "steps",
    [
        [{"tool": "add", "input": {"a": 1}, "output": 2}],
        "[(AgentAction(tool='add', tool_input={'a': 1}, log=''), '2')]",
        [
            {"role": "assistant", "function_call": CALL["function"]},
            {"role": "function", "content": "2"},
        ],
    ],
    ids=["records", "langchain", "functions"],
)
def test_steps_as_people_write_them(steps):
    load("answers", [{"question": "q", "system": "m", "text": "t", "steps": steps}])
    [call] = (found := export("answers")[0]["steps"])[0]["tool_calls"]
    assert call["function"] == CALL["function"]
    assert found[1:] == [{"role": "tool", "content": "2", "tool_call_id": call["id"]}]


@pytest.mark.parametrize(
    ("documents", "titles"),
    [
        ("['One.' 'Two.']", ["", ""]),
        (
            [{"page_content": "One.", "metadata": {"source": "a"}}, [{"text": "Two."}, 0.9]],
            ["a", ""],
        ),
        ("[Document(metadata={'title': 'a'}, page_content='One.'), ('b', 'Two.')]", ["a", "b"]),
    ],
)
def test_documents_as_people_write_them(documents, titles):
    load("answers", [{"question": "q", "system": "m", "text": "t", "documents": documents}])
    found = export("answers")[0]["documents"]
    assert [(d["title"], d["text"]) for d in found] == [(titles[0], "One."), (titles[1], "Two.")]


def test_a_sound_leaves_a_mark_and_a_warning():
    history = [{"role": "user", "content": [{"type": "input_audio", "input_audio": {"data": ""}}]}]
    summary = load("units", [{"question": "q", "history": history}])
    mark = export("units")[0]["history"][0]["content"]
    assert mark.startswith("[audio ")
    assert f"{mark} stands for each. The first is in row 1." in summary.warnings[0]


def test_a_history_that_lists_no_messages_is_a_tag():
    summary = load("units", [{"question": "What ails her?", "history": ["asthma", "gout"]}])
    assert 'Kept as tags: "history"' in summary.notes


def test_the_same_words_in_another_conversation_are_no_duplicate():
    for first in "ab":
        turns = [{"id": first, "question": first}, {"id": first * 2, "follows": first}]
        summary = load("units", [turns[0], turns[1] | {"question": "Shorter, please."}])
    assert summary.warnings == []
