"""A section of the report as a page shows it, with long tables cut short and continued by page."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlencode

from annotate.exports.tables import TABLES
from annotate.pages import asked, paginate
from annotate.workbench.page import render_page
from evaluation.reports.plots import PLOT_FORMATS

if TYPE_CHECKING:
    from evaluation.reports.layout import Cell, Grid, Part, ReportSection
    from evaluation.reports.plots.plot_data import Plot
    from evaluation.reports.results import Results

MENU_FORMATS = ("csv", "xlsx", "json", "tex", "md")
#: In cells: the most that a table shows whole, what a longer one opens with, and a page of it.
_WHOLE, _OPENING, _PAGE = 450, 100, 800
_LEAST_ROWS = 3
#: In characters of HTML. A larger plot is only offered as a file.
_LARGEST_PLOT = 100_000

#: A row, with the number of its grid.
_Row = tuple[int, list["Cell"]]


def by_query(split: str) -> str:
    return f"?{urlencode({'by': split})}" if split else ""


@dataclass(frozen=True)
class Tables:
    """Grids that follow each other with the same columns, and so share a menu and their pages."""

    name: str
    #: That of the page that has all the rows.
    address: str
    grids: list["Grid"]

    @property
    def rows(self) -> list[_Row]:
        return [(n, row) for n, grid in enumerate(self.grids) for row in grid.rows]

    def rows_in(self, cells: int) -> int:
        return max(cells // len(self.grids[0].headers), _LEAST_ROWS)

    def with_only(self, rows: Iterable[_Row]) -> list["Grid"]:
        return [
            replace(self.grids[n], rows=[row for _n, row in own])
            for n, own in groupby(rows, lambda found: found[0])
        ]

    @property
    def is_cut(self) -> bool:
        return len(self.rows) > self.rows_in(_WHOLE)

    @property
    def opening(self) -> list["Grid"]:
        return self.with_only(self.rows[: self.rows_in(_OPENING)]) if self.is_cut else self.grids

    @property
    def download(self) -> str:
        """The name of the table that holds these figures, if there is one with rows."""
        return self.grids[0].table if self.grids[0].table in TABLES and self.rows else ""

    @property
    def of_main_table(self) -> dict[str, object]:
        """The setup and the measure, if these are the scores of one."""
        cells = (cell for _n, row in self.rows for cell in row if self.download == "scores")
        found = {(c.evidence["setup"], c.evidence["measure"]) for c in cells if c.evidence}
        return dict(zip(("setup", "measure"), *found, strict=True)) if len(found) == 1 else {}


@dataclass(frozen=True)
class ShownPlot:
    plot: "Plot"

    @property
    def html(self) -> str:
        """Empty if it is too large."""
        html = render_to_string(f"workbench/plots/{self.plot.kind}.html", {"plot": self.plot})
        return html if len(html) <= _LARGEST_PLOT else ""


@dataclass(frozen=True, eq=False)
class ShownPart:
    part: "Part"
    tables: list[Tables]
    plots: list[ShownPlot]
    folds: list[tuple[str, list[Tables]]]


class SectionPage:
    def __init__(self, results: "Results", section: "ReportSection", address: str) -> None:
        self.results, self.section, self.address = results, section, address
        self._by_name: dict[str, Tables] = {}
        self._counts: Counter[str] = Counter()
        self.parts = [
            ShownPart(
                part,
                list(self._tables(part.grids)),
                list(map(ShownPlot, part.plots)),
                [(fold.title, list(self._tables(fold.grids))) for fold in part.folds],
            )
            for part in section.parts
        ]

    def _tables(self, grids: Sequence["Grid"]) -> Iterator[Tables]:
        for (table, _headers), alike in groupby(grids, lambda grid: (grid.table, grid.headers)):
            self._counts[table] += 1
            name = f"{table}-{self._counts[table]}"
            address = f"{self.address}{'&' if '?' in self.address else '?'}table={name}"
            yield self._by_name.setdefault(name, Tables(name, address, list(alike)))

    def tables_named(self, name: str) -> Tables | None:
        return self._by_name.get(name)

    @property
    def context(self) -> dict[str, Any]:
        """What the templates of parts, tables and plots need."""
        from evaluation.reports.main_table import has_points

        results, observations = self.results, self.results.observations
        return {
            "section": self.section,
            "split": results.split,
            "by": by_query(results.split),
            "has_conversations": observations.has_conversations,
            "evidence_at": reverse("evidence", args=[results.study.slug]),
            "with_points": [c.name for c in observations.criteria if has_points(c)],
            "table_formats": MENU_FORMATS,
            "plot_formats": PLOT_FORMATS,
        }


def table_page(request: HttpRequest, shown: SectionPage, tables: Tables) -> HttpResponse:
    """Every row of a long table, or those of one system."""
    rows, system = tables.rows, asked(request, "system")
    about = [_systems(row) for _n, row in rows]
    systems = sorted(set().union(*about))
    if system in systems:
        rows = [row for row, own in zip(rows, about, strict=True) if system in own]
    here, context = paginate(request, rows, tables.rows_in(_PAGE))
    context |= shown.context | {
        "tables": tables,
        "grids": tables.with_only(here),
        "back": shown.address,
        "systems": systems,
        "system": system,
        "kept": [item for item in request.GET.items() if item[0] not in ("system", "page")],
    }
    return render_page(request, shown.results.study, "results_table", context, tab="results")


def _systems(row: Sequence["Cell"]) -> set[str]:
    """Those that all of a row's figures are about."""
    named = [
        {str(cell.evidence[side]) for side in ("system", "versus") if side in cell.evidence}
        for cell in row
        if cell.evidence
    ]
    return set.intersection(*named) if named else set()
