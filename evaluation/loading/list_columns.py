"""The columns whose cells are lists: a unit's history, and an answer's steps and documents."""

from collections.abc import Callable
from functools import partial
from typing import Any

from evaluation.loading.cells import Row, check_json
from evaluation.loading.columns import squeezed
from evaluation.loading.messages import read_documents, read_messages
from evaluation.models.messages import STEP_ROLES, check_documents, check_messages
from evaluation.tables.nested import parse
from evaluation.tables.table import Sheet

#: What brings each column's value into the stored form, and what checks that.
LIST_COLUMNS: dict[str, tuple[Callable[[object], Any], Callable[[object], None]]] = {
    "history": (read_messages, check_messages),
    "steps": (read_messages, partial(check_messages, roles=STEP_ROLES)),
    "documents": (read_documents, check_documents),
}


def read_list(row: Row, column: str) -> list[Any]:
    if not (text := row.text(column).strip()):
        return []
    read, check = LIST_COLUMNS[column]
    try:
        value: list[Any] = read(parse(text))
        check(value)
        check_json(value)
    except ValueError as error:
        raise row.error(column, str(error)) from None
    return value


def namesakes(sheet: Sheet) -> list[str]:
    """The headers that only share such a column's name, as a patient's history in prose does."""
    found = []
    for header in (header for header in sheet.headers if squeezed(header) in LIST_COLUMNS):
        cells = [text for _number, row in sheet.rows if (text := row.get(header, "").strip())]
        if cells and not any(text.startswith("[") for text in cells):
            found.append(header)
    return found
