"""Narrowing a table to the rows whose cells an address names, as in ?system=a&system=b&trial=1."""

import re
from collections.abc import Mapping, Sequence

from django.http import QueryDict
from rest_framework.exceptions import ValidationError

from evaluation.loading.cells import is_missing, real_number
from evaluation.tables.table import Table, flat
from evaluation.text import listed, repair_text

#: These never name a column. After the prefix, any name does.
PARAMETERS, PREFIX = ("by", "limit", "offset"), "column."

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}
_WHOLE_FLOAT = re.compile(r"(0|-?[1-9][0-9]*)\.0")


def wanted_cells(query: QueryDict) -> dict[str, list[str]]:
    """By column, the values of which a row must have one."""
    wanted: dict[str, list[str]] = {}
    for key, values in query.lists():
        if key not in PARAMETERS:
            column = repair_text(key.removeprefix(PREFIX))
            wanted.setdefault(column, []).extend(map(repair_text, values))
    return wanted


def narrow(table: Table, wanted: Mapping[str, Sequence[str]]) -> Table:
    """An unknown column is refused at once. The rows are read only as they are asked for."""
    if unknown := [column for column in wanted if column not in table.columns]:
        cause = f"The table has no such column. It has {listed(table.columns, most=100)}."
        raise ValidationError(dict.fromkeys(unknown, cause))
    tests = [(table.columns.index(column), _Values(typed)) for column, typed in wanted.items()]
    rows = (row for row in table.rows if all(row[at] in values for at, values in tests))
    return Table(table.columns, rows)


class _Values:
    """Typed values, each read as whatever the cell is that it is compared with."""

    def __init__(self, typed: Sequence[str]) -> None:
        self._texts = set(map(_meaning, typed))
        self._numbers = set(map(real_number, typed))
        self._has_null = "" in typed or any(map(is_missing, typed))

    def __contains__(self, cell: object) -> bool:
        if cell is None:
            return self._has_null
        if isinstance(cell, bool):
            return cell in self._texts or cell in self._numbers
        if isinstance(cell, int | float):
            return cell in self._numbers
        return _meaning(str(flat(cell))) in self._texts


def _meaning(text: str) -> str | bool:
    """Tags and ids are text, in which True is yes, and 7.0 is 7. But 007 isn't, nor 1.10 1.1."""
    if whole := _WHOLE_FLOAT.fullmatch(text):
        return whole[1]
    return _TRUTHS.get(text.lower(), text)
