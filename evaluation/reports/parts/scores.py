"""The report's part on the systems' scores."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from django.utils.translation import gettext as _

from evaluation.reports.comparing.rank_groups import has_plain_order
from evaluation.reports.formatting import figure, points_figure, short_list
from evaluation.reports.layout import Cell, Grid, Part, count
from evaluation.reports.main_table import Notation, score_columns
from evaluation.reports.parts.measure import Measure, units_header
from evaluation.reports.parts.ranks import leader_finding, rank_cell
from evaluation.reports.parts.withheld import highest_scores, mark_best, withheld_pairs
from evaluation.reports.plots.bar_data import BarPlot
from evaluation.reports.plots.plot_data import BoxPlot, BoxRow, IntervalRow, Plot
from evaluation.reports.ratings import gaps
from evaluation.reports.result_tables.of_scores import Score, UnitScore
from evaluation.stats.boxes import box_stats
from evaluation.stats.other_ranges import CUT


def overall_scores(measure: Measure) -> list[Score]:
    """The systems' overall scores, the best first, or else in the order of a plan's looks."""
    rows = [row for row in measure.own(measure.results.scores) if row.scope == "overall"]
    if (plan := measure.results.plan) and not measure.orders_by_score:
        return sorted(rows, key=lambda row: plan.place_of(row.system))
    sign = measure.words.sign
    # A rubric's scores that are cut to 0 only look level.
    ranks = {row.system: n for n, row in enumerate(measure.own(measure.results.rank_groups))}
    rows.sort(key=lambda row: ranks.get(row.system, 0) if row.score == 0 else 0)
    return sorted(rows, key=lambda row: (row.score is None, -sign * round(row.score or 0, 9)))


def scores_part(measure: Measure) -> Part:
    return _part(measure, _box_plot(measure))


def yes_share_part(measure: Measure) -> Part:
    """Most units score 0 or 100, so bars take the place of box plots."""
    words = measure.words
    rows = tuple(
        IntervalRow(row.system, row.score, row.ci_low, row.ci_high)
        for row in overall_scores(measure)
        if row.score is not None
    )
    title = _("%(title)s, with %(level)s intervals") % {"title": words.name, "level": "95%"}
    axis = words.directed(words.title)
    part = _part(measure, BarPlot(title, axis, (("", rows),), names_axis=True))
    is_assumed = measure.criterion and not (measure.criterion.better or words.lacks_direction)
    if is_assumed and len(rows) > 1:
        remark = _("The study doesn’t say which answer is better, so the ranks assume “%s”.")
        part.remarks.append(remark % words.yes)
    return part


def _part(measure: Measure, plot: Plot) -> Part:
    words = measure.words
    return Part(
        words.heading,
        _finding(measure),
        words.method,
        cautions=list(score_cautions(measure)),
        lists_gaps=bool(measure.own(measure.results.gaps)),
        grids=[scores_grid(measure, Notation())],
        plots=[plot],
    )


def rated_scores(measure: Measure) -> dict[str, float]:
    """The overall score of each system that has one, the best first."""
    return {row.system: row.score for row in overall_scores(measure) if row.score is not None}


def _box_plot(measure: Measure) -> BoxPlot:
    words, units = measure.words, defaultdict(list)
    for row in measure.own(measure.results.unit_scores):
        units[row.system].append(row)
    rows = tuple(_box(measure, system, units[system]) for system in rated_scores(measure))
    title = (
        _(
            "Box plots of the conversations’ scores. The line is the median, and the dot is the "
            "mean."
        )
        if measure.has_conversations
        else _("Box plots of the units’ scores. The line is the median, and the dot is the mean.")
    )
    ruler = words.ruler([v for row in rows for v in (row.box.low, row.box.high, *row.box.outliers)])
    title = with_cut_note(measure, title)
    return BoxPlot(title, words.directed(words.title), rows, ruler, names_axis=words.names_axis)


def _box(measure: Measure, system: str, units: list[UnitScore]) -> BoxRow:
    clusters = measure.results.observations.clusters([row.unit for row in units])
    scores = clusters.means(np.array([row.score for row in units]))
    return BoxRow(system, box_stats(scores), max(float(scores.mean()), 0))


def with_cut_note(measure: Measure, title: str) -> str:
    """A plot's title, which says so if a rubric's negative mean is drawn at 0."""
    is_cut = any(CUT in row.note for row in overall_scores(measure))
    return f"{title} " + _("A mean below 0 is drawn at 0.") if is_cut else title


def uneven_sentence() -> str:
    return _(
        "Some systems were rated on fewer units than others, since the looks needed no more of "
        "them. So these figures can’t be set against each other."
    )


def _finding(measure: Measure) -> str:
    words, rated = measure.words, rated_scores(measure)
    if len(rated) == 1:
        [(system, score)] = rated.items()
        finding = words.only % {"system": system, "score": figure(score), "yes": words.yes}
    elif measure.is_uneven:
        finding = uneven_sentence()
    elif words.lacks_direction or measure.is_planned:
        low, high = figure(min(rated.values())), figure(max(rated.values()))
        finding = _("The systems’ figures run from %(low)s to %(high)s.")
        finding %= {"low": low, "high": high}
    else:
        alone, shared = words.lowest if words.is_lower_better else words.highest
        finding = leader_finding(measure, rated, alone=alone, shared=shared)
    return words.led(finding)


def scores_grid(measure: Measure, notation: Notation, *, with_ranks: bool = True) -> Grid:
    """The main table. It counts each system's units only if they differ."""
    rows, overall = measure.own(measure.results.scores), overall_scores(measure)
    cells = {(s.system, s.scope, s.category): s for s in rows}
    columns = score_columns(rows, notation)
    names = {"overall": _("Overall"), "macro": _("Category mean")}
    ranks = {row.system: row for row in measure.own(measure.results.rank_groups)}
    is_directed = not measure.words.lacks_direction
    ranked = with_ranks and is_directed and len(ranks) > 1
    is_counted = len({row.units for row in overall}) > 1
    first = [_("System"), _("Rank")] if ranked else [_("System")]
    scopes = (names.get(scope) or measure.category_name(category) for scope, category in columns)
    last = [units_header(measure.results)] if is_counted else []
    grid = Grid("scores", _grid_title(measure, notation), [*first, *scopes, *last])
    systems = [row.system for row in overall]
    for system in systems:
        row = [notation.convert(cells[system, *column]) for column in columns]
        estimates = [
            grid.estimate(
                s.score,
                s,
                places=notation.places,
                strong=s.scope == "overall" and measure.orders_by_score,
                evidence=measure.evidence(system=system, category=s.category),
            )
            for s in row
        ]
        rank = [rank_cell(ranks.get(system))] if ranked else []
        units = [count(row[0].units)] if is_counted else []
        grid.rows.append([Cell(system), *rank, *estimates, *units])
    if is_directed and measure.orders_by_score and has_plain_order(ranks.values()):
        highest = highest_scores(measure)
        apart = (*withheld_pairs(measure), *measure.stand_ins)
        in_doubt = list({systems.index(s) for pair in apart for s in pair})
        for place, column in enumerate(columns, start=len(first)):
            ceilings = [highest.get((system, *column), np.nan) for system in systems]
            mark_best(grid, place, highest=ceilings, in_doubt=in_doubt, sign=measure.words.sign)
    if measure.words.is_lower_better or not is_directed:
        # A high figure in bold would read as a good one.
        grid.rows = [[replace(cell, strong=cell.best) for cell in row] for row in grid.rows]
    return grid


