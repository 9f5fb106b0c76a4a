"""A report as plain values, which a page, a terminal, LaTeX or a plot then draws."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import ClassVar, Protocol
from urllib.parse import urlencode

from django.utils.translation import gettext as _

from evaluation.reports.formatting import figure, span, translated
from evaluation.stats.boxes import Box
from evaluation.stats.estimate import ROUNDING


class _Estimated(Protocol):
    @property
    def ci_low(self) -> float | None: ...
    @property
    def ci_high(self) -> float | None: ...
    @property
    def note(self) -> str: ...


@dataclass(frozen=True)
class Cell:
    text: str
    #: The figure in full, where the text is one.
    value: float | None = None
    #: The ends of its interval, written like the text.
    low: str = ""
    high: str = ""
    #: The number of the grid's note that applies.
    note: int | None = None
    #: A headline figure, and the highest of its column.
    strong: bool = False
    best: bool = False
    #: From -1 to 1, for the cells of a matrix.
    shade: float = 0
    #: What to ask the page of evidence for, to see the judgments behind the figure.
    evidence: Mapping[str, object] = field(default_factory=dict)

    @property
    def interval(self) -> str:
        return span(self.low, self.high) if self.low else ""

    @property
    def query(self) -> str:
        return urlencode({k: v for k, v in self.evidence.items() if v != ""}, doseq=True)

    @property
    def shading(self) -> str:
        """A class for the cell, in four steps each way."""
        step = round(4 * abs(self.shade))
        return f"{'up' if self.shade > 0 else 'down'}-{step}" if step else ""


def count(number: int, **evidence: object) -> Cell:
    return Cell(f"{number:,}", number, evidence=evidence if number else {})


@dataclass
class Grid:
    #: The result table that holds its figures in full.
    table: str
    title: str
    headers: list[str]
    #: The first cell of a row names it.
    rows: list[list[Cell]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def caption(self) -> str:
        if not any(cell.low for row in self.rows for cell in row):
            return self.title
        return _("%(title)s, with %(level)s intervals") % {"title": self.title, "level": "95%"}

    def noted(self, note: str) -> int | None:
        if (words := translated(note)) and words not in self.notes:
            self.notes.append(words)
        return self.notes.index(words) + 1 if words else None

    def estimate(
        self,
        value: float | None,
        row: _Estimated,
        *,
        as_percent: bool = False,
        places: int = 2,
        strong: bool = False,
        evidence: Mapping[str, object] | None = None,
    ) -> Cell:
        note = self.noted(row.note)
        if value is None:
            return Cell("—", note=note)
        scale, sign = (100, "%") if as_percent else (1, "")
        low, high = (
            "" if v is None else figure(scale * v, places) for v in (row.ci_low, row.ci_high)
        )
        text = figure(scale * value, places) + sign
        return Cell(text, value, low, high, note, strong, evidence=evidence or {})

    def mark_best(self, columns: Sequence[int]) -> None:
        for column in columns if len(self.rows) > 1 else ():
            values = [v for row in self.rows if (v := row[column].value) is not None]
            for row in self.rows:
                if (value := row[column].value) is not None and max(values) - value < ROUNDING:
                    row[column] = replace(row[column], best=True)


@dataclass(frozen=True)
class Plot:
    kind: ClassVar[str]
    title: str


@dataclass(frozen=True)
class BoxRow:
    system: str
    box: Box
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
    #: Of the votes on each unit, from the greatest down.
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

    rows: tuple[ShareRow, ...]


@dataclass(frozen=True)
class MatrixPlot(Plot):
    """A page shows its grid instead."""

    kind = "matrix"

    systems: tuple[str, ...]
    #: The row's win rate against the column, or None if they never met.
    rates: tuple[tuple[float | None, ...], ...]


@dataclass(frozen=True)
class Fold:
    """Tables that a page shows only on request."""

    title: str
    grids: list[Grid]


@dataclass
class Part:
    heading: str
    finding: str
    #: Which of the methods explains it.
    method: str
    cautions: list[str] = field(default_factory=list)
    #: Whether the table `gaps` spells the cautions out.
    lists_gaps: bool = False
    remarks: list[str] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    folds: list[Fold] = field(default_factory=list)

    @property
    def all_grids(self) -> list[Grid]:
        return self.grids + [grid for fold in self.folds for grid in fold.grids]


@dataclass(frozen=True)
class Section:
    """One measure in one setup."""

    #: Unique in the report, and fit for an address or a file's name.
    name: str
    title: str
    basis: str
    parts: list[Part]

    @property
    def cautions(self) -> list[str]:
        return [caution for part in self.parts for caution in part.cautions]


@dataclass(frozen=True)
class Report:
    title: str
    sample: bool
    #: The tag whose values stand in for the categories, if any.
    split: str
    sections: list[Section]
    statements: list[str]
    #: A paragraph for a paper.
    methods: str

    def plots(self) -> Iterator[tuple[str, Section, Plot]]:
        """Each plot with its name, which is its section's and its kind."""
        for section in self.sections:
            for plot in (plot for part in section.parts for plot in part.plots):
                yield f"{section.name}-{plot.kind}", section, plot
