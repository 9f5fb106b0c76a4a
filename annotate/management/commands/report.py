import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.table import Table

from annotate.exports.reports import (
    REPORT_FORMATS,
    Export,
    export_plots,
    export_report,
    read_report,
)
from annotate.management.base import NunchiCommand, find_study, write_output
from evaluation.errors import InputError
from evaluation.models import Study
from evaluation.models.activity import BY_COMMAND
from evaluation.reports.layout import Cell, Grid, Report
from evaluation.reports.plots import PLOT_FORMATS
from evaluation.reports.plots.plot_data import BoxPlot
from evaluation.tables.typesetting.display import one_line
from evaluation.text import printable

#: Of the tables that a page folds away, those that a terminal shows.
_UNFOLDED = ("rank_groups", "wins")
#: Beyond this, a column is prose, such as a rubric's items, and is wrapped.
_LONG_TEXT = 80


class Command(NunchiCommand):
    help = "Show the results in the terminal, or write the report, the bundle or the plots."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--output",
            type=Path,
            metavar="FILE",
            help="the report as .html, .tex or .md, the workbook as .xlsx, or the bundle as .zip",
        )
        parser.add_argument("--plots", type=Path, metavar="DIR", help="write every plot here")
        parser.add_argument("--plot-format", choices=list(PLOT_FORMATS), help="svg by default")
        parser.add_argument("--by", default="", metavar="TAG", help="split results by this tag")

    def handle(self, *, output: Path | None, plots: Path | None, by: str, **options: Any) -> None:
        study = find_study(options["study"])
        if options["plot_format"] and not plots:
            raise InputError("--plot-format needs a folder for the plots.", flag="--plots DIR")
        if output:
            self._write(output, export_report(study, _format(output), split=by, by=BY_COMMAND))
        if plots:
            self._write_plots(study, plots, options["plot_format"] or "svg", split=by)
        if not output and not plots:
            self.stdout.write(_as_text(read_report(study, by)))
            self.warn_of_undecided(study)

    def _write(self, path: Path, made: Export) -> None:
        write_output(path, [made.data])
        self.say(f"Wrote {path}", *made.warnings)

    def _write_plots(self, study: Study, folder: Path, format: str, *, split: str) -> None:
        if not (drawn := export_plots(study, format, split=split, by=BY_COMMAND)):
            raise InputError("There are no plots yet: nothing has been rated or compared.")
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Can't make {printable(str(folder))}: {error.strerror}.") from None
        for made in drawn:
            self._write(folder / f"{made.name}.{format}", made)


def _format(output: Path) -> str:
    ending = output.suffix.lower().removeprefix(".")
    format = {"": "html", "htm": "html", "markdown": "md"}.get(ending, ending)
    if format not in REPORT_FORMATS:
        endings = ", ".join(f".{known}" for known in REPORT_FORMATS)
        raise InputError(f"Can't write .{printable(ending)}. The report's endings are {endings}.")
    return format


def _as_text(report: Report) -> str:
    # Wide enough that no figure is ever cut short. A terminal wraps what doesn't fit.
    console = Console(width=10_000, markup=False, highlight=False, emoji=False, color_system=None)
    width = min(shutil.get_terminal_size().columns, 100)
    scored = "Conversation" if report.has_conversations else "Unit"

    def paragraph(text: str) -> None:
        if text:
            console.print(text, end="\n\n", width=width)

    with console.capture() as captured:
        paragraph(report.title)
        if report.sample:
            paragraph("This is a sample: its systems and judgments are made up.")
        if not report.sections:
            paragraph("No results yet: nothing has been rated or compared.")
        for section in report.sections:
            paragraph(f"== {section.title}\n{section.basis}")
            for part in section.parts:
                paragraph(part.finding)
                for text in (*part.cautions, *part.remarks):
                    paragraph(text)
                for grid in part.grids + [
                    g for g in part.all_grids if g.table in _UNFOLDED and g not in part.grids
                ]:
                    console.print(grid.caption, _table(grid), sep="\n")
                    notes = (f"[{n}] {note}" for n, note in enumerate(grid.notes, 1))
                    paragraph("\n".join([*notes, *grid.remarks]))
                for plot in (plot for plot in part.plots if isinstance(plot, BoxPlot)):
                    console.print(*_box_lines(plot), sep="\n")
                    axis = f"{scored} scores from 0 to 100"
                    if plot.names_axis:
                        axis = f"{plot.axis}, by {scored.lower()}"
                    paragraph(f"{axis}: ─ whiskers, █ quartiles, ┃ median")
        for statement in report.statements:
            paragraph(printable(statement))
        paragraph(report.methods and f"== Methods\n{report.methods}")
    return "\n".join(line.rstrip() for line in captured.get().rstrip().split("\n"))


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for place, header in enumerate(grid.headers):
        if place and any(len(row[place].text) > _LONG_TEXT for row in grid.rows):
            table.add_column(header, max_width=_LONG_TEXT, overflow="fold")
        else:
            table.add_column(header, justify="right" if place else "left")
    for row in grid.rows:
        table.add_row(*map(_cell, row))
    return table


def _cell(cell: Cell) -> str:
    text = one_line(cell.text) + (f" [{cell.note}]" if cell.note else "")
    return f"{text}\n{cell.interval}" if cell.interval else text


def _box_lines(plot: BoxPlot) -> Iterator[str]:
    """Each box plot in 51 characters."""
    width = max(cell_len(row.system) for row in plot.rows)
    low, *_between, high = plot.ruler.labels
    for row, placed, _mean in plot.placed:
        line = [" "] * 51
        for start, end, mark in (
            *((value, value, "·") for value in placed.outliers),
            (placed.low, placed.high, "─"),
            (placed.q1, placed.q3, "█"),
            (placed.median, placed.median, "┃"),
        ):
            for place in range(round(start / 2), round(end / 2) + 1):
                line[place] = mark
        yield f"{set_cell_size(row.system, width)}    {low} {''.join(line)} {high}"
