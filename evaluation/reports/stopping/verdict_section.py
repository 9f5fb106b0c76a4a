"""The section that opens the report of a study with a plan: its verdict, and the looks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from evaluation.i18n import gettext as _
from evaluation.models import Kind
from evaluation.models.usual_texts import setup_caption
from evaluation.reports.formatting import figure, points_figure, short_list, translated
from evaluation.reports.layout import Cell, Fold, Grid, Part, ReportSection, count
from evaluation.reports.parts.measure import units_header
from evaluation.reports.parts.ranks import against
from evaluation.reports.plots.look_data import LookPlot, LookSeries
from evaluation.reports.plots.plot_data import IntervalRow
from evaluation.reports.results import Results
from evaluation.reports.stopping import plan as notes
from evaluation.reports.stopping.plan import Plan
from evaluation.reports.stopping.tables import LookRow
from evaluation.reports.stopping.verdict import Standing, StudyVerdict
from evaluation.stats.look_plan import Verdict

#: Of more pairs than this, those that add nothing to the verdict are folded away.
_PAIRS_SHOWN = 10


def verdict_section(results: Results, plan: Plan) -> ReportSection:
    verdict = plan.verdict
    part = Part(_("What the looks found"), verdict.sentence, "looks")
    part.remarks = list(filter(None, _remarks(results, plan)))
    part.cautions = [*verdict.caveats, *_cautions(results), *cut_short_sentences(plan)]
    if verdict.rows:
        pairs = _telling_pairs(verdict)
        part.grids = [_grid(results, verdict, _("At each pair’s last look"), pairs)]
        part.plots = [_plot(verdict, pairs)]
        if len(pairs) < len(verdict.pairs):
            part.grids[0].remarks.append(_("A beaten system is shown only in its widest defeat."))
        if verdict.changes:
            part.grids.append(_changes_grid(results, verdict))
        if len(verdict.rows) > len(pairs):
            every = _grid(results, verdict, _("Every pair at every look"), verdict.rows)
            part.folds = [Fold(every.title, [every])]
    basis = verdict.question_sentence
    if results.observations.answers["setup"].nunique() > 1:
        basis += " · " + _("Setup") + f": {setup_caption(verdict.setup)}"
    return ReportSection("verdict", _("Verdict"), basis, [part])


def _telling_pairs(verdict: StudyVerdict) -> list[LookRow]:
    """The last findings to show, with those that stayed open longest first."""
    pairs = verdict.pairs
    if len(pairs) > _PAIRS_SHOWN:
        beaten = set(verdict.having(Standing.BEATEN))
        defeats = {
            row.system_b if row.verdict == Verdict.A else row.system_a: row
            for row in sorted(pairs, key=lambda row: abs(row.difference or 0))
            if row.verdict in (Verdict.A, Verdict.B)
        }
        pairs = [*(row for row in pairs if beaten.isdisjoint(row.pair)), *defeats.values()]
    return sorted(pairs, key=lambda row: -row.look)


def _cautions(results: Results) -> Iterator[str]:
    rows = (row for row in results.comparisons if notes.APART in row.note)
    if apart := [f"{row.system_a} · {row.system_b}" for row in rows]:
        yield f"{short_list(apart)}: {translated(notes.APART)}"


def _remarks(results: Results, plan: Plan) -> Iterator[str]:
    verdict = plan.verdict
    if not verdict.planned_units:
        yield _("No unit has the answers of two systems to compare yet.")
        return
    if not verdict.looks_planned:
        yield _("No look is taken, so the systems are compared in the ordinary way.")
        return
    yield verdict.looks_sentence
    yield from savings_sentences(results, plan)
    if results.observations.has_conversations:
        yield _("A whole conversation counts as one unit.")
    yield from identical_sentences(results, plan)
    if verdict.rate_everything:
        yield (
            _(
                "The lead went on to have everything judged. The ordinary comparisons return when "
                "that is done, and the verdict stays as the looks gave it."
            )
            if plan.governs
            else _(
                "The lead went on, and everything has been judged. The ordinary comparisons below "
                "use all of it, and the verdict stays as the looks gave it."
            )
        )
    if results.stand_ins:
        yield _("But a pair that was rated in different sittings keeps its look’s figures there.")
    if any(row.is_decided for row in verdict.rows):
        yield _(
            "A system’s score tends to be extreme at the look that stops it, so the true "
            "difference may be less striking than the one shown."
        )
    yield from _excluded_sentences(results, plan)
    yield from retired_sentences(results, plan)
    yield from _units_outside(results, plan)


def savings_sentences(results: Results, plan: Plan) -> Iterator[str]:
    """With what the count is of, where it is not that of the report's other parts."""
    verdict, observations = plan.verdict, results.observations
    if not verdict.savings_sentence:
        return
    yield verdict.savings_sentence
    ratings = observations.stored.drop_duplicates(["answer", "assessor", "measure"])
    if verdict.ratings_used != len(observations.votes if verdict.on_votes else ratings):
        yield (
            _("That is all the work done on them, even what counts in no result.")
            if verdict.on_votes
            else _(
                "That is all the work done on them, even what counts in no result, with identical "
                "answers counted once."
            )
        )


