"""A conversation as importers hand it over, and cutting a list of messages into its turns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from evaluation.asking.reasoning import split_reasoning
from evaluation.loading.messages.lists import parse_messages
from evaluation.loading.messages.parts import Said, as_text
from evaluation.tables.nested import parse
from evaluation.text import repair_text

#: A message in the stored form.
Message = dict[str, Any]


@dataclass
class Reply:
    #: None if the call failed.
    text: str | None
    #: The answer's other columns, such as `steps` and `finish_reason`.
    columns: dict[str, Any] = field(default_factory=dict)


@dataclass
class Turn:
    #: None in a file that has only the ids of units that the study has.
    question: str | None
    reply: Reply | None = None
    history: list[Message] = field(default_factory=list)
    #: The unit's other columns, such as `reference`.
    columns: dict[str, Any] = field(default_factory=dict)


@dataclass
class Transcript:
    turns: list[Turn]
    #: Without one, each turn's id is the hash of its content.
    id: object = None
    system: object = None
    #: Without one, it is the next that this system has for the first turn.
    trial: int | None = None
    #: What the file says of the whole conversation, from `unit_tags`.
    tags: dict[str, str] = field(default_factory=dict)


def split_turns(messages: list[Any], *, prompt: Sequence[Any] = ()) -> list[Turn]:
    """A turn for each user's message that was replied to, or that ends the list.

    `prompt` was given to the system, so all before its last question is history.
    """
    given = parse_messages(list(prompt))
    asked = max((at for at, said in enumerate(given) if said.role == "user"), default=len(given))
    history = given[:asked]
    exchanges: list[tuple[list[Said], Said, list[Said]]] = []
    for said in [*given[asked:], *parse_messages(messages)]:
        if said.role == "user":
            if exchanges and not exchanges[-1][2]:
                history, unanswered, _none = exchanges.pop()
                history.append(unanswered)
            exchanges.append((history, said, []))
            history = []
        elif said.role == "system" and exchanges and not exchanges[-1][2]:
            exchanges[-1][0].append(said)
        elif said.role == "system" or not exchanges:
            history.append(said)
        else:
            exchanges[-1][2].append(said)
    return [
        Turn(repair_text(ask.text), reply_of(replies) if replies else None, _stored(before))
        for before, ask, replies in exchanges
    ]


def reply_of(messages: list[Said]) -> Reply:
    """The last text, after its steps. An agent that ends on a tool gave an empty answer."""
    last = messages[-1]
    has_text = last.role == "assistant" and not last.calls
    steps = messages[:-1] if has_text else messages
    for step in (step for step in steps if step.role == "assistant"):
        parts = split_reasoning(step.text)
        step.texts, step.thoughts = [parts.answer], [*step.thoughts, parts.thinking]
    thoughts = [thought for said in messages for thought in said.thoughts if thought.strip()]
    columns = {
        "steps": _stored([s for s in steps if s.text or s.calls or s.role != "assistant"]),
        "thinking": repair_text("\n\n".join(thoughts)),
    }
    return Reply(repair_text(last.text) if has_text else "", columns)


def text_of(value: object) -> str | None:
    """The text of a turn that is written as a text or as {"content": …}. Null stays null."""
    if isinstance(value, dict):
        value = parse_messages([value | {"role": "user"}])[-1].text
    if isinstance(value, list):
        raise TypeError(value)
    return None if value is None else repair_text(as_text(value))


def _stored(messages: list[Said]) -> list[Message]:
    return [said.stored(repair_text) for said in messages]


def without_system_prompt(turn: Turn) -> None:
    """Keep a system prompt that is one system's own with its answer, and out of the unit."""
    share_history(turn, [message for message in turn.history if message["role"] != "system"])


def share_history(turn: Turn, shared: list[Message]) -> None:
    """Leave the unit only these messages. The answer records all that it was given."""
    if turn.reply and shared != turn.history:
        turn.reply.columns["messages"] = [*turn.history, {"role": "user", "content": turn.question}]
    turn.history = shared


def prompt_messages(prompt: object) -> list[Any]:
    """The messages of a prompt that is a text, a list of messages, or such a list as JSON."""
    chat = parse(prompt) if isinstance(prompt, str) else prompt
    if isinstance(chat, list) and any(isinstance(m, dict) and "role" in m for m in chat):
        return chat
    if not isinstance(prompt, str):
        raise TypeError(prompt)
    return [{"role": "user", "content": prompt}]
