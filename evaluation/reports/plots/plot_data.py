"""Each kind of plot as plain values, which a page or matplotlib then draws."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, groupby
from typing import ClassVar

from django.utils.translation import gettext as _

from evaluation.reports.formatting import figure, span
from evaluation.reports.plots.ruler import PERCENT, Ruler
from evaluation.stats.boxes import BoxStats


@dataclass(frozen=True)
class Plot:
    kind: ClassVar[str]
    title: str
    #: Whether a page prints its axis's title. A file always does.
    names_axis: bool = field(default=False, kw_only=True)
    #: What it shows, if its kind doesn't tell it from the others of its section.
    subject: str = field(default="", kw_only=True)

    @property
    def name(self) -> str:
        return self.subject or self.kind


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

    axis: str
    rows: tuple[BoxRow, ...]
    ruler: Ruler = PERCENT

    @property
    def placed(self) -> Iterator[tuple[BoxRow, BoxStats, float]]:
        """Each row, with its box and its mean in percent of the axis."""
        place = self.ruler.place
        for row in self.rows:
            ends = {n: place(v) for n, v in vars(row.box).items() if n != "outliers"}
            outliers = tuple(map(place, dict.fromkeys(row.box.outliers)))
            yield row, BoxStats(**ends, outliers=outliers), place(row.mean)


@dataclass(frozen=True)
class IntervalRow:
    system: str
    value: float
    low: float | None
    high: float | None
    #: Its rank groups, as letters with spaces between.
    groups: str = ""

    @property
    def figures(self) -> list[float]:
        return [v for v in (self.low, self.value, self.high) if v is not None]

    def along(self, ruler: Ruler) -> tuple["IntervalRow", str, str, str]:
        """The row, with the places of its lower limit, its value and its upper limit."""
        return self, ruler.across(self.low), ruler.across(self.value), ruler.across(self.high)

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
    def ruler(self) -> Ruler:
        return Ruler.over([value for row in self.rows for value in row.figures])

    @property
    def placed(self) -> list[tuple[IntervalRow, str, str, str]]:
        return [row.along(self.ruler) for row in self.rows]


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
