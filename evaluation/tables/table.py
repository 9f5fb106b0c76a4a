from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass
class Sheet:
    """A file as it was read. Every cell is text, because 007, NA and true are real values."""

    headers: list[str]
    #: Each row with its number: as a spreadsheet counts for CSV, else its line or place in a list.
    rows: list[tuple[int, dict[str, str]]]
    #: What such a number counts, for messages.
    row_noun: str = "row"


@dataclass
class Table:
    """Rows to write. A cell is text, a number, None, or a list or dict of those."""

    columns: Sequence[str]
    rows: Iterable[Sequence[object]]
