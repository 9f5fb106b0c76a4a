"""Whether the quotes in a CSV or TSV file enclose its cells, or belong to their text."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.tables.formula_guard import has_export_headers
from evaluation.tables.grid import Record
from evaluation.tables.table import Fault, line_place
from evaluation.text import quoted

_ENCLOSED_TSV_CELL = re.compile(r'"(?<![^\t\r\n]")[^"]*(?:""[^"]*)*"(?![^\t\r\n])')
_BREAK = re.compile("[\t\r\n]")
_DIGITS = re.compile(r"\d+")
_NUMBERED_ID = re.compile(r"(\D*)(\d{1,18})")


def header_shows_quoting(top: str, header: Sequence[str], separator: str) -> bool:
    """Whether the header is an export's or is in quotes, so that quotes surely enclose cells."""
    edge = re.escape(f"{separator}\r\n")
    first = re.escape(header[0].strip()) if header else ""
    return has_export_headers(header) or bool(
        re.search(f'(?<![^{edge}])"{first}"(?![^{edge}])', top)
    )


def tsv_quotes_are_text(text: str, *, from_windows: bool) -> bool:
    """Tell IANA's TSV, which has no quoting, from a spreadsheet's, or raise InputError.

    A spreadsheet encloses each cell that holds a quote, a tab or a line break, and doubles its
    quotes. Excel also encloses each cell that holds a comma, or in some countries a semicolon.
    """
    cells = _ENCLOSED_TSV_CELL.findall(text)
    if not cells:
        return True
    inside = "".join(cells)
    broken = any(mark in inside for mark in "\t\r\n")
    if broken and not _lines_are_even(text):
        return False
    doubled = next((cell for cell in cells if '""' in cell), None)
    has_loose_quotes = text.count('"') > inside.count('"')
    if has_loose_quotes != bool(doubled):
        return has_loose_quotes
    if not (doubled or broken):
        marks = (mark for mark in ",;" if text.count(mark) == inside.count(mark))
        if not any(all(mark in cell for cell in cells) for mark in marks):
            return True
        if from_windows and len(cells) > 1:
            return False
    unclear = doubled or next(filter(_BREAK.search, cells), cells[0])
    at = next(found.start() for found in _ENCLOSED_TSV_CELL.finditer(text) if found[0] == unclear)
    raise InputError.at(line_place(text.count("\n", 0, at) + 1), "", _either_way(unclear[1:-1]))


def _lines_are_even(text: str) -> bool:
    """Whether every line below the titles has as many tabs, as it must where nothing is quoted."""
    tabs = (line.count("\t") for line in re.split("[\r\n]", text) if line.strip())
    return len(set(dropwhile(lambda count: not count, tabs))) < 2


def swallowed_rows(text: str, multiline: Sequence[Record], separator: str) -> list[Fault]:
    """The rows in which two stray quotes seem to have made one cell of several rows.

    Lines can look like rows by chance. Where the file quotes on purpose, as doubled quotes or
    another cell's ordinary lines show, only lines that go on counting the ids are doubted.
    """
    doubted = [row for row in multiline if _lines_look_like_rows(row[1], separator)]
    if doubted and (len(doubted) < len(multiline) or '""' in text):
        doubted = [row for row in doubted if _holds_next_id(row[1], separator)]
    return [
        Fault(number, "", _either_way(next(cell for cell in cells if "\n" in cell)))
        for number, cells in doubted
    ]


def _lines_look_like_rows(cells: Sequence[str], separator: str) -> bool:
    joined = separator.join(cells)
    lines = [line for line in joined.split("\n") if line]
    if len(lines) < 2 or len(cells) < 2 or '"' in joined:
        return False
    spare = [line.count(separator) + 1 - len(cells) for line in lines]
    # In prose, a space follows a comma.
    if not any(spare) and f"{separator} " not in joined:
        return True
    # As with the ids q1 and q2.
    shapes = (_DIGITS.sub("0", line.partition(separator)[0]) for line in lines)
    return min(spare[1:]) >= 0 and len(set(shapes)) == 1


def _holds_next_id(cells: Sequence[str], separator: str) -> bool:
    if not (found := _NUMBERED_ID.fullmatch(cells[0])):
        return False
    following = found[1] + str(int(found[2]) + 1).zfill(len(found[2]))
    return any(f"\n{following}{separator}" in cell for cell in cells)


def _either_way(text: str) -> str:
    return _(
        "the quotes around %(text)s could belong to the text, or only mark where a cell starts and "
        "ends. If they are text, double them and put the cell in quotes, as in %(example)s. "
        "If they mark the cell, put the first header in quotes too, or save the file as .xlsx"
    ) % {"text": quoted(text), "example": '"""Yes,"" he said."'}
