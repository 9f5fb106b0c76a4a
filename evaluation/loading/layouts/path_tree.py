"""The paths into a column of lists or objects, as a tree with sample values."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from evaluation.tables.nested import parse
from evaluation.tables.table import Sheet

#: How much is looked at: rows of the file, cells of a column, and keys and items of a value.
_ROWS, _CELLS, _KEYS, _ITEMS = 200, 3, 40, 3


@dataclass
class Branch:
    path: str
    #: The key or the index that leads here from the branch above, and how many are above.
    step: str
    depth: int
    #: Its place in a list, from 1, if it is in one.
    item: int
    #: A list or an object has none.
    samples: list[str]


def branches(sheet: Sheet, header: str, most: int) -> list[Branch]:
    """The first `most` places within the column's first cells, each followed by those within it."""
    cells = (row.get(header, "") for _number, row in sheet.rows[:_ROWS])
    values = [parse(cell) for cell in islice((c for c in cells if c.strip("[]{} ")), _CELLS)]
    return list(islice(_within(values, header, 0), most))


def _within(values: list[object], path: str, depth: int) -> Iterator[Branch]:
    parts: dict[str, list[object]] = {}
    lengths = {len(value) for value in values if isinstance(value, list)}
    for value in values:
        for step, part in _steps(value, with_last=len(lengths) > 1):
            if part is not None:
                parts.setdefault(step, []).append(part)
    for step in sorted(parts, key=lambda step: step == "-1"):
        nested = [part for part in parts[step] if isinstance(part, list | dict)]
        samples = [] if nested else [text for part in parts[step] if (text := str(part).strip())]
        item = int(step) + 1 if lengths and step in map(str, range(_ITEMS)) else 0
        yield Branch(f"{path}.{step}", step, depth, item, samples)
        yield from _within([*nested], f"{path}.{step}", depth + 1)


def _steps(value: object, *, with_last: bool) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        yield from islice(value.items(), _KEYS)
    elif isinstance(value, list) and value:
        yield from ((str(at), part) for at, part in enumerate(value[:_ITEMS]))
        if with_last or len(value) > _ITEMS:
            yield "-1", value[-1]
