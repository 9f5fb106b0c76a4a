"""Rows of cells, from CSV or a workbook, to rows under a header."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.tables import limits
from evaluation.tables.table import Fault, IsKnownHeader, Sheet, row_place
from evaluation.text import listed, quoted

#: A row's number and its cells.
Record = tuple[int, list[str]]

#: How many rows that aren't empty are searched for the header.
TOP_ROWS = 30


def known_headers(cells: Sequence[str], is_known: IsKnownHeader) -> int:
    return sum(is_known(cell) for cell in set(cells[: limits.COLUMNS]) if 0 < len(cell) < 200)


def filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def read_grid(sheet: Sheet, records: Iterable[Record], is_known: IsKnownHeader) -> list[str]:
    """Fill the sheet from rows that aren't empty, and return the header of each position."""
    records = iter(records)
    top = list(islice(records, TOP_ROWS))
    if not top:
        if sheet.faults:
            return []
        raise InputError(_("the file has no header row"))
    at = _find_header(top, is_known)
    if at:
        titles = [" ".join(filled(cells)) for _number, cells in top[:at]]
        sheet.notes.append(
            _("Took row %(number)s as the header, and left out what is above it: %(titles)s")
            % {"number": top[at][0], "titles": listed(titles)}
        )
    headers = _take_header(sheet, *top[at])
    regular, header_cells = all(headers), top[at][1]
    for number, cells in chain(top[at + 1 :], records):
        if cells == header_cells and len(sheet.headers) > 1:
            sheet.faults.append(Fault(number, "", _("repeats the header. Remove it")))
        elif not regular or len(cells) != len(headers):
            sheet.faults += _misfits(number, headers, cells)
        row = dict(zip(headers, cells, strict=False))
        row.pop("", None)
        sheet.rows.append((number, row))
    return headers


def _find_header(top: list[Record], is_known: IsKnownHeader) -> int:
    """The row that names the most columns, if all that is above it could only be a title."""
    scores = [known_headers(cells, is_known) for _number, cells in top]
    widths = [len(filled(cells)) for _number, cells in top]
    best = max(range(len(top)), key=lambda at: (scores[at], widths[at] > 1))
    if not scores[best]:
        return next((at for at, width in enumerate(widths) if width > 1), 0)
    widest_title = max(1, widths[best] // 2, min(2, widths[best] - 1))
    first = next((at for at in range(best) if widths[at] > widest_title or scores[at] > 1), best)
    if scores[first] or scores[best] < 2:
        return first
    raise InputError.at(
        row_place(top[first][0]),
        "",
        _("looks like data, but the header is below it, in row %(number)s. Move it or remove it")
        % {"number": top[best][0]},
    )


def _take_header(sheet: Sheet, number: int, cells: list[str]) -> list[str]:
    headers = [cell.strip() for cell in cells]
    counts = Counter(filter(None, headers))
    limits.check_columns(len(counts))
    sheet.header_row, sheet.headers = number, list(counts)
    for header, count in counts.items():
        if count > 1:
            cause = _("two columns are called %(header)s") % {"header": quoted(header)}
            raise InputError.at(row_place(number), "", cause)
    return headers


def _misfits(number: int, headers: list[str], cells: list[str]) -> list[Fault]:
    if missing := next(filter(None, headers[len(cells) :]), None):
        cause = _(
            "the row ends before the column %(header)s. "
            "Is the file cut short, or is a line break outside quotes?"
        )
        return [Fault(number, "", cause % {"header": quoted(missing)})]
    for at, cell in enumerate(cells):
        # pandas and R write row numbers first, under no header.
        numbers_rows = at == 0 and cell.isdecimal()
        if cell.strip() and not numbers_rows and (at >= len(headers) or not headers[at]):
            cause = _(
                "%(text)s, in column %(position)s, stands under no header. Name every column, "
                "and in CSV put quotes around text that holds the separator"
            )
            return [Fault(number, "", cause % {"text": quoted(cell), "position": at + 1})]
    return []
