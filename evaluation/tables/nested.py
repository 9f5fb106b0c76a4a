"""Lists and objects in a sheet's cells, and paths into them such as choices.0.message.content."""

import ast
import json
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import Any

from evaluation.tables import limits
from evaluation.tables.json_layouts import first_step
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
_TEXT = re.compile(r"""('(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?)""", re.DOTALL)
#: A text in quotes, or else the space that NumPy puts for the comma between two objects or texts.
_TEXT_OR_GAP = re.compile(
    rf"""{_TEXT.pattern}|(?<=[}})\]])\s+(?=[{{\[(]|\w+\()|(?<=['"])\s+(?=['"])""", re.DOTALL
)


def is_nested(cell: str) -> bool:
    """Whether the cell is a list or an object. Other text may look like one, and stay text."""
    if isinstance(cell, Nested) or _PRINTED.match(cell):
        return True
    # NumPy cuts a long list of messages short with dots, which don't parse.
    return bool(_CHAT.match(cell)) and (cell.endswith("}]") or parse(cell) is not None)


def are_python_values(cells: Collection[str]) -> bool:
    """Whether a whole column is lists or objects as pandas writes them. One may be an answer."""
    return all(parse(cell) is not None for cell in cells) and any(map(_PYTHON_QUOTE.search, cells))


def parse(cell: str) -> object:
    """The list or the object in a cell, as JSON, Python or NumPy writes it, or else None."""
    if not (cell := cell.strip()).startswith(("[", "{")):
        return None
    for read in (DECODER.decode, _read_python):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            limits.check_nesting(value := read(cell))
            return value
    return None


def _read_python(cell: str) -> object:
    shape = _TEXT.sub("''", cell)
    if "," in shape and re.search(r"''\s*''", shape):
        # With only some of its commas, a list has lost one, or has a stray quotation mark.
        raise ValueError(cell)
    with_commas = _TEXT_OR_GAP.sub(lambda found: found[1] or ",", cell)
    # Python warns of an unknown escape.
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(with_commas, mode="eval")
    # The way through JSON refuses sets and bytes.
    return json.loads(json.dumps(_literal(tree.body)))


def _literal(node: ast.expr | None) -> Any:
    """Python's literals, with objects printed as LangChain's Document(page_content='…') is."""
    match node:
        case ast.List(items) | ast.Tuple(items) | ast.Call(ast.Name("array"), [ast.List(items)]):
            return list(map(_literal, items))
        case ast.Dict(keys, values):
            return dict(zip(map(_literal, keys), map(_literal, values), strict=True))
        case ast.Call(ast.Name(name), [], fields):
            return {"type": name} | {str(field.arg): _literal(field.value) for field in fields}
    return ast.literal_eval(node or "?")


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
