"""Which of a file's headers is which of a table's columns."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.headers import KEY_OR_REPLY, LETTERED_OPTION, OPTION, Columns
from evaluation.loading.labels import column_word, in_every_language, labels_of
from evaluation.text import listed, printable, quoted

#: What a header can be told to be, other than a column. Several headers may be the same.
IGNORE, OTHER, TAG, SYSTEM_ANSWERS = "ignore", "other", "tag", "system_answers"
ASSESSOR_RATINGS, SYSTEM_RATINGS = "assessor_ratings", "system_ratings"
JUDGE_RATINGS = "judge_ratings"


@dataclass
class ColumnMatch:
    #: The header of each column that the file has.
    headers: dict[str, str] = field(default_factory=dict)
    #: Headers that mean no column, and aren't ignored.
    others: list[str] = field(default_factory=list)
    #: What the user said of headers that are no column.
    told: dict[str, str] = field(default_factory=dict)
    #: The columns whose header the user chose.
    chosen: set[str] = field(default_factory=set)
    errors: list[InputError] = field(default_factory=list)

    def has(self, *columns: str) -> bool:
        return any(column in self.headers for column in columns)


def snake_case(header: str) -> str:
    """A header in lower case, with _ for its spaces and punctuation."""
    return re.sub(r"[\W_]+", "_", unicodedata.normalize("NFKC", header).casefold()).strip("_")


def squeezed(header: str) -> str:
    """A header or a name as only its letters and digits, in lower case."""
    return snake_case(header).replace("_", "")


def option_number(header: str) -> int | None:
    found = re.fullmatch(OPTION, squeezed(header))
    return int(found[1]) if found else None


def option_letter(header: str) -> int | None:
    """The place, from 1, that a header such as B or option_b would give an option."""
    found = re.fullmatch(LETTERED_OPTION, squeezed(header))
    return ord(found[1]) - ord("a") + 1 if found else None


def is_units_export(match: ColumnMatch) -> bool:
    """Whether these are the columns of exported units, whose other columns are all tags."""
    names = ("id", "reference", "choice_question", "correct", "option_types", "expected", "group")
    return all(match.headers.get(name) == name for name in names)


def header_means(header: str, name: str, columns: Columns) -> bool:
    return _means(squeezed(header), name, columns)


def _means(key: str, name: str, columns: Columns) -> bool:
    if key == name.replace("_", "") or key in label_keys(labels_of(name, columns)):
        return True
    return bool(key and re.fullmatch(columns[name], key))


@cache
def label_keys(labels: tuple[str, ...]) -> set[str]:
    return set(map(squeezed, in_every_language(labels)))


def is_column(header: str, columns: Columns) -> bool:
    is_option = "options" in columns and option_number(header) is not None
    key = squeezed(header)
    return is_option or any(_means(key, name, columns) for name in columns)


def column_flag(name: str, header: str) -> str:
    return f"--column {quoted(f'{name}={header}', limit=300)}"


def column_flags(name: str, headers: Sequence[str]) -> str:
    return " ".join(column_flag(name, header) for header in headers)


def choose_one(headers: Sequence[str], name: str, columns: Collection[str] = ()) -> InputError:
    message = _("the columns %(headers)s could each be %(name)s. Choose one")
    values = {"headers": listed(headers), "name": column_word(name, columns)}
    return InputError(message % values, flag=column_flag(name, headers[0]))


def match_columns(
    headers: Sequence[str],
    columns: Columns,
    *,
    chosen: Sequence[tuple[str, str]] = (),
    uses: Collection[str] = (),
    reserved: Collection[str] = (),
) -> ColumnMatch:
    """Match by the user's choice first, then by name, then by synonym.

    `uses` are what else the user may call a header. A header in `reserved` means something in this
    study already, and is not taken as a synonym.
    """
    matcher = _Matcher(headers, columns)
    for name, wanted in chosen:
        try:
            matcher.choose(name, _header_called(wanted, headers), uses=(IGNORE, OTHER, *uses))
        except InputError as error:
            matcher.match.errors.append(error)
    matcher.by_name()
    match = matcher.match
    if not is_units_export(match):
        matcher.by_synonym(reserved)
    match.others = [h for h in headers if h in matcher.free or match.told.get(h, IGNORE) != IGNORE]
    return match


class _Matcher:
    def __init__(self, headers: Sequence[str], columns: Columns) -> None:
        self.match, self._columns = ColumnMatch(), columns
        self.free = {header: squeezed(header) for header in headers}

    def choose(self, name: str, header: str, *, uses: Collection[str]) -> None:
        number = option_number(name) if "options" in self._columns else None
        name = name if number is None else f"option_{number}"
        if name in uses:
            self.match.told[header] = name
        elif name not in self._columns and number is None:
            raise InputError(
                _("this table has no column %(name)s. It has %(names)s")
                % {"name": quoted(name), "names": ", ".join(self._columns)}
            )
        elif self.match.headers.setdefault(name, header) != header:
            raise InputError(
                _("both %(first)s and %(second)s are chosen as %(name)s. Choose one")
                % {
                    "first": quoted(self.match.headers[name]),
                    "second": quoted(header),
                    "name": name,
                }
            )
        self.match.chosen.add(name)
        self.free.pop(header, None)

    def by_name(self) -> None:
        for name in self._columns:
            alike = [header for header, key in self.free.items() if key == name.replace("_", "")]
            self._take(name, [name] if name in alike else alike)
        if "options" in self._columns:
            numbers = {header: option_number(header) for header in self.free}
            for number in sorted({n for n in numbers.values() if n is not None}):
                self._take(f"option_{number}", [h for h in numbers if numbers[h] == number])

    def by_synonym(self, reserved: Collection[str]) -> None:
        found = {
            name: [
                h
                for h in self.free
                if snake_case(h) not in reserved and header_means(h, name, self._columns)
            ]
            for name in self._columns
        }
        if (
            "id" in found
            and found.get("question") == []
            and (found["id"][1:] or self.match.has("id"))
        ):
            # 문항 is a unit's id, unless another column is: then it is the unit's text.
            found["question"] = [header for header in found["id"] if self.free[header] == "문항"]
            self._take("question", found["question"])
        if len(found.get("text", ())) > 1:
            # Beside another reply it may be the key, which `reply_column` finds out from the cells.
            found["text"] = [h for h in found["text"] if self.free[h] != KEY_OR_REPLY]
        for name, candidates in found.items():
            self._take(name, [header for header in candidates if header in self.free])

    def _take(self, name: str, candidates: list[str]) -> None:
        if self.match.has(name) or not candidates:
            return
        if len(candidates) > 1:
            self.match.errors.append(choose_one(candidates, name, self._columns))
        else:
            self.match.headers[name] = candidates[0]
        for header in candidates:
            del self.free[header]


def _header_called(wanted: str, headers: Sequence[str]) -> str:
    alike = [h for h in headers if wanted in (h, printable(h))]
    alike = alike or [header for header in headers if squeezed(header) == squeezed(wanted)]
    if len(alike) != 1:
        raise InputError(
            _("the file has no column %(name)s. It has %(names)s")
            % {"name": quoted(wanted), "names": listed(headers)}
        )
    return alike[0]
