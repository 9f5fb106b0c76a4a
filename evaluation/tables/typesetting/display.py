"""Tables and documents that are meant to be read, before they become LaTeX or Markdown."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.tables.table import Table, flat

_LINE_BREAK = re.compile("\r\n|[\n\r\x85\u2028\u2029]")
# Control characters, non-characters, and those that turn the direction of what follows them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufffe\uffff]")


@dataclass(frozen=True)
class DisplayCell:
    text: str
    bold: bool = False
    #: As in "[0.1, 0.4]", and never a user's text.
    interval: str = ""
    #: The number of the table's note that applies.
    note: int | None = None


@dataclass(frozen=True)
class Display:
    caption: str
    headers: Sequence[str]
    rows: Sequence[Sequence[DisplayCell]]
    #: For each column, whether it holds figures, which are set flush right.
    figures: Sequence[bool]
    notes: Sequence[str] = ()
    #: Said under the table, about all of it.
    remarks: Sequence[str] = ()


@dataclass(frozen=True)
class Heading:
    text: str
    #: 1 for a section, and 2 for a part of one.
    level: int


#: A string is a paragraph.
Block = Heading | Display | str


def plain_display(table: Table, caption: str) -> Display:
    rows = [[flat(cell) for cell in row] for row in table.rows]
    return Display(
        caption,
        table.columns,
        [[DisplayCell("" if cell is None else str(cell)) for cell in row] for row in rows],
        [any(isinstance(r[at], int | float) for r in rows) for at in range(len(table.columns))],
    )


def code_point_label(letter: str) -> str:
    return f"[U+{ord(letter):04X}]"


def lines_of(text: str) -> list[str]:
    """The text's lines, with anything that can't be printed spelled out."""
    lines = (line.replace("\t", " ") for line in _LINE_BREAK.split(text))
    return [
        _UNPRINTABLE.sub(lambda found: code_point_label(found[0]), line).strip() for line in lines
    ]


def one_line(text: str) -> str:
    return " ".join(filter(None, lines_of(text)))
