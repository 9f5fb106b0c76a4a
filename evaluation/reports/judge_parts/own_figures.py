"""The part on what judges alone make of the systems."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.reports.formatting import short_list
from evaluation.reports.judge_parts.verdicts import marked_name, of_judge
from evaluation.reports.judges.tables import FAILED, PASSED, JudgeVerdict
from evaluation.reports.layout import Cell, Grid, Part
from evaluation.reports.main_table import Notation, score_columns
from evaluation.reports.parts.measure import Measure
from evaluation.reports.parts.ranks import against
from evaluation.reports.plots.plot_data import IntervalPlot, IntervalRow

#: A cell with the names of its row and its column.
_Entry = tuple[str, str, Cell]


def own_finding(judges: Sequence[JudgeVerdict]) -> Part:
    """The part without its figures."""
    finding = _("These figures come from judges alone. No assessor’s judgment is in them.")
    return Part(_("The judges’ own figures"), finding, "judge_scores", list(_cautions(judges)))


def own_part(measure: Measure, judges: Sequence[JudgeVerdict]) -> Part:
    """One judge in detail, or several side by side. Figures in another unit stand apart."""
    part = own_finding(judges)
    has_other_unit = measure.results.judges.has_other_unit
    for is_apart in (False, True):
        own = [j for j in judges if has_other_unit(j.setup, j.measure, j.judge) == is_apart]
        if own and (grid := _grid(measure, own, is_apart=is_apart)).rows:
            part.grids.append(grid)
            if len(judges) == 1:
                part.plots += _plots(measure, own[0].judge, grid, is_apart=is_apart)
    return part


def own_scale_title(measure: Measure) -> str:
    if measure.words.lacks_direction:
        return _("Its own scale, put on 0 to 100")
    if measure.words.is_lower_better:
        return _("Its own scale, put on 0 (best) to 100 (worst)")
    return _("Its own scale, put on 0 (worst) to 100 (best)")


def _grid(measure: Measure, judges: Sequence[JudgeVerdict], *, is_apart: bool) -> Grid:
    words, first = measure.words, _("System")
    entries: Callable[[Measure, Grid, str, bool], Iterator[_Entry]]
    if not measure.criterion:
        table, title, entries = "judge_wins", _("Win rate of the system named first"), _wins
        first = _("Pair")
    elif type_of(measure.criterion).has_score:
        title = own_scale_title(measure) if is_apart else words.directed(words.title)
        table, entries = "judge_scores", _scores
    else:
        table, title, entries = (
            "judge_label_shares",
            _("Share of the answers, in percent"),
            _label_shares,
        )
    is_alone = len(judges) == 1
    by = marked_name(judges[0]) if is_alone else _("judges")
    title = _("%(title)s, according to %(judge)s") % {"title": title, "judge": by}
    grid = Grid(table, title, [first])
    if is_apart:
        grid.remarks.append(_("These can’t be set against the assessors’ figures."))
    rows: dict[str, dict[str, Cell]] = defaultdict(dict)
    for judge in judges:
        for name, column, cell in entries(measure, grid, judge.judge, is_alone):
            rows[name][column if is_alone else marked_name(judge)] = cell
    columns = list(dict.fromkeys(column for cells in rows.values() for column in cells))
    grid.headers += columns
    for name, cells in rows.items():
        grid.rows.append([Cell(name), *(cells.get(column, Cell("—")) for column in columns)])
    if len(grid.notes) == 1 and all(cell.note for row in grid.rows for cell in row[1:]):
        # A note on every figure is about the whole table.
        grid.remarks.insert(0, grid.notes.pop())
        grid.rows = [[replace(cell, note=None) for cell in row] for row in grid.rows]
    return grid


def _plots(measure: Measure, judge: str, grid: Grid, *, is_apart: bool) -> list[IntervalPlot]:
    words, results = measure.words, measure.results
    if grid.table == "judge_scores":
        axis = own_scale_title(measure) if is_apart else words.directed(words.name)
        points = _points(measure, judge)
    elif grid.table == "judge_wins":
        axis = _("Win rate of the system named first")
        points = tuple(
            IntervalRow(
                against(row.system_a, row.system_b),
                100 * row.win_rate,
                row.ci_low and 100 * row.ci_low,
                row.ci_high and 100 * row.ci_high,
            )
            for row in of_judge(measure, results.judge_wins, judge)
            if row.win_rate is not None
        )
    else:
        axis = _("Share of the answers, in percent")
        points = tuple(
            IntervalRow(f"{row.system} · {row.label}", row.share, row.ci_low, row.ci_high)
            for row in of_judge(measure, results.judge_label_shares, judge)
            if row.share is not None
        )
    return [IntervalPlot(grid.title, axis, points, names_axis=words.names_axis)] if points else []


def _cautions(judges: Sequence[JudgeVerdict]) -> Iterator[str]:
    if untested := [row.judge for row in judges if row.verdict not in (PASSED, FAILED)]:
        caution = _("Untested: %s. Nothing shows yet that assessors would agree with its figures.")
        yield caution % short_list(untested)
    if failed := [row.judge for row in judges if row.verdict == FAILED]:
        caution = _("Did not pass the test: %s. Its figures can’t stand in for the assessors’.")
        yield caution % short_list(failed)


def _points(measure: Measure, judge: str) -> tuple[IntervalRow, ...]:
    rows = [
        IntervalRow(row.system, row.score, row.ci_low, row.ci_high)
        for row in of_judge(measure, measure.results.judge_scores, judge)
        if row.scope == "overall" and row.score is not None
    ]
    return tuple(sorted(rows, key=lambda row: -measure.words.sign * row.value))


def _scores(measure: Measure, grid: Grid, judge: str, is_alone: bool) -> Iterator[_Entry]:
    names = {"overall": _("Overall"), "macro": _("Category mean")}
    places = {row.system: n for n, row in enumerate(_points(measure, judge))} if is_alone else {}
    rows = of_judge(measure, measure.results.judge_scores, judge)
    order = ("overall", "macro", "category")
    rows.sort(key=lambda row: (order.index(row.scope), places.get(row.system, len(places))))
    columns = score_columns(rows, Notation()) if is_alone else [("overall", "")]
    for row in rows:
        if (row.scope, row.category) in columns:
            evidence = measure.evidence(
                judge=judge, list="values", system=row.system, category=row.category
            )
            column = names.get(row.scope) or measure.category_name(row.category)
            # A category may be called "Overall".
            column += " " if row.scope == "category" else ""
            yield row.system, column, grid.estimate(row.score, row, evidence=evidence)


def _label_shares(measure: Measure, grid: Grid, judge: str, is_alone: bool) -> Iterator[_Entry]:
    for row in of_judge(measure, measure.results.judge_label_shares, judge):
        evidence = measure.evidence(judge=judge, list="values", system=row.system, label=row.label)
        evidence = evidence if row.share else {}
        cell = grid.estimate(row.share, row, evidence=evidence)
        yield row.system if is_alone else f"{row.system} · {row.label}", row.label, cell


def _wins(measure: Measure, grid: Grid, judge: str, _is_alone: bool) -> Iterator[_Entry]:
    for row in of_judge(measure, measure.results.judge_wins, judge):
        evidence = measure.evidence(
            judge=judge, list="values", system=row.system_a, versus=row.system_b
        )
        cell = grid.estimate(row.win_rate, row, as_percent=True, places=0, evidence=evidence)
        yield against(row.system_a, row.system_b), _("Win rate"), cell
