"""Reading one row's cells. Every complaint about a cell names its place."""

import json
import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading import labels
from evaluation.loading.columns import IGNORE, column_flag, label_keys, snake_case, squeezed
from evaluation.loading.headers import WORDS
from evaluation.tables import limits
from evaluation.tables.packed_rows import SheetRow
from evaluation.tables.table import Sheet
from evaluation.text import check_storable, clean_name, clean_text, printable, quoted, whole_number

P = ParamSpec("P")
T = TypeVar("T")

_NUMBER = re.compile(r"(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?")
# 1,234 is about one in some countries, and over a thousand in others.
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_MISSING = {"na", "nan", "nat", "none", "null"}


def is_missing(text: str) -> bool:
    """Whether a cell says that it has no value, as R, pandas and people write it."""
    return len(text) < 10 and (squeezed(text) in _MISSING or text.strip() in ("-", "–", "—", "."))


def says_cannot_judge(text: str) -> bool:
    """Whether a cell holds the desk's "Cannot judge" in place of a value."""
    return len(text) < 20 and squeezed(text) in label_keys(labels.WORDS["cannot_judge"])


def lacks_rating(text: str) -> bool:
    return is_missing(text) or says_cannot_judge(text)


def real_number(text: str) -> float | None:
    """A number as a program writes it, with all its digits: -0.25, 1e-05 or 0,25."""
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if not _NUMBER.fullmatch(text[1:] if text[:1] in "+-" else text):
        return None
    number = float(text.replace(",", "."))
    return None if math.isinf(number) else number + 0.0


def fixed_word(text: str) -> str:
    """A word such as both_bad, however it is spaced, in English or Korean."""
    number = whole_number(text)
    return _words().get(squeezed(text), snake_case(text)) if number is None else str(number)


@cache
def _words() -> dict[str, str]:
    return {key: word for word, said in labels.WORDS.items() for key in label_keys(said)} | WORDS


class Row(NamedTuple):
    sheet: Sheet
    at: int
    cells: Mapping[str, str]
    headers: Mapping[str, str]

    @property
    def place(self) -> str:
        return self.sheet.place(self.at)

    def error(self, column: str | None, cause: str, *, flag: str = "") -> InputError:
        header = printable(self.headers.get(column, column)).rstrip() if column else ""
        return InputError.at(self.place, header, cause, flag=flag)

    def invalid(self, error: ValidationError) -> InputError:
        causes = error.message_dict.items()
        return InputError.joining([self.error(column, cause[0]) for column, cause in causes])

    def under(self, header: str, column: str = "") -> "Row":
        """This row, for reading a header that is no column of the table."""
        return Row(self.sheet, self.at, self.cells, {column or header: header})

    def raw(self, column: str) -> str | None:
        return self.cells.get(self.headers[column]) if column in self.headers else None

    def text(self, column: str) -> str:
        return self._cleaned(column, clean_text)

    def name(self, column: str, *, required: bool = False) -> str:
        name = self._cleaned(column, clean_name)
        if required and not name:
            raise self.error(column, _("is empty"))
        return name

    def integer(self, column: str, low: int, high: int) -> int | None:
        """A whole number in a range."""
        if not (text := self.text(column).strip()):
            return None
        number = whole_number(text)
        if number is not None and low <= number <= high:
            return number
        if is_missing(text):
            return None
        cause = _("%(text)s is not a whole number from %(low)s to %(high)s")
        raise self.error(column, cause % {"text": quoted(text), "low": low, "high": high})

    def number(self, column: str) -> float | None:
        if not (text := unicodedata.normalize("NFKC", self.text(column)).strip()):
            return None
        if _THOUSANDS.fullmatch(text) and self.sheet.separator != ";":
            cause = _("the comma in %(text)s could mark decimals or thousands. Write it without")
            raise self.error(column, cause % {"text": quoted(text)})
        if not _NUMBER.fullmatch(text) or math.isinf(number := float(text.replace(",", "."))):
            if is_missing(text):
                return None
            raise self.error(column, _("%(text)s is not a number") % {"text": quoted(text)})
        return number

    def timestamp(self, column: str) -> datetime | None:
        if not (text := self.text(column).strip()):
            return None
        try:
            timestamp = datetime.fromisoformat(text)
            return timestamp.astimezone(UTC) if timestamp.tzinfo else timestamp.replace(tzinfo=UTC)
        except (ValueError, OverflowError):
            if is_missing(text):
                return None
            raise self.error(
                column,
                _("%(text)s is not a time such as 2024-05-13T09:30:00Z. The column can be ignored")
                % {"text": quoted(text)},
                flag=column_flag(IGNORE, self.headers[column]),
            ) from None

    def word(self, column: str, words: Collection[str]) -> str:
        """One of a few fixed words, in any case or spacing, or nothing."""
        text = self.text(column).strip()
        if not text or text in words:
            return text
        if (word := fixed_word(text)) not in words:
            cause = _("%(text)s is not one of %(words)s")
            known = ", ".join(map(labels.cell_word, words))
            raise self.error(column, cause % {"text": quoted(text), "words": known})
        return word

    def json(self, column: str) -> Any:
        if not (text := self.text(column).strip()):
            return None
        try:
            value = json.loads(text)
            limits.check_nesting(value)
            check_json(value)
        except RecursionError:
            raise self.error(column, limits.nested_too_deeply()) from None
        except ValueError as error:
            cause = _("is not JSON that can be stored (%(reason)s)") % {"reason": error}
            raise self.error(column, cause) from None
        return value

    def _cleaned(self, column: str, clean: Callable[[str], str]) -> str:
        if not (text := self.raw(column)):
            return ""
        try:
            return clean(text)
        except ValueError as error:
            raise self.error(column, str(error)) from None