def cut_short_sentences(plan: Plan) -> Iterator[str]:
    """The stop also ends the kind of work that the question is not about."""
    on_votes = plan.verdict.on_votes
    if plan.stopping.study.is_answered and plan.has_work_left(
        Kind.RATE if on_votes else Kind.COMPARE
    ):
        yield (
            _("The stop ended the rating too, before all its ratings were given.")
            if on_votes
            else _("The stop ended the comparing in pairs too, before all its votes were given.")
        )


def identical_sentences(results: Results, plan: Plan) -> Iterator[str]:
    for row in plan.verdict.pairs:
        if alike := plan.level_at(row):
            yield _(
                "%(system)s and %(baseline)s gave identical answers on %(count)s of the units of "
                "their last look, which count as no difference."
            ) % {"system": row.system_a, "baseline": row.system_b, "count": f"{len(alike):,}"}
    if any(notes.ONLY_DIFFERING in row.note for row in results.scores):
        yield _(
            "A unit whose answers were all identical was not rated, so the scores are of the units "
            "that differ."
        )


def _numbers(looks: Iterable[int]) -> str:
    return ", ".join(map(str, sorted(set(looks))))


def _excluded_sentences(results: Results, plan: Plan) -> Iterator[str]:
    """Which looks an exclusion touches."""
    known, by_looks = results.observations.assessors, defaultdict(list)
    for assessor, looks in plan.looks_of_excluded().items():
        if plan.verdict.rows and assessor in known:
            by_looks[_numbers(looks)].append(known[assessor])
    for numbers, names in sorted(by_looks.items()):
        sentence = (
            _(
                "Excluded after their judgments had counted: %(names)s. A look is never taken "
                "again, and these rest on them in part: look %(looks)s."
            )
            if numbers
            else _("Excluded, and counted in no look: %(names)s.")
        )
        yield sentence % {"names": short_list(sorted(names)), "looks": numbers}


def retired_sentences(results: Results, plan: Plan) -> Iterator[str]:
    """Which looks a retired unit touches."""
    observations, looks = results.observations, plan.stopping.looks.all()
    present = set(map(observations.first_turn, observations.units))
    before = {look.number: set(look.retired) for look in looks}
    since = {n: set(plan.due_at(n)) - present - retired for n, retired in before.items()}
    for retired, sentence in (
        (before, _("Retired units that were left out of look %(looks)s: %(units)s.")),
        (since, _("Units that were retired after they had counted in look %(looks)s: %(units)s.")),
    ):
        if keys := sorted(set().union(*retired.values())):
            numbers = _numbers(number for number, own in retired.items() if own)
            yield sentence % {"looks": numbers, "units": short_list(keys)}


