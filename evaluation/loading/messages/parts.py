"""A message that is being read, and its parts: texts, reasoning, calls, results and media."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from evaluation.loading.messages.marks import MEDIA, not_shown
from evaluation.models.messages import Message
from evaluation.tables import limits

ARGUMENTS = ("arguments", "args", "input", "tool_input", "parameters", "action")
REASONING = ("reasoning_content", "reasoning", "thinking", "thought")
_RESULTS = ("result", "output", "observation", "response", "results", "outputs")
_CALL = re.compile(r"(\w+_)?(tool_use|call)|tool-call|function")
_RESULT = re.compile(r"\w*(tool_result|call_output)|tool-result")
_MEDIUM_PART = re.compile("(input_)?(image|audio|video|document)(_url)?")
#: Gemini's and Bedrock's parts have no type, but one of these keys.
_KEYED: dict[str, dict[str, str]] = {
    **{key: {"type": "tool_use"} for key in ("functionCall", "function_call", "toolUse")},
    **{
        key: {"type": "tool_use", "name": "code_execution"}
        for key in ("executableCode", "executable_code")
    },
    **{
        key: {"type": "tool_result"}
        for key in (
            *("functionResponse", "function_response", "toolResult"),
            *("codeExecutionResult", "code_execution_result"),
        )
    },
    "reasoningContent": {"type": "reasoning"},
}
_BYTES = ("inlineData", "inline_data", "fileData", "file_data", "blob", "encrypted_content")
_BOOKKEEPING = re.compile("type|thought(_?[sS]ignature)?|cachePoint|cache_control")
_FAILED = ("error", "failed", "OUTCOME_FAILED", "OUTCOME_DEADLINE_EXCEEDED")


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


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def with_parts(said: Said, parts: list[Any]) -> list[Said]:
    """The message with these parts. A tool's result among them cuts it into several."""
    messages = [said]
    for part in parts:
        results = list(_add_part(messages[-1], part))
        messages += [*results, Said(said.role)] if results else []
    return [m for m in messages if m.texts or m.thoughts or m.calls]


def is_step(kind: str) -> bool:
    return kind.endswith("reasoning") or bool(_CALL.fullmatch(kind) or _RESULT.fullmatch(kind))


def is_result(part: object) -> bool:
    return isinstance(part, dict) and bool(_RESULT.fullmatch(str(_typed(part).get("type"))))


def _typed(part: dict[str, Any]) -> dict[str, Any]:
    key = next((key for key in _KEYED if isinstance(part.get(key), dict)), None)
    return part[key] | _KEYED[key] if key else part


def _add_part(said: Said, part: object) -> Iterator[Said]:
    """Add a part of its content to the message, or yield it if it is a tool's result."""
    if not isinstance(part, dict):
        said.texts.append(as_text(part))
        return
    part = _typed(part)
    kind = str(part.get("type") or "")
    if _CALL.fullmatch(kind):
        said.calls.append(read_call(part))
        if first_of(part, *_RESULTS, "error") is not None:
            yield read_result(said.calls[-1][0], first_of(part, *_RESULTS), part)
    elif _RESULT.fullmatch(kind):
        ids = ("tool_use_id", "toolUseId", "call_id", "tool_call_id", "toolCallId", "id")
        yield read_result(first_of(part, *ids), first_of(part, "content", *_RESULTS), part)
    elif kind.endswith(("reasoning", "thinking")) or part.get("thought") is True:
        keys = (*REASONING[:3], "text", "content", "reasoningText")
        thought = None if part.get("redacted") else first_of(part, *keys)
        said.thoughts.append(_texts(thought or part.get("summary")))
    elif (text := _part_text(part)) is not None:
        said.texts.append(text)


def _part_text(part: dict[str, Any]) -> str | None:
    """A part's text, or else its data. Only what is no text leaves a mark."""
    limits.check_nesting(part)
    held = {
        key: it for key, it in part.items() if it is not None and not _BOOKKEEPING.fullmatch(key)
    }
    kind = str(part.get("type") or ("" if "text" in held else " ".join(held)))
    if medium := MEDIA.search(kind):
        text = _text_within(part)
        is_text = text and medium[0] in ("document", "file")
        return text if is_text else f"{not_shown(kind, part)}\n{text}".strip()
    if isinstance(text := first_of(part, "text", "refusal"), str):
        return text
    # Inspect keeps a provider's opaque blocks as "data".
    if held.keys() & _BYTES or kind == "data":
        return not_shown(kind, part)
    return as_text(held.get("json", held)) if held else None


def _text_within(medium: dict[str, Any]) -> str:
    """The text of a document that has one, or a sound's transcript."""
    inner: object = first_of(medium, "document", "source", "audio", "file")
    if (held := first_of(medium, "text", "transcript", "content")) is not None:
        text = "\n".join(said.text for said in with_parts(Said("tool"), as_list(held)))
    elif medium.get("type") == "text":
        text = as_text(medium.get("data"))
    elif not isinstance(inner, dict):
        text = ""
    elif "document" in medium and inner.keys() - {"id"} == {"data"}:
        # Cohere's.
        text = as_text(inner["data"])
    else:
        text = _text_within(inner)
    return f"{medium['title']}\n{text}" if text and medium.get("title") else text


def _texts(value: object) -> str:
    parts = (part.get("text") if isinstance(part, dict) else part for part in as_list(value))
    return "\n".join(map(as_text, parts))


def read_call(call: object) -> tuple[str | None, Any, str]:
    if not isinstance(call, dict):
        return None, None, ""
    id = first_of(call, "call_id", "toolCallId", "toolUseId", "id")
    function = call["function"] if isinstance(call.get("function"), dict) else call
    name = first_of(function, "name", "function", "tool", "toolName")
    if name is None and str(call.get("type")).endswith("_call"):
        name = str(call["type"]).removesuffix("_call")
    arguments = first_of(function, *ARGUMENTS, "code", "queries")
    return None if id is None else str(id), name, as_text(arguments)


def read_result(call: object, content: object, around: dict[str, Any]) -> Said:
    """A tool's message. If what is `around` it says that it failed, so does its text."""
    if isinstance(content, list) and any(map(_is_part, content)):
        texts = [(_part_text(p) or "") if _is_part(p) else as_text(p) for p in content]
    else:
        texts = [as_text(content)]
    if (error := around.get("error")) and error is not True:
        texts.append(as_text(error.get("message", error) if isinstance(error, dict) else error))
    said = Said("tool", texts, answers_call=None if call is None else str(call))
    is_flagged = error or first_of(around, "is_error", "isError")
    if is_flagged or first_of(around, "status", "outcome") in _FAILED:
        said.texts = [as_text({"is_error": True, "content": said.text})]
    return said


def _is_part(part: object) -> bool:
    """Whether this piece of a tool's result is a text or a medium, and not data of its own."""
    if not isinstance(part, dict):
        return False
    held = {key for key, value in part.items() if value is not None}
    if not isinstance(kind := part.get("type"), str):
        # Bedrock's have one key.
        medium = first_of(part, "image", "video", "document")
        is_medium = isinstance(medium, dict) and "source" in medium
        return len(held) == 1 and (is_medium or held <= {"text", "json"})
    if kind.endswith("text"):
        return "text" in held
    has_medium = held & {kind, "data", "base64", "image_url", "file_id"}
    is_medium = bool(has_medium) or isinstance(part.get("source"), dict)
    return is_medium and bool(_MEDIUM_PART.fullmatch(kind))
