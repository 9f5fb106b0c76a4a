"""JSON and JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, count, islice

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.library_messages import json_cause
from evaluation.tables import limits
from evaluation.tables.json_layouts import (
    find_row_paths,
    first_step,
    rows_at,
    table_rows,
    whole_as_rows,
)
from evaluation.tables.table import Fault, IsKnownHeader, Sheet, Table, line_place, row_place
from evaluation.text import printable, quoted

_OBJECT_ON_A_LINE = re.compile(r"\s*\{[ \t]*\S")
_WRAPPER = re.compile(r'\s*\{\s*"(\w+)"\s*:\s*\[\s*\{')
_BY_COLUMN = re.compile(r'\s*\{\s*"[^"]*"\s*:\s*\{\s*"[0-9]+"\s*:')


class Nested(str):
    """A cell that was a list or an object in its file, written out as JSON."""

    __slots__ = ()


class _Number(float):
    """A number that remembers how it was written, so that the id 1.10 doesn't become 1.1."""

    def __init__(self, written: str) -> None:
        self.written = written


def _unique_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(repeated, _count)] = Counter(key for key, _value in pairs).most_common(1)
        raise ValueError(_("an object has the key %(key)s twice") % {"key": quoted(repeated)})
    return record


# pandas writes NaN for an empty cell.
DECODER = json.JSONDecoder(
    parse_float=_Number, parse_constant=lambda _name: None, object_pairs_hook=_unique_keys
)


def read_json(
    sheet: Sheet, text: str, is_known: IsKnownHeader, *, rows: str | None, named_lines: bool
) -> None:
    """Read a document, or an object on each line. Files are often named for the other.

    Only its name can tell a file of one line from a document, so `named_lines` says what that does.
    """
    like_lines = bool(_OBJECT_ON_A_LINE.match(text))
    try:
        document = DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        if like_lines:
            sheet.format = "jsonl"
            add_records(sheet, _lines(text), rows=rows)
            return
        sheet.format = "json"
        place = line_place(error.lineno) if isinstance(error, json.JSONDecodeError) else ""
        raise InputError.at(place, "", _cause(error)) from None
    sheet.format = "json"
    is_line = like_lines and "\n" not in text.strip()
    is_row = is_line and _is_one_row(text, is_known, named_lines=named_lines)
    records = None if is_row else table_rows(document, is_known)
    if isinstance(document, dict) and not (is_row and named_lines):
        whole = whole_as_rows(document)
        sheet.row_paths = whole + find_row_paths(document.values() if whole else [document])
        if whole and rows and rows != "." and first_step(document, rows)[0] is None:
            records = [row for _number, row in _within(document, ".", lends=False)]
        elif rows:
            _add_rows(sheet, _within(document, rows, lends=False), rows)
            return
    if records is None and is_line:
        sheet.format, records = "jsonl", [document]
    if records is None:
        raise InputError(_('a JSON table is a list of objects, as in [{"question": "..."}]'))
    limits.check_rows(len(records))
    add_records(sheet, enumerate(records, start=1), rows=rows)


def _is_one_row(text: str, is_known: IsKnownHeader, *, named_lines: bool) -> bool:
    """Whether an object on a single line is a row, even if it could be read as a table."""
    if found := _WRAPPER.match(text):
        return is_known(found[1])
    return named_lines and not _BY_COLUMN.match(text)


def _lines(text: str) -> Iterator[tuple[int, object]]:
    """Each line's number, with its value or with why it has none."""
    limits.check_rows(max(text.count("\n"), text.count("\r")))
    # Not splitlines(), which also breaks at U+2028 inside a string.
    for number, line in enumerate(re.split("\r\n?|\n", text), start=1):
        try:
            if line.strip():
                yield number, DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            yield number, error


def add_records(sheet: Sheet, records: Iterator[tuple[int, object]], *, rows: str | None) -> None:
    """Fill the sheet with a file's numbered objects, or with the rows at that path in each."""
    first = list(islice(records, 3))
    sheet.row_paths = sheet.row_paths or find_row_paths(record for _number, record in first)
    records = chain(first, records)
    _add_rows(sheet, _within_each(sheet, records, rows) if rows else records, rows)


def _within(value: object, path: str, *, lends: bool) -> Iterator[tuple[int, object]]:
    return enumerate(rows_at(value, path, lends=lends, cell=_lent_cell), start=1)


def _within_each(
    sheet: Sheet, records: Iterable[tuple[int, object]], path: str
) -> Iterator[tuple[int, object]]:
    place = line_place if sheet.format == "jsonl" else row_place
    numbers, empty = count(1), []
    for outer, record in records:
        at = 0
        for at, row in (
            _within(record, path, lends=True) if isinstance(record, dict) else [(0, record)]
        ):
            limits.check_rows(number := next(numbers))
            sheet.places[number] = f"{place(outer)}, {printable(path)} {at}" if at else place(outer)
            yield number, row
        if not at:
            empty.append(outer)
    if empty:
        warning = _(
            "Warning: left out, with no rows at %(path)s: %(count)s, the first in %(place)s."
        )
        values = {"path": quoted(path), "count": f"{len(empty):,}", "place": place(empty[0])}
        sheet.warnings.append(warning % values)


def _lent_cell(value: object) -> object:
    try:
        return None if value is None else cell_text(value)
    except ValueError:
        # It is reported with each row that it is lent to.
        return value


def _add_rows(sheet: Sheet, records: Iterable[tuple[int, object]], path: str | None) -> None:
    headers: dict[str, None] = {}
    try:
        for number, record in records:
            _add(sheet, number, record, headers)
            limits.check_rows(len(sheet.rows))
    finally:
        sheet.headers = list(headers)[: limits.COLUMNS]
    if path and not (sheet.rows or sheet.faults):
        raise InputError(_("the file has no rows at %(path)s") % {"path": quoted(path, limit=300)})


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return json_cause(error)
    return limits.nested_too_deeply() if isinstance(error, RecursionError) else str(error)


def _add(sheet: Sheet, number: int, record: object, headers: dict[str, None]) -> None:
    if not isinstance(record, dict):
        cause = _('expected an object, as in {"question": "..."}')
        sheet.faults.append(
            Fault(number, "", _cause(record) if isinstance(record, Exception) else cause)
        )
        return
    cells = {}
    for key, value in record.items():
        headers[key] = None
        try:
            if value is not None:
                cells[key] = cell_text(value)
        except ValueError as error:
            sheet.faults.append(Fault(number, key, str(error)))
            cells[key] = "…"
    limits.check_columns(len(headers))
    if any(map(str.strip, cells.values())):
        sheet.rows.append((number, cells))


def cell_text(value: object) -> str:
    """A JSON value as a cell. Raises ValueError for one that is past the limits."""
    if isinstance(value, _Number):
        return value.written
    if not isinstance(value, str):
        limits.check_nesting(value)
        written = json.dumps(value, ensure_ascii=False)
        value = Nested(written) if isinstance(value, list | dict) else written
    if len(value) > limits.CELL_CHARACTERS:
        raise ValueError(limits.cell_too_long())
    return value


def _objects(table: Table) -> Iterator[str]:
    for row in table.rows:
        record = dict(zip(table.columns, row, strict=True))
        yield json.dumps(record, ensure_ascii=False, allow_nan=False)


def write_json(table: Table) -> Iterator[str]:
    yield "["
    for place, record in enumerate(_objects(table)):
        yield (",\n" if place else "\n") + record
    yield "\n]\n"


def write_json_lines(table: Table) -> Iterator[str]:
    return (record + "\n" for record in _objects(table))
