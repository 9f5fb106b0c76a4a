"""The parts that open on a page: reasoning, steps, documents and the messages of a history.

A page holds what is short. A long fold comes without its entries, and the page asks for them, by
the fold's `part` and `ref`, when somebody opens it.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from math import inf
from typing import Any

from evaluation.assessing.blinding import BlindDocument, BlindHistory, BlindMessage, Fold
from evaluation.assessing.transcripts.steps import (
    blind_steps,
    calls_in,
    id_hider,
    tool_name,
    without_tags,
)
from evaluation.models.messages import Message

#: So many characters count for an entry's markup.
_ENTRY_SIZE = 200
_RECENT_MESSAGES = 4
_TOOLS_NAMED = 6


@dataclass(frozen=True)
class Folder:
    """Makes the folds of a unit or a reply. Each returns None where there is nothing to open."""

    ref: str = ""
    #: The characters that a fold may bring to the page.
    room: float = inf
    hide: Callable[[str], str] = str
    with_thinking: bool = False
    #: How many turns before the one that the page is about.
    back: int = 0

    def fold(
        self,
        part: str,
        size: float,
        entries: Callable[[], Iterable[Any]],
        count: int,
        gist: str = "",
    ) -> Fold | None:
        shown = tuple(entries()) if 0 < size <= self.room else ()
        if not shown and size <= self.room:
            return None
        return Fold(part, self.ref, self.back, count, gist, shown)

    def thinking(self, text: str) -> Fold | None:
        text = without_tags(text)
        return self.fold(
            "thinking", len(text), lambda: [BlindMessage("assistant", self.hide(text))], 0
        )

    def steps(self, messages: Sequence[Message]) -> Fold | None:
        calls = calls_in(messages)
        tools = list(dict.fromkeys(map(tool_name, calls)))
        gist = self.hide(", ".join(tools[:_TOOLS_NAMED])) + (", …" if tools[_TOOLS_NAMED:] else "")
        return self.fold(
            "steps",
            size_of(messages),
            lambda: blind_steps(messages, self.hide, with_thinking=self.with_thinking),
            len(calls),
            gist,
        )

    def documents(self, found: Sequence[dict[str, str]]) -> Fold | None:
        size = sum(_ENTRY_SIZE + len(one["title"]) + len(one["text"]) for one in found)
        shown = (
            BlindDocument(self.hide(one["title"].strip()), self.hide(one["text"].strip()))
            for one in found
        )
        return self.fold("documents", size, lambda: shown, len(found))

    def history(self, messages: Sequence[Message]) -> BlindHistory | None:
        """A history as its system message, a fold of what is older, and its last few messages."""
        if not messages:
            return None
        system = list(takewhile(lambda message: message["role"] == "system", messages))
        rest = messages[len(system) :]
        spoken = takewhile(lambda m: not _is_step(m), reversed(rest[-_RECENT_MESSAGES:]))
        recent = list(spoken)[::-1]
        older, hide = rest[: len(rest) - len(recent)], self._hider(messages)
        return BlindHistory(
            system=self.hide("\n\n".join(message["content"] for message in system)),
            older=self.fold("history", size_of(older), lambda: _chat(older, hide), len(older)),
            recent=tuple(_chat(recent, hide)),
        )

    def messages(self, history: Sequence[Message]) -> Iterator[BlindMessage]:
        """A history with nothing folded but its steps."""
        return _chat(history, self._hider(history))

    def _hider(self, history: Sequence[Message]) -> Callable[[str], str]:
        hide_ids = id_hider(history)
        return lambda text: self.hide(hide_ids(text))


def _chat(history: Sequence[Message], hide: Callable[[str], str]) -> Iterator[BlindMessage]:
    """A history's messages, with each run of tool calls and results as one."""
    for is_step, run in groupby(history, key=_is_step):
        if is_step:
            yield BlindMessage("steps", steps=Folder(hide=hide).steps(list(run)))
        else:
            yield from (BlindMessage(message["role"], hide(message["content"])) for message in run)


def size_of(messages: Sequence[Message]) -> int:
    texts = [message["content"] for message in messages]
    texts += (call["function"]["arguments"] for call in calls_in(messages))
    return sum(_ENTRY_SIZE + len(text) for text in texts)


def _is_step(message: Message) -> bool:
    return message["role"] == "tool" or bool(message.get("tool_calls"))