class SheetRows(Sequence[Row]):
    """A sheet's rows, each made when it is read, so that packed ones stay packed."""

    def __init__(self, sheet: Sheet, headers: Mapping[str, str]) -> None:
        self._sheet, self._headers = sheet, headers

    def __len__(self) -> int:
        return len(self._sheet.rows)

    def __iter__(self) -> Iterator[Row]:
        return self._made(self._sheet.rows)

    def __reversed__(self) -> Iterator[Row]:
        return self._made(reversed(self._sheet.rows))

    def __getitem__(self, index: Any) -> Any:
        found = self._sheet.rows[index]
        return list(self._made(found)) if isinstance(index, slice) else next(self._made([found]))

    def _made(self, rows: Iterable[SheetRow]) -> Iterator[Row]:
        sheet, headers = self._sheet, self._headers
        # A third of the time that calling the class takes.
        return (tuple.__new__(Row, (sheet, number, cells, headers)) for number, cells in rows)


def cached_by_cell(column: str, read: Callable[[Row], T]) -> Callable[[Row], T]:
    """`read`, called once for each different cell of a column that repeats itself."""
    seen: dict[str | None, T] = {}

    def recall(row: Row) -> T:
        if (cell := row.raw(column)) not in seen:
            seen[cell] = read(row)
        return seen[cell]

    return recall


class ErrorCollector:
    """Reads the parts of a row that don't depend on each other, so one problem hides no other."""

    def __init__(self) -> None:
        self._errors: list[InputError] = []

    def __call__(self, read: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return read(*args, **kwargs)
        except InputError as error:
            self._errors.append(error)
            # Never used, since leaving the block raises.
            return cast(T, None)

    def __enter__(self) -> "ErrorCollector":
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if self._errors and error is None:
            raise InputError.joining(self._errors)


def check_json(value: object) -> None:
    """Raise ValueError for a value that one of the databases would refuse."""
    if isinstance(value, str):
        check_storable(value)
    elif isinstance(value, dict | list):
        for part in [*value, *value.values()] if isinstance(value, dict) else value:
            check_json(part)
    elif not isinstance(value, int | float | None) or not -math.inf < (value or 0) < math.inf:
        raise ValueError(_("holds %(value)s, which JSON has no form for") % {"value": value})
