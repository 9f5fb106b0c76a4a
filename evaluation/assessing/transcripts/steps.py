"""Tool calls and their results, without the ids, field names and layout that tell a provider."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from evaluation.asking.neutral_forms import MASK
from evaluation.asking.own_names import Search, mask_found
from evaluation.asking.reasoning import split_reasoning
from evaluation.assessing.blinding import BlindStep
from evaluation.assessing.transcripts.envelopes import (
    ID_FIELDS,
    WRAPPING,
    bare_arguments,
    bare_result,
)
from evaluation.models.messages import Message

#: A provider's id has a digit or a capital, which a name such as call_the_next_function has not.
_PROVIDER_ID = re.compile(
    r"\b(?:(?:call|fc|msg|resp|rs|chatcmpl|function-call)[_-](?=[\w-]{16})(?=[\w-]{0,40}[A-Z\d])"
    r"|(?:srv|mcp)?toolu_|tooluse_)[\w-]+|\bfunctions\.[\w-]+:\d+",
    re.ASCII,
)
_PROVIDER_FIELD = re.compile("|".join(ID_FIELDS))
_WORD = re.compile(r"[\w-]{5,}", re.ASCII)
_MCP_SERVER = re.compile(r"\bmcp__[\w-]{1,64}?__")
_NAMESPACE = re.compile(rf"^(?:functions|default_api)[.:]|^{_MCP_SERVER.pattern}|:\d+$")
_REASONING_TAG = re.compile(
    r"</?(?:\w+:)?(?:think(?:ing)?|thought|reasoning|scratchpad|생각)>|\[/?think\]|◁/?think▷"
    r"|(?:<\|channel\|>\w+|<\|start\|>assistant)|<\|channel>thought|<channel\|>|<[|｜][\w▁]{1,40}[|｜]>"
    r"|\[TOOL_CALLS\]",
    re.IGNORECASE,
)


def calls_in(messages: Iterable[Message]) -> list[Message]:
    return [call for message in messages for call in message.get("tool_calls", ())]


def tool_name(call: Message) -> str:
    name: str = call["function"]["name"]
    return _NAMESPACE.sub("", name) or name


def id_hider(messages: Sequence[Message]) -> Callable[[str], str]:
    """A function that hides these calls' ids in a text, and any other in a provider's form."""
    return partial(mask_found, searches=id_searches(messages))


def id_searches(messages: Sequence[Message]) -> list[Search]:
    """The searches by which `id_hider` hides them."""
    calls = calls_in(messages)
    ids = {call["id"] for call in calls} | {m.get("tool_call_id", "") for m in messages}
    # Some providers number their calls, or name them by a word, such as the tool's name.
    ids = {id for id in ids if not re.fullmatch(r"\d+|[a-z]+", id)} - set(map(tool_name, calls))

    def own_ids(text: str) -> Iterable[re.Match[str]]:
        if not ids or ids.isdisjoint(_WORD.findall(text)):
            return ()
        return (word for word in _WORD.finditer(text) if word[0] in ids)

    return [_PROVIDER_ID.finditer, own_ids]


def blind_steps(
    messages: Sequence[Message], hide: Callable[[str], str], *, with_thinking: bool
) -> tuple[BlindStep, ...]:
    """A step for each call with its result, and for each remark. Calls made at once look alike."""

    def shown(text: str) -> str:
        return _PROVIDER_FIELD.sub(MASK, hide(_MCP_SERVER.sub("", text)))

    steps: list[BlindStep] = []
    waiting: dict[str, deque[int]] = defaultdict(deque)
    # In the order of the calls, for a result that names none.
    unanswered: dict[int, None] = {}
    number = 0
    for message in messages:
        if message["role"] == "tool":
            result, id = shown(bare_result(message["content"])), message.get("tool_call_id", "")
            place = waiting[id].popleft() if waiting[id] else None
            if place is None and not id:
                place = next(iter(unanswered), None)
            if place is not None and place in unanswered:
                del unanswered[place]
                steps[place] = replace(steps[place], result=result)
            else:
                steps.append(BlindStep(result=result))
            continue
        if remark := _remark(message, with_thinking=with_thinking):
            steps.append(BlindStep(remark=shown(remark)))
        for call in calls_in([message]):
            number += 1
            waiting[call["id"]].append(len(steps))
            unanswered[len(steps)] = None
            arguments = shown(_arguments(call))
            steps.append(BlindStep(number, hide(tool_name(call)), arguments))
    return tuple(steps)


def spoken_in(messages: Sequence[Message], *, with_thinking: bool) -> Iterator[str]:
    """What the system itself wrote in its steps, as it is shown."""
    for message in messages:
        if message["role"] != "tool":
            yield _remark(message, with_thinking=with_thinking)
            yield from map(_arguments, calls_in([message]))


def _remark(message: Message, *, with_thinking: bool) -> str:
    """What a system said between its calls."""
    parts = split_reasoning(message["content"])
    said = f"{parts.thinking.strip()}\n\n{parts.answer}" if with_thinking else parts.answer
    return without_tags(WRAPPING.sub("", said))


def without_tags(thinking: str) -> str:
    """Reasoning without the tags that some models write in and around it."""
    return _REASONING_TAG.sub("", thinking).strip()


def _arguments(call: Message) -> str:
    return bare_arguments(tool_name(call), call["function"]["arguments"])
