"""Reading chat messages and retrieved documents, as tools write them, into the stored form."""

import json
from typing import Any

from evaluation.models.messages import Message
from evaluation.text import clean_text

_ROLES = {"human": "user", "gpt": "assistant", "model": "assistant", "developer": "system"}


def read_messages(value: object) -> Any:
    """The messages in the stored form. What isn't one is left for `check_messages` to name."""
    return [_message(message) for message in value] if isinstance(value, list) else value


def _message(message: object) -> object:
    if not isinstance(message, dict):
        return message
    role, content = str(message.get("role", "")).casefold(), message.get("content") or ""
    read: Message = {"role": _ROLES.get(role, role), "content": _text(content)}
    if isinstance(calls := message.get("tool_calls"), list) and calls:
        read["tool_calls"] = list(map(_call, calls))
    if (call := message.get("tool_call_id")) is not None:
        read["tool_call_id"] = str(call)
    return read


def _call(call: object) -> object:
    if not isinstance(call, dict) or not isinstance(function := call.get("function"), dict):
        return call
    arguments = function.get("arguments", "")
    if not isinstance(arguments, str):
        arguments = json.dumps(arguments, ensure_ascii=False)
    function = {"name": function.get("name"), "arguments": clean_text(arguments)}
    return {"id": str(call.get("id", "")), "type": "function", "function": function}


def read_documents(value: object) -> Any:
    """The documents in the stored form. What isn't one is left for `check_documents` to name."""
    return [_document(document) for document in value] if isinstance(value, list) else value


def _document(document: object) -> object:
    if isinstance(document, dict):
        return {"title": _text(document.get("title") or ""), "text": _text(document.get("text"))}
    return {"title": "", "text": _text(document)}


def _text(value: object) -> object:
    return clean_text(value) if isinstance(value, str) else value