def _units_outside(results: Results, plan: Plan) -> Iterator[str]:
    observations = results.observations
    if units := set(map(observations.first_turn, observations.units)) - set(plan.stopping.units):
        yield (
            _(
                "Units outside the plan: %s. They are beyond the budget, came after the first "
                "look, or lack the answers to compare."
            )
            % f"{len(units):,}"
        )


def _word(verdict: StudyVerdict, row: LookRow) -> str:
    if row.verdict in (Verdict.A, Verdict.B):
        return _("%s is better") % (row.system_a if row.verdict == Verdict.A else row.system_b)
    if row.verdict == Verdict.UNDECIDED and row.look < verdict.looks_planned:
        return _("closed: one was beaten")
    words: dict[str, str] = {
        Verdict.OPEN: _("still open"),
        Verdict.EQUIVALENT: _("equivalent"),
        Verdict.NO_WORSE: _("no worse"),
        Verdict.WORSE: _("worse"),
        Verdict.UNDECIDED: _("undecided"),
    }
    return words[row.verdict]


def _axis(verdict: StudyVerdict) -> str:
    if verdict.on_votes:
        return _("Percent of the votes won less percent lost, for the system named first")
    axis = _("Difference in points, for the system named first")
    return _("%s (lower is better)") % axis if verdict.is_lower_better else axis


def _evidence(verdict: StudyVerdict, row: LookRow) -> dict[str, object]:
    measure = {"setup": verdict.setup, "measure": verdict.criterion}
    return {**measure, "look": row.look, "system": row.system_a, "versus": row.system_b}


def _grid(results: Results, verdict: StudyVerdict, title: str, rows: Sequence[LookRow]) -> Grid:
    headers = [_("Pair"), _("Verdict"), _("Difference"), _("Confidence"), _("Look")]
    grid = Grid("looks", title, [*headers, units_header(results)], is_at_95=False)
    grid.remarks.append(f"{_axis(verdict)}.")
    for row in rows:
        confidence = figure(100 * (1 - row.level), 2 if row.level > 0.001 else 3)
        grid.rows.append(
            [
                Cell(against(*row.pair)),
                Cell(_word(verdict, row), strong=row.is_decided),
                grid.estimate(row.difference, row, evidence=_evidence(verdict, row)),
                Cell(f"{confidence}%", 1 - row.level),
                count(row.look),
                count(row.shared_units),
            ]
        )
    return grid


def _changes_grid(results: Results, verdict: StudyVerdict) -> Grid:
    headers = [_("Pair"), _("Now"), _("At the look"), units_header(results)]
    grid = Grid(
        "look_changes", _("The difference that the same units give now"), headers, is_at_95=False
    )
    grid.remarks.append(
        _("Both intervals are at the look’s level. A dash means that no judgment counts.")
    )
    stored = {row.pair: row for row in verdict.pairs}
    for now in verdict.changes:
        then = stored[now.pair]
        grid.rows.append(
            [
                Cell(against(*now.pair)),
                grid.estimate(now.difference, now, strong=True, evidence=_evidence(verdict, now)),
                grid.estimate(then.difference, then),
                count(now.shared_units),
            ]
        )
    return grid


def _plot(verdict: StudyVerdict, pairs: Sequence[LookRow]) -> LookPlot:
    looks = defaultdict(list)
    for row in verdict.rows:
        if row.difference is not None:
            looks[row.pair].append(
                IntervalRow(str(row.look), row.difference, row.ci_low, row.ci_high)
            )
    rows = tuple(
        LookSeries(against(*row.pair), tuple(looks[row.pair]), _word(verdict, row)) for row in pairs
    )
    title = _("Intervals on %s at each numbered look. The solid line is no difference.")
    title %= verdict.caption
    margins: tuple[float, ...] = ()
    if margin := verdict.margin:
        title += " " + _("Dashes mark the margin of %s.") % points_figure(margin)
        loss = margin if verdict.is_lower_better else -margin
        margins = (loss,) if verdict.baseline else (-margin, margin)
    if len(pairs) < len(verdict.pairs):
        title += " " + _("A beaten system is shown only in its widest defeat.")
    return LookPlot(title, _axis(verdict), rows, margins, names_axis=True)
