"""CSV, with commas, semicolons or tabs."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence

from evaluation.errors import InputError
from evaluation.tables.table import Sheet, Table
from evaluation.text import quoted

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\r?\n', re.IGNORECASE)
_QUOTED = re.compile(r'"[^"]*"')
# A spreadsheet runs such a cell as a formula unless an apostrophe leads it. Text that already has
# apostrophes there gets one more, so that reading takes exactly one away.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def read_delimited(text: str) -> Sheet:
    text = _unify_line_ends(text)
    spaced = False
    if declared := _SEPARATOR_LINE.match(text):
        text, separator = text[declared.end() :], declared[1]
    else:
        first_line = _QUOTED.sub("", text[:10_000]).lstrip("\n").partition("\n")[0]
        separator = max(",;\t", key=first_line.count)
        # As in "id, question". Only the header can tell a habit from text that starts with a space.
        spaced = first_line.count(f"{separator} ") == first_line.count(separator) > 0
    records = _records(text, separator, spaced=spaced)
    header_number, headers = next(records, (0, []))
    if not headers:
        raise InputError("the file has no header row")
    headers = [header.strip() for header in headers]
    named = [header for header in headers if header]
    for header in named:
        if named.count(header) > 1:
            raise InputError(f"row {header_number}: two columns are called {quoted(header)}")
    sheet = Sheet(named, [])
    for number, cells in records:
        sheet.rows.append((number, _cells_by_header(number, headers, cells)))
    return sheet


def _cells_by_header(number: int, headers: list[str], cells: list[str]) -> dict[str, str]:
    if any(headers[len(cells) :]):
        missing = next(header for header in headers[len(cells) :] if header)
        raise InputError(
            f"row {number}, column {quoted(missing)}: the row ends before this column. "
            "Is the file cut short, or is a line break outside quotes?"
        )
    for place, cell in enumerate(cells):
        # pandas and R write row numbers first, under no header.
        numbers_rows = place == 0 and cell.isdecimal()
        if cell.strip() and not numbers_rows and (place >= len(headers) or not headers[place]):
            raise InputError(
                f"row {number}, column {place + 1}: {quoted(cell)} stands under no header. "
                "The first row must name every column, and text with a separator needs quotes"
            )
    return {header: cell for header, cell in zip(headers, cells, strict=False) if header}


def _unify_line_ends(text: str) -> str:
    """Read a file from Windows or an old Mac like any other, inside its cells too."""
    first = re.search("\r\n|\r|\n", text)
    return text.replace(first[0], "\n") if first else text


def _records(text: str, separator: str, *, spaced: bool) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(2**31 - 1)
    number = 0
    try:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=spaced, strict=True
        )
        for number, cells in enumerate(reader, start=1):
            if any(cell.strip() for cell in cells):
                yield number, [_unescape(cell) for cell in cells]
    except csv.Error as error:
        cause = (
            "a quote is opened and never closed"
            if "end of data" in str(error)
            else 'a quote is left open, or text follows a closing quote. Write "" for a " in text'
        )
        raise InputError(f"row {number + 1}: {cause}") from None


def _unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def write_csv(table: Table) -> Iterator[str]:
    yield _line(table.columns)
    for row in table.rows:
        yield _line(row)


def _line(cells: Sequence[object]) -> str:
    # The writer quotes only the line ends that it uses itself, so it is given both. The file gets
    # plain line feeds, under which reading leaves a cell's own line ends alone.
    line = io.StringIO()
    csv.writer(line, lineterminator="\r\n").writerow([_cell(cell) for cell in cells])
    return line.getvalue().removesuffix("\r\n") + "\n"


def _cell(value: object) -> object:
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False) if value else ""
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
