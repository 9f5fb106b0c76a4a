"""CSV, with commas, semicolons or tabs.

The separator is the one under which a row names the most columns. `csv.Sniffer` goes by the data:
it gives up on a title row, and takes punctuation around quoted speech for the separator.
"""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from evaluation.i18n import gettext as _
from evaluation.tables import limits
from evaluation.tables.formula_guard import guard, remove_guards
from evaluation.tables.grid import TOP_ROWS, Record, filled, known_headers, read_grid
from evaluation.tables.quoting import header_shows_quoting, swallowed_rows, tsv_quotes_are_text
from evaluation.tables.table import Fault, IsKnownHeader, Sheet, Table, flat

# A spreadsheet that didn't understand the line pads it like any other row.
_SEPARATOR_LINE = re.compile(r'"?sep=([^"\r\n])"?[,;\t ]*\r?\n', re.IGNORECASE)
_TOP_CHARACTERS = 200_000


def read_delimited(
    sheet: Sheet, text: str, is_known: IsKnownHeader, *, separators: str = ",;\t"
) -> None:
    """Fill the sheet. The first of the `separators` is taken where none fits better."""
    sheet.format = "csv"
    csv.field_size_limit(limits.CELL_CHARACTERS)
    from_windows = "\r\n" in text[:_TOP_CHARACTERS]
    text = _unify_line_ends(text)
    if declared := _SEPARATOR_LINE.match(text):
        text, separators = text[declared.end() :], declared[1]
    top = text[:_TOP_CHARACTERS]
    headers = {each: _likely_header(top, each, is_known) for each in separators}
    sheet.separator = max(headers, key=lambda each: (headers[each][0], len(headers[each][1])))
    header = headers[sheet.separator][1]
    _check_row_count(text, sheet.separator)
    surely_quoted = header_shows_quoting(top, header, sheet.separator)
    unquoted = (
        sheet.separator == "\t"
        and not surely_quoted
        and tsv_quotes_are_text(text, from_windows=from_windows)
    )
    # As in "id, question". Only the header can tell a habit from text that starts with a space.
    spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
    multiline: list[Record] = []
    read_grid(sheet, _records(sheet, text, multiline, spaced=spaced, unquoted=unquoted), is_known)
    if not surely_quoted:
        sheet.faults += swallowed_rows(text, multiline, sheet.separator)
    if "'" in text:
        remove_guards(sheet)


def _unify_line_ends(text: str) -> str:
    """Read a file from Windows or an old Mac like any other, inside its cells too."""
    # Python on Windows doubles the carriage return that ends a row.
    first = re.search("\r?(\r\n)|\r|\n", text)
    return text.replace(first[1] or first[0], "\n") if first else text


def _lenient_rows(text: str, separator: str) -> Iterator[list[str]]:
    # What is broken is reported when the file is read in earnest.
    with suppress(csv.Error):
        yield from csv.reader(io.StringIO(text, newline=""), delimiter=separator)


def _likely_header(text: str, separator: str, is_known: IsKnownHeader) -> tuple[int, list[str]]:
    """The most headers that a row has under this separator, and that row's cells."""
    top = list(islice(filter(None, map(filled, _lenient_rows(text, separator))), TOP_ROWS))
    scored = [(known_headers(cells, is_known), cells) for cells in top]
    best = max(scored, key=lambda row: row[0], default=(0, []))
    return best if best[0] else (0, next((cells for cells in top if len(cells) > 1), []))


def _check_row_count(text: str, separator: str) -> None:
    """Refuse too many rows before any is kept, which is many times faster."""
    if text.count("\n") + text.count("\r") >= limits.ROWS:
        rows = islice(_lenient_rows(text, separator), limits.ROWS + 2)
        limits.check_rows(sum(1 for _row in rows) - 1)


def _lines(text: str) -> Iterator[str]:
    if "\r" in text:
        yield from io.StringIO(text, newline="")
        return
    # The same, without a copy of the whole text.
    start = 0
    while end := text.find("\n", start) + 1:
        yield text[start:end]
        start = end
    yield text[start:]


def _records(
    sheet: Sheet, text: str, multiline: list[Record], *, spaced: bool, unquoted: bool
) -> Iterator[Record]:
    """The rows that aren't empty. Those of several lines are also added to `multiline`."""
    reader = csv.reader(
        _lines(text),
        delimiter=sheet.separator,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=spaced,
        strict=True,
    )
    number = line = 0
    try:
        for number, cells in enumerate(reader, start=1):
            if reader.line_num > line + 1:
                multiline.append((number, cells))
            line = reader.line_num
            if any(map(str.strip, cells)):
                yield number, cells
    except csv.Error as error:
        sheet.faults.append(Fault(number + 1, "", _cause(error)))
        sheet.is_partial = True


def _cause(error: csv.Error) -> str:
    if "field limit" in str(error):
        return _("%(cause)s. Is a quote left open?") % {"cause": limits.cell_too_long()}
    if "end of data" in str(error):
        return _("a quote is opened and never closed")
    return _('a quote is left open, or text follows a closing quote. Write "" for a " in text')


def write_delimited(table: Table, separator: str) -> Iterator[str]:
    yield _line(table.columns, separator)
    for row in table.rows:
        yield _line(row, separator)


def _line(cells: Sequence[object], separator: str) -> str:
    # The writer quotes only the line ends that it uses itself, so it is given both. The file gets
    # plain line feeds, under which reading leaves a cell's own line ends alone.
    line = io.StringIO()
    writer = csv.writer(line, delimiter=separator, lineterminator="\r\n")
    writer.writerow([_cell(cell) for cell in cells])
    return line.getvalue().removesuffix("\r\n") + "\n"


def _cell(value: object) -> object:
    value = flat(value)
    return guard(value) if isinstance(value, str) else value
