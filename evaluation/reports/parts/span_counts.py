"""The report's part on the errors that assessors marked, by label and severity."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any

from django.utils.translation import gettext as _

from evaluation.criteria.base import NONE
from evaluation.models.usual_texts import severity_caption
from evaluation.reports.formatting import figure, percent, short_list
from evaluation.reports.layout import Cell, Fold, Grid, Part, count, number, share
from evaluation.reports.parts.measure import Measure
from evaluation.reports.parts.scores import rated_scores
from evaluation.reports.plots.bar_data import MOST_LABELS, LetteredPlot
from evaluation.reports.plots.plot_data import Plot
from evaluation.reports.result_tables.of_scores import SpanCount
from evaluation.stats.estimate import ROUNDING


def span_counts_part(measure: Measure) -> Part:
    rows = measure.own(measure.results.span_counts)
    if not (rows and measure.criterion):
        return Part(_("Errors"), _("No error was marked in any answer."), "span_counts")
    errors = _Errors(measure, rows, measure.criterion.severities)
    part = Part(_("Errors"), errors.finding(), "span_counts", grids=[errors.by_system()])
    if errors.labels == [""]:
        part.plots = [errors.system_plot("severity", errors.severities, severity_caption)]
        return part
    part.grids.append(errors.by_label())
    part.plots = [errors.label_plot(), errors.system_plot("label", errors.labels, label_name)]
    part.folds = [Fold(_("Each system’s errors, by label and severity"), [errors.in_full()])]
    return part


def label_name(label: str) -> str:
    return _("(no label)") if label in ("", NONE) else label


def _sums(rows: Iterable[SpanCount], field: str, key: Callable[[SpanCount], Hashable]) -> Any:
    sums: Counter[Hashable] = Counter()
    for row in rows:
        sums[key(row)] += getattr(row, field)
    return sums


class _Errors:
    """One measure's rows. The best system, the costliest label and the mildest error come first."""

    def __init__(
        self, measure: Measure, rows: Sequence[SpanCount], usual: dict[str, float]
    ) -> None:
        self.measure, self.rows, self.systems = measure, rows, list(rated_scores(measure))
        self.penalties = _sums(rows, "penalty", lambda row: row.label)
        self.labels = sorted(self.penalties, key=lambda label: -round(self.penalties[label], 9))
        self.severities = sorted({row.severity for row in rows}, key=lambda s: (usual[s], s))
        self.captions = list(map(severity_caption, self.severities))
        self.marked = _sums(rows, "errors", lambda row: (row.label, row.severity))

    def finding(self) -> str:
        total, most = self.penalties.total(), self.penalties[self.labels[0]]
        finding = _("Errors marked: %s.") % f"{self.marked.total():,}"
        if self.labels == [""] or not total:
            return finding
        first = [label for label in self.labels if most - self.penalties[label] < ROUNDING]
        sentence = (
            _("The costliest label is %(labels)s, with %(share)s of the penalties.")
            if len(first) == 1
            else _("The costliest labels are %(labels)s, each with %(share)s of the penalties.")
        )
        labels = short_list([f"“{label_name(label)}”" for label in first])
        return f"{finding} " + sentence % {"labels": labels, "share": percent(most / total, 0)}

    def _rate(self, per_answer: float, **narrowed: str) -> Cell:
        evidence = self.measure.evidence(**narrowed) if per_answer else {}
        return Cell(figure(100 * per_answer, 1), 100 * per_answer, evidence=evidence)

    def by_system(self) -> Grid:
        rates = _sums(self.rows, "per_answer", lambda row: (row.system, row.severity))
        title, scores = _("Errors in 100 answers, by severity"), rated_scores(self.measure)
        grid = Grid("span_counts", title, [_("System"), *self.captions, _("Penalty per answer")])
        for system in self.systems:
            cells = (
                self._rate(rates[system, s], system=system, severity=s) for s in self.severities
            )
            penalty = number(scores[system], **self.measure.evidence(system=system))
            grid.rows.append([Cell(system), *cells, penalty])
        return grid

    def by_label(self) -> Grid:
        headers = [_("Label"), *self.captions, _("Share of the penalties")]
        grid = Grid("span_counts", _("Errors marked in all systems’ answers"), headers)
        total = self.penalties.total()
        for label in self.labels:
            about = self.measure.evidence(label=label or NONE)
            cells = (count(self.marked[label, s], **about, severity=s) for s in self.severities)
            part = share(self.penalties[label] / total if total else None, **about)
            grid.rows.append([Cell(label_name(label)), *cells, part])
        return grid

    def in_full(self) -> Grid:
        rates = _sums(self.rows, "per_answer", lambda row: (row.system, row.label, row.severity))
        title = _("Errors in 100 answers, by label and severity")
        grid = Grid("span_counts", title, [_("Error"), *self.systems])
        for label, severity in ((a, b) for a in self.labels for b in self.severities):
            if self.marked[label, severity]:
                kind = {"label": label or NONE, "severity": severity}
                cells = (
                    self._rate(rates[s, label, severity], system=s, **kind) for s in self.systems
                )
                grid.rows.append(
                    [Cell(f"{label_name(label)} · {severity_caption(severity)}"), *cells]
                )
        return grid

    def label_plot(self) -> Plot:
        bars = {
            label_name(label): {severity_caption(s): self.marked[label, s] for s in self.severities}
            for label in self.labels[:MOST_LABELS]
        }
        title = _("Errors by label and severity, in all systems’ answers")
        if len(self.labels) > MOST_LABELS:
            title += ". " + _("These are the %s costliest labels.") % MOST_LABELS
        return LetteredPlot(title, _("Errors marked"), bars, names_axis=True, subject="errors")

    def system_plot(self, field: str, kinds: Sequence[str], caption: Callable[[str], str]) -> Plot:
        """Each system's penalty, split by the values of one field."""
        sums = _sums(self.rows, "penalty", lambda row: (row.system, getattr(row, field)))
        bars = {s: {caption(kind): sums[s, kind] for kind in kinds} for s in self.systems}
        words, title = self.measure.words, _("What each system’s penalty is made of")
        axis = words.directed(words.title)
        return LetteredPlot(title, axis, bars, names_axis=True, subject="penalties")
