"""Tables as an XLSX workbook, in which text stays text."""

import io
import re
import traceback
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count, product
from tempfile import TemporaryDirectory
from textwrap import wrap

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError
from xlsxwriter.worksheet import Worksheet

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.tables.table import Table, flat, row_place
from evaluation.tables.typesetting.display import Display, DisplayCell, one_line

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_576, 16_384, 32_767
_MEASURED_ROWS, _NARROWEST, _WIDEST = 200, 8, 60
# A row can be only so high, and would hide the rest of a longer one.
_PARAGRAPH = 2500

_TO_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4})|[\x00-\x08\x0b-\x1f]")
_NOT_XML = re.compile("[\ufffe\uffff]")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class _Exact(float):
    """A number that is written in full. XlsxWriter gives 16 digits, and some need 17."""

    def __format__(self, spec: str) -> str:
        return repr(float(self))


class _ExactSheet(Worksheet):  # type: ignore[misc]
    @staticmethod
    def _escape_control_characters(text: str) -> str:
        """Escape also where XlsxWriter doesn't: where two escapes overlap, as in _x0041_x0041_."""
        return _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def write_workbook(table: Table) -> bytes:
    with _book(file := io.BytesIO()) as book:
        _Writer(book, table.columns).write(table)
    return file.getvalue()


def write_sheets(about: Sequence[str], tables: Mapping[str, Table]) -> bytes:
    """A first sheet with a title and paragraphs, and then a sheet for each table."""
    with _book(file := io.BytesIO()) as book:
        _write_about(book, about)
        for name, table in tables.items():
            try:
                _Writer(book, table.columns, name).write(table)
            except InputError as error:
                raise InputError(f"{name}: {error}") from None
    return file.getvalue()


def write_displays(name: str, displays: Sequence[Display]) -> bytes:
    """Tables as a paper has them, one under another on one sheet. Every cell is text."""
    with _book(file := io.BytesIO()) as book:
        sheet = book.add_worksheet(name, worksheet_class=_ExactSheet)
        styles = {
            (bold, figures): book.add_format(
                {"num_format": "@", "bold": bold, "align": "right" if figures else "left"}
            )
            for bold, figures in product((False, True), repeat=2)
        }
        rows, widths = count(), defaultdict[int, int](lambda: _NARROWEST)
        for display in displays:
            sheet.write_string(next(rows), 0, one_line(display.caption), styles[True, False])
            for cells in ([DisplayCell(h, bold=True) for h in display.headers], *display.rows):
                row = next(rows)
                for at, cell in enumerate(cells):
                    text = one_line(f"{cell.text} {cell.interval}") + _raised(cell.note)
                    sheet.write_string(row, at, text, styles[cell.bold, display.figures[at]])
                    widths[at] = max(widths[at], _width(text))
            notes = (f"{_raised(n)} {note}" for n, note in enumerate(display.notes, start=1))
            for remark in (*notes, *display.remarks):
                sheet.write_string(next(rows), 0, one_line(remark), styles[False, False])
            next(rows)
        for at, width in widths.items():
            sheet.set_column(at, at, width)
        # Or Excel would mark each figure as a number that is stored as text.
        sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})
    return file.getvalue()


def _raised(note: int | None) -> str:
    return str(note or "").translate(_SUPERSCRIPTS)


@contextmanager
def _book(file: io.BytesIO) -> Iterator[Workbook]:
    try:
        with (
            TemporaryDirectory() as scratch,
            Workbook(file, {"constant_memory": True, "tmpdir": scratch}) as book,
        ):
            yield book
    except FileCreateError as error:
        # XlsxWriter wraps the OSError of a full disk, which is what callers know.
        cause = error.args[0]
        # It also leaves its archive open, which would complain if `file` were closed before it.
        traceback.clear_frames(cause.__traceback__)
        raise cause from None


def _write_about(book: Workbook, paragraphs: Sequence[str]) -> None:
    sheet = book.add_worksheet("about", worksheet_class=_ExactSheet)
    sheet.set_column(0, 0, 2 * _WIDEST)
    plain = book.add_format({"text_wrap": True, "valign": "top"})
    title = book.add_format({"text_wrap": True, "bold": True, "font_size": 14})
    pieces = (
        p for text in paragraphs for p in wrap(one_line(text), _PARAGRAPH, break_on_hyphens=False)
    )
    for row, piece in enumerate(pieces):
        sheet.write_string(row, 0, piece, plain if row else title)


class _Writer:
    def __init__(self, book: Workbook, columns: Sequence[str], name: str | None = None) -> None:
        if len(columns) > MOST_COLUMNS:
            raise InputError(_("The table has more columns than Excel can hold. Export it as CSV."))
        self._sheet = book.add_worksheet(name, worksheet_class=_ExactSheet)
        self._bold = book.add_format({"bold": True, "num_format": "@"})
        # In a cell that is formatted as text, 007 and =1 stay as they are typed.
        self._text = book.add_format({"num_format": "@"})
        self._columns = columns
        self._widths = [_NARROWEST] * len(columns)
        self._numeric: set[int] = set()

    def write(self, table: Table) -> None:
        self._write_row(0, table.columns, self._bold)
        for row, cells in enumerate(table.rows, start=1):
            if row >= MOST_ROWS:
                raise InputError(
                    _("The table has more rows than Excel can hold. Export it as CSV.")
                )
            self._write_row(row, cells, self._text)
        self._sheet.freeze_panes(1, 0)
        for at, width in enumerate(self._widths):
            self._sheet.set_column(at, at, width, None if at in self._numeric else self._text)

    def _write_row(self, row: int, cells: Sequence[object], style: object) -> None:
        for at, cell in enumerate(map(flat, cells)):
            if isinstance(cell, bool):
                self._sheet.write_boolean(row, at, cell)
            elif isinstance(cell, int | float):
                self._numeric.add(at)
                self._sheet.write_number(row, at, _Exact(cell) if cell % 1 else cell)
            elif cell is not None and (text := str(cell)):
                self._check(text, row, at)
                self._sheet.write_string(row, at, text, style)
                if row < _MEASURED_ROWS:
                    self._widths[at] = max(self._widths[at], _width(text))

    def _check(self, text: str, row: int, at: int) -> None:
        # Excel counts an emoji as two.
        if len(text.encode("utf-16-le")) > 2 * MOST_CHARACTERS:
            cause = _("is longer than the 32,767 characters that Excel can hold. Export it as CSV.")
        elif _NOT_XML.search(text):
            cause = _("holds U+FFFE or U+FFFF, which a workbook can't. Export it as CSV.")
        else:
            return
        raise InputError.at(row_place(row + 1), self._columns[at], cause)


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text[:_WIDEST])
    return min(_WIDEST, len(text) + wide + 2)
