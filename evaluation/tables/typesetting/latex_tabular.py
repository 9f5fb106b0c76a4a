"""A table as booktabs tabulars that each fit on a page.

It is cut into pieces here, because longtable stops a two-column paper from compiling, and a table
with many columns runs off the page in longtable, and is printed over itself in tabularx.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import TypeVar

from evaluation.tables.typesetting.display import Display, DisplayCell, lines_of, one_line
from evaluation.tables.typesetting.latex_text import ems, escape

T = TypeVar("T")

# In ems. Text that is wider wraps.
_GAP, _NARROW_HEADER, _WIDEST_HEADER, _WIDEST_TEXT = 1.0, 4.5, 9.0, 16.0
_BOLD, _SCRIPT = 1.15, 0.88


@dataclass(frozen=True)
class PageSize:
    """The room for a table in small type, beside its caption and notes."""

    ems: float
    lines: int


@dataclass(frozen=True)
class Tabular:
    source: str
    ems: float
    lines: int


@dataclass(frozen=True)
class _Column:
    at: int
    header: str
    ems: float
    #: Its width if no cell wrapped.
    unwrapped: float
    figures: bool


def tabulars(display: Display, page: PageSize) -> Iterator[Tabular]:
    """The table in pieces. Intervals go beside their figures if it then fits, and else below."""
    columns = _columns(display, stacked=False)
    if stacked := _width(columns) > page.ems:
        columns = _columns(display, stacked=True)
    first, *others = columns
    for panel in packed(others, [c.ems + _GAP for c in others], page.ems - first.ems):
        widened = _widened([first, *panel], page.ems)
        yield from _pages(display, widened, page.lines, stacked=stacked)


def _widened(columns: Sequence[_Column], room: float) -> list[_Column]:
    """Share what room is left among the columns that wrap."""
    wrapping = sum(c.unwrapped > c.ems for c in columns)
    share = max(0, room - _width(columns)) / max(1, wrapping)
    return [replace(c, ems=max(c.ems, min(c.unwrapped, c.ems + share))) for c in columns]


def packed(things: Sequence[T], sizes: Sequence[float], room: float) -> list[list[T]]:
    """The things in their order, in as few groups as fit. There is always a group."""
    groups: list[list[T]] = [[]]
    used = 0.0
    for thing, size in zip(things, sizes, strict=True):
        if groups[-1] and used + size > room:
            groups.append([])
            used = 0
        groups[-1].append(thing)
        used += size
    return groups


def _width(columns: Sequence[_Column]) -> float:
    return sum(column.ems + _GAP for column in columns) - _GAP


def _columns(display: Display, *, stacked: bool) -> list[_Column]:
    columns = []
    for at, header in enumerate(map(one_line, display.headers)):
        cells = max((_entry_ems(row[at], stacked=stacked) for row in display.rows), default=0)
        word = max(map(ems, header.split(" ")))
        needed = max(word, min(ems(header), _NARROW_HEADER), ems(header) / 3, 1)
        width = max(min(cells, _WIDEST_TEXT), min(needed, _WIDEST_HEADER))
        columns.append(_Column(at, header, width, cells, display.figures[at]))
    return columns


def _entry_ems(entry: DisplayCell, *, stacked: bool) -> float:
    text = max(map(ems, lines_of(entry.text))) * (_BOLD if entry.bold else 1)
    interval = _SCRIPT * ems(entry.interval)
    return max(text, interval) if stacked or not interval else text + 0.4 + interval


def _pages(
    display: Display, columns: Sequence[_Column], most: int, *, stacked: bool
) -> Iterator[Tabular]:
    head = _line([_text(c.header, c, anchor="b") for c in columns])
    head_lines = 2 + max(_height(c.header, c) for c in columns)
    shape = "".join("r" if c.figures else "l" for c in columns)
    rows = [_row(row, columns, stacked=stacked) for row in display.rows]
    for page in packed(rows, [lines for _, lines in rows], most - head_lines):
        body = "".join(source for source, _ in page)
        yield Tabular(
            f"\\begin{{tabular}}{{@{{}}{shape}@{{}}}}\n\\toprule\n{head}\\midrule\n"
            f"{body}\\bottomrule\n\\end{{tabular}}\n",
            _width(columns),
            head_lines + ceil(sum(lines for _, lines in page)),
        )


def _row(
    row: Sequence[DisplayCell], columns: Sequence[_Column], *, stacked: bool
) -> tuple[str, float]:
    cells = [_cell(row[c.at], c, stacked=stacked) for c in columns]
    lines = max(
        _height(row[c.at].text, c) + (stacked and bool(row[c.at].interval)) for c in columns
    )
    return (
        (_line(cells), 1) if lines == 1 else (_line(cells) + "\\addlinespace[2pt]\n", lines + 0.2)
    )


def _line(cells: Sequence[str]) -> str:
    # A rule would take a parenthesis after it for its own argument.
    start = "{}" if cells[0].startswith("(") else ""
    return f"{start}{' & '.join(cells)} \\\\\n"


def _cell(entry: DisplayCell, column: _Column, *, stacked: bool) -> str:
    text = _text(entry.text, column, anchor="t")
    if entry.bold:
        text = f"\\textbf{{{text}}}".replace(r"\ensuremath{-}", r"{\boldmath\ensuremath{-}}")
    mark = f"\\rlap{{\\textsuperscript{{{entry.note}}}}}" if entry.note else ""
    if not entry.interval:
        return text + mark
    interval = f"{{\\scriptsize {escape(entry.interval)}}}"
    if stacked:
        return (
            f"\\begin{{tabular}}[t]{{@{{}}r@{{}}}}{text}{mark}\\\\[-2pt]{interval}\\end{{tabular}}"
        )
    return f"{text} {interval}{mark}"


def _height(text: str, column: _Column) -> int:
    # Wrapped lines are seldom full.
    widths = [ems(line) / column.ems for line in lines_of(text)]
    return sum(1 if width <= 1 else ceil(1.15 * width) for width in widths)


def _text(text: str, column: _Column, *, anchor: str) -> str:
    if _height(text, column) == 1:
        return escape(text)
    side = r"\raggedleft" if column.figures else r"\raggedright"
    lines = "\\par\n".join(f"\\strut {escape(t, within=column.ems)}" for t in lines_of(text))
    return f"\\parbox[{anchor}]{{{column.ems + 0.1:.1f}em}}{{{side}{lines}\\strut}}"
