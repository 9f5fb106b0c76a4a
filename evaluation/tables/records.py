"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterable, Iterator

from evaluation.errors import InputError
from evaluation.tables.table import Sheet, Table
from evaluation.text import quoted


class _Number(float):
    """A number that remembers how it was written, so that the id 1.10 doesn't become 1.1."""

    def __init__(self, written: str) -> None:
        self.written = written


def _unique_keys(pairs: list[tuple[str, object]]) -> dict[str, object]:
    record = dict(pairs)
    if len(record) < len(pairs):
        keys = [key for key, _ in pairs]
        repeated = next(key for key in keys if keys.count(key) > 1)
        raise ValueError(f"an object has the key {quoted(repeated)} twice")
    return record


# pandas writes NaN for an empty cell.
_DECODER = json.JSONDecoder(
    parse_float=_Number, parse_constant=lambda _: None, object_pairs_hook=_unique_keys
)


def _parse(text: str, *, line: int | None = None) -> object:
    """Parse a whole file, or the line with the given number."""
    place = f"line {line}: " if line else ""
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise InputError(
            f"line {line or error.lineno}, character {error.colno}: "
            f"not valid JSON ({error.msg.removesuffix(' at')})"
        ) from None
    except RecursionError:
        raise InputError(f"{place}the JSON is nested too deeply") from None
    except ValueError as error:
        raise InputError(f"{place}{error}") from None


def read_json(text: str) -> Sheet:
    """Read a list of objects, or an object on each line. Files are often named for the other."""
    # Not splitlines(), which also breaks at U+2028 inside a string.
    lines = [(n, line) for n, line in enumerate(re.split("\r\n?|\n", text), 1) if line.strip()]
    first = lines[0][1].strip()
    if first.startswith("{") and len(first) > 1:
        return _sheet(((n, _parse(line, line=n)) for n, line in lines), "line")
    records = _parse(text)
    if not isinstance(records, list):
        raise InputError('a JSON table is a list of objects, as in [{"question": "..."}]')
    return _sheet(enumerate(records, start=1), "row")


def _sheet(records: Iterable[tuple[int, object]], noun: str) -> Sheet:
    headers: dict[str, None] = {}
    rows = []
    for number, record in records:
        if not isinstance(record, dict):
            raise InputError(f'{noun} {number}: expected an object, as in {{"question": "..."}}')
        headers.update(dict.fromkeys(record))
        rows.append((number, {key: _text(v) for key, v in record.items() if v is not None}))
    return Sheet(list(headers), rows, noun)


def _text(value: object) -> str:
    if isinstance(value, _Number):
        return value.written
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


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
