"""A sheet's rows in a small part of the memory, for tables of very many short rows."""

import pickle
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

#: A row's number and its cells by their headers.
SheetRow = tuple[int, Mapping[str, str]]

_BLOCK = 2048


class PackedRows(Sequence[SheetRow]):
    """Keeps full blocks of rows compressed. Reading one gives a copy, so use `edited` to change."""

    def __init__(self) -> None:
        self._blocks: list[bytes] = []
        self._last: list[SheetRow] = []

    def append(self, row: SheetRow) -> None:
        self._last.append(row)
        if len(self._last) == _BLOCK:
            self._blocks.append(_pack(self._last))
            self._last = []

    def __len__(self) -> int:
        return len(self._blocks) * _BLOCK + len(self._last)

    def __iter__(self) -> Iterator[SheetRow]:
        for at in range(len(self._blocks) + 1):
            yield from self._block(at)

    def __reversed__(self) -> Iterator[SheetRow]:
        for at in range(len(self._blocks), -1, -1):
            yield from reversed(self._block(at))

    def __getitem__(self, index: Any) -> Any:
        places = range(len(self))[index]
        if isinstance(places, int):
            return self._block(places // _BLOCK)[places % _BLOCK]
        blocks = {at: self._block(at) for at in {place // _BLOCK for place in places}}
        return [blocks[place // _BLOCK][place % _BLOCK] for place in places]

    def edited(self) -> Iterator[Any]:
        """Each row, to be changed before the next is asked for."""
        for at in range(len(self._blocks)):
            rows = self._block(at)
            yield from rows
            self._blocks[at] = _pack(rows)
        yield from self._last

    def _block(self, at: int) -> list[SheetRow]:
        if at == len(self._blocks):
            return self._last
        rows: list[SheetRow] = pickle.loads(zlib.decompress(self._blocks[at]))
        return rows


def _pack(rows: list[SheetRow]) -> bytes:
    return zlib.compress(pickle.dumps(rows), level=1)
