"""The report's part on agreement between assessors."""

from collections.abc import Iterator, Mapping, Sequence

from django.utils.translation import gettext as _

from evaluation.reports.formatting import figure, percent, span, translated
from evaluation.reports.layout import Cell, Fold, Grid, Part, count
from evaluation.reports.parts.assessor_pairs import pairs_fold
from evaluation.reports.parts.measure import Measure
from evaluation.reports.result_tables.of_agreement import Agreement
from evaluation.text import gettext_noop

STATISTICS = {
    "alpha_ordinal": gettext_noop("Ordinal α"),
    "alpha_interval": gettext_noop("Interval α"),
    "alpha_nominal": gettext_noop("Nominal α"),
    "exact": gettext_noop("Exact agreement"),
    "within_one": gettext_noop("Within one point"),
    "span_f1": gettext_noop("Overlap (F1)"),
    "fleiss_kappa": gettext_noop("Fleiss’ κ"),
    "icc_2_1": gettext_noop("ICC(2,1)"),
    "icc_2_k": gettext_noop("ICC(2,k)"),
}
_SHARES = ("exact", "within_one")
_RELIABLE, _TENTATIVE = 0.800, 0.667
_HIGH_RAW_AGREEMENT = 0.7
#: By type of criterion, the template that explains its agreement.
_METHODS = {
    "yes_no": "nominal_agreement",
    "labels": "nominal_agreement",
    "rubric": "rubric_agreement",
    "spans": "spans_agreement",
}


def agreement_part(measure: Measure) -> Part:
    every = measure.own(measure.results.agreement)
    rows, by_label = ([r for r in every if (r.scope == "label") == own] for own in (False, True))
    method = _METHODS.get(measure.criterion.type if measure.criterion else "", "agreement")
    if measure.criterion and measure.criterion.multiple:
        method = "label_sets_agreement"
    on_alpha = _alpha_sentences(rows[0])
    part = Part(_("Do the assessors agree?"), _finding(rows, method, on_alpha), method)
    part.in_brief = " ".join(filter(None, (*on_alpha, translated(rows[0].note))))
    is_reliable = (rows[0].value or 0) >= _RELIABLE and part.in_brief == on_alpha[0]
    part.doubts = [] if is_reliable else [part.in_brief]
    if not rows[0].items:
        return part
    has_overlap = any(row.statistic == "span_f1" for row in rows)
    title = _("Krippendorff’s α and raw agreement")
    if has_overlap:
        title = _("Krippendorff’s α on the penalties, and the overlap of the marked characters")
    part.grids = [_grid(measure, title, list(filter(_is_main, rows)))]
    if by_label:
        part.grids.append(
            _grid(measure, _("Agreement on each label"), list(filter(_is_main, by_label)))
        )
    if others := [row for row in rows if not _is_main(row)]:
        title = _("Other measures of agreement")
        part.folds.append(Fold(title, [_grid(measure, title, others)]))
    part.folds.append(pairs_fold(measure, has_overlap=has_overlap))
    return part


def _is_main(row: Agreement) -> bool:
    return row.statistic.startswith("alpha") or row.statistic in (*_SHARES, "span_f1")


def _alpha_sentences(alpha: Agreement) -> list[str]:
    """How to read the headline alpha."""
    if alpha.value is None:
        return [_("Agreement can’t be measured.")]
    if alpha.value >= _RELIABLE:
        reading = _("%(alpha)s is %(value)s: reliable by Krippendorff’s threshold of 0.800.")
    elif alpha.value >= _TENTATIVE:
        reading = _(
            "%(alpha)s is %(value)s: enough for tentative conclusions only (0.667 to 0.800)."
        )
    else:
        reading = _("%(alpha)s is %(value)s: below the 0.667 needed for tentative conclusions.")
    found = [reading % {"alpha": _(STATISTICS[alpha.statistic]), "value": figure(alpha.value, 3)}]
    if alpha.ci_low is not None and alpha.ci_high is not None:
        low, high = alpha.ci_low, alpha.ci_high
        if any(low < threshold <= high for threshold in (_TENTATIVE, _RELIABLE)):
            doubt = _("Its interval, %s, reaches across a threshold.")
            found.append(doubt % span(figure(low, 3), figure(high, 3)))
    return found


def _finding(rows: Sequence[Agreement], method: str, on_alpha: Sequence[str]) -> str:
    """The finding about the first row, which is the headline alpha."""
    alpha = rows[0]
    if alpha.value is None:
        return f"{on_alpha[0]} {translated(alpha.note)}"
    overall = {row.statistic: row.value for row in rows if row.scope == "overall"}
    sentences = [*on_alpha, *_raw_agreement(method, overall)]
    if alpha.note:
        sentences.append(translated(alpha.note))
    if alpha.value < _TENTATIVE and (overall.get("exact") or 0) >= _HIGH_RAW_AGREEMENT:
        sentences.append(
            _(
                "Raw agreement is high beside α because chance alone gives much of it, "
                "all the more where most judgments are the same."
            )
        )
    return " ".join(sentences)


def _raw_agreement(method: str, overall: Mapping[str, float | None]) -> Iterator[str]:
    if (exact := overall.get("exact")) is not None:
        sentence = (
            _("Two assessors agree on an item of a rubric %s of the time.")
            if method == _METHODS["rubric"]
            else _("Two assessors agree exactly %s of the time.")
        )
        yield sentence % percent(exact)
    if (overlap := overall.get("span_f1")) is not None:
        yield _(
            "This α compares the answers’ penalties. The characters that two assessors marked "
            "have an overlap (F1) of %s."
        ) % figure(overlap, 3)


def _grid(measure: Measure, title: str, rows: Sequence[Agreement]) -> Grid:
    statistics = list(dict.fromkeys(row.statistic for row in rows))
    by_label = rows[0].scope == "label"
    headers = [
        _("Label") if by_label else _("Units"),
        *(_(STATISTICS[name]) for name in statistics),
        _("Items"),
    ]
    grid = Grid("agreement", title, headers)
    for category in dict.fromkeys(row.category for row in rows):
        own = [row for row in rows if row.category == category]
        narrowed = {"label" if by_label else "category": category}
        estimates = [
            grid.estimate(
                row.value,
                row,
                as_percent=row.statistic in _SHARES,
                places=2 if row.statistic in _SHARES else 3,
                strong=row is rows[0] and row.statistic.startswith("alpha") and not by_label,
                evidence=measure.evidence(**narrowed, order="divisive"),
            )
            for row in own
        ]
        name = category if by_label else measure.category_name(category) or _("All")
        grid.rows.append([Cell(name), *estimates, count(own[0].items)])
    return grid
