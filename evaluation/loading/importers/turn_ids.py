"""The ids of a transcript's turns: 81, 81-2 and so on, unless other messages have those."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from evaluation.loading.importers.transcripts import Message, Turn


class Asked(NamedTuple):
    """What makes two turns the same unit."""

    context: str
    question: str
    history: list[Message]
    follows: str

    @property
    def hash(self) -> str:
        """The id that a plain table with no ids gives this unit."""
        later = [{n: value} for n in ("history", "follows") if (value := getattr(self, n))]
        content = json.dumps([self.context, "", self.question, "", "", *later])
        return hashlib.sha256(content.encode()).hexdigest()[:12]

    def stripped(self) -> "Asked":
        """Without the space around its texts, which chat templates trim."""
        history = [message | {"content": message["content"].strip()} for message in self.history]
        return Asked(self.context.strip(), self.question.strip(), history, self.follows)


def turn_id(first: str, number: int) -> str:
    return first if number == 1 else f"{first}-{number}"


class TurnIds:
    def __init__(self, stored: Iterable[tuple[Any, ...]], *, by_history: bool) -> None:
        self._by_history = by_history
        units = list(stored)
        self._known = {key: self._compared(Asked(*fields)) for key, *fields in units}
        #: The ids of those that are named by their hash, by the hash of what is compared.
        self._hashed = {
            self._known[key].stripped().hash: key
            for key, *fields in units
            if key == Asked(*fields).hash
        }
        #: The turns that could not have their usual id.
        self.renamed: dict[str, None] = {}

    def find(self, turn: Turn, usual: str, follows: str) -> tuple[str, Asked]:
        """The turn's id, and its messages as the first unit with that id has them."""
        context = turn.columns.get("context") or ""
        asked = self._compared(Asked(context, turn.question or "", turn.history, follows))
        if "options" in turn.columns:
            # The loader may take the options out of the question, so it alone can compare them.
            return usual, asked
        bare = asked.stripped()
        keys = [usual, f"{usual}~{bare.hash[:6]}"] if usual else []
        # A file with ids may meet its units in a study that got them from a file with none.
        for key in (*keys, self._hashed.get(bare.hash, "")):
            if key in self._known and self._known[key].stripped() == bare:
                return key, self._known[key]
        key = next((key for key in keys if key not in self._known), asked.hash)
        if usual and key != usual:
            self.renamed[key] = None
        if key == asked.hash:
            self._hashed[bare.hash] = key
        self._known.setdefault(key, asked)
        return key, asked

    def _compared(self, asked: Asked) -> Asked:
        return asked if self._by_history else asked._replace(history=[])
