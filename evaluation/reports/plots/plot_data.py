"""Each kind of plot as plain values, which a page or matplotlib then draws."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from typing import ClassVar

from django.utils.translation import gettext as _

from evaluation.reports.formatting import figure, span
from evaluation.stats.boxes import BoxStats


@dataclass(frozen=True)
class Plot:
    kind: ClassVar[str]
    title: str


@dataclass(frozen=True)
class BoxRow:
    system: str
    box: BoxStats
    mean: float

    @property
    def description(self) -> str:
        figures = {n: figure(v) for n, v in vars(self.box).items() if n != "outliers"}
        words = _("median %(median)s, quartiles %(q1)s and %(q3)s, whiskers %(low)s and %(high)s")
        return f"{self.system}: {words % figures}"


@dataclass(frozen=True)
class BoxPlot(Plot):
    kind = "boxes"
    TICKS = (0, 25, 50, 75, 100)

    rows: tuple[BoxRow, ...]


@dataclass(frozen=True)
class IntervalRow:
    system: str
    value: float
    low: float | None
    high: float | None
    #: Its rank groups, as letters with spaces between.
    groups: str

    @property
    def description(self) -> str:
        ends = [figure(end) for end in (self.low, self.high) if end is not None]
        return f"{self.system}: {figure(self.value)}" + (f" ({span(*ends)})" if ends else "")


@dataclass(frozen=True)
class IntervalPlot(Plot):
    kind = "intervals"

    axis: str
    rows: tuple[IntervalRow, ...]

    @cached_property
    def _ticks(self) -> list[float]:
        """Round values that span every row."""
        ends = [v for row in self.rows for v in (row.low, row.value, row.high) if v is not None]
        reach = max(max(ends) - min(ends), 0.5)
        step = next(step for step in (0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 1000) if reach <= 6 * step)
        first, last = math.floor(min(ends) / step), math.ceil(max(ends) / step)
        if first == last:
            first, last = (first - 1, last) if first > 0 else (first, last + 1)
        return [n * step for n in range(first, last + 1)]

    def _across(self, value: float | None) -> str:
        low, high = self._ticks[0], self._ticks[-1]
        return "" if value is None else f"{100 * (value - low) / (high - low):.2f}%"

    @property
    def ticks(self) -> list[tuple[str, str]]:
        """Each tick's place across the plot, and its label."""
        return [(self._across(tick), figure(tick, 1).removesuffix(".0")) for tick in self._ticks]

    @property
    def placed(self) -> list[tuple[IntervalRow, str, str, str]]:
        return [
            (r, self._across(r.low), self._across(r.value), self._across(r.high)) for r in self.rows
        ]


@dataclass(frozen=True)
class ShareRow:
    system: str
    #: Of the votes on each unit or conversation, from the greatest down.
    shares: tuple[float, ...]
    #: As in "preferred on 12 of 20 units".
    summary: str

    @property
    def outline(self) -> str:
        """An SVG path around the steps between the shares and one half, in a square of side 1."""
        steps, passed = ["M0 .5"], 0
        for share, same in groupby(self.shares):
            passed += len(list(same))
            steps.append(f"V{1 - share:.3f}H{passed / len(self.shares):.4f}")
        return "".join([*steps, "V.5Z"])


@dataclass(frozen=True)
class SharePlot(Plot):
    kind = "shares"

    axis: str
    rows: tuple[ShareRow, ...]


@dataclass(frozen=True)
class StackRow:
    system: str
    #: One for each of the plot's kinds. They add up to 1.
    shares: tuple[float, ...]


@dataclass(frozen=True)
class StackPlot(Plot):
    kind = "stacks"
    #: The fills, by number. The last two are the greys of replies that chose nothing.
    FILLS = 8
    #: Those of the five points of agreement, and then the greys.
    SCALE = (8, 9, 10, 11, 12, 6, 7)

    #: Each kind's name, and its fill.
    kinds: tuple[tuple[str, int], ...]
    rows: tuple[StackRow, ...]

    @property
    def placed(self) -> list[tuple[StackRow, str, list["Segment"]]]:
        """Each row with its description and its segments."""
        rows = [(row, list(self._segments(row))) for row in self.rows]
        return [(r, f"{r.system}: {', '.join(s.title for s in found)}", found) for r, found in rows]

    def _segments(self, row: StackRow) -> Iterator["Segment"]:
        starts = accumulate(row.shares, initial=0.0)
        for (name, fill), start, share in zip(self.kinds, starts, row.shares, strict=False):
            if share:
                yield Segment(name, fill, 100 * start, 100 * share)


@dataclass(frozen=True)
class Segment:
    """A part of a stacked bar. Its place and size are in percent."""

    name: str
    fill: int
    start: float
    size: float

    @property
    def middle(self) -> float:
        return self.start + self.size / 2

    @property
    def label(self) -> str:
        """Empty where it wouldn't fit."""
        return figure(self.size, 0) if self.size >= 4 else ""

    @property
    def title(self) -> str:
        return f"{self.name} {figure(self.size)}%"


@dataclass(frozen=True)
class MatrixPlot(Plot):
    """A heat map of win rates, for files. A page shows the table instead."""

    kind = "matrix"

    systems: tuple[str, ...]
    #: The row's win rate against the column, or None if they never met.
    rates: tuple[tuple[float | None, ...], ...]
