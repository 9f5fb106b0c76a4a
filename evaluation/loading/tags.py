"""Columns that Nunchi keeps without knowing what they mean: tags and attributes."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.columns import header_means, option_number, squeezed
from evaluation.loading.headers import UNITS, Columns
from evaluation.text import clean_name, printable, quoted

#: A tag may share the name of these columns. An export then tells it apart, as "history (tag)".
_ONLY_WHERE_USED = {"history", "follows"}


def header_name(header: str) -> str:
    """A header as the name of a tag, a system or a criterion."""
    try:
        name = clean_name(" ".join(header.split()))
    except ValueError as error:
        raise InputError.at("", printable(header), str(error)) from None
    if not name:
        raise InputError(_("a column has no name"))
    return name


class Tags:
    def __init__(self, headers: Collection[str], columns: Columns = UNITS) -> None:
        self._headers: dict[str, str] = {}
        for header in headers:
            name = header_name(header)
            if _would_be_a_column(name, columns):
                name = f"{name} (tag)"
            elif (bare := name.removesuffix(" (tag)")) in _ONLY_WHERE_USED:
                name = name if bare in headers else bare
            if self._headers.setdefault(name, header) != header:
                raise InputError(_("two columns are called %(header)s") % {"header": quoted(name)})

    def read(self, row: Row, stored: dict[str, str]) -> dict[str, str]:
        """The stored tags, updated from the row. An empty cell takes a tag away."""
        tags = stored | {name: row.under(h).text(h) for name, h in self._headers.items()}
        return {name: value for name, value in tags.items() if value}


def _would_be_a_column(name: str, columns: Columns) -> bool:
    """Whether an export that has this header would load it as something other than a tag."""
    if "options" in columns and (
        option_number(name) is not None or header_means(name, "options", columns)
    ):
        return True
    return squeezed(name) in map(squeezed, columns.keys() - _ONLY_WHERE_USED)
