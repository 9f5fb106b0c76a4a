"""A table to bytes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from evaluation.tables.delimited import write_csv
from evaluation.tables.records import write_json, write_json_lines
from evaluation.tables.table import Table


@dataclass(frozen=True)
class Format:
    media_type: str
    write: Callable[[Table], Iterator[str]]
    #: Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
    file_start: str = ""


FORMATS = {
    "csv": Format("text/csv; charset=utf-8", write_csv, "\ufeff"),
    "json": Format("application/json", write_json),
    "jsonl": Format("application/jsonl", write_json_lines),
}


def write_file(table: Table, format: str) -> Iterator[bytes]:
    yield FORMATS[format].file_start.encode()
    for piece in FORMATS[format].write(table):
        yield piece.encode()
