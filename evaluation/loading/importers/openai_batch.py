"""The files of OpenAI's Batch API: its requests as units, and its output as their answers."""

from django.utils.translation import gettext as _

from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.records import Record, first_value, has, listed, records
from evaluation.loading.importers.transcript_sheet import TranscriptSheet
from evaluation.loading.importers.transcripts import (
    Reply,
    Transcript,
    Turn,
    prompt_messages,
    reply_of,
    split_turns,
)
from evaluation.loading.messages.lists import parse_messages
from evaluation.loading.messages.parts import Said, first_of
from evaluation.tables.table import Sheet

_ID = "custom_id"


def _is_input(file: InputFile) -> bool:
    sheet = file.sheet()
    return has(sheet, _ID, "url") and isinstance(first_value(sheet, "body"), dict)


def _requests(file: InputFile) -> Sheet:
    sheet = TranscriptSheet(file, source := file.sheet(), id_header=_ID)
    for place, request in records(source, "body"):
        with sheet.reading(place):
            body = request["body"]
            messages = prompt_messages(first_of(body, "messages", "input", "prompt"))
            if instructions := body.get("instructions"):
                messages = [{"role": "system", "content": instructions}, *messages]
            sheet.add(place, Transcript(split_turns([], prompt=messages), request[_ID]))
    return sheet.finish()


def _is_output(file: InputFile) -> bool:
    sheet = file.sheet()
    if not has(sheet, _ID, "response"):
        return False
    response = first_value(sheet, "response")
    if isinstance(response, dict):
        return "status_code" in response or "body" in response
    return has(sheet, "error") and not any(cells.get("response") for _n, cells in sheet.rows)


def _responses(file: InputFile) -> Sheet:
    sheet = TranscriptSheet(file, source := file.sheet(), id_header=_ID)
    for place, result in records(source, "response"):
        with sheet.reading(place):
            response = result.get("response") or {}
            body = response.get("body") or {}
            is_refused = str(response.get("status_code", 200)) != "200"
            if is_refused or not body or result.get("error") or body.get("error"):
                sheet.add_failure(place)
                continue
            for reply in _replies(body):
                sheet.add(place, Transcript([Turn(None, reply)], result[_ID], body.get("model")))
    return sheet.finish()


def _replies(body: Record) -> list[Reply]:
    """The replies of a chat completion, a completion or a response. Several are trials."""
    if "output" in body:
        details = body.get("incomplete_details") or {}
        ends = [(listed(body["output"]), details.get("reason") or body.get("status"))]
    elif "choices" in body:
        ends = [([_message(c)], c.get("finish_reason")) for c in listed(body["choices"])]
    else:
        raise ValueError(_("is no reply in words. Only chats, completions and responses load"))
    # The count is of all the choices together.
    usage = body.get("usage") or {} if len(ends) == 1 else {}
    replies = []
    for items, reason in ends:
        replies.append(reply := reply_of(parse_messages(items) or [Said("assistant")]))
        reply.columns |= {
            "returned_model": body.get("model"),
            "finish_reason": None if reason in ("tool_calls", "function_call") else reason,
            "prompt_tokens": first_of(usage, "prompt_tokens", "input_tokens"),
            "completion_tokens": first_of(usage, "completion_tokens", "output_tokens"),
        }
    return replies or [Reply(None)]


def _message(choice: Record) -> Record:
    return {"content": choice.get("text")} | (choice.get("message") or {}) | {"role": "assistant"}


INPUT = Importer("OpenAI batch input", ("units",), _is_input, _requests, {_ID: "id"})
OUTPUT = Importer("OpenAI batch output", ("answers",), _is_output, _responses, {_ID: "unit"})
