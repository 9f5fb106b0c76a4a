"""The columns of lists: a unit's history and rubric, an answer's steps and documents."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from evaluation.loading.cells import Row, check_json
from evaluation.loading.columns import squeezed
from evaluation.loading.messages.documents import read_documents
from evaluation.loading.messages.lists import read_messages
from evaluation.loading.messages.marks import warn_of_media
from evaluation.models.messages import STEP_ROLES, check_documents, check_messages
from evaluation.tables.nested import parse
from evaluation.tables.table import Sheet

#: What brings each column's value into the stored form, and what checks that.
LIST_COLUMNS: dict[str, tuple[Callable[[object], Any], Callable[[object], None]]] = {
    "history": (read_messages, check_messages),
    "steps": (read_messages, partial(check_messages, roles=STEP_ROLES)),
    "documents": (read_documents, check_documents),
}
_OF_RECORDS = re.compile(r"\[\s*(?:[\[({]|\w+\()")
_OF_TEXTS = re.compile(r"""\[\s*["']""")
_OF_A_RUBRIC = re.compile(r"""\s*\[\s*\{.*?["']criterion["']\s*:""", re.DOTALL)
#: The headers under which a unit may have its rubric, as HealthBench's do.
RUBRIC_HEADERS = ("rubrics", "rubric")


def holds_rubric(cell: str) -> bool:
    return bool(_OF_A_RUBRIC.match(cell))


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
    warn_of_media(row.sheet, row.place, str(value))
    return value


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
