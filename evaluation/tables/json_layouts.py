"""Where a JSON value keeps its rows: as pandas lays them out, or at the end of a path."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from evaluation.tables.table import KEY, IsKnownHeader, RowPath

_INDEX = re.compile("-?[0-9]{1,9}")
#: How far a file is searched for rows: items of a list, keys of an object, levels, and finds.
_ITEMS, _KEYS, _DEPTH, _PATHS = 3, 50, 4, 20


def first_step(value: object, path: str) -> tuple[object, str | None]:
    """What the path's first step leads to, and the rest of it. A key may have dots: gpt-3.5."""
    key, dot, rest = path.partition(".")
    if isinstance(value, dict):
        while key not in value and dot:
            more, dot, rest = rest.partition(".")
            key = f"{key}.{more}"
        return value.get(key), rest if dot else None
    if isinstance(value, list) and _INDEX.fullmatch(key) and -len(value) <= int(key) < len(value):
        return value[int(key)], rest if dot else None
    return None, None


def table_rows(value: object, is_known: IsKnownHeader) -> list[Any] | None:
    """The rows of a document that is a table as a whole, or None if it is none, or could be two."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else None
    parts = list(value.values())
    if (rows := _described_rows(value)) is not None:
        return rows
    if _are_all(parts, dict):
        has_headers = any(map(is_known, value))
        shared = set(parts[0]).intersection(*parts)
        if all(part and all(map(str.isdecimal, part)) for part in parts):
            return _by_column(value, keyed=False)
        if has_headers != any(map(is_known, shared)) or all(map(str.isdecimal, value)):
            if not has_headers:
                return _keyed(value, "")
            if all(len(part) == len(shared) for part in parts):
                return _by_column(value, keyed=True)
    elif _are_all(parts, list) and len(set(map(len, parts))) == 1:
        if len(parts) == 1 and not _are_all(parts[0], str):
            return list(parts[0])
        if any(map(is_known, value)) and not any(_are_all(part, dict) for part in parts):
            return [dict(zip(value, cells, strict=True)) for cells in zip(*parts, strict=True)]
    return None


def _are_all(values: list[Any], kind: type) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _described_rows(value: dict[str, Any]) -> list[Any] | None:
    """The rows of pandas' orients `table` and `split`, which name their columns apart."""
    data, columns, index = value.get("data"), value.get("columns"), value.get("index")
    if value.keys() == {"schema", "data"} and isinstance(data, list):
        return data
    if value.keys() - {"index"} != {"columns", "data"} or not _are_all([data, columns], list):
        return None
    headers = list(map(str, value["columns"]))
    fits = all(isinstance(row, list) and len(row) == len(headers) for row in value["data"])
    if not fits or len(set(headers)) < len(headers):
        return None
    rows = [dict(zip(headers, row, strict=True)) for row in value["data"]]
    if isinstance(index, list) and _are_all(index, str) and len(index) == len(rows):
        return [{KEY: key} | row for key, row in zip(index, rows, strict=True)]
    return rows


def _by_column(columns: dict[str, dict[str, object]], *, keyed: bool) -> list[Any]:
    """The rows of pandas' default: an object for each column, with the index as its keys."""
    rows: dict[str, dict[str, object]] = {}
    for header, column in columns.items():
        for key, cell in column.items():
            rows.setdefault(key, {KEY: key} if keyed else {})[header] = cell
    return list(rows.values())


def _keyed(rows: dict[str, object], header: str) -> list[Any]:
    return [{KEY: k} | (row if isinstance(row, dict) else {header: row}) for k, row in rows.items()]


def rows_at(
    value: object, path: str, *, lends: bool, cell: Callable[[object], object], name: str = "value"
) -> Iterator[dict[str, object]]:
    """The rows in the list, or the object keyed by id, that the path leads to. "." is the value.

    A path goes through each object of a list on its way. Such an object `lends` its other fields
    to the rows within it, as a question does to its answers. `cell` converts those, once.
    """
    if path in (".", ""):
        if isinstance(value, dict):
            yield from _keyed(value, name)
        elif isinstance(value, list):
            yield from (row if isinstance(row, dict) else {name: row} for row in value)
    elif isinstance(value, list) and not _INDEX.fullmatch(path.partition(".")[0]):
        for item in value:
            if isinstance(item, dict):
                yield from rows_at(item, path, lends=True, cell=cell)
    else:
        part, rest = first_step(value, path)
        step = path if rest is None else path[: -len(rest) - 1]
        own = value.items() if lends and isinstance(value, dict) else ()
        lent = {key: cell(field) for key, field in own if key != step}
        for row in rows_at(part, rest or ".", lends=False, cell=cell, name=step):
            yield lent | {f"{step}.{k}" if k in lent else k: field for k, field in row.items()}


def find_row_paths(values: Iterable[object]) -> list[RowPath]:
    """The lists of objects, and the objects of like objects, within a file's first values."""
    found: dict[str, RowPath] = {}
    level = [("", value) for value in islice(values, _ITEMS)]
    for _depth in range(_DEPTH):
        parents, level = level[: _KEYS * _PATHS], []
        for start, parent in parents:
            for key, part in islice(parent.items() if isinstance(parent, dict) else (), _KEYS):
                path = f"{start}{key}"
                if first := _first_row(part):
                    found.setdefault(path, RowPath(path, len(part), list(first)[:_KEYS]))
                if isinstance(part, list):
                    level += [(f"{path}.", item) for item in part[:_ITEMS]]
                elif not first:
                    level.append((f"{path}.", part))
    return list(found.values())[:_PATHS]


def whole_as_rows(document: object) -> list[RowPath]:
    """The document itself, if it is an object of like objects."""
    if isinstance(document, dict) and (first := _first_row(document)):
        return [RowPath(".", len(document), list(first)[:_KEYS])]
    return []


def _first_row(value: object) -> Mapping[str, object]:
    if isinstance(value, dict):
        rows = list(islice(value.values(), _KEYS))
        if len(rows) > 1 and _are_all(rows, dict) and set(rows[0]).intersection(*rows):
            return dict(rows[0])
    elif isinstance(value, list) and _are_all(value[:_ITEMS], dict):
        return dict(value[0])
    return {}
