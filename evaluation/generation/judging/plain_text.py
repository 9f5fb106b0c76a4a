"""A reply, or the material, without the layout that means nothing to a verdict."""

import json
import re
from typing import Any
from unicodedata import normalize

from evaluation.criteria.base import NONE

TOKEN = re.compile(r"\d+|[^\W\d_]+")

_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f"
    r"\u202a-\u202e\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e0fff]"
)
_MARKUP = re.compile(r"[*`\"“”]|\\(?=_)")
_STAR = re.compile(r"^\s*\* ")
_JSON = re.compile(r'(?:^|:)[ \t]*(?=\{\s*"|\[\s*["{\]])', re.MULTILINE)
_LONGEST_JSON = 50_000
#: An object is read as a tuple of pairs, so that a key which comes twice is seen twice.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_int=str, parse_float=str, strict=False)
_VALUE_KEYS = ("score", "rating", "value", "verdict", "label", "labels")


def plain(text: str) -> str:
    text = normalize("NFKC", _INVISIBLE.sub("", text))
    text = _MARKUP.sub("", _STAR.sub("- ", text)).replace("_", " ")
    return " ".join(text.casefold().split())


def tokens(text: str) -> str:
    return " ".join(TOKEN.findall(text))


def without_json(text: str) -> str:
    """Rewrite JSON that opens a line, or follows a colon, as lines of `name: value`."""
    pieces, done = [], 0
    for found in _JSON.finditer(text):
        if (start := found.end()) < done:
            continue
        try:
            value, length = _DECODER.raw_decode(text[start : start + _LONGEST_JSON])
            pieces += [text[done:start], _written(value)]
        except (ValueError, RecursionError):
            continue
        done = start + length
    return "".join([*pieces, text[done:]])


def _written(value: Any) -> str:
    if isinstance(value, tuple):
        own = [_written(inner) for key, inner in value if key.casefold() in _VALUE_KEYS]
        rest = (f"{k}: {_written(inner)}" for k, inner in value if k.casefold() not in _VALUE_KEYS)
        return "\n".join([" | ".join(own), *rest])
    if isinstance(value, list):
        return "|".join(map(_written, value)) if value else NONE
    return " ".join(value.split()) if isinstance(value, str) else json.dumps(value)
