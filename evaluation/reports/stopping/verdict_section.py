"""The section that opens the report of a study with a plan: its verdict, and the looks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from django.utils.translation import gettext as _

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
    part.cautions = list(_cautions(results))
    if verdict.rows:
        pairs = _telling_pairs(verdict)
        part.grids = [_grid(results, verdict, _("At each pair’s last look"), pairs)]
        part.plots = [_plot(verdict, pairs)]
        if len(pairs) < len(verdict.pairs):
            part.grids[0].remarks.append(_("A beaten system is shown only in its widest defeat."))
        if len(verdict.rows) > len(pairs):
            every = _grid(results, verdict, _("Every pair at every look"), verdict.rows)
            part.folds = [Fold(every.title, [every])]
    basis = verdict.question_sentence
    if results.observations.answers["setup"].nunique() > 1:
        basis += " · " + _("Setup") + f": {verdict.setup}"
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
    yield verdict.savings_sentence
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
    if any(row.verdict not in (Verdict.OPEN, Verdict.UNDECIDED) for row in verdict.rows):
        yield _(
            "A system’s score tends to be extreme at the look that stops it, so the true "
            "difference may be less striking than the one shown."
        )
    yield from change_sentences(results, plan)
    yield from _outside(results, plan)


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


def change_sentences(results: Results, plan: Plan) -> Iterator[str]:
    """Which looks an exclusion or a retired unit touches."""
    observations, looks = results.observations, plan.stopping.looks.all()
    counted = defaultdict(list)
    for number, assessor in looks.exclude(assessors=None).values_list("number", "assessors"):
        counted[assessor].append(number)
    excluded = results.study.assessors.exclude(excluded="").values_list("id", flat=True)
    by_looks = defaultdict(list)
    for assessor in observations.assessors.keys() & set(excluded) if looks else ():
        by_looks[_numbers(counted[assessor])].append(observations.assessors[assessor])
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


def _outside(results: Results, plan: Plan) -> Iterator[str]:
    verdict, observations = plan.verdict, results.observations
    answered = observations.answers.loc[observations.answers["setup"] == verdict.setup, "system"]
    if systems := sorted(set(answered.unique()) - set(verdict.systems)):
        sentence = _("Systems outside the plan, of which the verdict says nothing: %s.")
        yield sentence % short_list(systems)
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


def _grid(results: Results, verdict: StudyVerdict, title: str, rows: Sequence[LookRow]) -> Grid:
    headers = [_("Pair"), _("Look"), units_header(results), _("Difference"), _("Confidence")]
    grid = Grid("looks", title, [*headers, _("Verdict")], is_at_95=False)
    grid.remarks.append(f"{_axis(verdict)}.")
    for row in rows:
        evidence = {"setup": verdict.setup, "measure": verdict.criterion, "look": row.look}
        evidence |= {"system": row.system_a, "versus": row.system_b}
        grid.rows.append(
            [
                Cell(against(*row.pair)),
                count(row.look),
                count(row.shared_units),
                grid.estimate(row.difference, row, evidence=evidence),
                Cell(
                    f"{figure(100 * (1 - row.level), 2 if row.level > 0.001 else 3)}%",
                    1 - row.level,
                ),
                Cell(
                    _word(verdict, row), strong=row.verdict not in (Verdict.OPEN, Verdict.UNDECIDED)
                ),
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
