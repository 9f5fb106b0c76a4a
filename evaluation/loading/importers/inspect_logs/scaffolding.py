"""Telling what Inspect's own agents and solvers say to a model from what a user says."""

import re
from collections.abc import Callable
from typing import Any

from evaluation.loading.importers.records import Record, listed
from evaluation.loading.messages.parts import as_text

#: Inspect's own words, which a task's solver may also bring about outside any span of Inspect's.
_DEFAULTS = re.compile(
    r"\s*(?:Your submission was incorrect\."
    r"|Please proceed to the next step using your best judgement"
    r"|Given the following question, initial answer and critique"
    r"|\[CONTEXT COMPACTION SUMMARY\]"
    r"|The \S+ (?:agent has completed its work\.|exceeded its \w+ limit of ))"
)
_SUBMIT = "Submit an answer for evaluation."


class Scaffolding:
    """The messages of a sample that its events trace to a critique or to an agent's loop."""

    def __init__(self, sample: Record, resolve: Callable[[Any], Any]) -> None:
        self._contents: set[str] = set()
        self._ends_in_loop = False
        pool = listed((sample.get("events_data") or {}).get("messages"))
        spans: dict[str | None, Record] = {}
        openings: dict[str | None, str] = {}
        scored: set[str | None] = set()
        for event in listed(sample.get("events")):
            kind, id = event["event"], event.get("span_id")
            if kind == "span_begin":
                spans[event["id"]] = event
            elif kind == "step" and event["action"] == "begin":
                # Older logs have steps for spans.
                spans[None] = event
                openings.pop(None, None)
            elif kind == "score":
                scored.add(id)
            elif kind == "model" and (span := spans.get(id)) and span.get("type") != "scorer":
                refs = event.get("input_refs")
                [last] = [pool[refs[-1][1] - 1]] if refs else event["input"][-1:] or [{}]
                content = as_text(resolve(last.get("content")))
                self._ends_in_loop = _is_loop(span, event, is_scored=id in scored)
                # What a loop opens on was said to it from outside.
                is_later = openings.setdefault(id, content) != content
                is_own = _name(span) == "self_critique" or (self._ends_in_loop and is_later)
                if is_own and last.get("role") == "user":
                    self._contents.add(content)

    def said(self, message: Record, *, is_last: bool) -> bool:
        """Whether this message, which came after the model's first reply, is Inspect's own."""
        if message["role"] != "user" or message.get("source") == "operator":
            return False
        content = as_text(message["content"])
        # A limit may end a loop before it has sent its last message.
        is_unsent = is_last and self._ends_in_loop
        return is_unsent or content in self._contents or bool(_DEFAULTS.match(content))


def _name(span: Record) -> str:
    return str(span["name"]).removeprefix("inspect_ai/")


def _is_loop(span: Record, call: Record, *, is_scored: bool) -> bool:
    """Whether it urges a model on until it submits. A react agent may have any name."""
    can_submit = any(
        tool["name"] == "submit" or tool.get("description") == _SUBMIT
        for tool in listed(call.get("tools"))
    )
    is_agent = span.get("type") == "agent"
    return _name(span) == "basic_agent_loop" or (is_agent and (can_submit or is_scored))
