"""A file's records as JSON values, and quick ways to tell whose file it is."""

import json
import re
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.library_messages import json_cause
from evaluation.loading.columns import header_means, squeezed
from evaluation.loading.headers import ANSWERS
from evaluation.loading.importers.base import InputFile
from evaluation.tables import limits
from evaluation.tables.nested import parse
from evaluation.tables.table import Sheet, line_place

Record = dict[str, Any]
_MODELS = ("model_id", "generator")


def opening(file: InputFile) -> bytes:
    """The first of the file's ASCII, also if it is in UTF-16, with no byte order mark."""
    return file.data[:4096].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")


def is_document(file: InputFile, *, first: str, holding: tuple[str, ...]) -> bool:
    """Whether the file is an object that opens with one of these keys, and has all of those."""
    if not re.match(rf'\{{\s*"(?:{first})"\s*:'.encode(), opening(file)):
        return False
    return all(f'"{key}":'.encode() in file.data for key in holding)


def read_document(data: bytes, place: str = "") -> Any:
    """A whole JSON document, or the member of an archive that `place` names."""
    limits.check_file_size(len(data))
    try:
        return json.loads(data)
    except json.JSONDecodeError as error:
        cause = json_cause(error)
        place = place or line_place(error.lineno)
    except UnicodeDecodeError:
        cause = _("is not Unicode. Save the file as UTF-8")
    except ValueError as error:
        cause = str(error)
    except RecursionError:
        cause = limits.nested_too_deeply()
    raise InputError.at(place, "", cause)


def has(sheet: Sheet, *headers: str) -> bool:
    return all(header in sheet.headers for header in headers)


def meaning(sheet: Sheet, column: str) -> list[str]:
    """The headers that a plain table of answers would take for this column."""
    return [header for header in sheet.headers if header_means(header, column, ANSWERS)]


def system_headers(file: InputFile) -> list[str]:
    """The header that the lead chose for the system, or else those that may name it."""
    sheet = file.sheet()
    chosen = [h for h in sheet.headers if squeezed(h) == squeezed(file.chosen.get("system", "?"))]
    found = [*meaning(sheet, "system"), *(h for h in sheet.headers if h in _MODELS)]
    # `system` may also be a system prompt, so it comes last.
    return chosen or sorted(found, key=lambda header: (header == "system", header != "model"))


def first_value(sheet: Sheet, header: str) -> Any:
    """The first list or object under the header, or None if a text comes first."""
    if header not in sheet.headers:
        return None
    cells = (cells.get(header, "").strip() for _number, cells in sheet.rows)
    return parse(next((cell for cell in cells if cell not in ("", "[]")), ""))


def records(sheet: Sheet, *nested: str) -> Iterator[tuple[str, Record]]:
    """Each row after its place, with the lists and objects under these headers parsed."""
    for number, cells in sheet.rows:
        record: Record = dict(cells)
        for header in nested:
            if (value := parse(cells.get(header, ""))) is not None:
                record[header] = value
        yield sheet.place(number), record


def listed(value: object) -> list[Any]:
    """The value as the list that it must be. Null and an empty cell are an empty one."""
    if value in (None, ""):
        return []
    if not isinstance(value, list):
        raise TypeError(value)
    return value
