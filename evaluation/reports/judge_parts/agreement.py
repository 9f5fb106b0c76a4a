"""The parts on how far a judge agrees with the assessors, and which way it leans."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.criteria import type_of
from evaluation.reports.formatting import figure, percent
from evaluation.reports.judge_parts.own_figures import own_scale_title
from evaluation.reports.judge_parts.verdicts import of_judge, verdict_word
from evaluation.reports.judges.tables import JudgeAgreement, JudgeVerdict
from evaluation.reports.layout import Cell, Grid, Part, count
from evaluation.reports.parts.measure import Measure
from evaluation.reports.plots.scatter_data import ScatterPlot

_SHARES = ("exact", "assessors_exact", "advantage", "winning_rate", "order_flips", "first_side")
_LEANINGS = ("bias", "length_bias", "longer_bias", "first_side", "order_flips")


def _names() -> dict[str, str]:
    return {
        "exact": _("Gives the same as an assessor"),
        "kappa": _("Kappa"),
        "pearson": _("Pearson’s r"),
        "spearman": _("Spearman’s ρ"),
        "system_kendall": _("Kendall’s τ of the systems"),
        "advantage": _("At least as close to the others as an assessor"),
        "winning_rate": _("Assessors that it may replace"),
        "bias": _("Bias, in points"),
        "length_bias": _("Points added for the longer answer"),
        "longer_bias": _("Win rate added for the longer answer"),
        "first_side": _("Wins for the answer shown first"),
        "order_flips": _("Pairs on which the two orders differ"),
    }


def _statistics(measure: Measure, judge: str) -> dict[str, JudgeAgreement]:
    return {r.statistic: r for r in of_judge(measure, measure.results.judge_agreement, judge)}


def _cell(grid: Grid, row: JudgeAgreement | None, **evidence: object) -> Cell:
    if row is None:
        return Cell("")
    is_share = row.statistic in (*_SHARES, "longer_bias")
    places = 0 if is_share else 2
    return grid.estimate(row.value, row, as_percent=is_share, places=places, evidence=evidence)


def _items_header(measure: Measure) -> str:
    return _("Answers") if measure.criterion else _("Pairs")


def _basis(measure: Measure, row: JudgeAgreement) -> Cell:
    """What a statistic counts."""
    if row.statistic == "system_kendall":
        words = ngettext("%s system", "%s systems", row.items)
    elif row.statistic == "first_side":
        words = ngettext("%s verdict", "%s verdicts", row.items)
    elif row.statistic == "length_bias" or not measure.criterion:
        words = ngettext("%s pair", "%s pairs", row.items)
    elif type_of(measure.criterion).has_parts and row.statistic in ("exact", "kappa"):
        words = ngettext("%s item", "%s items", row.items)
    else:
        words = ngettext("%s answer", "%s answers", row.items)
    return Cell(words % f"{row.items:,}", row.items)


def summary_grid(measure: Measure, rows: Sequence[JudgeVerdict]) -> Grid:
    """Judges with their main figures."""
    return _summary(measure, [_line(measure, row, row.judge) for row in rows])


def versions_grid(measure: Measure, rows: Sequence[JudgeVerdict]) -> Grid:
    """A judge's versions on the set-aside half, and then the first on all units."""
    judges, halves, wholes = measure.results.judges, [], []
    for row in rows:
        on_half = _("%s, on the set-aside half") % row.judge
        if judges.versions[row.judge].is_changed:
            halves.append(_line(measure, row, on_half))
        else:
            verdict, found = judges.on_set_aside(row.setup, row.measure, row.judge)
            halves.append(_Line(on_half, verdict, {r.statistic: r for r in found}, {}))
            wholes.append(_line(measure, row, _("%s, on all units") % row.judge))
    return _summary(measure, halves + wholes)


class _Line(NamedTuple):
    name: str
    verdict: JudgeVerdict
    found: dict[str, JudgeAgreement]
    evidence: dict[str, object]


