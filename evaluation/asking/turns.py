"""Putting a conversation's messages together, for an endpoint and for a chat window."""

from collections.abc import Iterable, Sequence
from typing import Any

from evaluation.asking import templates
from evaluation.models import Answer, Setup, Unit
from evaluation.models.guards.unit_wording import contains_all, prompt_text, wording
from evaluation.models.messages import Message, check_messages


def joined(said: Iterable[Message]) -> list[Message]:
    """The messages in an order that chat templates take.

    Many allow one system message, at the start, and no two in a row from one speaker. So a later
    system message counts as the user's, and a speaker's messages in a row are joined.
    """
    messages: list[Message] = []
    for message in said:
        role, last = message["role"], messages[-1] if messages else None
        if role in ("system", "user") and not message["content"].strip():
            continue
        if role == "system" and last and last["role"] != "system":
            role = "user"
        if last and last["role"] == role != "tool" and not last.get("tool_calls"):
            content = "\n\n".join(filter(None, (last["content"], message["content"])))
            messages[-1] = message | {"role": role, "content": content}
        else:
            messages.append(message | {"role": role})
    return messages


def message_parts(message: Message) -> list[str]:
    """A message's text, and each of its tool calls."""
    functions = (call["function"] for call in message.get("tool_calls", ()))
    calls = (f"{function['name']}({function['arguments']})" for function in functions)
    return list(filter(None, (message["content"], *calls)))


def as_one_text(messages: Sequence[Message]) -> str:
    """The messages as one, for a chat window. Where a model has spoken, each names its speaker."""
    if all(message["role"] in ("system", "user") for message in messages):
        return "\n\n".join(message["content"] for message in messages)
    return "\n\n".join("\n".join([f"[{m['role']}]", *message_parts(m)]) for m in messages)


def turn_words(unit: Unit, setup: Setup) -> list[str]:
    """The unit's texts that the setup sends, its history included."""
    template = setup.template or templates.DEFAULT
    context, statement, *parts = wording(unit, setup.format)
    named = {"{context}": context, "{statement}": statement}
    parts += [text for name, text in named.items() if name in template]
    return [*(message["content"] for message in unit.history), *parts]


def as_recorded(replies: Sequence[Answer], setup: Setup) -> list[Message] | None:
    """What was sent for the last of these replies, and that reply.

    None if the record isn't the conversation as it stands, as after a typo was mended.
    """
    *before, last = replies
    words = [text for reply in replies for text in turn_words(reply.unit, setup)]
    words += [reply.text for reply in before]
    sent: Any = last.messages
    try:
        check_messages(sent)
    except ValueError:
        return None
    if last.kept_for or not sent or sent[-1]["role"] != "user":
        return None
    # Another tool may have sent its replies back with their reasoning.
    replied = {message["content"] for message in sent if message["role"] == "assistant"}
    if replied.issubset(words) and contains_all(prompt_text(sent), words):
        return [*sent, {"role": "assistant", "content": last.text}]
    return None
