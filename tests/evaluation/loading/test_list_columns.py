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
        load("units", [{"question": "q", "history": [*HISTORY, {"role": "bard", "content": "x"}]}])
