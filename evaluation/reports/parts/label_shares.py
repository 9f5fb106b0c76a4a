"""The report's part on how often each system's answers got each label."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from evaluation.reports.formatting import figure, short_list, span
from evaluation.reports.layout import Cell, Grid, Part, count
from evaluation.reports.parts.measure import Measure, units_header
from evaluation.reports.parts.scores import assessor_cautions, gap_cautions, uneven_sentence
from evaluation.reports.plots.bar_data import MOST_LABELS, BarPlot, LetteredPlot
from evaluation.reports.plots.plot_data import IntervalRow, Plot
from evaluation.reports.plots.ruler import Ruler
from evaluation.reports.result_tables.of_scores import LabelShare
from evaluation.stats.estimate import ROUNDING

_FEW_LABELS = 6

#: By label, a row for each system.
_Shares = Mapping[str, Sequence[LabelShare]]


def label_shares_part(measure: Measure) -> Part:
    every: dict[str, list[LabelShare]] = {}
    for row in measure.own(measure.results.label_shares):
        every.setdefault(row.label, []).append(row)
    rated = {label: [row for row in rows if row.units] for label, rows in every.items()}
    multiple = bool(measure.criterion and measure.criterion.multiple)
    remark = _("An answer can have several labels, or none, so the shares don’t add up to 100.")
    return Part(
        _("Labels"),
        _finding(rated) + " " + _("Labels have no score, so the systems are not ranked."),
        "label_shares",
        cautions=list(_cautions(measure)),
        lists_gaps=bool(measure.own(measure.results.gaps)),
        remarks=[
            *([remark] if multiple else []),
            *([uneven_sentence()] if measure.is_uneven else []),
        ],
        grids=[_grid(measure, every)],
        plots=[_bars(rated) if multiple else _stacks(rated)],
    )


def _totals(rated: _Shares) -> dict[str, float]:
    return {label: sum(row.share or 0 for row in rows) for label, rows in rated.items()}


def _finding(rated: _Shares) -> str:
    totals = _totals(rated)
    if not (most := max(totals.values())):
        return _("No answer got any of the labels.")
    labels = [label for label, total in totals.items() if most - total < ROUNDING]
    if len(labels) > 1:
        return _("The commonest labels are %s.") % short_list([f"“{label}”" for label in labels])
    shares = [row.share or 0 for row in rated[labels[0]]]
    low, high = (f"{figure(end(shares))}%" for end in (min, max))
    words = {"label": labels[0], "share": low if low == high else span(low, high)}
    return _("The commonest label is “%(label)s”, with %(share)s of a system’s answers.") % words


def _cautions(measure: Measure) -> Iterator[str]:
    yield from gap_cautions(measure)
    judgments = measure.judgments
    least = judgments.groupby("system")["unit"].nunique().min()
    if least < judgments["unit"].nunique() and not measure.is_uneven:
        yield _("Unbalanced: the systems are not all rated on the same units.")
    yield from assessor_cautions(measure)


def _grid(measure: Measure, every: _Shares) -> Grid:
    systems = next(iter(every.values()))
    table = [
        [Cell(_("System")), *(Cell(row.system) for row in systems)],
        *([Cell(label), *(_cell(measure, row) for row in rows)] for label, rows in every.items()),
        [Cell(units_header(measure.results)), *(count(row.units) for row in systems)],
    ]
    # The longer side runs down the page.
    if len(every) > max(_FEW_LABELS, len(systems)):
        table[0][0] = Cell(_("Label"))
    else:
        table = [list(column) for column in zip(*table, strict=True)]
    title = _("Share of the answers with each label, in percent")
    return Grid("label_shares", title, [cell.text for cell in table[0]], table[1:])


def _cell(measure: Measure, row: LabelShare) -> Cell:
    if row.share is None:
        return Cell("—")
    low, high = ("" if end is None else figure(end) for end in (row.ci_low, row.ci_high))
    cell = Cell(figure(row.share), row.share, low, high)
    evidence = measure.evidence(system=row.system, label=row.label)
    return replace(cell, evidence=evidence) if row.share else cell


def _stacks(rated: _Shares) -> Plot:
    bars: dict[str, dict[str, float]] = {}
    for label, rows in rated.items():
        for row in rows:
            bars.setdefault(row.system, {})[label] = row.share or 0
    title, axis = _("The labels of each system’s answers"), _("Share of the answers, in percent")
    return LetteredPlot(title, axis, bars, is_percent=True, names_axis=True, subject="labels")


def _bars(rated: _Shares) -> Plot:
    totals = _totals(rated)
    commonest = sorted(totals, key=lambda label: -totals[label])[:MOST_LABELS]
    panels = tuple(
        (label, tuple(IntervalRow(r.system, r.share or 0, r.ci_low, r.ci_high) for r in rows))
        for label, rows in rated.items()
        if label in commonest
    )
    title = _("Each label’s share of the answers, in percent, with its interval")
    if len(rated) > MOST_LABELS:
        title += ". " + _("These are the %s commonest labels.") % MOST_LABELS
    ruler = Ruler.over([0, *(v for _label, rows in panels for r in rows for v in r.figures)])
    return BarPlot(title, _("Share of the answers, in percent"), panels, ruler, subject="labels")
