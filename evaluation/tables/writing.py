"""A table to bytes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

from evaluation.tables.delimited import write_delimited
from evaluation.tables.records import write_json, write_json_lines
from evaluation.tables.table import Table
from evaluation.tables.xlsx.writing import write_workbook


def _no_text(table: Table) -> Iterator[str]:
    raise TypeError("a binary format is written by write_file")


@dataclass(frozen=True)
class Format:
    media_type: str
    write: Callable[[Table], Iterator[str]] = _no_text
    #: Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
    file_start: str = ""
    binary: bool = False


FORMATS = {
    "csv": Format("text/csv; charset=utf-8", partial(write_delimited, separator=","), "\ufeff"),
    "tsv": Format(
        "text/tab-separated-values; charset=utf-8",
        partial(write_delimited, separator="\t"),
        "\ufeff",
    ),
    "xlsx": Format(
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", binary=True
    ),
    "json": Format("application/json", write_json),
    "jsonl": Format("application/jsonl", write_json_lines),
}


def write_file(table: Table, format: str) -> Iterator[bytes]:
    """Stream the table. A workbook is made at once, so that a refusal comes before any byte."""
    chosen = FORMATS[format]
    if chosen.binary:
        return iter([write_workbook(table)])
    return (piece.encode() for piece in chain([chosen.file_start], chosen.write(table)))
