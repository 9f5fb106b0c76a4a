"""Reading chat messages and retrieved documents, as tools write them, into the stored form."""

import hashlib
import json
import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from evaluation.models.messages import Message
from evaluation.tables import limits
from evaluation.tables.nested import parse
from evaluation.tables.table import Sheet
from evaluation.text import clean_text

_ROLES = {
    **dict.fromkeys(("human", "prompter"), "user"),
    **dict.fromkeys(("gpt", "chatgpt", "bard", "bing", "model", "ai", "bot"), "assistant"),
    **dict.fromkeys(("chatbot", "function_call", "tool_call"), "assistant"),
    **dict.fromkeys(("function", "observation", "ipython", "function_response"), "tool"),
    "tool_response": "tool",
    "developer": "system",
}
_ASKS = ("user", "human", "question", "query", "prompt")
_REPLIES = ("assistant", "bot", "ai", "gpt", "answer", "response")
_ARGUMENTS = ("arguments", "args", "input", "tool_input", "parameters", "action")
_RESULTS = ("result", "output", "observation", "response")
_REASONING = ("reasoning_content", "reasoning", "thinking", "thought")
_DOCUMENT_TEXTS = ("text", "page_content", "pageContent", "content", "contents", "passage", "body")
_CALL = re.compile(r"(\w+_)?(tool_use|call)|tool-call|function")
_RESULT = re.compile(r"\w*(tool_result|call_output)|tool-result")
_MEDIA = re.compile("image|audio|video|file|document")
_MEDIUM_PART = re.compile("(input_)?(image|audio|video|document)(_url)?")
_NOT_SHOWN = re.compile(r"\[\w+ [0-9a-f]{6}, not shown\]")


@dataclass
class Said:
    """A message that is being read. Unlike a stored one, it has its reasoning."""

    role: str
    texts: list[str] = field(default_factory=list)
    thoughts: list[str] = field(default_factory=list)
    #: Each with its id if it has one, its tool's name, and its arguments.
    calls: list[tuple[str | None, Any, str]] = field(default_factory=list)
    answers_call: str | None = None

    @property
    def text(self) -> str:
        return "\n".join(filter(None, self.texts))

    def stored(self, clean: Callable[[str], str]) -> Message:
        message: Message = {"role": self.role, "content": clean(self.text)}
        if self.calls:
            message["tool_calls"] = [
                {"id": id, "type": "function", "function": {"name": name, "arguments": clean(text)}}
                for id, name, text in self.calls
            ]
        if self.answers_call is not None:
            message["tool_call_id"] = self.answers_call
        return message


def first_of(record: dict[str, Any], *keys: str) -> Any:
    """The first of these values that isn't null. Parquet gives every record every key."""
    return next((record[key] for key in keys if record.get(key) is not None), None)


def as_text(value: object) -> str:
    if isinstance(value, str) or value is None:
        return value or ""
    limits.check_nesting(value)
    return json.dumps(value, ensure_ascii=False)


def read_messages(value: object) -> Any:
    """The messages in the stored form. What isn't a list is left for `check_messages` to name."""
    if not isinstance(value, list):
        return value
    kept = (s for s in parse_messages(value) if s.text or s.calls or not s.thoughts)
    return [said.stored(clean_text) for said in kept]


def parse_messages(items: list[Any]) -> list[Said]:
    """Read messages in any usual form, or raise ValueError. Each result gets its call's id."""
    messages: list[Said] = []
    for number, item in enumerate(items, start=1):
        if not (read := _item(item)):
            raise ValueError(_("message %s needs a role, and a text as its content") % number)
        messages += read
    waiting: deque[str] = deque()
    for number, said in enumerate(messages, start=1):
        for place, (id, name, arguments) in enumerate(said.calls):
            if id is None:
                waiting.append(f"call_{number}_{place + 1}")
                said.calls[place] = (waiting[-1], name, arguments)
        if said.role == "tool" and said.answers_call is None and waiting:
            said.answers_call = waiting.popleft()
        elif said.role != "tool" and not said.calls:
            waiting.clear()
    return messages


