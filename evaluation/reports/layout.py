"""A report as plain values, which a page, a terminal, LaTeX or a plot then draws."""

import itertools
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol
from urllib.parse import urlencode

from django.utils.text import slugify
from django.utils.translation import gettext as _

from evaluation.reports.formatting import figure, p_value, percent, span, translated
from evaluation.reports.plots.plot_data import Plot
from evaluation.stats.estimate import ROUNDING

_COLUMNS_ON_A_PHONE = 3


class _Estimated(Protocol):
    @property
    def ci_low(self) -> float | None: ...
    @property
    def ci_high(self) -> float | None: ...


@dataclass(frozen=True)
class Cell:
    text: str
    #: The figure in full, where the text is one.
    value: float | None = None
    #: The ends of its interval, written like the text.
    low: str = ""
    high: str = ""
    #: Or a standard deviation.
    deviation: str = ""
    #: The number of the grid's note that applies.
    note: int | None = None
    #: A headline figure, and the best of its column.
    strong: bool = False
    best: bool = False
    #: From -1 to 1, for the cells of a matrix.
    shade: float = 0
    #: What to ask the page of evidence for, to see the judgments behind the figure.
    evidence: Mapping[str, object] = field(default_factory=dict)

    @property
    def interval(self) -> str:
        return span(self.low, self.high) if self.low else self.deviation and f"± {self.deviation}"

    @property
    def query(self) -> str:
        return urlencode({k: v for k, v in self.evidence.items() if v != ""}, doseq=True)

    @property
    def shading(self) -> str:
        """A class for the cell, in four steps each way."""
        step = round(4 * abs(self.shade))
        return f"{'up' if self.shade > 0 else 'down'}-{step}" if step else ""


def count(value: int, **evidence: object) -> Cell:
    return Cell(f"{value:,}", value, evidence=evidence if value else {})


def number(value: float | None, **evidence: object) -> Cell:
    return Cell("—") if value is None else Cell(figure(value), value, evidence=evidence)


def share(value: float | None, **evidence: object) -> Cell:
    if value is None:
        return Cell("—")
    return Cell(percent(value), value, evidence=evidence if value else {})


def p_cell(p: float | None) -> Cell:
    return Cell("—" if p is None else p_value(p), p)


@dataclass
class Grid:
    """A table of the report."""

    #: The result table that holds its figures in full.
    table: str
    title: str
    headers: list[str]
    #: The first cell of a row names it.
    rows: list[list[Cell]] = field(default_factory=list)
    #: Cells point to the notes by number, and the remarks are about the whole table.
    notes: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    #: False if it has a look's intervals, which are at the look's own level.
    is_at_95: bool = True

    @property
    def caption(self) -> str:
        if not (self.is_at_95 and any(cell.low for row in self.rows for cell in row)):
            return self.title
        return _("%(title)s, with %(level)s intervals") % {"title": self.title, "level": "95%"}

    @property
    def stacks(self) -> bool:
        """Whether a phone shows each row as a block. A confusion matrix keeps its shape."""
        return len(self.headers) > _COLUMNS_ON_A_PHONE and self.table != "confusions"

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
        note = self.noted(getattr(row, "note", ""))
        if value is None:
            return Cell("—", note=note)
        scale, sign = (100, "%") if as_percent else (1, "")
        low, high = (
            "" if v is None else figure(scale * v, places) for v in (row.ci_low, row.ci_high)
        )
        text = figure(scale * value, places) + sign
        return Cell(text, value, low, high, note=note, strong=strong, evidence=evidence or {})

    def mark_best(self, columns: Sequence[int], *, sign: int = 1) -> None:
        """Mark the highest of each column, or with a `sign` of -1 the lowest."""
        for column in columns if len(self.rows) > 1 else ():
            values = [sign * v for row in self.rows if (v := row[column].value) is not None]
            for row in self.rows:
                if (v := row[column].value) is not None and max(values) - sign * v < ROUNDING:
                    row[column] = replace(row[column], best=True)


@dataclass(frozen=True)
class Fold:
    """Tables that a page shows only on request."""

    title: str
    grids: list[Grid]


@dataclass
class Part:
    """A finding under a heading, with its cautions, tables and plots."""

    heading: str
    finding: str
    #: Which of the methods explains it.
    method: str
    cautions: list[str] = field(default_factory=list)
    #: Whether the table `gaps` spells the cautions out.
    lists_gaps: bool = False
    #: Whether the cautions ask for undecided replies to be read.
    has_undecided: bool = False
    remarks: list[str] = field(default_factory=list)
    grids: list[Grid] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)
    folds: list[Fold] = field(default_factory=list)
    #: The finding for the summary, if that needs less of it.
    in_brief: str = ""
    #: What the summary must add to the finding, besides the cautions. If this is None, it adds the
    #: remarks of a section's first part, and nothing of another's.
    doubts: list[str] | None = None

    def qualify(self, remark: str) -> None:
        """Add a remark that the summary gives too, if this is a section's first part."""
        self.remarks.append(remark)
        if self.doubts is not None:
            self.doubts.append(remark)

    @property
    def all_grids(self) -> list[Grid]:
        return self.grids + [grid for fold in self.folds for grid in fold.grids]


def section_name(words: str, taken: Container[str]) -> str:
    stem = slugify(words, allow_unicode=True)[:60] or "results"
    names = (stem if n == 1 else f"{stem}-{n}" for n in itertools.count(1))
    return next(name for name in names if name not in taken)


@dataclass(frozen=True)
class ReportSection:
    """One measure in one setup."""

    #: Unique in the report, and fit for an address or a file's name.
    name: str
    title: str
    basis: str
    parts: list[Part]
    is_of_judges: bool = False

    @property
    def cautions(self) -> list[str]:
        return [caution for part in self.parts for caution in part.cautions]


@dataclass(frozen=True)
class Report:
    title: str
    sample: bool
    #: The tag whose values stand in for the categories, if any.
    split: str
    has_conversations: bool
    sections: list[ReportSection]
    statements: list[str]
    #: A paragraph for a paper.
    methods: str
    #: Whether the first section is a plan's verdict, which comes before all else.
    has_verdict: bool = False

    def plots(self) -> Iterator[tuple[str, ReportSection, Plot]]:
        """Each plot with its name, which is its section's and its own."""
        for section in self.sections:
            for plot in (plot for part in section.parts for plot in part.plots):
                yield f"{section.name}-{plot.name}", section, plot
