"""A table in memory: a Sheet that was read, and a Table to write."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, cast

from evaluation.i18n import gettext as _
from evaluation.tables.packed_rows import PackedRows, SheetRow

#: Tells whether a cell is one of the headers that the wanted table may have.
IsKnownHeader = Callable[[str], bool]

#: The headers of cells that a file holds without one: the keys of an object of rows, the name of
#: each row's sheet, and a text file's line with its number.
KEY, SHEET, LINE, LINE_NUMBER = "(key)", "(sheet)", "(line)", "(number)"


class Fault(NamedTuple):
    """A row that can't be read, or one cell of it."""

    number: int
    header: str
    cause: str


class RowPath(NamedTuple):
    """A place in a nested file that could hold the rows."""

    path: str
    #: How many the first list or object there has, and the keys of its first row.
    size: int
    keys: list[str]


@dataclass
class Sheet:
    """A file as it was read. Every cell is text, because 007, NA and true are real values.

    Readers fill it in as they go, so it holds what they had learnt even if they gave up.
    """

    format: str = ""
    encoding: str = ""
    #: Bits of the text by which a person can tell whether the encoding is right.
    excerpts: list[str] = field(default_factory=list)
    separator: str = ""
    #: The sheet of a workbook that was read, and all that could be.
    name: str = ""
    names: list[str] = field(default_factory=list)
    row_paths: list[RowPath] = field(default_factory=list)
    header_row: int | None = None
    headers: list[str] = field(default_factory=list)
    #: For a header that is a path into a column of lists or objects: that column's header.
    parents: dict[str, str] = field(default_factory=dict)
    #: Headers whose cells were moved to rows of their own, as a pair's two answers are.
    stacked: list[str] = field(default_factory=list)
    #: Each row with its number: as a spreadsheet counts, else its line or its place in a list.
    rows: list[SheetRow] | PackedRows = field(default_factory=list)
    #: By row number: where an importer found a row, as in "line 3, turn 2".
    places: dict[int, str] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    #: Whether a fault, such as an open quote, kept the rest of the file from being read.
    is_partial: bool = False
    #: What was guessed or left out, for the user to check.
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def rows_to_edit(self) -> Iterable[tuple[int, dict[str, str]]]:
        """The rows, for changing their cells in place."""
        rows = self.rows.edited() if isinstance(self.rows, PackedRows) else self.rows
        return cast(Iterable[tuple[int, dict[str, str]]], rows)

    def place(self, number: int) -> str:
        if number in self.places:
            return self.places[number]
        return line_place(number) if self.format in ("jsonl", "text") else row_place(number)


@dataclass
class Table:
    """Rows to write. A cell is text, a number, None, or a list or dict of those."""

    columns: Sequence[str]
    rows: Iterable[Sequence[object]]


class ListWithText(list[object]):
    """A cell that is a list in JSON, and a text for people to read in the other formats."""

    def __init__(self, items: Iterable[object], text: str) -> None:
        super().__init__(items)
        self.text = text


def flat(cell: object) -> object:
    """A cell for a format that has no lists or objects."""
    if isinstance(cell, ListWithText):
        return cell.text
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False) if cell else ""
    return cell


def row_place(number: int) -> str:
    return _("row %(number)s") % {"number": number}


def line_place(number: int) -> str:
    return _("line %(number)s") % {"number": number}
