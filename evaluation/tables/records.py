"""JSON and JSON Lines."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.tables import limits
from evaluation.tables.table import Fault, IsKnownHeader, Sheet, Table, line_place
from evaluation.text import quoted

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


def read_json(sheet: Sheet, text: str, is_known: IsKnownHeader) -> None:
    """Read a list of objects, or an object on each line. Files are often named for the other."""
    headers: dict[str, None] = {}
    try:
        if _OBJECT_ON_A_LINE.match(text) and not _is_wrapper(text, is_known):
            sheet.format = "jsonl"
            _read_lines(sheet, text, headers)
        else:
            sheet.format = "json"
            _read_list(sheet, text, headers)
    finally:
        sheet.headers = list(headers)[: limits.COLUMNS]


def _is_wrapper(text: str, is_known: IsKnownHeader) -> bool:
    """Whether the file is one object around all the rows, as in {"data": [...]}."""
    wraps_list = (found := _WRAPPER.match(text)) and not is_known(found[1])
    if not (wraps_list or _BY_COLUMN.match(text)):
        return False
    try:
        return _unwrapped(DECODER.decode(text)) is not None
    except (ValueError, RecursionError):
        return False


def _unwrapped(value: object) -> list[object] | None:
    if isinstance(value, dict) and value and all(map(_is_numbered, value.values())):
        # pandas writes an object for each column, with the rows' numbers as its keys.
        rows: dict[str, dict[str, object]] = defaultdict(dict)
        for header, column in value.items():
            for number, cell in column.items():
                rows[number][header] = cell
        return list(rows.values())
    if isinstance(value, dict) and len(value) == 1:
        [value] = value.values()
    return value if isinstance(value, list) else None


def _is_numbered(value: object) -> bool:
    return isinstance(value, dict) and bool(value) and all(map(str.isdecimal, value))


def _read_lines(sheet: Sheet, text: str, headers: dict[str, None]) -> None:
    limits.check_rows(max(text.count("\n"), text.count("\r")))
    # Not splitlines(), which also breaks at U+2028 inside a string.
    for number, line in enumerate(re.split("\r\n?|\n", text), start=1):
        if not line.strip():
            continue
        try:
            record = DECODER.decode(line)
        except (ValueError, RecursionError) as error:
            sheet.faults.append(Fault(number, "", _cause(error)))
        else:
            _add(sheet, number, record, headers)


def _read_list(sheet: Sheet, text: str, headers: dict[str, None]) -> None:
    try:
        records = _unwrapped(DECODER.decode(text))
    except (ValueError, RecursionError) as error:
        place = line_place(error.lineno) if isinstance(error, json.JSONDecodeError) else ""
        raise InputError.at(place, "", _cause(error)) from None
    if records is None:
        raise InputError(_('a JSON table is a list of objects, as in [{"question": "..."}]'))
    limits.check_rows(len(records))
    for number, record in enumerate(records, start=1):
        _add(sheet, number, record, headers)


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        values = {"at": error.colno, "reason": error.msg.removesuffix(" at")}
        return _("not valid JSON at character %(at)s (%(reason)s)") % values
    return limits.nested_too_deeply() if isinstance(error, RecursionError) else str(error)


def _add(sheet: Sheet, number: int, record: object, headers: dict[str, None]) -> None:
    if not isinstance(record, dict):
        sheet.faults.append(Fault(number, "", _('expected an object, as in {"question": "..."}')))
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
