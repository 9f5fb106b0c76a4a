"""Lists and objects in one cell, as JSON, Python or NumPy prints them.

Python's own parser would join NumPy's ['a' 'b'] into one text.
"""

import ast
import json
import re
import sys
import warnings
from collections import deque
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

#: Numbers stay text, so that an option keeps its spelling, as in 1.50.
Value: TypeAlias = "str | list[Value] | dict[str, Value]"
T = TypeVar("T")

# A text that is never closed is one token too, or each of its quotes would start a new search.
_STRING = r"""(?:'(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?)"""
_TOKEN = re.compile(rf"""{_STRING}|,\s*+dtype=[^(),]*+\)|[\w.+-]++\(?|\S""", re.DOTALL)
_NUMBER = re.compile(r"[+-]?(?:0|[1-9][0-9]*)(\.[0-9]*)?([eE][+-]?[0-9]+)?")
_CONSTANTS = {"True": True, "False": False, "None": None}
_DEEPEST_SPELLED = 4


def parse_literal(text: str) -> Value:
    """A cell whose numbers keep their spelling, or ValueError."""
    value: Value = _Parser(text, _spelled).whole(_DEEPEST_SPELLED)
    return value


def parse_python(text: str) -> object:
    """A cell's value, or ValueError. It may hold objects such as Document(page_content='…')."""
    return _Parser(text, _evaluated, has_objects=True).whole(sys.getrecursionlimit())


class _Parser:
    def __init__(
        self, text: str, bare: Callable[[str], object], *, has_objects: bool = False
    ) -> None:
        self._tokens, self._bare = deque(_TOKEN.findall(text)), bare
        self._has_objects = has_objects

    def whole(self, depth: int) -> Any:
        try:
            value = self._value(depth)
        except (IndexError, SyntaxError) as error:
            raise ValueError(error) from None
        if self._tokens:
            raise ValueError(self._tokens[0])
        return value

    def _value(self, depth: int) -> object:
        token = self._tokens.popleft()
        if token[0] in "'\"":
            return _text(token)
        if depth and token == "array(":
            value = self._value(depth - 1)
            if not self._tokens.popleft().endswith(")"):
                raise ValueError(token)
            return value
        if depth and token in ("[", "("):
            return self._items("]" if token == "[" else ")", lambda: self._value(depth - 1))
        if depth and token == "{":
            return self._pairs("}", lambda: str(self._value(0)), ":", depth)
        if depth and self._has_objects and token[-1] == "(" and token[:-1].isidentifier():
            return {"type": token[:-1]} | self._pairs(")", self._tokens.popleft, "=", depth)
        return self._bare(token)

    def _items(self, closing: str, read: Callable[[], T]) -> list[T]:
        tokens, items, commas = self._tokens, [], set()
        while tokens[0] != closing:
            items.append(read())
            if tokens[0] != closing:
                commas.add(tokens[0] == ",")
            if tokens[0] == ",":
                tokens.popleft()
        # With only some of its commas, a list has lost one, or has a stray quotation mark.
        if len(commas) > 1:
            raise ValueError(closing)
        tokens.popleft()
        return items

    def _pairs(
        self, closing: str, name: Callable[[], str], sign: str, depth: int
    ) -> dict[str, object]:
        def pair() -> tuple[str, object]:
            key = name()
            if self._tokens.popleft() != sign:
                raise ValueError(key)
            return key, self._value(depth - 1)

        pairs = self._items(closing, pair)
        if len(dict(pairs)) != len(pairs):
            raise ValueError(closing)
        return dict(pairs)


def _spelled(token: str) -> str:
    if token not in ("True", "true", "False", "false") and not _NUMBER.fullmatch(token):
        raise ValueError(token)
    return token


def _evaluated(token: str) -> object:
    if token in _CONSTANTS:
        return _CONSTANTS[token]
    if not (number := _NUMBER.fullmatch(token)):
        raise ValueError(token)
    return float(token) if any(number.groups()) else int(token)


def _text(token: str) -> str:
    if len(token) < 2 or token[0] != token[-1]:
        raise ValueError(token)
    if "\\" not in token:
        return token[1:-1]
    try:
        return str(json.loads(token, strict=False))
    except ValueError:
        # Python keeps an unknown escape, such as LaTeX's \sqrt, but warns of it.
        with warnings.catch_warnings(action="ignore"):
            return str(ast.literal_eval(token.replace("\n", "\\n")))
