"""A program that turns the Parquet on its input into JSON Lines, and ends with a line about it.

It runs apart, because the reader aborts its process on some damaged files. Its arguments are the
most rows, columns, cells and bytes, and it stops as soon as the file is past one.
"""

import io
import json
import sys
from typing import Any

from arro3.core import DataType
from arro3.io import read_parquet

#: Few enough rows that a batch of the longest cells fits in memory.
_BATCH = 128


def decode(data: bytes, most_rows: int, most_columns: int, most_cells: int, most_bytes: int) -> Any:
    batches = read_parquet(io.BytesIO(data), batch_size=_BATCH)
    headers, rows, size = batches.schema.names, 0, 0
    report: dict[str, Any] = {"headers": headers, "binary": {}}
    # Measuring is many times faster than converting, so a file past the limits is refused quickly.
    for batch in batches:
        rows, size = rows + batch.num_rows, size + sum(map(_unpacked_size, batch.columns))
        too_large = size > most_bytes or rows * len(headers) > most_cells
        if too_large or rows > most_rows or len(headers) > most_columns:
            return report | {"rows": rows, "too_large": too_large}
    rows = size = 0
    for batch in read_parquet(io.BytesIO(data), batch_size=_BATCH):
        for values in zip(*(column.to_pylist() for column in batch.columns), strict=True):
            rows, record = rows + 1, {}
            for header, value in zip(headers, values, strict=True):
                try:
                    record[header] = _as_json(value)
                except UnicodeDecodeError:
                    record[header] = None
                    report["binary"].setdefault(header, rows)
            size += sys.stdout.buffer.write(json.dumps(record, ensure_ascii=False).encode() + b"\n")
        if size > most_bytes:
            break
    return report | {"rows": rows, "too_large": size > most_bytes}


def _unpacked_size(column: Any) -> int:
    """A column's bytes, with each of a dictionary's texts counted as often as it is used."""
    is_dictionary = DataType.is_dictionary(column.type)
    return int((column.cast(column.type.value_type) if is_dictionary else column).nbytes)


def _as_json(value: object) -> object:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list):
        # A map comes as pairs.
        is_map = bool(value) and isinstance(value[0], tuple)
        return _as_json(dict(value)) if is_map else list(map(_as_json, value))
    if isinstance(value, dict):
        return {str(key): _as_json(part) for key, part in value.items()}
    return value.decode() if isinstance(value, bytes) else str(value)


if __name__ == "__main__":
    ending = decode(sys.stdin.buffer.read(), *map(int, sys.argv[1:]))
    sys.stdout.buffer.write(json.dumps(ending).encode())
