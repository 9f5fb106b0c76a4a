"""Lists and objects in a sheet's cells, and paths into them such as choices.0.message.content."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from evaluation.tables import limits
from evaluation.tables.json_layouts import first_step
from evaluation.tables.literals import parse_python
from evaluation.tables.records import DECODER, Nested

# What is left of chat messages, or of a provider's reply, in a file that has only text cells.
_CHAT = re.compile(
    r"""\s*+\[?\s*+\{(?:(?=.*?["'](?:role|from|finish_?[rR]eason|model(?:Version)?)["']\s*:)"""
    r"""(?=.*?["'](?:content|value|parts|text|response)["']\s*:)"""
    r"""|\s*+["'](?:error["']\s*:\s*\{|generated_text["']|type["']\s*:\s*["'](?:text|error)["']))""",
    re.DOTALL,
)
# A provider's reply as its SDK, or LangChain, prints it.
_PRINTED = re.compile(
    r"\[?(?:ChatCompletion\w*|Completion|ModelResponse|Response|Message|TextBlock|RequestOutput)"
    r"\((?:id|content|citations|text|request_id)=|content=['\"].* additional_kwargs=\{",
    re.DOTALL,
)
_PYTHON_QUOTE = re.compile(r"\A[\[{]+'|'[\]}]+\Z")


def is_nested(cell: str) -> bool:
    """Whether the cell is a list or an object. Other text may look like one, and stay text."""
    if isinstance(cell, Nested) or _PRINTED.match(cell):
        return True
    # NumPy cuts a long list of messages short with dots, which don't parse.
    return bool(_CHAT.match(cell)) and (cell.endswith("}]") or parse(cell) is not None)


def are_python_values(cells: Iterable[str]) -> bool:
    """Whether a whole column is lists or objects as pandas writes them. One may be an answer."""
    seen: set[str] = set()
    for cell in map(str.strip, cells):
        if cell not in seen and parse(cell) is None:
            return False
        seen.add(cell)
    return any(map(_PYTHON_QUOTE.search, seen))


def parse(cell: str) -> object:
    """The list or the object in a cell, as JSON, Python or NumPy writes it, or else None."""
    if not (cell := cell.strip()).startswith(("[", "{")):
        return None
    for read in (DECODER.decode, parse_python):
        with suppress(ValueError, RecursionError):
            limits.check_nesting(value := read(cell))
            return value
    return None


def value_at(value: object, path: str) -> object:
    """The value at the end of the path, or None. In a list, -1 is the last."""
    rest: str | None = path
    while rest is not None:
        value, rest = first_step(value, rest)
    return value


def texts_within(value: object, path: str) -> Iterator[tuple[str, str]]:
    """Each text in the value, after the path that leads to it."""
    if isinstance(value, str):
        yield path, value
    elif isinstance(value, list | dict):
        for step, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from texts_within(part, f"{path}.{step}")
