"""The report's part on whether the systems' scores differ beyond chance."""

import math
from collections.abc import Iterator

from django.utils.translation import gettext as _

from evaluation.reports.comparing.rank_groups import has_plain_order
from evaluation.reports.comparing.withheld_verdicts import UNDECIDED
from evaluation.reports.formatting import short_list
from evaluation.reports.layout import Cell, Fold, Grid, Part, count, p_cell
from evaluation.reports.parts import ranks
from evaluation.reports.parts.measure import Measure, units_header
from evaluation.reports.parts.scores import overall_scores, with_cut_note
from evaluation.reports.parts.withheld import withheld_cautions, withheld_pairs
from evaluation.reports.plots.plot_data import IntervalPlot, IntervalRow
from evaluation.stats.comparisons import SIGNIFICANCE


def differences_part(measure: Measure) -> Part:
    heading, groups = _("Is the difference real?"), measure.own(measure.results.rank_groups)
    if len(groups) < 2:
        finding = _("Only one system has a score, so there is nothing to compare it with.")
        return Part(heading, finding, "differences")

    words = measure.words
    overall = {row.system: row for row in overall_scores(measure)}
    scores = {row.system: overall[row.system].score or 0 for row in groups}
    grid = Grid(
        "rank_groups",
        words.directed(_("Rank groups")),
        [_("System"), _("Rank"), _("Groups"), words.name, _("Rank stability")],
    )
    points = []
    for row in groups:
        score = overall[row.system]
        cell = grid.estimate(score.score, score, evidence=measure.evidence(system=row.system))
        standing = [ranks.rank_cell(row), Cell(row.groups, strong=True)]
        stability = ranks.survival_cell(measure, grid, row)
        grid.rows.append([Cell(row.system), *standing, cell, stability])
        points.append(
            IntervalRow(row.system, scores[row.system], score.ci_low, score.ci_high, row.groups)
        )
    title = _("Scores with their intervals. Systems that share a letter can’t be told apart.")
    withheld = {" · ".join(pair): note for pair, note in withheld_pairs(measure).items()}
    if withheld:
        title = _(
            "Scores with their intervals. Systems share a letter if they can’t be told apart, or "
            "if the verdict is withheld."
        )
    title = with_cut_note(measure, title)
    by_looks = [" · ".join(pair) for pair in measure.stand_ins]
    doubts = []
    if words.lacks_direction:
        remarks, folds = [], [Fold(_("Every paired comparison"), [comparisons_grid(measure)])]
    else:
        remarks = list(ranks.survival_remarks(measure, groups))
        if measure.is_judged and len(withheld) + len(by_looks) < math.comb(len(groups), 2):
            remarks.append(ranks.sensitivity_remark(measure))
            doubts += ranks.sensitivity_doubts(measure)
        folds = [
            Fold(
                _("The rank groups, and every paired comparison"), [grid, comparisons_grid(measure)]
            ),
            *ranks.sensitivity_folds(measure),
        ]
    if by_looks:
        remark = _(
            "Rated in different sittings after their look, so its verdict stands in, and they are "
            "tested no further: %s."
        )
        remarks.append(remark % short_list(by_looks))
        doubts.append(remarks[-1])
    has_looks = bool(measure.results.looks)
    plot = IntervalPlot(
        title, words.directed(words.name), tuple(points), names_axis=words.names_axis
    )
    return Part(
        heading,
        ranks.pairs_finding(groups, withheld=len(withheld)),
        "differences",
        cautions=[*withheld_cautions(withheld, has_looks=has_looks), *_cautions(measure)],
        has_undecided=any(UNDECIDED in note for note in withheld.values()),
        remarks=remarks,
        # Means over different units would show what the letters deny.
        plots=[plot] if has_plain_order(groups) else [],
        folds=folds,
        doubts=doubts,
    )


def _cautions(measure: Measure) -> Iterator[str]:
    rated = {row.system for row in measure.own(measure.results.rank_groups)}
    untested = [
        f"{row.system_a} · {row.system_b}"
        for row in measure.own(measure.results.comparisons)
        if not row.units and {row.system_a, row.system_b} <= rated
    ]
    if untested:
        yield _("Not compared, because they share no unit: %s.") % short_list(untested)


def comparisons_grid(measure: Measure) -> Grid:
    grid = Grid(
        "comparisons",
        measure.words.directed(_("Paired differences, for the system named first")),
        [_("Pair"), _("Difference"), "p", _("p, by Holm"), units_header(measure.results)],
        is_at_95=not (measure.is_planned or measure.stand_ins),
    )
    for row in measure.own(measure.results.comparisons):
        is_real = row.p_holm is not None and row.p_holm < SIGNIFICANCE
        evidence = measure.pair_evidence(row.system_a, row.system_b)
        grid.rows.append(
            [
                Cell(ranks.against(row.system_a, row.system_b)),
                grid.estimate(row.difference, row, strong=is_real, evidence=evidence),
                *map(p_cell, (row.p, row.p_holm)),
                count(row.units),
            ]
        )
    return grid