def _line(measure: Measure, row: JudgeVerdict, name: str) -> _Line:
    return _Line(name, row, _statistics(measure, row.judge), measure.evidence(judge=row.judge))


def _summary(measure: Measure, lines: Sequence[_Line]) -> Grid:
    headers = {
        "winning_rate": _("Assessors that it may replace"),
        "pearson": _("Pearson’s r"),
        "kappa": _("Kappa"),
        "assessors_kappa": _("The assessors’ own kappa"),
        "bias": _("Bias, in points"),
        "order_flips": _("The two orders differ"),
    }
    known = {s for line in lines for s, row in line.found.items() if row.value is not None}
    shown = [s for s in headers if s in known]
    both = _("Answers that both rated") if measure.criterion else _("Pairs that both rated")
    bases = {both: [(line.found.get("pearson") or line.found["exact"]).items for line in lines]}
    if "order_flips" in shown:
        bases[_("Pairs in both orders")] = [line.found["order_flips"].items for line in lines]
    bases = {header: counts for header, counts in bases.items() if any(counts)}
    grid = Grid(
        "judge_verdicts",
        _("Judges against the assessors"),
        [_("Judge"), _("Its test"), *map(headers.__getitem__, shown), *bases],
    )
    for n, (title, row, found, evidence) in enumerate(lines):
        cells = [_cell(grid, found.get(name), **evidence) for name in shown]
        cells += [count(counts[n]) for counts in bases.values()]
        grid.rows.append([Cell(title, evidence=evidence), Cell(verdict_word(row)), *cells])
    return grid


def has_agreement(measure: Measure, judge: str) -> bool:
    return any(row.value is not None for row in _statistics(measure, judge).values())


def agreement_part(measure: Measure, judge: str) -> Part:
    found, heading = _statistics(measure, judge), _("Agreement with the assessors")
    headers = ["", _("The judge"), _("Assessors among themselves"), _("Based on")]
    grid = Grid("judge_agreement", heading, headers)
    evidence = measure.evidence(judge=judge, list="gaps")
    for name, title in _names().items():
        if name in found and name not in _LEANINGS:
            own = _cell(grid, found.get(f"assessors_{name}"), **measure.evidence(order="divisive"))
            its = _cell(grid, found[name], **evidence)
            grid.rows.append([Cell(title), its, own, _basis(measure, found[name])])
    values = {name: row.value for name, row in found.items() if row.value is not None}
    findings = []
    if "exact" in values:
        sentence = _("It gives the same as an assessor %s of the time.")
        findings.append(sentence % percent(values["exact"], 0))
    if "exact" in values and "assessors_exact" in values:
        sentence = _("Two assessors give the same %s of the time.")
        findings.append(sentence % percent(values["assessors_exact"], 0))
    if "pearson" in values:
        findings.append(_("Its correlation with their mean is %s.") % figure(values["pearson"]))
    finding = " ".join(findings) or _("Its agreement with the assessors can’t be measured yet.")
    return Part(
        heading, finding, "judge_agreement", grids=[grid], plots=list(_scatter(measure, judge))
    )


def _scatter(measure: Measure, judge: str) -> Iterator[ScatterPlot]:
    points = [
        (point.assessors, point.judge)
        for point in measure.results.judges.points(measure.setup, measure.name, judge)
        if point.assessors is not None and point.judge is not None
    ]
    if not points:
        return
    words = measure.words
    axis = words.directed(words.name) if measure.criterion else _("Share of the votes")
    title = _(
        "The judge against the assessors, without the set-aside half. They agree on the dashed "
        "line, and a larger dot stands for more cases."
    )
    ruler = words.ruler([value for point in points for value in point])
    its_axis = axis
    if measure.results.judges.has_other_unit(measure.setup, measure.name, judge):
        its_axis = own_scale_title(measure)
        title = _(
            "The judge against the assessors, without the set-aside half. Their units differ, so "
            "ignore the dashed line. A larger dot stands for more cases."
        )
    yield ScatterPlot.of(points, title, f"{_('Assessors')}: {axis}", f"{judge}: {its_axis}", ruler)


