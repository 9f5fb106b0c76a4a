"""The report's parts that compare setups, and multiple choice with open answers."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.utils.translation import gettext as _

from evaluation.models.usual_texts import setup_caption
from evaluation.reports.by_type.score_words import score_words
from evaluation.reports.comparing.withheld_verdicts import OTHER_SITTINGS, UNDECIDED, is_withheld
from evaluation.reports.formatting import figure, short_list
from evaluation.reports.layout import Cell, Fold, Grid, Part, count, number, p_cell
from evaluation.reports.observations import ACCURACY
from evaluation.reports.parts.measure import rated_criterion, units_header
from evaluation.reports.parts.withheld import withheld_cautions
from evaluation.reports.result_tables.of_choices import FormatRank
from evaluation.reports.result_tables.of_scores import Comparison, SetupDifference
from evaluation.reports.results import Results
from evaluation.stats.comparisons import SIGNIFICANCE


def _is_real(row: Comparison | SetupDifference) -> bool:
    return row.p_holm is not None and row.p_holm < SIGNIFICANCE


def setups_part(results: Results, rows: Sequence[SetupDifference]) -> Part:
    """The part for the differences of one measure from one base."""
    measure, base = rows[0].measure, rows[0].base
    words = score_words(rated_criterion(results, base, measure))
    good = 0 if words.lacks_direction else words.sign
    others = list(dict.fromkeys(row.setup for row in rows))
    scores = {
        (row.system, row.setup): row
        for row in results.scores
        if (row.measure, row.scope) == (measure, "overall")
    }
    in_base = {system: row.score for (system, setup), row in scores.items() if setup == base}
    merits = {s: words.sign * round(score, 9) for s, score in in_base.items() if score is not None}
    if results.is_planned(base, measure) or results.is_uneven(base, measure):
        merits = {}
    systems = sorted({r.system for r in rows}, key=lambda s: (-merits.get(s, -math.inf), s))

    captions = list(map(setup_caption, (base, *others)))
    levels = Grid("scores", words.directed(words.by_setup), [_("System"), *captions])
    title = words.directed(_("Paired differences from the setup %s") % captions[0])
    changes = Grid("setup_differences", title, [_("System"), *captions[1:]])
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
        changes.rows.append([Cell(system), *(_change(changes, row, good) for row in own)])
    return Part(
        _("Systems by setup"),
        words.led(_finding(rows)),
        "setups",
        cautions=_cautions(results, rows),
        has_undecided=any(UNDECIDED in row.note for row in rows),
        grids=[levels, changes],
        folds=[Fold(_("Every test of a setup against the base"), [_tests(results, rows, good)])],
    )


def _signed(value: float) -> str:
    return f"+{figure(value)}" if round(value, 2) > 0 else figure(value)


def _change(grid: Grid, row: SetupDifference, sign: int) -> Cell:
    about = {"setup": row.setup, "base": row.base, "measure": row.measure, "system": row.system}
    cell = grid.estimate(row.difference, row, strong=_is_real(row), evidence=about)
    if row.difference is None:
        return cell
    if not _is_real(row):
        return replace(cell, text=_signed(row.difference))
    shade = sign * math.copysign(0.5, row.difference)
    return replace(cell, text=f"{_signed(row.difference)}*", shade=shade)


def _finding(rows: Sequence[SetupDifference]) -> str:
    if not (withheld := sum(is_withheld(row.note) for row in rows)):
        return _tested_finding(rows)
    finding = _("The verdict is withheld on %(count)s of the %(total)s differences from the base.")
    finding %= {"count": withheld, "total": sum(row.units > 0 for row in rows)}
    if any(map(_is_real, rows)):
        return f"{_tested_finding(rows)} {finding}"
    if any(row.p is not None for row in rows):
        return f"{finding} " + _("The others may be chance.")
    return finding


def _tested_finding(rows: Sequence[SetupDifference]) -> str:
    real = [(row.difference or 0, row) for row in rows if _is_real(row)]
    if not real:
        base = setup_caption(rows[0].base)
        return _("No setup can be told apart from the base, %s, for any system.") % base
    difference, largest = max(real, key=lambda found: abs(round(found[0], 9)))
    return _(
        "%(count)s of the %(total)s differences from the base, %(base)s, are beyond chance, and "
        "have a star. The largest is %(difference)s, for %(system)s in %(setup)s."
    ) % {
        "count": len(real),
        "total": sum(row.units > 0 for row in rows),
        "base": setup_caption(largest.base),
        "difference": _signed(difference),
        "system": largest.system,
        "setup": setup_caption(largest.setup),
    }


def _cautions(results: Results, rows: Sequence[SetupDifference]) -> list[str]:
    setups = dict.fromkeys((rows[0].base, *(row.setup for row in rows)))
    return [
        *withheld_cautions(
            {f"{row.system} · {setup_caption(row.setup)}": row.note for row in rows}
        ),
        *_unfinished(results, [(setup, rows[0].measure) for setup in setups]),
    ]


def _unfinished(results: Results, measures: Sequence[tuple[str, str]]) -> list[str]:
    short = {(gap.setup, gap.measure) for gap in results.gaps}
    short |= {(row.setup, ACCURACY) for row in results.accuracy if row.undecided}
    names = [setup_caption(setup) for setup, measure in measures if (setup, measure) in short]
    message = _("Incomplete: answers, ratings or readings are missing in these setups: %s.")
    return [message % short_list(names)] if names else []


def _tests(results: Results, rows: Sequence[SetupDifference], sign: int) -> Grid:
    headers = [
        _("System"),
        _("Setup"),
        _("Difference"),
        "p",
        _("p, by Holm"),
        units_header(results),
    ]
    grid = Grid("setup_differences", _("Every test of a setup against the base"), headers)
    for row in rows:
        figures = (_change(grid, row, sign), p_cell(row.p), p_cell(row.p_holm), count(row.units))
        grid.rows.append([Cell(row.system), Cell(setup_caption(row.setup)), *figures])
    return grid


def formats_part(results: Results, rows: Sequence[FormatRank]) -> Part:
    """The part for the rows of one open measure."""
    first = rows[0]
    criterion = rated_criterion(results, first.open_setup, first.measure)
    words, caption = score_words(criterion), criterion.caption if criterion else first.measure
    if words.lacks_direction:
        return Part(caption, words.led("").strip(), "formats")
    score = words.directed(words.name)
    grid = Grid(
        "formats",
        _("Accuracy in %(choice)s, beside the score on %(measure)s in %(open)s")
        % {
            "choice": setup_caption(first.choice_setup),
            "measure": caption,
            "open": setup_caption(first.open_setup),
        },
        [_("System"), _("Accuracy"), _("Rank"), score, _("Rank"), _("Change of rank")],
    )
    for row in rows:
        arrow = f"{'↑' if row.change > 0 else '↓'} {abs(row.change)}" if row.change else "="
        change = Cell(arrow, strong=bool(row.change), shade=max(-0.5, min(row.change or 0, 0.5)))
        grid.rows.append(
            [
                Cell(row.system),
                number(row.accuracy, setup=row.choice_setup, measure=ACCURACY, system=row.system),
                _rank_cell(grid, row.choice_rank, UNDECIDED),
                number(row.score, setup=row.open_setup, measure=row.measure, system=row.system),
                _rank_cell(grid, row.open_rank, OTHER_SITTINGS),
                Cell("—") if row.change is None else change,
            ]
        )
    if any(row.choice_rank == 1 for row in rows):
        grid.mark_best([1])
    if any(row.open_rank == 1 for row in rows):
        grid.mark_best([3], sign=words.sign)
    measures = [(first.choice_setup, ACCURACY), (first.open_setup, first.measure)]
    withheld = {row.system: row.note for row in rows if row.note}
    return Part(
        caption,
        _formats_finding(rows),
        "formats",
        cautions=[*withheld_cautions(withheld), *_unfinished(results, measures)],
        has_undecided=any(row.choice_rank is None for row in rows),
        remarks=list(_reversals(results, first, words.sign))
        if any(row.change for row in rows)
        else [],
        grids=[grid],
    )


def _rank_cell(grid: Grid, rank: int | None, reason: str) -> Cell:
    return Cell("—", note=grid.noted(reason)) if rank is None else count(rank)


def _formats_finding(rows: Sequence[FormatRank]) -> str:
    if len(rows) == 1:
        return _("Only one system has both, so there is no order to compare.")
    found = []
    if moved := [row.system for row in rows if row.change]:
        finding = _("Multiple choice and the open answers rank these systems differently: %s.")
        found.append(finding % short_list(moved))
    if withheld := [row.system for row in rows if row.change is None]:
        finding = _("Whether the two formats rank these systems alike is withheld: %s.")
        found.append(finding % short_list(withheld))
    same = _("Multiple choice and the open answers put the systems in the same order.")
    return " ".join(found) or same


def _reversals(results: Results, row: FormatRank, sign: int) -> Iterator[str]:
    """The pairs on which the two formats both have a clear verdict, and opposite ones."""
    tests = [
        [c for c in results.comparisons if (c.setup, c.measure) == place]
        for place in ((row.choice_setup, ACCURACY), (row.open_setup, row.measure))
    ]
    choice, rated = (
        {f"{c.system_a} · {c.system_b}": way * (c.difference or 0) > 0 for c in own if _is_real(c)}
        for way, own in zip((1, sign), tests, strict=True)
    )
    if pairs := [pair for pair in choice if rated.get(pair, choice[pair]) != choice[pair]]:
        yield _("Reversed beyond chance in both formats: %s.") % short_list(pairs)
    elif not any(is_withheld(c.note) for own in tests for c in own):
        yield _("No pair is reversed beyond chance in both formats, so the changes may be noise.")
