"""The report's part on the items of a rubric that count most against each system."""

from collections import defaultdict
from collections.abc import Sequence

from django.utils.translation import gettext as _

from evaluation.reports.evidence.cell_query import item_token
from evaluation.reports.formatting import figure, points_figure
from evaluation.reports.layout import Cell, Grid, Part, count, number, share
from evaluation.reports.parts.measure import Measure, units_header
from evaluation.reports.parts.ranks import note_rest
from evaluation.reports.parts.scores import rated_scores
from evaluation.reports.result_tables.of_scores import RubricMiss
from evaluation.text import excerpt

_ITEMS_SHOWN = 5


def rubric_misses_part(measure: Measure) -> Part:
    rows = measure.own(measure.results.rubric_misses)
    by_system = defaultdict(list)
    for row in rows:
        by_system[row.system].append(row)
    # Where lower is better, it is the items that are met that count against a system.
    make = _met if measure.words.is_lower_better else _missed
    part = make(measure, [by_system[system] for system in rated_scores(measure)])
    for grid in part.grids:
        note_rest(grid, len(rows))
    return part


def _missed(measure: Measure, systems: Sequence[list[RubricMiss]]) -> Part:
    heading = _("What is missed most?")
    rows = [row for own in systems for row in own[:_ITEMS_SHOWN] if row.lost]
    if not rows:
        return Part(heading, _("No system missed any item."), "rubric_misses")
    title = _("The items that cost each system the most")
    grid = Grid("rubric_misses", title, [*_headers(measure), _("Missed"), _("Cost in score")])
    for row in rows:
        lost = number(row.lost, **_evidence(measure, row))
        grid.rows.append([*_cells(measure, row, row.missed), lost])
    worst = max(rows, key=lambda row: row.lost)
    finding = _("No miss costs more than the %(lost)s points that %(system)s loses on “%(item)s”.")
    finding %= {"item": excerpt(worst.text), "system": worst.system, "lost": figure(worst.lost)}
    remark = _("An item with negative points counts as missed when an answer does what it says.")
    remarks = [remark] if any(row.points < 0 for row in rows) else []
    return Part(heading, finding, "rubric_misses", remarks=remarks, grids=[grid])


def _met(measure: Measure, systems: Sequence[list[RubricMiss]]) -> Part:
    def weight(row: RubricMiss) -> float:
        return row.points * (100 - row.missed) * row.units

    heading = _("What is met most?")
    ordered = (sorted(own, key=weight, reverse=True) for own in systems)
    rows = [row for own in ordered for row in own[:_ITEMS_SHOWN] if weight(row) > 0]
    if not rows:
        return Part(heading, _("No system met any item that has positive points."), "rubric_met")
    title = _("The items that each system meets most, weighted by their points")
    grid = Grid("rubric_misses", title, [*_headers(measure), _("Met")])
    grid.rows = [_cells(measure, row, 100 - row.missed) for row in rows]
    finding = _("Lower is better, so an item that is met counts against a system.")
    return Part(heading, finding, "rubric_met", grids=[grid])


def _headers(measure: Measure) -> list[str]:
    return [_("System"), _("Rubric item"), _("Points"), units_header(measure.results)]


def _cells(measure: Measure, row: RubricMiss, percentage: float) -> list[Cell]:
    points = Cell(points_figure(row.points), row.points)
    rate = share(percentage / 100, **_evidence(measure, row))
    return [Cell(row.system), Cell(row.text), points, count(row.units), rate]


def _evidence(measure: Measure, row: RubricMiss) -> dict[str, object]:
    return measure.evidence(system=row.system, item=item_token(row.text, row.points))
