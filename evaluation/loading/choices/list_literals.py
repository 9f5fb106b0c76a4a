"""Lists and objects in one cell, as JSON, Python or NumPy prints them."""

import ast
import json
import re
import warnings
from collections import deque
from collections.abc import Callable
from typing import TypeAlias, TypeVar

#: Numbers stay text, so that an option keeps its spelling, as in 1.50.
Value: TypeAlias = "str | list[Value] | dict[str, Value]"
T = TypeVar("T")

_STRING = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_TOKEN = re.compile(rf"""{_STRING}|array\(|,\s*dtype=[^()]*\)|[\w.+-]+|\S""", re.DOTALL)
_BARE = re.compile(r"[+-]?(0|[1-9]\d*)(\.\d*)?([eE][+-]?\d+)?|[Tt]rue|[Ff]alse")
_DEEPEST = 4


def parse_literal(text: str) -> Value:
    """Parse the cell, or raise ValueError. Python would join NumPy's ['a' 'b'] into one text."""
    tokens = deque(_TOKEN.findall(text))
    try:
        value = _value(tokens, _DEEPEST)
    except (IndexError, SyntaxError):
        raise ValueError(text) from None
    if tokens:
        raise ValueError(text)
    return value


def _value(tokens: deque[str], depth: int) -> Value:
    token = tokens.popleft()
    if depth and token == "array(":
        value = _value(tokens, depth - 1)
        if not tokens.popleft().endswith(")"):
            raise ValueError(token)
        return value
    if depth and token in ("[", "("):
        return _items(tokens, "]" if token == "[" else ")", lambda: _value(tokens, depth - 1))
    if depth and token == "{":
        pairs = _items(tokens, "}", lambda: _pair(tokens, depth - 1))
        if len(dict(pairs)) != len(pairs):
            raise ValueError(token)
        return dict(pairs)
    return _scalar(token)


def _items(tokens: deque[str], closing: str, read: Callable[[], T]) -> list[T]:
    items: list[T] = []
    commas: set[bool] = set()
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


def _pair(tokens: deque[str], depth: int) -> tuple[str, Value]:
    name = _scalar(tokens.popleft())
    if tokens.popleft() != ":":
        raise ValueError(name)
    return name, _value(tokens, depth)


def _scalar(token: str) -> str:
    if _BARE.fullmatch(token):
        return token
    if len(token) < 2 or token[0] not in "'\"":
        raise ValueError(token)
    if "\\" not in token:
        return token[1:-1]
    try:
        return str(json.loads(token, strict=False))
    except ValueError:
        with warnings.catch_warnings():
            # Python keeps an unknown escape, such as LaTeX's \sqrt, but warns of it.
            warnings.simplefilter("ignore")
            return str(ast.literal_eval(token.replace("\n", "\\n")))
