"""The part on assisted scores, which stand beside the assessors' own."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import median
from typing import TypeVar

from django.utils.translation import gettext as _

from evaluation.reports.formatting import figure, translated
from evaluation.reports.judge_parts.verdicts import of_judge
from evaluation.reports.judges.tables import AssistedDifference, AssistedScore
from evaluation.reports.layout import Cell, Fold, Grid, Part, count, number
from evaluation.reports.parts.measure import Measure, units_header
from evaluation.reports.parts.ranks import against
from evaluation.reports.parts.scores import overall_scores

_Assisted = AssistedScore | AssistedDifference
_Row = TypeVar("_Row", AssistedScore, AssistedDifference)


def assisted_part(
    measure: Measure, judges: Sequence[str], *, in_brief: bool = False
) -> Part | None:
    """What each judge was worth, and the tables of the one that was worth most."""
    scores = {judge: rows for judge in judges if (rows := _scores(measure, judge))}
    if not scores:
        return None
    part = Part(_("Assisted scores"), "", "assisted_scores")
    usable = [j for j, rows in scores.items() if any(row.weight is not None for row in rows)]
    if not usable:
        notes = dict.fromkeys(translated(row.note) for rows in scores.values() for row in rows)
        part.finding = _("No judge adds anything here, so the assessors’ scores stand alone.")
        part.remarks = list(filter(None, notes))
        return part
    best = max(usable, key=lambda judge: _typical_worth(scores[judge]))
    part.finding = _finding(measure, best, scores[best])
    if in_brief:
        return part
    if len(scores) > 1:
        part.grids.append(_worth_grid(measure, scores))
        part.remarks.append(
            _(
                "The scores below are for the judge that was worth most. The tables of assisted "
                "scores and differences have every judge."
            )
        )
    part.grids.append(_scores_grid(measure, best, scores[best]))
    if differences := _differences(measure, best):
        grid = _differences_grid(measure, best, differences)
        part.folds.append(Fold(_("Assisted differences between the systems"), [grid]))
    return part


def _against(row: _Row, rated: int) -> _Row:
    """Count all the rated units: a changed judge uses half, and must first make up for the rest."""
    return replace(row, units=rated, judged_units=max(row.units + row.judged_units - rated, 0))


def _scores(measure: Measure, judge: str) -> list[AssistedScore]:
    rated = {row.system: row.units for row in overall_scores(measure)}
    rows = of_judge(measure, measure.results.assisted_scores, judge)
    return [_against(row, rated.get(row.system, 0)) for row in rows]


def _differences(measure: Measure, judge: str) -> list[AssistedDifference]:
    rated = {(r.system_a, r.system_b): r.units for r in measure.own(measure.results.comparisons)}
    rows = of_judge(measure, measure.results.assisted_differences, judge)
    return [_against(row, rated.get((row.system_a, row.system_b), 0)) for row in rows]


def _worth(row: _Assisted) -> float:
    """The units that the judge added to those that were rated, at most the unrated ones."""
    if row.weight is None or row.effective_units is None:
        return 0
    return min(max(row.effective_units - row.units, 0), row.judged_units)


def _typical_worth(rows: Sequence[_Assisted]) -> float:
    return median(map(_worth, rows))


def _worth_cell(worth: float) -> Cell:
    return Cell(f"+{figure(worth, 1)}", worth) if worth >= 0.05 else Cell(_("none"), 0)


def _worth_header(measure: Measure) -> str:
    if measure.has_conversations:
        return _("Conversations that the judge was worth")
    return _("Units that the judge was worth")


def _finding(measure: Measure, judge: str, rows: Sequence[AssistedScore]) -> str:
    worth = _typical_worth(rows)
    if worth < 0.05:
        sentence = _("For a typical system’s score, %(judge)s was worth no further ratings.")
    elif measure.has_conversations:
        sentence = _(
            "For a typical system’s score, %(judge)s was worth %(worth)s more conversations, on "
            "top of the %(units)s that were rated."
        )
    else:
        sentence = _(
            "For a typical system’s score, %(judge)s was worth %(worth)s more units, on top of "
            "the %(units)s that were rated."
        )
    units = round(median(row.units for row in rows))
    return sentence % {"judge": judge, "worth": figure(worth, 1), "units": f"{units:,}"}


def _worth_grid(measure: Measure, scores: dict[str, list[AssistedScore]]) -> Grid:
    headers = [_("Judge"), _("For a typical score"), _("For a typical difference")]
    grid = Grid("assisted_scores", _worth_header(measure), headers)
    for judge, rows in scores.items():
        differences = _differences(measure, judge)
        cells = [
            _worth_cell(_typical_worth(own)) if own else Cell("—") for own in (rows, differences)
        ]
        grid.rows.append([Cell(judge, evidence=measure.evidence(judge=judge)), *cells])
    return grid


def _grid(measure: Measure, table: str, title: str, first: str) -> Grid:
    headers = [first, _("Assessors alone"), _("Assisted"), _("The judge’s weight")]
    headers += [units_header(measure.results), _worth_header(measure)]
    return Grid(table, measure.words.directed(title), headers)


def _weighed(row: _Assisted) -> list[Cell]:
    return [number(row.weight), count(row.units), _worth_cell(_worth(row))]


def _scores_grid(measure: Measure, judge: str, rows: Sequence[AssistedScore]) -> Grid:
    title = _("The assessors’ figures, alone and assisted by %s") % judge
    grid = _grid(measure, "assisted_scores", title, _("System"))
    assisted = {row.system: row for row in rows}
    for own in overall_scores(measure):
        if row := assisted.get(own.system):
            evidence = measure.evidence(system=own.system)
            alone = grid.estimate(own.score, own, strong=measure.orders_by_score, evidence=evidence)
            evidence = evidence | {"judge": judge, "list": "values"}
            joined = grid.estimate(row.score, row, evidence=evidence)
            grid.rows.append([Cell(own.system), alone, joined, *_weighed(row)])
    return grid


def _differences_grid(measure: Measure, judge: str, rows: Sequence[AssistedDifference]) -> Grid:
    title = _("Differences for the system named first, alone and assisted by %s") % judge
    grid = _grid(measure, "assisted_differences", title, _("Pair"))
    grid.remarks.append(_("These intervals are not corrected for the number of pairs."))
    assisted = {(row.system_a, row.system_b): row for row in rows}
    for own in measure.own(measure.results.comparisons):
        if row := assisted.get((own.system_a, own.system_b)):
            evidence = measure.evidence(system=own.system_a, versus=own.system_b)
            alone = grid.estimate(own.difference, own, evidence=evidence)
            evidence = evidence | {"judge": judge, "list": "values"}
            joined = grid.estimate(row.difference, row, evidence=evidence)
            name = Cell(against(own.system_a, own.system_b))
            grid.rows.append([name, alone, joined, *_weighed(row)])
    return grid
