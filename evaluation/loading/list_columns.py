"""The columns whose cells are lists: a unit's history, and an answer's steps and documents."""

import ast
import json
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from evaluation.loading.cells import Row, check_json
from evaluation.loading.choices.list_literals import parse_literal
from evaluation.loading.columns import squeezed
from evaluation.loading.messages.documents import read_documents
from evaluation.loading.messages.lists import read_messages
from evaluation.loading.messages.marks import warn_of_media
from evaluation.models.messages import STEP_ROLES, check_documents, check_messages
from evaluation.tables import limits
from evaluation.tables.table import Sheet

#: What brings each column's value into the stored form, and what checks that.
LIST_COLUMNS: dict[str, tuple[Callable[[object], Any], Callable[[object], None]]] = {
    "history": (read_messages, check_messages),
    "steps": (read_messages, partial(check_messages, roles=STEP_ROLES)),
    "documents": (read_documents, check_documents),
}
_OF_RECORDS = re.compile(r"\[\s*(?:[\[({]|\w+\()")
_OF_TEXTS = re.compile(r"""\[\s*["']""")
#: A text in quotes, or else the space that NumPy puts for the comma between two objects.
_TEXT_OR_GAP = re.compile(
    r"""('(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?)|(?<=[})\]])\s+(?=[{\[(]|\w+\()""", re.DOTALL
)


def read_list(row: Row, column: str) -> list[Any]:
    if not (text := row.text(column).strip()):
        return []
    read, check = LIST_COLUMNS[column]
    try:
        value: list[Any] = read(parse_list(text))
        check(value)
        check_json(value)
    except ValueError as error:
        raise row.error(column, str(error)) from None
    warn_of_media(row.sheet, row.place, str(value))
    return value


def parse_list(cell: str) -> object:
    """The list or the object in a cell, as JSON, Python or NumPy writes it, or else None."""
    if not (cell := cell.strip()).startswith(("[", "{")):
        return None
    # Python would join NumPy's ['a' 'b'] into one text.
    for read in (json.loads, parse_literal if _OF_TEXTS.match(cell) else _read_python):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            limits.check_nesting(value := read(cell))
            return value
    return None


def _read_python(cell: str) -> object:
    # Python warns of an unknown escape.
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(_TEXT_OR_GAP.sub(lambda found: found[1] or ",", cell), mode="eval")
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


def namesakes(sheet: Sheet) -> list[str]:
    """The headers that only share such a column's name, as a patient's history in prose does."""
    found = []
    for header in (header for header in sheet.headers if squeezed(header) in LIST_COLUMNS):
        cells = [row.get(header, "").strip() for _number, row in sheet.rows]
        cells = [text for text in cells if text not in ("", "[]")]
        forms = [_OF_RECORDS, _OF_TEXTS] if squeezed(header) == "documents" else [_OF_RECORDS]
        if cells and not any(form.match(text) for text in cells for form in forms):
            found.append(header)
    return found
