import shutil
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from rich import box
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.table import Table

from annotate.exports import export_report
from annotate.management.base import NunchiCommand, find_study, write_output
from evaluation.judging.planning import ensure_plan
from evaluation.models.activity import BY_COMMAND
from evaluation.reports.layout import BoxPlot, BoxRow, Cell, Grid, Report
from evaluation.reports.report import build_report
from evaluation.text import printable


class Command(NunchiCommand):
    help = "Show the results in the terminal, or write them as one self-contained page."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--output", type=Path, metavar="FILE.html")

    def handle(self, *, study: str, output: Path | None, **_: Any) -> None:
        found = find_study(study)
        if output is None:
            ensure_plan(found)
            self.stdout.write(_as_text(build_report(found)))
            return
        write_output(output, [export_report(found, by=BY_COMMAND)])
        self.say(f"Wrote {output}")


def _as_text(report: Report) -> str:
    # Wide enough that no figure is ever cut short. A terminal wraps what doesn't fit.
    console = Console(width=10_000, markup=False, highlight=False, emoji=False, color_system=None)
    width = min(shutil.get_terminal_size().columns, 100)

    def paragraph(text: str) -> None:
        if text:
            console.print(text, end="\n\n", width=width)

    with console.capture() as captured:
        paragraph(report.title)
        paragraph("This is a sample: its systems and judgments are made up." * report.sample)
        paragraph("No results yet: nothing has been rated or compared." * (not report.sections))
        for section in report.sections:
            paragraph(f"== {section.title}\n{section.basis}")
            for part in section.parts:
                paragraph(part.finding)
                for text in (*part.cautions, *part.remarks):
                    paragraph(text)
                for grid in part.grids:
                    console.print(grid.caption, _table(grid), sep="\n")
                    paragraph("\n".join(f"[{n}] {note}" for n, note in enumerate(grid.notes, 1)))
                for plot in (plot for plot in part.plots if isinstance(plot, BoxPlot)):
                    for row in plot.rows:
                        console.print(_box_line(row, max(cell_len(r.system) for r in plot.rows)))
                    paragraph("Unit scores from 0 to 100: ─ whiskers, █ quartiles, ┃ median")
        for statement in report.statements:
            paragraph(printable(statement))
        paragraph(report.methods and f"== Methods\n{report.methods}")
    return "\n".join(line.rstrip() for line in captured.get().rstrip().split("\n"))


def _table(grid: Grid) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False)
    for place, header in enumerate(grid.headers):
        table.add_column(header, justify="right" if place else "left")
    for row in grid.rows:
        table.add_row(*map(_cell, row))
    return table


def _cell(cell: Cell) -> str:
    text = f"{cell.text} [{cell.note}]" if cell.note else cell.text
    return f"{text}\n{cell.interval}" if cell.interval else text


def _box_line(row: BoxRow, name_width: int) -> str:
    """A box plot in 51 characters, one for every two points."""
    line = [" "] * 51
    for start, end, mark in (
        *((value, value, "·") for value in row.box.outliers),
        (row.box.low, row.box.high, "─"),
        (row.box.q1, row.box.q3, "█"),
        (row.box.median, row.box.median, "┃"),
    ):
        for place in range(round(start / 2), round(end / 2) + 1):
            line[place] = mark
    return f"{set_cell_size(row.system, name_width)}    0 {''.join(line)} 100"
