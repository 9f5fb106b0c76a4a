"""Ids that one file writes as 1, and another as 1.0."""

import re
from collections.abc import Collection

from evaluation.loading.cells import Row
from evaluation.loading.source import SourceFile

_WHOLE = re.compile(r"(0|[1-9][0-9]*)(?:[.,]00?)?")
_NARROW = str.maketrans("０１２３４５６７８９．－", "0123456789.-")


def bare_id(key: str) -> str:
    found = _WHOLE.fullmatch(key)
    return found[1] if found else key


class IdReader:
    """Reads a column of ids as the study spells them. 007 is never 7."""

    def __init__(self, source: SourceFile, column: str, known: Collection[str]) -> None:
        self._column, self._known = column, set(known)
        self._spellings = {bare_id(key): key for key in sorted(known, key=len, reverse=True)}
        # Beside 1.1 or 1a, the id 1.0 is a name and no number.
        cells = source.different(source.headers[column]) if source.has(column) else ()
        self._are_numbers = all(map(_WHOLE.fullmatch, cells))

    def read(self, row: Row) -> str:
        """The id of a row that may be new."""
        return self.spell(row.name(self._column, required=True))

    def spell(self, key: str) -> str:
        """An id of this column, wherever the file has it."""
        if key not in self._known and key.translate(_NARROW) in self._known:
            return key.translate(_NARROW)
        if key in self._known or not self._are_numbers:
            return key
        return self._spellings.get(bare_id(key), bare_id(key))

    def find(self, row: Row) -> str:
        """The id of a row that should be there already."""
        key = row.name(self._column, required=True)
        if key in self._known:
            return key
        return self._spellings.get(bare_id(key.translate(_NARROW)), key)
