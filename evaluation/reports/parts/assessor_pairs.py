"""The report's tables on each two assessors: their agreement, and their confusion matrix."""

import numpy as np
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.reports.by_type.score_words import reworded
from evaluation.reports.formatting import figure, percent
from evaluation.reports.layout import Cell, Fold, Grid, count
from evaluation.reports.parts.measure import Measure
from evaluation.reports.parts.ranks import note_rest
from evaluation.reports.ratings.assessor_pairs import PairMatrix

_PAIRS_SHOWN, _MATRICES_SHOWN, _WIDEST_MATRIX = 45, 10, 11
_SPLITS_SHOWN = 10


def pairs_fold(measure: Measure, *, has_overlap: bool) -> Fold:
    pairs = [m for m in measure.results.pair_matrices if measure.own([m.row])]
    pairs.sort(key=lambda pair: -pair.row.items)
    raw = _("Overlap (F1)") if has_overlap else _("Exact agreement")
    headers = [_("Assessors"), _("Cohen’s κ"), raw, _("Items")]
    grid = Grid("assessor_pairs", _("Each two assessors"), headers)
    for row in (pair.row for pair in pairs[:_PAIRS_SHOWN]):
        names = [row.assessor_a, row.assessor_b]
        evidence = measure.evidence(assessor=names, order="divisive")
        kappa = Cell("—", note=(note := grid.noted(row.note)))
        if row.kappa is not None:
            kappa = Cell(figure(row.kappa, 3), row.kappa, note=note, strong=True, evidence=evidence)
        exact = Cell(percent(row.exact), row.exact, evidence=evidence)
        if has_overlap:
            exact = (
                Cell("—") if row.f1 is None else Cell(figure(row.f1, 3), row.f1, evidence=evidence)
            )
        grid.rows.append([Cell(" · ".join(names)), kappa, exact, count(row.items)])
    note_rest(grid, len(pairs))
    matrices = filter(None, (_matrix(measure, pair) for pair in pairs[:_MATRICES_SHOWN]))
    return Fold(_("Each two assessors, and their confusion matrices"), [grid, *matrices])


def _commonest_splits(measure: Measure, pair: PairMatrix) -> Grid | None:
    """What stands in for a matrix of too many labels or penalties."""
    names = [pair.row.assessor_a, pair.row.assessor_b]
    splits = sorted((c for c in pair.cells() if c.value_a != c.value_b), key=lambda c: -c.items)
    title = _("Where %(a)s and %(b)s differ most often") % {"a": names[0], "b": names[1]}
    grid = Grid("confusions", _titled(measure, title), [*names, _("Items")])
    for split in splits[:_SPLITS_SHOWN]:
        gave = [str(split.value_a), str(split.value_b)]
        items = count(split.items, **measure.evidence(assessor=names, gave=gave))
        grid.rows.append([*(Cell(reworded(measure.criterion, value)) for value in gave), items])
    return grid if splits else None


def _titled(measure: Measure, title: str) -> str:
    """Penalties are named, since a reader would take them for counts of errors."""
    return title if measure.words.is_scaled else f"{measure.words.heading}: {title}"


def _matrix(measure: Measure, pair: PairMatrix) -> Grid | None:
    if (
        measure.criterion
        and type_of(measure.criterion).has_lists
        and len(pair.values) > _WIDEST_MATRIX
    ):
        return _commonest_splits(measure, pair)
    counts, row = pair.counts, pair.row
    places = list(range(len(counts)))
    if len(places) > _WIDEST_MATRIX:
        places = np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1)).tolist()
    if len(places) > _WIDEST_MATRIX:
        return None
    rows, labels = places, [reworded(measure.criterion, str(value)) for value in pair.values]
    if measure.criterion is None:
        rows, places, labels = [2, 1], [2, 0, 1], [_("the other"), _("tie"), _("one answer")]
    title = _("%(a)s in the rows, and %(b)s in the columns")
    title %= {"a": row.assessor_a, "b": row.assessor_b}
    grid = Grid("confusions", _titled(measure, title), ["", *(labels[place] for place in places)])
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
