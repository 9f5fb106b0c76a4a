"""A report as headings, paragraphs and tables, for LaTeX and Markdown."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from evaluation.reports.layout import Cell, Grid, Report
from evaluation.tables.typesetting.display import Block, Display, DisplayCell, Heading


def disclaimers(*, sample: bool, split: str) -> list[str]:
    """What must go with the figures wherever they are taken."""
    found = [_("This is a sample: its systems and judgments are made up.")] if sample else []
    if split:
        found.append(_("The categories are the values of the tag “%s”.") % split)
    return found


def table_remarks(*, sample: bool, split: str, has_conversations: bool) -> list[str]:
    """The same for a table that stands alone."""
    counted = [_("Intervals and tests count conversations, not turns.")]
    return disclaimers(sample=sample, split=split) + (counted if has_conversations else [])


def report_blocks(report: Report) -> Iterator[Block]:
    yield from disclaimers(sample=report.sample, split=report.split)
    if not report.sections:
        yield _("No results yet: nothing has been rated or compared.")
    for section in report.sections:
        yield Heading(section.title, 1)
        yield section.basis
        for part in section.parts:
            yield Heading(part.heading, 2)
            yield from filter(None, (part.finding, *part.cautions, *part.remarks))
            yield from (
                grid_display(f"{section.title}: {g.caption}", g, []) for g in part.all_grids
            )
    if report.statements:
        yield Heading(_("About these figures"), 1)
        yield from report.statements
    if report.methods:
        yield Heading(_("Methods"), 1)
        yield report.methods


def table_displays(report: Report, table: str) -> list[Display]:
    """The report's grids of one result table, each able to stand alone."""
    remarks = table_remarks(
        sample=report.sample, split=report.split, has_conversations=report.has_conversations
    )
    return [
        grid_display(f"{section.title}: {grid.caption}", grid, [*section.cautions, *remarks])
        for section in report.sections
        for part in section.parts
        for grid in part.all_grids
        if grid.table == table
    ]


def grid_display(caption: str, grid: Grid, remarks: list[str]) -> Display:
    remarks = [*grid.remarks, *remarks]
    has_best = any(cell.best for row in grid.rows for cell in row)
    return Display(
        caption,
        grid.headers,
        [[_entry(cell) for cell in row] for row in grid.rows],
        [any(row[at].value is not None for row in grid.rows) for at in range(len(grid.headers))],
        grid.notes,
        [_("The best of each column is in bold."), *remarks] if has_best else remarks,
    )


def _entry(cell: Cell) -> DisplayCell:
    spread = f"[{cell.low}, {cell.high}]" if cell.low else cell.interval
    return DisplayCell(cell.text, cell.best, spread, cell.note)
