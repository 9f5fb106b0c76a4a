"""Setups set against each other."""

from collections.abc import Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from evaluation.reports.formatting import figure, some
from evaluation.reports.layout import Cell, Fold, Grid, Part, count, number, p_cell
from evaluation.reports.observations import ACCURACY
from evaluation.reports.results import Results
from evaluation.reports.rows import FormatRank, SetupDifference
from evaluation.stats.comparisons import SIGNIFICANCE


def _is_real(row: SetupDifference) -> bool:
    return row.p_holm is not None and row.p_holm < SIGNIFICANCE


def setups_part(results: Results, rows: Sequence[SetupDifference]) -> Part:
    """From the differences of one measure from one base."""
    measure, base = rows[0].measure, rows[0].base
    others = list(dict.fromkeys(row.setup for row in rows))
    scores = {
        (row.system, row.setup): row
        for row in results.scores
        if (row.measure, row.scope) == (measure, "overall")
    }
    in_base = {system: row.score for (system, setup), row in scores.items() if setup == base}
    systems = sorted({r.system for r in rows}, key=lambda s: (-round(in_base.get(s) or 0, 9), s))

    levels = Grid("scores", _("Scores from 0 to 100 in each setup"), [_("System"), base, *others])
    title = _("Paired differences from the setup %s") % base
    changes = Grid("setup_differences", title, [_("System"), *others])
    differences = {(row.system, row.setup): row for row in rows}
    for system in systems:
        levels.rows.append([Cell(system)])
        for setup in (base, *others):
            about = {"setup": setup, "measure": measure, "system": system}
            row = scores.get((system, setup))
            levels.rows[-1].append(
                levels.estimate(row.score, row, evidence=about) if row else Cell("—")
            )
        own = (differences[system, setup] for setup in others)
        changes.rows.append([Cell(system), *(_change(changes, row) for row in own)])
    return Part(
        _("Systems by setup"),
        _finding(rows),
        "setups",
        cautions=_cautions(results, rows),
        grids=[levels, changes],
        folds=[Fold(_("Every test of a setup against the base"), [_tests(rows)])],
    )


def _signed(value: float) -> str:
    return "+" * (round(value, 2) > 0) + figure(value)


def _change(grid: Grid, row: SetupDifference) -> Cell:
    cell = grid.estimate(row.difference, row, strong=_is_real(row))
    if row.difference is None:
        return cell
    if not _is_real(row):
        return replace(cell, text=_signed(row.difference))
    shade = 0.5 if row.difference > 0 else -0.5
    return replace(cell, text=f"{_signed(row.difference)}*", shade=shade)


def _finding(rows: Sequence[SetupDifference]) -> str:
    real = [(row.difference or 0, row) for row in rows if _is_real(row)]
    if not real:
        return _("No setup can be told apart from the base, %s, for any system.") % rows[0].base
    difference, largest = max(real, key=lambda found: abs(round(found[0], 9)))
    return _(
        "%(count)s of the %(total)s differences from the base, %(base)s, are beyond chance, and "
        "have a star. The largest is %(difference)s, for %(system)s in %(setup)s."
    ) % {
        "count": len(real),
        "total": sum(row.p_holm is not None for row in rows),
        "base": largest.base,
        "difference": _signed(difference),
        "system": largest.system,
        "setup": largest.setup,
    }


def _cautions(results: Results, rows: Sequence[SetupDifference]) -> list[str]:
    setups = dict.fromkeys((rows[0].base, *(row.setup for row in rows)))
    return _unfinished(results, [(setup, rows[0].measure) for setup in setups])


def _unfinished(results: Results, measures: Sequence[tuple[str, str]]) -> list[str]:
    short = {(gap.setup, gap.measure) for gap in results.gaps}
    short |= {(row.setup, ACCURACY) for row in results.accuracy if row.undecided}
    names = [setup for setup, measure in measures if (setup, measure) in short]
    message = _("Unfinished: answers, ratings or readings are missing in these setups: %s.")
    return [message % some(names)] * bool(names)


def _tests(rows: Sequence[SetupDifference]) -> Grid:
    headers = [_("System"), _("Setup"), _("Difference"), "p", _("p, by Holm"), _("Units")]
    grid = Grid("setup_differences", _("Every test of a setup against the base"), headers)
    for row in rows:
        figures = (_change(grid, row), p_cell(row.p), p_cell(row.p_holm), count(row.units))
        grid.rows.append([Cell(row.system), Cell(row.setup), *figures])
    return grid


def formats_part(results: Results, rows: Sequence[FormatRank]) -> Part:
    """From the rows of one open measure."""
    first = rows[0]
    grid = Grid(
        "formats",
        _("Accuracy in %(choice)s, beside the score on %(measure)s in %(open)s")
        % {"choice": first.choice_setup, "measure": first.measure, "open": first.open_setup},
        [_("System"), _("Accuracy"), _("Rank"), _("Score"), _("Rank"), _("Change of rank")],
    )
    for row in rows:
        arrow = f"{'↑' if row.change > 0 else '↓'} {abs(row.change)}" if row.change else "="
        grid.rows.append(
            [
                Cell(row.system),
                number(row.accuracy, setup=row.choice_setup, measure=ACCURACY, system=row.system),
                count(row.choice_rank),
                number(row.score, setup=row.open_setup, measure=row.measure, system=row.system),
                count(row.open_rank),
                Cell(arrow, strong=bool(row.change), shade=max(-0.5, min(row.change, 0.5))),
            ]
        )
    grid.mark_best([1, 3])
    moved = [row.system for row in rows if row.change]
    finding = _("Multiple choice and the open answers put the systems in the same order.")
    if moved:
        finding = _("Multiple choice and the open answers rank these systems differently: %s.")
        finding %= some(moved)
    elif len(rows) == 1:
        finding = _("Only one system has both, so there is no order to compare.")
    measures = [(first.choice_setup, ACCURACY), (first.open_setup, first.measure)]
    return Part(
        first.measure,
        finding,
        "formats",
        cautions=_unfinished(results, measures),
        remarks=[_reversals(results, first)] * bool(moved),
        grids=[grid],
    )


def _reversals(results: Results, row: FormatRank) -> str:
    """The pairs on which the two formats both have a clear verdict, and opposite ones."""
    choice, rated = (
        {
            f"{c.system_a} · {c.system_b}": (c.difference or 0) > 0
            for c in results.comparisons
            if (c.setup, c.measure) == place and c.p_holm is not None and c.p_holm < SIGNIFICANCE
        }
        for place in ((row.choice_setup, ACCURACY), (row.open_setup, row.measure))
    )
    if pairs := [pair for pair in choice if rated.get(pair, choice[pair]) != choice[pair]]:
        return _("Reversed beyond chance in both formats: %s.") % some(pairs)
    return _("No pair is reversed beyond chance in both formats, so the changes may be noise.")