def _item(item: object) -> list[Said]:
    """The messages that one item of a list holds: none if it is in no known form."""
    if isinstance(item, list) and len(item) == 2:
        return _pair(*item)
    if not isinstance(item, dict):
        return []
    # LangChain wraps a message, and names its role by its class.
    kind = item["id"][-1:] if isinstance(item.get("id"), list) else []
    if isinstance(inner := first_of(item, "kwargs", "data"), dict) and "content" in inner:
        item = {"type": item.get("type")} | inner | ({"role": kind[0]} if kind else {})
    named = first_of(item, "role", "from", "speaker")
    name = str(named or item.get("type") or "").casefold().removesuffix("message")
    is_message = name in ("human", "user", "ai", "assistant", "system", "tool")
    if named or (is_message and "content" in item):
        return _message(name, item)
    if name.endswith("reasoning") or _CALL.fullmatch(name) or _RESULT.fullmatch(name):
        # OpenAI's Responses API lists these beside the messages.
        return _with_parts(Said("assistant"), [item])
    if first_of(item, "tool", "name", "function") and first_of(item, *_ARGUMENTS) is not None:
        return _with_parts(Said("assistant"), [item | {"type": "tool_use"}])
    return _pair(first_of(item, *_ASKS), first_of(item, *_REPLIES))


def _pair(first: object, second: object) -> list[Said]:
    """A question and its reply, a role and its text, or LangChain's action and its result."""
    if isinstance(first, dict) and first.get("tool"):
        return _with_parts(Said("assistant"), [first | {"type": "tool_use", "result": second}])
    if not isinstance(first, str) or not isinstance(second, str | None):
        return []
    if first in ("system", "user", "human", "assistant", "ai"):
        return _message(first, {"content": second})
    return [Said("user", [first]), *([] if second is None else [Said("assistant", [second])])]


def _message(name: str, message: dict[str, Any]) -> list[Said]:
    said = Said(_ROLES.get(name, name))
    content = first_of(message, "content", "value", "text", "parts", "message", "refusal")
    if said.role == "tool":
        call = message.get("tool_call_id")
        return [_result(call, content, message.get("error"))]
    calls = first_of(message, "tool_calls", "function_call") or []
    if name in ("function_call", "tool_call"):
        # ShareGPT's calls are JSON in the text.
        calls = parse(as_text(content)) or []
        content = None if calls else content
    if isinstance(content, dict) and "answer" in content:
        # Arena-Hard's replies.
        message, content = content, content["answer"]
    if isinstance(thought := first_of(message, *_REASONING), str):
        said.thoughts.append(thought)
    media = [key for key in ("audio", "images") if message.get(key)]
    parts = [*_listed(content), *({"type": key, key: message[key]} for key in media)]
    messages = _with_parts(said, parts) or [said]
    # LangChain repeats as calls what is among the parts.
    known = {id for id, _name, _arguments in messages[-1].calls} - {None}
    messages[-1].calls += [call for call in map(_call, _listed(calls)) if call[0] not in known]
    return messages


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _with_parts(said: Said, parts: list[Any]) -> list[Said]:
    """The message with these parts. A tool's result among them cuts it into several."""
    messages = [said]
    for part in parts:
        results = list(_add_part(messages[-1], part))
        messages += [*results, Said(said.role)] if results else []
    return [m for m in messages if m.texts or m.thoughts or m.calls]


def _add_part(said: Said, part: object) -> Iterator[Said]:
    """Add a part of its content to the message, or yield it if it is a tool's result."""
    if not isinstance(part, dict):
        said.texts.append(as_text(part))
        return
    kind = str(part.get("type") or "")
    # Gemini's parts have no type.
    call = first_of(part, "functionCall", "function_call")
    response = first_of(part, "functionResponse", "function_response")
    if call or _CALL.fullmatch(kind):
        said.calls.append(_call(call or part))
        if any(part.get(key) is not None for key in (*_RESULTS, "error")):
            yield _result(said.calls[-1][0], first_of(part, *_RESULTS), part.get("error"))
    elif isinstance(response, dict) or _RESULT.fullmatch(kind):
        part = response if isinstance(response, dict) else part
        id = first_of(part, "tool_use_id", "call_id", "tool_call_id", "toolCallId", "id")
        yield _result(id, first_of(part, "content", *_RESULTS), None)
    elif kind.endswith(("reasoning", "thinking")) or part.get("thought") is True:
        keys = ("summary",) if part.get("redacted") else (*_REASONING[:3], "text", "content")
        said.thoughts.append(_texts(first_of(part, *keys) or part.get("summary")))
    elif isinstance(text := first_of(part, "text", "refusal"), str) and not _MEDIA.search(kind):
        said.texts.append(text)
    else:
        said.texts.append(not_shown(kind, part))


