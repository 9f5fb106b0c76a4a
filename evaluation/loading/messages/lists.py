"""A list of messages, in any usual form."""

import re
from collections import deque
from typing import Any

from django.utils.translation import gettext as _

from evaluation.loading.messages.parts import (
    ARGUMENTS,
    REASONING,
    Said,
    as_list,
    as_text,
    first_of,
    is_result,
    is_step,
    read_call,
    read_result,
    with_parts,
)
from evaluation.tables.nested import parse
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
        messages += _untagged(messages[-1], read) if messages else read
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


def _untagged(before: Said, read: list[Said]) -> list[Said]:
    """Qwen's and Hermes' results, which are tags in a text. The tags `before` become calls."""
    rest, results = _tagged(read[0].text, "tool_response")
    was_called = before.role == "tool" or before.calls or "<tool_call>" in before.text
    is_answer = read[0].role in ("user", "tool") and not read[0].answers_call and not read[1:]
    if rest or not (results and was_called and is_answer and before.role in ("assistant", "tool")):
        return read
    if before.role == "assistant":
        text, written = _tagged(before.text, "tool_call")
        calls = [read_call(parse(call)) for call in written]
        if calls and all(name for _id, name, _arguments in calls):
            before.texts, before.calls = [text], before.calls or calls
    return [Said("tool", [result]) for result in results]


def _tagged(text: str, tag: str) -> tuple[str, list[str]]:
    """What is outside these tags, and what each pair of them holds."""
    pieces = re.split(f"</?{tag}>", text)
    return "".join(pieces[::2]).strip(), [piece.strip() for piece in pieces[1::2]]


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
    if is_step(name):
        # OpenAI's Responses API lists these beside the messages.
        return with_parts(Said("assistant"), [item])
    if first_of(item, "tool", "name", "function") and first_of(item, *ARGUMENTS) is not None:
        return with_parts(Said("assistant"), [item | {"type": "tool_use"}])
    return _pair(first_of(item, *_ASKS), first_of(item, *_REPLIES))


def _pair(first: object, second: object) -> list[Said]:
    """A question and its reply, a role and its text, or LangChain's action and its result."""
    if isinstance(first, dict) and first.get("tool"):
        return with_parts(Said("assistant"), [first | {"type": "tool_use", "result": second}])
    if not isinstance(first, str) or not isinstance(second, str | None):
        return []
    if first in ("system", "user", "human", "assistant", "ai"):
        return _message(first, {"content": second})
    return [Said("user", [first]), *([] if second is None else [Said("assistant", [second])])]


def _message(name: str, message: dict[str, Any]) -> list[Said]:
    said = Said(_ROLES.get(name, name))
    content = first_of(message, "content", "value", "text", "parts", "message", "refusal")
    if said.role == "tool":
        call = first_of(message, "tool_call_id", "toolCallId", "tool_use_id")
        if not any(map(is_result, as_list(content))):
            return [read_result(call, content, message)]
        results = with_parts(said, as_list(content))
        if call is not None and results[0].answers_call is None:
            results[0].answers_call = str(call)
        return results
    calls = first_of(message, "tool_calls", "function_call") or []
    if name in ("function_call", "tool_call"):
        # ShareGPT's calls are JSON in the text.
        calls = parse(as_text(content)) or []
        content = None if calls else content
    if isinstance(content, dict) and "answer" in content:
        # Arena-Hard's replies.
        message, content = content, content["answer"]
    if isinstance(thought := first_of(message, *REASONING, "tool_plan"), str):
        said.thoughts.append(thought)
    media = [key for key in ("audio", "images") if message.get(key)]
    parts = [*as_list(content), *({"type": key, key: message[key]} for key in media)]
    messages = with_parts(said, parts) or [said]
    # LangChain repeats as calls what is among the parts.
    known = {id for id, _name, _arguments in messages[-1].calls} - {None}
    messages[-1].calls += [call for call in map(read_call, as_list(calls)) if call[0] not in known]
    return messages
