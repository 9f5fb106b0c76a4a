"""Small files in other tools' layouts, and a short way to read back what they stored."""

import io
import json

from evaluation.loading.load import load_table
from evaluation.models import Answer, Unit
from evaluation.tables.packed import zipfile

CALL = {"id": "c1", "type": "function", "function": {"name": "add", "arguments": '{"a": 1}'}}
STEPS = [
    {"role": "assistant", "content": "", "tool_calls": [CALL]},
    {"role": "tool", "content": "2", "tool_call_id": "c1"},
]


def said(role, content, **more):
    return {"role": role, "content": content, **more}


def chat(*texts):
    return [said(("user", "assistant")[at % 2], text) for at, text in enumerate(texts)]


def as_lines(rows):
    return "\n".join(map(json.dumps, rows)).encode()


def load_lines(table, rows, **options):
    return load_table(slug="s", table=table, data=as_lines(rows), file_name="f.jsonl", **options)


def units(*fields):
    return list(Unit.objects.order_by("id").values_list(*fields, flat=len(fields) == 1))


def answers(*fields):
    fields = fields or ("unit__key", "system__name", "trial", "text")
    return list(
        Answer.objects.order_by("system", "trial", "unit").values_list(
            *fields, flat=len(fields) == 1
        )
    )


def sample(id, messages, epoch=1, **more):
    output = {"model": "m-1", "choices": [{"message": messages[-1], "stop_reason": "stop"}]}
    fields = {"id": id, "epoch": epoch, "input": "q", "target": "", "messages": messages}
    return fields | {"output": output} | more


def inspect_log(*samples):
    return {
        "version": 2,
        "status": "success",
        "eval": {"run_id": "r", "task": "t", "model": "lab/m"},
        "samples": list(samples),
    }


def packed(log, method=zipfile.ZIP_ZSTANDARD):
    members = {f"samples/{at}_epoch_1.json": it for at, it in enumerate(log["samples"])}
    members["header.json"] = {key: value for key, value in log.items() if key != "samples"}
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, value in members.items():
            archive.writestr(zipfile.ZipInfo(name), json.dumps(value), method)
    return file.getvalue()


AGENT = sample(
    1,
    [
        said("system", "Be brief."),
        said("user", "attachment://k"),
        said("assistant", "", tool_calls=[{"id": "c1", "function": "add", "arguments": {"a": 1}}]),
        said("tool", "2", tool_call_id="c1", error=None),
        said("user", "\nPlease proceed to the next step using your best judgement.\n"),
        said(
            "assistant", [{"type": "reasoning", "reasoning": "Hm."}, {"type": "text", "text": "2."}]
        ),
    ],
    target=["2", "two"],
    metadata={"topic": "sums", "answer": "B", "judge_score": 1},
    attachments={"k": "Add."},
)
MT_QUESTION = {"question_id": 81, "category": "math", "turns": ["Q", "R"], "reference": ["", "r"]}
LM_SAMPLE = {
    "doc_id": 0,
    "doc": {"question": "Why?", "subject": "law"},
    "target": "So",
    "arguments": {"gen_args_0": {"arg_0": "Why?", "arg_1": {"until": []}}},
    "resps": [["So. #### 4"]],
    "filtered_resps": ["4"],
    "exact_match": 1.0,
}
VOTE = {
    "question_id": 81,
    "model_a": "m",
    "model_b": "n",
    "winner": "model_b",
    "judge": "kim",
    "turn": 2,
    "conversation_a": chat("Q", "m1", "R", "m2"),
    "conversation_b": chat("Q", "n1", "R", "n2"),
}
REQUEST = {"custom_id": "1", "url": "/v1/chat/completions", "body": {"messages": chat("Q")}}


def batch_result(body, id="1", status=200):
    response = {"status_code": status, "body": {"model": "m-1"} | body}
    return {"id": "batch_req_1", "custom_id": id, "response": response, "error": None}


def promptfoo_result(provider, prompt, output, test=0, column=0, **more):
    return {
        "provider": {"id": provider, "label": ""},
        "prompt": {"raw": prompt, "label": "{{q}}"},
        "response": {"output": output},
        "testIdx": test,
        "promptIdx": column,
        "success": True,
    } | more


def annotation(person, *results, **more):
    return {"completed_by": person, "result": list(results), "lead_time": 9.5} | more


def control(name, kind, value):
    return {
        "from_name": name,
        "type": kind,
        "value": {"text" if kind == "textarea" else kind: value},
    }