def bias_part(measure: Measure, judge: str) -> Part | None:
    found = {n: row for n, row in _statistics(measure, judge).items() if n in _LEANINGS}
    if all(row.value is None for row in found.values()):
        return None
    grid = Grid("judge_agreement", _("Bias"), ["", _("The judge"), _("Based on")])
    evidence = measure.evidence(judge=judge, list="gaps")
    for name, row in found.items():
        grid.rows.append([Cell(_names()[name]), _cell(grid, row, **evidence), _basis(measure, row)])
    sentences = [
        _leaning(measure, row, row.value) for row in found.values() if row.value is not None
    ]
    part = Part(_("Bias"), sentences[0], "judge_biases", remarks=sentences[1:], grids=[grid])
    _add_systems(part, measure, judge)
    its = measure.results.judges.versions[judge].judge
    if measure.criterion and its.is_scaled_on(measure.criterion):
        part.remarks.append(
            _("It has a scale of its own, so its bias also reflects how that scale is laid out.")
        )
    return part


def _leaning(measure: Measure, row: JudgeAgreement, value: float) -> str:
    if row.statistic == "order_flips":
        return _("Its verdict changes with the order on %s of the pairs.") % percent(value, 0)
    if row.statistic == "first_side":
        return _("The answer shown first wins %s of its verdicts.") % percent(value, 0)
    is_clear = row.ci_low is None or row.ci_high is None or not row.ci_low <= 0 <= row.ci_high
    is_clear &= figure(abs(value)) != figure(0)
    # Where nobody has said which way is better, a higher figure is no favour.
    is_kind = None if measure.words.lacks_direction else measure.words.sign * value > 0
    if row.statistic != "bias":
        if not is_clear:
            return _("It shows no clear leaning to longer answers, beyond the assessors’ own.")
        if is_kind is None:
            return _("It treats longer answers differently from the assessors.")
        if is_kind:
            return _("It favours longer answers more than the assessors do.")
        return _("It favours shorter answers more than the assessors do.")
    if not is_clear:
        return _("Its figures are not clearly higher or lower than the assessors’.")
    sentence = (
        _("Its figures are %s points higher than the assessors’.")
        if value > 0
        else _("Its figures are %s points lower than the assessors’.")
    ) % figure(abs(value))
    if is_kind is None:
        return sentence
    return f"{sentence} " + (_("It is more lenient.") if is_kind else _("It is harsher."))


def _add_systems(part: Part, measure: Measure, judge: str) -> None:
    rows = of_judge(measure, measure.results.judge_biases, judge)
    sign = measure.words.sign
    rows = sorted((row for row in rows if row.bias is not None), key=lambda row: -sign * row.bias)
    if len(rows) < 2:
        return
    title = (
        measure.words.directed(_("The judge’s figure less the assessors’, for each system"))
        if measure.criterion
        else _("The judge’s win rate less the assessors’, for each system")
    )
    grid = Grid("judge_biases", title, [_("System"), _("Bias, in points"), _items_header(measure)])
    for row in rows:
        evidence = measure.evidence(judge=judge, list="gaps", system=row.system)
        bias = grid.estimate(row.bias, row, evidence=evidence)
        grid.rows.append([Cell(row.system), bias, count(row.items)])
    part.grids.append(grid)
    first, last = rows[0], rows[-1]
    if figure(first.bias) != figure(last.bias):
        remark = _(
            "Its bias runs from %(high)s points for %(first)s to %(low)s for %(last)s, so it moves "
            "the difference between those two by %(gap)s."
        )
        figures = {"high": first.bias, "low": last.bias, "gap": abs(first.bias - last.bias)}
        names = {"first": first.system, "last": last.system}
        part.remarks.append(remark % (names | {n: figure(v) for n, v in figures.items()}))