def _texts(value: object) -> str:
    parts = (part.get("text") if isinstance(part, dict) else part for part in _listed(value))
    return "\n".join(map(as_text, parts))


def _call(call: object) -> tuple[str | None, Any, str]:
    if not isinstance(call, dict):
        return None, None, ""
    id = first_of(call, "call_id", "toolCallId", "id")
    function = call["function"] if isinstance(call.get("function"), dict) else call
    name = first_of(function, "name", "function", "tool", "toolName")
    if name is None and str(call.get("type")).endswith("_call"):
        name = str(call["type"]).removesuffix("_call")
    return None if id is None else str(id), name, as_text(first_of(function, *_ARGUMENTS))


def _result(call: object, content: object, error: object) -> Said:
    said = Said("tool", answers_call=None if call is None else str(call))
    if isinstance(content, list) and content and all(map(_is_part, content)):
        said.texts += [
            _texts(p) if "text" in p["type"] else not_shown(p["type"], p) for p in content
        ]
    else:
        said.texts.append(as_text(content))
    if error:
        said.texts.append(
            as_text(error.get("message", error) if isinstance(error, dict) else error)
        )
    return said


def _is_part(part: object) -> bool:
    """Whether this piece of a tool's result is a text or a medium, and not data of its own."""
    if not isinstance(part, dict) or not isinstance(kind := part.get("type"), str):
        return False
    return "text" in part if kind.endswith("text") else bool(_MEDIUM_PART.fullmatch(kind))


def not_shown(kind: str, part: object) -> str:
    """What stands for an image or the like. Its digest keeps two images' questions apart."""
    found = _MEDIA.search(kind)
    digest = hashlib.sha256(ascii(part).encode()).hexdigest()[:6]
    return f"[{found[0] if found else 'attachment'} {digest}, not shown]"


def warn_of_media(sheet: Sheet, place: str, text: str) -> None:
    """Warn, once in a file, if the text has a mark in the place of an image or the like."""
    if ", not shown]" in text and (mark := _NOT_SHOWN.search(text)):
        warning = _("Warning: images, sounds and attached files can’t be shown to assessors.")
        if not any(known.startswith(warning) for known in sheet.warnings):
            more = _("A mark such as %(mark)s stands for each. The first is in %(place)s.")
            sheet.warnings.append(f"{warning} {more % {'mark': mark[0], 'place': place}}")


def read_documents(value: object) -> Any:
    """The documents in the stored form. What isn't one is left for `check_documents` to name."""
    return [_document(document) for document in value] if isinstance(value, list) else value


def _document(document: object) -> object:
    if isinstance(document, list) and len(document) == 2:
        # A document with its score, or a title with its text or its sentences.
        first, second = document
        is_scored = isinstance(first, dict) or isinstance(second, int | float)
        document = first if is_scored else {"title": first, "text": second}
    if isinstance(document, str):
        document = {"text": document}
    if not isinstance(document, dict):
        return document
    # LangChain and LlamaIndex wrap it.
    if isinstance(inner := first_of(document, "kwargs", "node"), dict):
        document = inner
    about = first_of(document, "metadata", "meta")
    names = (about if isinstance(about, dict) else {}) | document
    title = next(filter(None, map(names.get, ("title", "source", "file_name", "url"))), "")
    if (text := first_of(document, *_DOCUMENT_TEXTS, "snippet")) is None:
        return None
    text = "\n".join(said.text for said in _with_parts(Said("tool"), _listed(text)))
    return {"title": clean_text(as_text(title)), "text": clean_text(text)}
