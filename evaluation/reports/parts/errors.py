"""The report's part on the types of error that a lead has tagged."""

from collections import Counter
from collections.abc import Sequence

from django.utils.translation import gettext as _

from evaluation.reports.layout import Cell, Grid, Part, count
from evaluation.reports.result_tables.of_scores import ErrorCount


def tagged_by_a_lead() -> str:
    return _("Tagged by a lead, who could see the systems’ names.")


def errors_part(rows: Sequence[ErrorCount]) -> Part:
    """The part for the rows of one setup."""
    totals: Counter[str] = Counter()
    for row in rows:
        totals[row.error_type] += row.tagged
    names = [name for name, _total in totals.most_common()]
    cells = {(row.system, row.error_type): row for row in rows}
    grid = Grid(
        "error_counts",
        _("Answers tagged with each type of error"),
        [_("System"), *names, _("Answers")],
    )
    for system in dict.fromkeys(row.system for row in rows):
        own = [cells[system, name] for name in names]
        tagged = [count(r.tagged, setup=r.setup, system=system, error=r.error_type) for r in own]
        grid.rows.append([Cell(system), *tagged, count(own[0].answers)])
    finding = _("The commonest type of error is %(name)s. Answers with it: %(count)s.")
    return Part(
        _("Counts by system"),
        finding % {"name": names[0], "count": f"{totals[names[0]]:,}"},
        "errors",
        grids=[grid],
        doubts=[tagged_by_a_lead()],
    )
