"""A table as booktabs tabulars that each fit on a page.

It is cut into pieces here, because longtable stops a two-column paper from compiling, and a table
with many columns runs off the page in longtable, and is printed over itself in tabularx.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import TypeVar

from evaluation.tables.typesetting.display import Display, DisplayCell, lines_of, one_line
from evaluation.tables.typesetting.latex_text import ems, escape

T = TypeVar("T")

# In ems. Text that is wider wraps.
_NARROW_HEADER, _WIDEST_HEADER, _WIDEST_TEXT, _NARROWEST_NAME = 4.5, 9.0, 16.0, 7.5
_BOLD, _SCRIPT, _SLACK = 1.15, 0.82, 1e-9


@dataclass(frozen=True)
class _Setting:
    """How closely a table is set."""

    #: How many lines an interval takes below its figure. With none it stands beside it.
    below: int
    #: Between two columns, in ems.
    gap: float


#: From the most open to the closest.
_SETTINGS = (
    _Setting(0, 1.0),
    _Setting(1, 1.0),
    _Setting(1, 0.6),
    _Setting(2, 1.0),
    _Setting(2, 0.6),
)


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
    """The table in one piece if any setting makes it fit, and else in panels of even width."""
    for setting in _SETTINGS:
        first, *others = _columns(display, setting)
        if setting.below and any(display.figures):
            first = _narrowed(first, page.ems - _width([first, *others], setting))
        if _width([first, *others], setting) <= page.ems + _SLACK:
            panels = [others]
            break
    else:
        setting = _SETTINGS[1]
        first, *others = _columns(display, setting)
        panels = _even_panels(others, setting, page.ems - first.ems)
    for panel in panels:
        yield from _pages(
            display, _widened([first, *panel], setting, page.ems), page.lines, setting
        )


def _narrowed(names: _Column, spare: float) -> _Column:
    """The first column, whose names wrap if the figures lack room."""
    return replace(names, ems=min(names.ems, max(names.ems + spare, _NARROWEST_NAME)))


def _even_panels(columns: Sequence[_Column], setting: _Setting, room: float) -> list[list[_Column]]:
    """As few panels as fit, in the least room that they need."""
    sizes = [column.ems + setting.gap for column in columns]
    fewest = len(packed(columns, sizes, room))
    while room > 1 and len(packed(columns, sizes, room - 1)) == fewest:
        room -= 1
    return packed(columns, sizes, room)


def _widened(columns: Sequence[_Column], setting: _Setting, room: float) -> list[_Column]:
    """Share what room is left among the columns that wrap."""
    wrapping = sum(c.unwrapped > c.ems for c in columns)
    share = max(0, room - _width(columns, setting)) / max(1, wrapping)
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


def _width(columns: Sequence[_Column], setting: _Setting) -> float:
    return sum(column.ems + setting.gap for column in columns) - setting.gap


def _columns(display: Display, setting: _Setting) -> list[_Column]:
    columns = []
    for at, header in enumerate(map(one_line, display.headers)):
        cells = max((_entry_ems(row[at], setting) for row in display.rows), default=0)
        word = max(map(ems, header.split(" ")))
        needed = max(word, min(ems(header), _NARROW_HEADER), ems(header) / 3, 1)
        width = max(min(cells, _WIDEST_TEXT), min(needed, _WIDEST_HEADER))
        columns.append(_Column(at, header, width, cells, display.figures[at]))
    return columns


def _interval_lines(entry: DisplayCell, setting: _Setting) -> list[str]:
    if not entry.interval:
        return []
    return re.split("(?<=,) ", entry.interval) if setting.below == 2 else [entry.interval]


def _entry_ems(entry: DisplayCell, setting: _Setting) -> float:
    text = max(map(ems, lines_of(entry.text))) * (_BOLD if entry.bold else 1)
    interval = _SCRIPT * max(map(ems, _interval_lines(entry, setting)), default=0)
    return max(text, interval) if setting.below or not interval else text + 0.4 + interval


def _pages(
    display: Display, columns: Sequence[_Column], most: int, setting: _Setting
) -> Iterator[Tabular]:
    head = _line([_text(c.header, c, anchor="b") for c in columns])
    head_lines = 2 + max(_height(c.header, c) for c in columns)
    shape = "".join("r" if c.figures else "l" for c in columns)
    rows = [_row(row, columns, setting) for row in display.rows]
    for page in packed(rows, [lines for _, lines in rows], most - head_lines):
        body = "".join(source for source, _ in page)
        yield Tabular(
            f"\\setlength{{\\tabcolsep}}{{{setting.gap / 2}em}}%\n"
            f"\\begin{{tabular}}{{@{{}}{shape}@{{}}}}\n\\toprule\n{head}\\midrule\n"
            f"{body}\\bottomrule\n\\end{{tabular}}\n",
            _width(columns, setting),
            head_lines + ceil(sum(lines for _, lines in page)),
        )


def _row(
    row: Sequence[DisplayCell], columns: Sequence[_Column], setting: _Setting
) -> tuple[str, float]:
    cells = [_cell(row[c.at], c, setting) for c in columns]
    lines = max(
        _height(row[c.at].text, c) + setting.below * bool(row[c.at].interval) for c in columns
    )
    return (
        (_line(cells), 1) if lines == 1 else (_line(cells) + "\\addlinespace[2pt]\n", lines + 0.2)
    )


def _line(cells: Sequence[str]) -> str:
    # A rule would take a parenthesis after it for its own argument.
    start = "{}" if cells[0].startswith("(") else ""
    return f"{start}{' & '.join(cells)} \\\\\n"


def _cell(entry: DisplayCell, column: _Column, setting: _Setting) -> str:
    text = _text(entry.text, column, anchor="t")
    if entry.bold:
        text = f"\\textbf{{{text}}}".replace(r"\ensuremath{-}", r"{\boldmath\ensuremath{-}}")
    mark = f"\\rlap{{\\textsuperscript{{{entry.note}}}}}" if entry.note else ""
    if not entry.interval:
        return text + mark
    lines = [f"{{\\scriptsize {escape(line)}}}" for line in _interval_lines(entry, setting)]
    if not setting.below:
        return f"{text} {lines[0]}{mark}"
    stack = "\\\\[-2pt]".join([text + mark, *lines])
    return f"\\begin{{tabular}}[t]{{@{{}}r@{{}}}}{stack}\\end{{tabular}}"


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
