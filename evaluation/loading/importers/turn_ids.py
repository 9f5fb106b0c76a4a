"""The ids of a transcript's turns: 81, 81-2 and so on, unless other messages have those."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from string import ascii_uppercase
from typing import Any, NamedTuple

from evaluation.loading.importers.transcripts import Message, Turn
from evaluation.loading.messages.parts import as_text
from evaluation.text import clean_text

#: What is no part of an id that a file gave: a branch's ending, or a whole hash.
_HASH = re.compile(r"~[0-9a-f]{6}\Z|\A[0-9a-f]{12}\Z")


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

    @property
    def system_prompt(self) -> str:
        return "\n".join(m["content"] for m in self.history if m["role"] == "system")

    def unprompted(self) -> "Asked":
        return self._replace(history=[m for m in self.history if m["role"] != "system"])


def turn_id(first: str, number: int) -> str:
    return first if number == 1 else f"{first}-{number}"


def asked_in(turn: Turn, follows: str) -> Asked:
    return Asked(turn.columns.get("context") or "", turn.question or "", turn.history, follows)


def chat_name(turns: list[Turn]) -> str:
    """What tells a first turn with no id from those of other chats that open alike."""
    if len(turns) == 1:
        return ""
    hashes = "".join(asked_in(turn, "").stripped().unprompted().hash for turn in turns)
    return hashlib.sha256(hashes.encode()).hexdigest()[:12]


class TurnIds:
    """Finds a turn by its `usual` id, or by its `chat`: a first turn's `chat_name`, or nothing."""

    def __init__(
        self, stored: Iterable[tuple[Any, ...]], options: Iterable[tuple[str, list[str]]] = ()
    ) -> None:
        self.units: dict[str, Asked] = {}
        self._options = dict(options)
        #: Units by the id that a file would give them and their hash, with and without prompts.
        self._same: dict[tuple[str, str], str] = {}
        self._alike: dict[tuple[str, str], str] = {}
        for key, *fields in stored:
            self._add(key, Asked(*fields), names=(key, _HASH.sub("", key)))
        self.stored = set(self.units)
        #: The turns that could not have their usual id.
        self.renamed: dict[str, None] = {}
        #: For a new unit, an earlier one that differs only in its system prompt.
        self.twins: dict[str, str] = {}

    def _add(self, key: str, asked: Asked, *, names: Iterable[str]) -> None:
        self.units[key] = asked
        for name in names:
            self._same.setdefault((name, asked.stripped().hash), key)
            self._alike.setdefault((name, asked.stripped().unprompted().hash), key)

    def same(self, asked: Asked, usual: str, chat: str) -> str | None:
        # A file with ids may meet its units in a study that got them from a file with none.
        hash = asked.stripped().hash
        return self._same.get((usual or chat, hash)) or self._same.get((chat, hash))

    def alike(self, asked: Asked, usual: str, chat: str) -> str | None:
        """The first unit that differs at most in its system prompt."""
        hash = asked.stripped().unprompted().hash
        return self._alike.get((usual or chat, hash)) or self._alike.get((chat, hash))

    def find(self, asked: Asked, usual: str, chat: str) -> str:
        """The id of the unit with these messages, which is added if it is new."""
        if key := self.same(asked, usual, chat):
            return key
        ending = f"~{asked.stripped().hash[:6]}"
        keys = [usual, usual + ending] if usual else []
        unnamed = chat + ending if chat else asked.hash
        key = next((key for key in keys if key not in self.units), unnamed)
        if usual and key != usual:
            self.renamed[key] = None
        if twin := self.alike(asked, usual, chat):
            self.twins[key] = twin
        self._add(key, asked, names=[usual or chat])
        return key

    def find_choice(self, turn: Turn, usual: str) -> str:
        """The id of a turn with options, which are put in the order that its unit has."""
        asked, shown = asked_in(turn, ""), list(map(as_text, turn.columns["options"]))
        branch = f"{usual}~{asked.stripped()._replace(context=repr(sorted(shown))).hash[:6]}"
        for key in (usual, branch):
            if key not in self.units:
                self.units[key], self._options[key] = asked, shown
                self.renamed |= {key: None} if key == branch else {}
                return key
            # The loader may have taken the options out of the question.
            is_same = asked.question.strip().startswith(self.units[key].question.strip())
            if is_same and (order := _order(shown, self._options.get(key, shown))):
                break
        else:
            return branch
        if order != sorted(order):
            correct = order[ascii_uppercase.index(turn.columns["correct"])]
            turn.columns |= {"options": self._options[key], "correct": ascii_uppercase[correct]}
            if turn.reply:
                turn.reply.columns["option_order"] = "|".join(str(at + 1) for at in order)
        return key


def _order(shown: list[str], options: list[str]) -> list[int]:
    """Where each shown option is among the unit's. Nowhere, if they are other options."""
    shown, options = ([clean_text(text).strip() for text in texts] for texts in (shown, options))
    if sorted(shown) != sorted(options):
        # The loader takes labels such as "A) " off.
        pairs = zip(shown, options, strict=False)
        is_same = len(shown) == len(options) and all(a.endswith(f" {b}") for a, b in pairs)
        return list(range(len(shown))) if is_same else []
    places = defaultdict(list)
    for at, text in enumerate(options):
        places[text].append(at)
    return [places[text].pop(0) for text in shown]
