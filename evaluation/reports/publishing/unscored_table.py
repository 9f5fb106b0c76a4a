"""The main table of a study that has no scores: its alignment, or else its ranking by votes."""

from dataclasses import replace

from evaluation.reports.formatting import figure
from evaluation.reports.publishing.documents import grid_display, table_remarks
from evaluation.reports.report import lay_out
from evaluation.reports.results import Results
from evaluation.reports.survey.alignment import BASELINES
from evaluation.tables.table import Table
from evaluation.tables.typesetting.display import Display


def has_alignment(results: Results) -> bool:
    """Whether some system's replies could be set against a survey."""
    return any(row.value is not None and row.system not in BASELINES for row in results.alignment)


def unscored_table(results: Results, setup: str, *, intervals: bool) -> Table:
    """A row for each system, in one setup or in all."""
    if has_alignment(results):
        columns, rows = _alignment(results)
    else:
        columns, rows = _ranking(results, intervals=intervals)
    return Table(["setup", "system", *columns], [row for row in rows if setup in ("", row[0])])


def _rounded(value: float | None, places: int) -> float | None:
    return None if value is None else float(figure(value, places).replace("−", "-"))


def _alignment(results: Results) -> tuple[list[str], list[list[object]]]:
    found = {(r.setup, r.system, r.metric, r.weighting): r for r in results.alignment}
    columns = list(dict.fromkeys(key[2:] for key in found))
    rows: list[list[object]] = []
    for place in dict.fromkeys(key[:2] for key in found):
        own = [found[*place, *column] for column in columns]
        figures = (_rounded(value, 3) for row in own for value in (row.value, row.sd))
        notes = dict.fromkeys(row.note for row in own if row.note)
        rows.append([*place, *figures, " ".join(notes)])
    names = (f"{metric}_{weighting}{end}" for metric, weighting in columns for end in ("", "_sd"))
    return [*names, "note"], rows


def _ranking(results: Results, *, intervals: bool) -> tuple[list[str], list[list[object]]]:
    figures = ["strength", "ci_low", "ci_high"] if intervals else ["strength"]
    rest = ["group", "wins", "losses", "ties", "units", "note"]
    rows: list[list[object]] = [
        [
            row.setup,
            row.system,
            *(_rounded(getattr(row, name), 2) for name in figures),
            *(getattr(row, name) for name in rest),
        ]
        for row in results.ranking
    ]
    return [*figures, *rest], rows


def unscored_displays(results: Results, setup: str, *, intervals: bool) -> list[Display]:
    """The same, as Results shows it."""
    report, table = lay_out(results), "alignment" if has_alignment(results) else "ranking"
    remarks = table_remarks(
        sample=report.sample,
        split=report.split,
        has_conversations=intervals and report.has_conversations,
    )
    displays = []
    for section in (section for section in report.sections if not section.is_of_judges):
        for grid in (g for part in section.parts for g in part.grids if g.table == table):
            setups = {cell.evidence["setup"] for row in grid.rows for cell in row if cell.evidence}
            if setup and setup not in setups:
                continue
            if not intervals:
                grid.rows = [[replace(cell, low="", high="") for cell in row] for row in grid.rows]
            caption = f"{section.title}: {grid.caption}"
            displays.append(grid_display(caption, grid, [*section.cautions, *remarks]))
    return displays