def _grid_title(measure: Measure, notation: Notation) -> str:
    title = measure.words.title if measure.criterion else _("Accuracy in percent")
    if notation.ends:
        low, high = map(points_figure, notation.ends)
        title = _("Mean ratings from %(low)s to %(high)s") % {"low": low, "high": high}
    return measure.words.directed(title)


def unscored_part(measure: Measure) -> Part:
    """For a rubric that has ratings, and gives no answer a score."""
    finding = _("No answer has a score yet: every item of its rubric must have been judged.")
    cautions, words = list(gap_cautions(measure)), measure.words
    return Part(words.heading, finding, words.method, cautions, lists_gaps=bool(cautions))


def gap_cautions(measure: Measure) -> Iterator[str]:
    found = measure.own(measure.results.gaps)
    messages = {
        gaps.NO_RATING: _("Incomplete: answers with no rating: %(systems)s."),
        gaps.FEW_RATINGS: _("Incomplete: answers with fewer than %(wanted)s ratings: %(systems)s."),
        gaps.UNJUDGED_ITEM: _(
            "Incomplete: answers with a rubric item that nobody has judged: %(systems)s."
        ),
        gaps.NO_ANSWER: _("Incomplete: units with no answer: %(systems)s.")
        if measure.is_judged
        else _("Incomplete: missing answers: %(systems)s."),
    }
    for kind, message in messages.items():
        if counts := Counter(gap.system for gap in found if gap.gap == kind):
            systems = short_list(
                [f"{system} ({number:,})" for system, number in counts.most_common()]
            )
            yield message % {"systems": systems, "wanted": found[0].wanted}


def score_cautions(measure: Measure) -> Iterator[str]:
    yield from gap_cautions(measure)
    units = measure.judgments["unit"].nunique()
    scored = Counter(row.system for row in measure.own(measure.results.unit_scores))
    rows, plan = overall_scores(measure), measure.results.plan
    if plan and plan.governs:
        rows = [row for row in rows if row.system in plan.live_systems]
    if any(scored[row.system] != units for row in rows):
        yield _(
            "Unbalanced: the systems are not all scored on the same units. "
            "Each comparison uses only the units that both of its systems have."
        )
    if measure.is_judged:
        yield from assessor_cautions(measure)


def assessor_cautions(measure: Measure) -> Iterator[str]:
    if uneven := gaps.units_with_other_assessors(measure.judgments):
        yield _(
            "Unbalanced: on %(count)s of %(total)s units, the systems were not all rated by the "
            "same assessors, so a strict or lenient assessor doesn’t cancel out."
        ) % {"count": f"{uneven:,}", "total": f"{measure.judgments['unit'].nunique():,}"}
