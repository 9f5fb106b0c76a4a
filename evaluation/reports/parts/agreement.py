"""The report's part on agreement between assessors."""

from collections.abc import Sequence

import numpy as np
from django.utils.translation import gettext as _

from evaluation.reports.formatting import figure, percent, span, translated
from evaluation.reports.layout import Cell, Fold, Grid, Part, count
from evaluation.reports.parts.measure import Measure
from evaluation.reports.parts.ranks import note_rest
from evaluation.reports.ratings.assessor_pairs import PairMatrix
from evaluation.reports.result_tables import Agreement
from evaluation.text import gettext_noop

STATISTICS = {
    "alpha_ordinal": gettext_noop("Ordinal α"),
    "alpha_interval": gettext_noop("Interval α"),
    "alpha_nominal": gettext_noop("Nominal α"),
    "exact": gettext_noop("Exact agreement"),
    "within_one": gettext_noop("Within one point"),
    "fleiss_kappa": gettext_noop("Fleiss’ κ"),
    "icc_2_1": gettext_noop("ICC(2,1)"),
    "icc_2_k": gettext_noop("ICC(2,k)"),
}
_SHARES = ("exact", "within_one")
_RELIABLE, _TENTATIVE = 0.800, 0.667
_HIGH_RAW_AGREEMENT = 0.7
_PAIRS_SHOWN, _MATRICES_SHOWN, _WIDEST_MATRIX = 45, 10, 11


def agreement_part(measure: Measure) -> Part:
    rows = measure.own(measure.results.agreement)
    part = Part(_("Do the assessors agree?"), _finding(rows), "agreement")
    if rows[0].items:
        main = [
            row for row in rows if row.statistic.startswith("alpha") or row.statistic in _SHARES
        ]
        part.grids = [_grid(measure, _("Krippendorff’s α and raw agreement"), main)]
        others = [row for row in rows if row not in main]
        title = _("Other measures of agreement")
        part.folds = [Fold(title, [_grid(measure, title, others)]), _pairs(measure)]
    return part


def _finding(rows: Sequence[Agreement]) -> str:
    """The finding about the first row, which is the headline alpha."""
    alpha = rows[0]
    if alpha.value is None:
        return _("Agreement can’t be measured.") + " " + translated(alpha.note)
    exact = next(row.value or 0 for row in rows if row.statistic == "exact")
    if alpha.value >= _RELIABLE:
        reading = _("%(alpha)s is %(value)s: reliable by Krippendorff’s threshold of 0.800.")
    elif alpha.value >= _TENTATIVE:
        reading = _(
            "%(alpha)s is %(value)s: enough for tentative conclusions only (0.667 to 0.800)."
        )
    else:
        reading = _("%(alpha)s is %(value)s: below the 0.667 needed for tentative conclusions.")
    sentences = [
        reading % {"alpha": _(STATISTICS[alpha.statistic]), "value": figure(alpha.value, 3)},
        _("Two assessors agree exactly %s of the time.") % percent(exact),
    ]
    if alpha.note:
        sentences.append(translated(alpha.note))
    if alpha.ci_low is not None and alpha.ci_high is not None:
        low, high = alpha.ci_low, alpha.ci_high
        if any(low < threshold <= high for threshold in (_TENTATIVE, _RELIABLE)):
            doubt = _("Its interval, %s, reaches across a threshold.")
            sentences.insert(1, doubt % span(figure(low, 3), figure(high, 3)))
    if alpha.value < _TENTATIVE and exact >= _HIGH_RAW_AGREEMENT:
        sentences.append(
            _(
                "Raw agreement is high beside α because chance alone gives much of it, "
                "all the more where most judgments are the same."
            )
        )
    return " ".join(sentences)


def _grid(measure: Measure, title: str, rows: Sequence[Agreement]) -> Grid:
    statistics = list(dict.fromkeys(row.statistic for row in rows))
    headers = [_("Units"), *(_(STATISTICS[name]) for name in statistics), _("Items")]
    grid = Grid("agreement", title, headers)
    for category in dict.fromkeys(row.category for row in rows):
        own = [row for row in rows if row.category == category]
        estimates = [
            grid.estimate(
                row.value,
                row,
                as_percent=row.statistic in _SHARES,
                places=2 if row.statistic in _SHARES else 3,
                strong=row is rows[0] and row.statistic.startswith("alpha"),
                evidence=measure.evidence(category=category, order="divisive"),
            )
            for row in own
        ]
        grid.rows.append(
            [Cell(measure.category_name(category) or _("All")), *estimates, count(own[0].items)]
        )
    return grid


def _pairs(measure: Measure) -> Fold:
    pairs = [m for m in measure.results.pair_matrices if measure.own([m.row])]
    pairs.sort(key=lambda pair: -pair.row.items)
    headers = [_("Assessors"), _("Cohen’s κ"), _("Exact agreement"), _("Items")]
    grid = Grid("assessor_pairs", _("Each two assessors"), headers)
    for row in (pair.row for pair in pairs[:_PAIRS_SHOWN]):
        names = [row.assessor_a, row.assessor_b]
        evidence = measure.evidence(assessor=names, order="divisive")
        kappa = Cell("—", note=grid.noted(row.note))
        if row.kappa is not None:
            kappa = Cell(figure(row.kappa, 3), row.kappa, strong=True, evidence=evidence)
        exact = Cell(percent(row.exact), row.exact, evidence=evidence)
        grid.rows.append([Cell(" · ".join(names)), kappa, exact, count(row.items)])
    note_rest(grid, len(pairs))
    matrices = filter(None, (_matrix(measure, pair) for pair in pairs[:_MATRICES_SHOWN]))
    return Fold(_("Each two assessors, and their confusion matrices"), [grid, *matrices])


def _matrix(measure: Measure, pair: PairMatrix) -> Grid | None:
    counts, row = pair.counts, pair.row
    places = list(range(len(counts)))
    if len(places) > _WIDEST_MATRIX:
        places = np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1)).tolist()
    if len(places) > _WIDEST_MATRIX:
        return None
    rows, labels = places, [str(value) for value in pair.values]
    if row.measure == measure.results.observations.vote_measure:
        rows, places, labels = [2, 1], [2, 0, 1], [_("the other"), _("tie"), _("one answer")]
    title = _("%(a)s in the rows, and %(b)s in the columns")
    title %= {"a": row.assessor_a, "b": row.assessor_b}
    grid = Grid("confusions", title, ["", *(labels[place] for place in places)])
    for a in rows:
        cells = [
            Cell(
                f"{counts[a, b]:,}",
                int(counts[a, b]),
                strong=bool(a == b),
                shade=float(counts[a, b] / counts.max()),
                evidence=measure.evidence(
                    assessor=[row.assessor_a, row.assessor_b], gave=[pair.values[a], pair.values[b]]
                )
                if counts[a, b]
                else {},
            )
            for b in places
        ]
        grid.rows.append([Cell(labels[a]), *cells])
    return grid
