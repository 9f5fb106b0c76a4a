"""A call's arguments and its result, out of what providers and frameworks put around them."""

import re
from typing import Any

from evaluation.assessing.transcripts.outline import Pairs, outline, read_json
from evaluation.text import repair_text

ID_FIELDS = ("tool_use_id", "toolUseId", "tool_call_id", "toolCallId", "cache_control")
WRAPPING = re.compile(r"</?(?:tool_(?:call|response|result|use_error)|function_(?:calls|results))>")
#: The types of blocks that only a provider writes, and the fields of its own in them.
_PROVIDER_TYPE = re.compile(
    r"\w*tool[-_]result(?:_error)?|\w+_call_output|(?:web_search|web_fetch|\w*code_execution)_result"
)
_BOOKKEEPING = {"type", "id", "call_id", "toolName", "providerOptions", "encrypted_content"}
#: A tool's own data may have these types too, so they go only with the whole envelope.
_PLAIN_TYPE = re.compile(r"(?:input_|output_|error-)?(?:text|json)|content|document")
#: An object that has just one of these is an envelope.
_PAYLOADS = {"result", "output", "response", "content", "text", "value", "json", "document", "data"}
_ERROR_FLAGS = ("is_error", "isError")
_SEARCH_ACTIONS = ("search", "open_page", "find_in_page")
_MOST_ENVELOPES = 8


def bare_arguments(tool: str, text: str) -> str:
    if (value := read_json(text)) is None:
        return text.strip()
    if tool == "web_search" and isinstance(value, Pairs):
        # OpenAI's own search gives its action as the arguments.
        actions = [("type", action) for action in _SEARCH_ACTIONS]
        value = Pairs(pair for pair in value if pair not in actions and pair[1] is not None)
    return outline(_ordered(value)) if value else ""


def bare_result(value: Any, levels: int = _MOST_ENVELOPES) -> str:
    """A result, out of any envelopes. JSON becomes an outline."""
    if isinstance(value, str):
        text = WRAPPING.sub("", repair_text(value)).strip("\r\n")
        if (value := read_json(text)) is None:
            return text
    value = _ordered(value)
    blocks = value if type(value) is list else [value]
    if levels and blocks and all(map(_contents, blocks)):
        return "\n\n".join(_opened(block, levels - 1) for block in blocks)
    return outline(value)


def _opened(envelope: Pairs, levels: int) -> str:
    """What an envelope holds. That the call failed is said in one way."""
    # MCP's structured content mostly repeats its text.
    text = "\n\n".join(dict.fromkeys(bare_result(held, levels) for held in _contents(envelope)))
    fields = dict(envelope)
    failed = any(map(fields.get, _ERROR_FLAGS)) or str(fields.get("type")).startswith("error-")
    return f"error: {text}" if failed else text


def _contents(block: Any) -> list[Any]:
    """What the block holds, if it is only an envelope."""
    if not isinstance(block, Pairs):
        return []
    is_typed = bool(_PLAIN_TYPE.fullmatch(str(dict(block).get("type"))))
    is_marked = is_typed or any(key in _ERROR_FLAGS for key, _entry in block)
    held = [
        (key, entry)
        for key, entry in block
        if key not in _ERROR_FLAGS
        and not (is_typed and key == "type")
        and (key in _PAYLOADS or entry or not is_marked)
    ]
    keys = [key for key, _entry in held if key != "structuredContent"]
    return [entry for _key, entry in held] if len(keys) == 1 and keys[0] in _PAYLOADS else []


def _ordered(value: Any) -> Any:
    """The value with its keys in alphabetical order, and without a provider's own."""
    if not isinstance(value, Pairs):
        return list(map(_ordered, value)) if isinstance(value, list) else value
    kept = [(key, _ordered(entry)) for key, entry in value if key not in ID_FIELDS]
    if any(
        key == "type" and isinstance(kind, str) and _PROVIDER_TYPE.fullmatch(kind)
        for key, kind in kept
    ):
        kept = [
            ("date" if key == "page_age" else key, entry)
            for key, entry in kept
            if key not in _BOOKKEEPING and entry is not None
        ]
    return Pairs(sorted(kept, key=lambda pair: pair[0]))
