"""Parquet, whose rows are read as JSON's are."""

import io
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.tables import limits
from evaluation.tables.records import add_records
from evaluation.tables.table import KEY, Fault, Sheet

#: Where pandas keeps an index that has no name.
_INDEX = "__index_level_0__"
#: Few enough rows that a batch of the longest cells fits in memory.
_BATCH = 128


def is_parquet(data: bytes) -> bool:
    # Bytes that are no text follow, so a header such as PAR1 isn't taken for it.
    return data.startswith(b"PAR1\x15") or (data.startswith(b"PAR1") and data.endswith(b"\0PAR1"))


def read_parquet(sheet: Sheet, data: bytes, *, rows: str | None) -> None:
    sheet.format = "parquet"
    with _damage_reported():
        _check_size(data)
    add_records(sheet, enumerate(_records(sheet, data), start=1), rows=rows)


@contextmanager
def _damage_reported() -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    # The reader raises plain Exception, and a Rust panic is not even that.
    except BaseException:
        raise InputError(_("the Parquet file is damaged or cut short. Write it again")) from None


def _batches(data: bytes) -> Any:
    # Imported here, because it would slow the start of every load.
    from arro3.io import read_parquet

    return read_parquet(io.BytesIO(data), batch_size=_BATCH)


def _check_size(data: bytes) -> None:
    """Refuse a file that is past the limits before any cell is kept, which is many times faster."""
    batches, rows, size = _batches(data), 0, 0
    limits.check_columns(columns := len(batches.schema))
    for batch in batches:
        rows, size = rows + batch.num_rows, size + sum(map(_unpacked_size, batch.columns))
        limits.check_rows(rows)
        if size > limits.UNPACKED_BYTES or rows * columns > limits.SHEET_CELLS:
            raise InputError(
                _("the file unpacks to more than %(most)s GB or %(cells)s cells. Split it")
                % {"most": limits.UNPACKED_BYTES // 10**9, "cells": f"{limits.SHEET_CELLS:,}"}
            )


def _unpacked_size(column: Any) -> int:
    """A column's bytes, with each of a dictionary's texts counted as often as it is used."""
    is_dictionary = type(column.type).is_dictionary(column.type)
    return int((column.cast(column.type.value_type) if is_dictionary else column).nbytes)


def _records(sheet: Sheet, data: bytes) -> Iterator[dict[str, object]]:
    binary: set[str] = set()
    number = 0
    for batch in _batches(data):
        with _damage_reported():
            headers, columns = batch.schema.names, [c.to_pylist() for c in batch.columns]
        if len(set(headers)) < len(headers):
            twice = max(headers, key=headers.count)
            raise InputError(_("two columns are called %(header)s") % {"header": f'"{twice}"'})
        for values in zip(*columns, strict=True):
            number += 1
            record: dict[str, object] = {}
            for header, value in zip(headers, values, strict=True):
                try:
                    record[header] = _as_json(value)
                except UnicodeDecodeError:
                    record[header] = None
                    if header not in binary:
                        binary.add(header)
                        cause = _("holds bytes that are no text, such as an image. Leave it out")
                        sheet.faults.append(Fault(number, header, cause))
            if isinstance(key := record.pop(_INDEX, None), str):
                record = {KEY: key} | record
            yield record


def _as_json(value: object) -> object:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, list):
        # A map comes as pairs.
        is_map = bool(value) and isinstance(value[0], tuple)
        return _as_json(dict(value)) if is_map else list(map(_as_json, value))
    if isinstance(value, dict):
        return {str(key): _as_json(part) for key, part in value.items()}
    return value.decode() if isinstance(value, bytes) else str(value)
