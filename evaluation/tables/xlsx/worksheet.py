"""A workbook's sheet as text, as near as can be to what was typed."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from python_calamine import CalamineWorkbook

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.tables import limits
from evaluation.tables.grid import Record, read_grid
from evaluation.tables.table import Fault, IsKnownHeader, Sheet, row_place
from evaluation.tables.xlsx.archive import Position, SheetDetails
from evaluation.text import listed

# A sheet may be this much larger than what fills it, before a cell counts as a stray.
_MOST_SPARSENESS, _HARMLESS_CELLS = 50, 3_000_000
_EXACT_BELOW = 10**15


class Worksheet:
    def __init__(self, book: CalamineWorkbook, name: str, details: SheetDetails) -> None:
        _check_extent(details)
        self._details = details
        cells = book.get_sheet_by_name(name)
        self._values = cells.to_python(skip_empty_area=False)
        self._merged = cells.merged_cell_ranges or []
        #: The last row in which each column has a date.
        self._dated: dict[int, int] = {}
        self._faults: dict[int, dict[int, str]] = defaultdict(dict)
        for row, column in details.uncomputed:
            self._faults[row][column] = _(
                "holds a formula with no stored result. If it is text that starts with =, "
                "store it as text, or use CSV. Else recalculate it in a spreadsheet, and save again"
            )
        for row, column in details.errors:
            self._faults[row][column] = _(
                "holds an error, such as #N/A or #NAME?. "
                "If it is text, format the cell as text and enter it again"
            )
        self._fill_merged()

    def read(self, sheet: Sheet, is_known: IsKnownHeader) -> None:
        headers = dict(enumerate(read_grid(sheet, self.records(), is_known)))
        top = sheet.header_row or 0
        self._find_merged_across(top, headers)
        for row, causes in self._faults.items():
            if row + 1 >= top:
                sheet.faults += [Fault(row + 1, headers.get(c, ""), causes[c]) for c in causes]
        if dated := [h for at, h in headers.items() if h and self._dated.get(at, -1) >= top]:
            sheet.warnings.append(
                _(
                    "Warning: %(headers)s holds dates or times, which were read like 2024-03-01. "
                    "Check that the spreadsheet didn't make them out of text such as 3-1."
                )
                % {"headers": listed(dated)}
            )
        if self._details.hides_rows:
            sheet.warnings.append(_("Warning: the sheet has hidden rows, and they were read too."))

    def records(self) -> Iterator[Record]:
        for row, values in enumerate(self._values):
            cells = [
                value if isinstance(value, str) else self._text(value, (row, column))
                for column, value in enumerate(values)
            ]
            if any(map(str.strip, cells)):
                if max(map(len, cells)) > limits.CELL_CHARACTERS:
                    raise InputError.at(row_place(row + 1), "", limits.cell_too_long())
                yield row + 1, cells

    def _text(self, value: float | date | time | timedelta, at: Position) -> str:
        if isinstance(value, bool):
            return str(value).lower()
        if isinstance(value, int | float):
            if abs(value) >= _EXACT_BELOW:
                self._faults[at[0]][at[1]] = _(
                    "holds a number with more digits than a spreadsheet keeps. "
                    "Format the cell as text and enter it again"
                )
            return _number(value, self._details.formats.get(at, ""))
        self._dated[at[1]] = at[0]
        return value.isoformat() if isinstance(value, datetime) else str(value)

    def _fill_merged(self) -> None:
        """Copy a cell that is merged down several rows into each of them."""
        for (top, left), (bottom, _right) in self._merged:
            if top >= len(self._values) or left >= len(self._values[top]):
                continue
            for row in range(top + 1, min(bottom + 1, len(self._values))):
                # A row that holds nothing else is only there to make the cell taller.
                if any(value != "" for value in self._values[row]):
                    self._values[row][left] = self._values[top][left]
                    if code := self._details.formats.get((top, left)):
                        self._details.formats[row, left] = code

    def _find_merged_across(self, header_row: int, headers: dict[int, str]) -> None:
        for (top, left), (_bottom, right) in self._merged:
            covered = (header for at, header in headers.items() if left < at <= right)
            in_data = header_row <= top < len(self._values) and left in headers
            if in_data and self._values[top][left] != "" and any(covered):
                self._faults[top][left] = _("is merged across columns. Give each its own cell")


def _check_extent(details: SheetDetails) -> None:
    """Refuse before calamine makes room for every cell up to the furthest."""
    area = (details.lowest[0] + 1) * (details.rightmost[1] + 1)
    if area > max(_HARMLESS_CELLS, _MOST_SPARSENESS * details.filled):
        # Imported here, because it would slow the start of every load.
        from xlsxwriter.utility import xl_rowcol_to_cell

        corners = dict.fromkeys(
            xl_rowcol_to_cell(*at) for at in (details.lowest, details.rightmost)
        )
        raise InputError(
            _("the sheet is nearly empty, but reaches as far as %(cells)s. Remove the stray cell")
            % {"cells": ", ".join(corners)}
        )
    if area > limits.SHEET_CELLS:
        raise InputError(
            _("the sheet has more than %(most)s cells. Save it as CSV UTF-8")
            % {"most": f"{limits.SHEET_CELLS:,}"}
        )


def _number(value: float, format: str) -> str:
    """A number in full, since a format that rounds it would hide that 3.5 is no rating."""
    if format.endswith("%"):
        return f"{(Decimal(repr(value)) * 100).normalize():f}%"
    return str(int(value)).zfill(len(format)) if value % 1 == 0 else repr(value)
