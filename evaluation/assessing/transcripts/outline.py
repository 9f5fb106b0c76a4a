"""Laying out JSON for reading, in one way, whatever its spacing and escapes were."""

import json
import re
from collections.abc import Iterator
from typing import Any

from evaluation.text import repair_text

_READS_AS_OTHER = re.compile(r"\s.*|.*\s|[-\d.eE+]*|true|false|null|\[\]|\{\}|\".*", re.DOTALL)
_DEEPEST = 100


class Pairs(list[tuple[str, Any]]):
    """An object's keys and values. A dict would lose a key that is repeated."""


class _Number(str):
    """A number as it was written. A float would round it."""


def read_json(text: str) -> list[Any] | None:
    """The object or the list that the text is, if it is one."""
    if not text.lstrip().startswith(("{", "[")):
        return None
    try:
        value: list[Any] = json.loads(
            text,
            object_pairs_hook=Pairs,
            parse_int=_Number,
            # Some providers have no whole numbers, and write 3 as 3.0.
            parse_float=lambda written: _Number(written.removesuffix(".0")),
        )
    except (ValueError, RecursionError):
        return None
    return value if _is_shallow(value, _DEEPEST) else None


def _is_shallow(value: Any, levels: int) -> bool:
    if not isinstance(value, list):
        return True
    inner = (entry for _key, entry in value) if isinstance(value, Pairs) else value
    return levels > 0 and all(_is_shallow(entry, levels - 1) for entry in inner)


def outline(value: Any) -> str:
    """A line for each value, indented under its key. A text is quoted only if it would mislead."""
    return repair_text("\n".join(_lines(value)))


def _lines(value: Any) -> Iterator[str]:
    if isinstance(value, Pairs) and value:
        for key, entry in value:
            lines = list(_lines(entry))
            if len(lines) > 1 or (isinstance(entry, list) and entry):
                yield f"{key}:"
                yield from (f"  {line}" for line in lines)
            else:
                yield f"{key}: {lines[0]}"
    elif isinstance(value, list) and value:
        for entry in value:
            for number, line in enumerate(_lines(entry)):
                yield f"  {line}" if number else f"- {line}"
    elif isinstance(value, _Number):
        yield value
    elif isinstance(value, str) and ("\n" in value or not _READS_AS_OTHER.fullmatch(value)):
        yield from value.split("\n")
    else:
        yield "{}" if isinstance(value, Pairs) else json.dumps(value, ensure_ascii=False)
