"""The report's part on preferences by the voters' demographic groups."""

from itertools import groupby

from django.utils.translation import gettext as _

from evaluation.reports.formatting import percent
from evaluation.reports.layout import Cell, Fold, Grid, Part, count
from evaluation.reports.parts.measure import Measure
from evaluation.reports.parts.ranking import record_cells
from evaluation.reports.parts.ranks import against
from evaluation.reports.parts.survey import level_name


def groups_part(measure: Measure) -> Part:
    rows = sorted(measure.own(measure.results.group_wins), key=lambda r: (r.system_a, r.system_b))
    headers = [_("Group"), _("Win rate"), _("Wins"), _("Losses"), _("Ties"), _("Assessors")]
    grids, spans = [], []
    for pair, found in groupby(rows, lambda row: (row.system_a, row.system_b)):
        grids.append(grid := Grid("group_wins", against(*pair), headers))
        own = list(found)
        for row in own:
            name = Cell(f"{row.attribute}: {level_name(row.level)}")
            about = measure.evidence(
                system=row.system_a, versus=row.system_b, attribute=row.attribute, level=row.level
            )
            rate = grid.estimate(row.win_rate, row, as_percent=True, strong=True, evidence=about)
            grid.rows.append([name, rate, *record_cells(row, about), count(row.assessors)])
        rates = [row.win_rate or 0 for row in own]
        spans.append((max(rates) - min(rates), pair, min(rates), max(rates)))
    _width, (first, second), low, high = max(spans)
    finding = _(
        "Between the groups, the win rate of %(first)s against %(second)s "
        "runs from %(low)s to %(high)s."
    )
    finding %= {"first": first, "second": second, "low": percent(low, 0), "high": percent(high, 0)}
    folds = [Fold(_("Every pair of systems, by group"), grids)] if len(grids) > 1 else []
    return Part(
        _("By demographic group"), finding, "groups", grids=[] if folds else grids, folds=folds
    )
