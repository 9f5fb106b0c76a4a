"""A file's rows under a table's columns. Every complaint about a cell names its place."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from django.core.exceptions import ValidationError

from evaluation.errors import InputError
from evaluation.loading.columns import Columns, listed, match_columns, plain
from evaluation.tables.table import Sheet
from evaluation.text import check_storable, clean_name, clean_text, counted, quoted

_WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,18})(?:[.,]0{1,2})?")
_PROBLEMS_SHOWN = 20


def whole_number(text: str) -> int | None:
    found = _WHOLE_NUMBER.fullmatch(unicodedata.normalize("NFKC", text).strip().replace("−", "-"))
    return int(found[1]) if found else None


@dataclass(frozen=True, slots=True)
class Row:
    place: str
    cells: Mapping[str, str]
    headers: Mapping[str, str]

    def error(self, column: str | None, cause: str) -> InputError:
        at = f", column {quoted(self.headers.get(column, column))}" if column else ""
        return InputError(f"{self.place}{at}: {cause}")

    def invalid(self, error: ValidationError) -> InputError:
        column, messages = next(iter(error.message_dict.items()))
        return self.error(column, messages[0])

    def under(self, header: str) -> "Row":
        """This row, for reading a header that is no column of the table."""
        return Row(self.place, self.cells, {header: header})

    def raw(self, column: str) -> str | None:
        return self.cells.get(self.headers[column]) if column in self.headers else None

    def text(self, column: str) -> str:
        return self._cleaned(column, clean_text)

    def name(self, column: str, *, required: bool = False) -> str:
        name = self._cleaned(column, clean_name)
        if required and not name:
            raise self.error(column, "is empty")
        return name

    def integer(self, column: str, low: int, high: int, *, hint: str = "") -> int | None:
        if not (text := self.text(column).strip()):
            return None
        number = whole_number(text)
        if number is None or not low <= number <= high:
            raise self.error(
                column, f"{quoted(text)} is not a whole number from {low} to {high}{hint}"
            )
        return number

    def number(self, column: str) -> float | None:
        if not (text := self.text(column).strip()):
            return None
        if not re.fullmatch(r"\d+([.,]\d*)?([eE][+-]?\d+)?", text) or math.isinf(
            number := float(text.replace(",", "."))
        ):
            raise self.error(column, f"{quoted(text)} is not a number")
        return number

    def moment(self, column: str) -> datetime | None:
        if not (text := self.text(column).strip()):
            return None
        try:
            moment = datetime.fromisoformat(text)
            return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            raise self.error(
                column,
                f"{quoted(text)} is not a time such as 2024-05-13T09:30:00Z. "
                f"To do without it, add --column {quoted('ignore=' + self.headers[column])}",
            ) from None

    def word(self, column: str, words: Collection[str]) -> str:
        """One of a few fixed words, in any case or spacing, or nothing."""
        text = self.text(column).strip()
        if text and plain(text) not in words:
            raise self.error(column, f"{quoted(text)} is not one of {', '.join(words)}")
        return plain(text)

    def json(self, column: str) -> Any:
        if not (text := self.text(column).strip()):
            return None
        try:
            value = json.loads(text)
            check_json(value)
        except (ValueError, RecursionError) as error:
            raise self.error(column, f"is not JSON that can be stored ({error})") from None
        return value

    def _cleaned(self, column: str, clean: Callable[[str], str]) -> str:
        try:
            return clean(self.raw(column) or "")
        except ValueError as error:
            raise self.error(column, str(error)) from None


def check_json(value: object) -> None:
    """Raise ValueError for a value that one of the databases would refuse."""
    if isinstance(value, str):
        check_storable(value)
    elif isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            check_json(part)
    elif not isinstance(value, int | float | None) or not -math.inf < (value or 0) < math.inf:
        raise ValueError(f"holds {value}, which JSON has no form for")


class Source:
    def __init__(
        self,
        sheet: Sheet,
        columns: Columns,
        *,
        chosen: Sequence[tuple[str, str]],
        reserved: Collection[str],
        key_base: int | None,
    ) -> None:
        match = match_columns(sheet.headers, columns, chosen=chosen, reserved=reserved)
        self.headers, self.others, self.key_base = match.headers, match.others, key_base
        self.rows = [Row(f"{sheet.row_noun} {n}", cells, self.headers) for n, cells in sheet.rows]
        self._all_headers = sheet.headers
        self._places: dict[Hashable, str] = {}

    def has(self, *columns: str) -> bool:
        return any(column in self.headers for column in columns)

    def require(self, *columns: str) -> None:
        if missing := [column for column in columns if column not in self.headers]:
            raise InputError(
                f"the header has no column for {' or '.join(missing)}. "
                f"It has {listed(self._all_headers)}. "
                f"If one of those is meant, add --column {missing[0]}=HEADER"
            )

    def each(self, read: Callable[[Row], None]) -> None:
        """Read every row, and report the rows' problems together."""
        problems = []
        for row in self.rows:
            try:
                try:
                    read(row)
                except ValidationError as error:
                    raise row.invalid(error) from None
            except InputError as problem:
                problems.append(str(problem))
        if len(problems) == 1:
            raise InputError(problems[0])
        if problems:
            lines = [f"{counted(len(problems), 'row')} can't be loaded"]
            lines += problems[:_PROBLEMS_SHOWN]
            if len(problems) > _PROBLEMS_SHOWN:
                lines.append(f"and {len(problems) - _PROBLEMS_SHOWN:,} more")
            raise InputError("\n  ".join(lines))

    def earlier_place(self, key: Hashable, row: Row) -> str | None:
        """Where the file has said this before, if it has."""
        earlier = self._places.get(key)
        self._places.setdefault(key, row.place)
        return earlier
