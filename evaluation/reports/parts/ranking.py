"""The report's parts on pairwise votes: the ranking, and head to head."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, groupby, islice

from django.utils.translation import gettext as _
from scipy.special import bdtr

from evaluation.models import Kind
from evaluation.reports.formatting import percent, short_list
from evaluation.reports.layout import Cell, Fold, Grid, Part, count
from evaluation.reports.pairwise.preferences import MOST_LEFT_OUT
from evaluation.reports.parts import ranks
from evaluation.reports.parts.measure import Measure, units_header
from evaluation.reports.plots import plot_data
from evaluation.reports.result_tables.of_scores import RankGroup
from evaluation.reports.result_tables.of_votes import Rank, Wins
from evaluation.stats.comparisons import SIGNIFICANCE


def ranking_part(measure: Measure) -> Part:
    ranking, groups = measure.own(measure.results.ranking), measure.own(measure.results.rank_groups)
    strengths = {row.system: row.strength or 0 for row in ranking}
    cautions = [*vote_cautions(measure), *_unbalanced(measure), *_upsets(measure, strengths)]
    part = Part(_("Ranking"), "", "preferences", cautions=cautions)
    part.grids = [_ranking_grid(measure, ranking, groups)]
    part.folds = ranks.sensitivity_folds(measure)
    if (apart := max(row.group for row in ranking)) > 1:
        finding = _("The systems fall into %s groups that never met, so there is no one ranking.")
        part.finding = finding % apart
        return part

    part.finding = ranks.leader_finding(
        measure,
        strengths,
        alone=_("%(first)s is the strongest, at %(value)s."),
        shared=_("The greatest strength, %(value)s, is shared by %(systems)s."),
    )
    part.remarks = [
        *([ranks.pairs_finding(groups)] if len(groups) > 2 else []),
        *ranks.survival_remarks(measure, groups),
        ranks.sensitivity_remark(measure, most=MOST_LEFT_OUT),
    ]
    part.doubts = ranks.sensitivity_doubts(measure)
    points = tuple(
        plot_data.IntervalRow(
            row.system, strengths[row.system], row.ci_low, row.ci_high, group.groups
        )
        for row, group in zip(ranking, groups, strict=True)
    )
    title = _("Strengths with their intervals. Systems that share a letter can’t be told apart.")
    part.plots = [plot_data.IntervalPlot(title, _("Strength"), points)]
    return part


def vote_cautions(measure: Measure) -> Iterator[str]:
    """What is unfinished, of the votes that a budget or a plan still wants."""
    votes, study = measure.judgments, measure.results.study
    wanted = measure.results.observations.units
    if measure.results.plan or study.units_to_rate:
        seats = getattr(getattr(study, "pairwise", None), "assessors_per_pair", 0)
        jobs = study.jobs.filter(kind=Kind.COMPARE, seats__gte=max(seats, 1))
        wanted = (
            set() if study.is_answered else wanted & set(jobs.values_list("unit__key", flat=True))
        )
        dealt = list(study.systems.filter(is_dealt=True).values_list("name", flat=True))
        votes = votes[
            votes["key"].isin(wanted) & votes[["system_a", "system_b"]].isin(dealt).all(axis=1)
        ]
    if pairwise := getattr(study, "pairwise", None):
        counts = votes["item"].value_counts()
        if short := int((counts < pairwise.assessors_per_pair).sum()):
            yield _(
                "Incomplete: %(count)s of %(total)s pairs have fewer than %(wanted)s votes."
            ) % {
                "count": f"{short:,}",
                "total": f"{len(counts):,}",
                "wanted": pairwise.assessors_per_pair,
            }
    if unvoted := len(wanted) - votes["unit"].nunique():
        yield _("Incomplete: units with no vote: %s.") % f"{unvoted:,}"


def _unbalanced(measure: Measure) -> Iterator[str]:
    votes = measure.judgments
    met = set(zip(votes["system_a"], votes["system_b"], strict=True))
    systems = sorted({system for pair in met for system in pair})
    if strangers := [f"{a} · {b}" for a, b in combinations(systems, 2) if (a, b) not in met]:
        yield _("Unbalanced: these systems never met: %s.") % short_list(strangers)
    units = [row.units for row in measure.own(measure.results.wins)]
    # Drawing a few pairs for each unit leaves small differences.
    if max(units) > 1.25 * min(units) + 2:
        caution = (
            _(
                "Unbalanced: some pairs of systems met in %(most)s conversations and others in "
                "%(least)s, so the first weigh more in the strengths."
            )
            if measure.has_conversations
            else _(
                "Unbalanced: some pairs of systems met on %(most)s units and others on %(least)s, "
                "so the first weigh more in the strengths."
            )
        )
        yield caution % {"most": f"{max(units):,}", "least": f"{min(units):,}"}


def _upsets(measure: Measure, strengths: dict[str, float]) -> Iterator[str]:
    """Clear results between two systems that one scale of strength can't express."""
    upsets = []
    for row in measure.own(measure.results.wins):
        winner, loser = (row.system_a, row.system_b)[:: 1 if row.wins > row.losses else -1]
        by_sign = 2 * bdtr(min(row.units_a, row.units_b), row.units_a + row.units_b, 0.5)
        is_clear = by_sign < SIGNIFICANCE
        if is_clear and strengths[winner] <= strengths[loser]:
            record = f"{max(row.wins, row.losses):,}–{min(row.wins, row.losses):,}"
            upsets.append(f"{ranks.against(winner, loser)} ({record})")
    if upsets:
        yield _("Clear wins that go against the order of the strengths: %s.") % short_list(upsets)


def _ranking_grid(measure: Measure, ranking: Sequence[Rank], groups: Sequence[RankGroup]) -> Grid:
    apart = any(row.group > 1 for row in ranking)
    headers = [_("System"), _("Group")] if apart else [_("System")]
    headers += [_("Rank"), _("Strength"), _("Rank stability"), _("Wins"), _("Losses"), _("Ties")]
    grid = Grid("ranking", _("Bradley-Terry strength"), headers)
    by_system = {group.system: group for group in groups}
    for row in ranking:
        group = by_system[row.system]
        evidence = measure.evidence(system=row.system)
        grid.rows.append(
            [
                Cell(row.system),
                *([count(row.group)] if apart else []),
                ranks.rank_cell(group),
                grid.estimate(row.strength, row, strong=True, evidence=evidence),
                ranks.survival_cell(measure, grid, group),
                *record_cells(row, evidence),
            ]
        )
    grid.mark_best([] if apart else [2])
    return grid


def record_cells(row: Wins | Rank, evidence: dict[str, object]) -> list[Cell]:
    outcomes = {"win": row.wins, "loss": row.losses, "tie": row.ties}
    return [count(number, **evidence, outcome=outcome) for outcome, number in outcomes.items()]


def head_to_head_part(measure: Measure) -> Part:
    ranking, wins = measure.own(measure.results.ranking), measure.own(measure.results.wins)
    systems = tuple(row.system for row in ranking)
    rates = {(w.system_a, w.system_b): w.win_rate or 0 for w in wins}
    rates |= {(b, a): 1 - rate for (a, b), rate in rates.items()}
    title = _("How often the row’s system won against the column’s, with a tie as half")
    matrix = tuple(tuple(rates.get((a, b)) for b in systems) for a in systems)

    return Part(
        _("Head to head"),
        _head_to_head_finding(measure, ranking, wins),
        "head_to_head",
        grids=[_matrix_grid(measure, title, systems, matrix), *category_grids(measure, systems)],
        plots=[plot_data.MatrixPlot(title, systems, matrix), _share_plot(measure, ranking)],
        folds=[Fold(_("Wins, losses and ties for each pair"), [wins_grid(measure, wins)])],
    )


def _share_plot(measure: Measure, ranking: Sequence[Rank]) -> plot_data.SharePlot:
    won: Counter[tuple[str, str]] = Counter()
    votes: Counter[tuple[str, str]] = Counter()
    for unit in measure.own(measure.results.unit_shares):
        place = unit.system, measure.results.observations.first_turn(unit.unit)
        # In halves, so that the sum is exact.
        won[place] += round(2 * unit.share * unit.votes)
        votes[place] += 2 * unit.votes
    shares = defaultdict(list)
    for place, total in votes.items():
        shares[place[0]].append(won[place] / total)
    title = _("Each system’s share of the votes on each unit, sorted")
    summary = _("preferred on %(count)s of %(total)s units")
    if measure.has_conversations:
        title = _("Each system’s share of the votes in each conversation, sorted")
        summary = _("preferred in %(count)s of %(total)s conversations")
    rows = tuple(
        plot_data.ShareRow(
            row.system, tuple(sorted(shares[row.system], reverse=True)), summary % _units(row)
        )
        for row in ranking
    )
    return plot_data.SharePlot(title, units_header(measure.results), rows)


def _head_to_head_finding(measure: Measure, ranking: Sequence[Rank], wins: Sequence[Wins]) -> str:
    """The finding about the two strongest of each group, if they met."""
    sentence = (
        _(
            "Against %(second)s, %(first)s is preferred in %(count)s of %(total)s conversations, "
            "and loses in %(lost)s."
        )
        if measure.has_conversations
        else _(
            "Against %(second)s, %(first)s is preferred on %(count)s of %(total)s units, "
            "and loses on %(lost)s."
        )
    )
    found = []
    for _group, rows in groupby(ranking, key=lambda row: row.group):
        first, second = (row.system for row in islice(rows, 2))
        for row in wins:
            if {row.system_a, row.system_b} == {first, second}:
                own, other = (row.units_a, row.units_b)[:: 1 if row.system_a == first else -1]
                counts = {"count": f"{own:,}", "total": f"{row.units:,}", "lost": f"{other:,}"}
                found.append(sentence % ({"first": first, "second": second} | counts))
    return " ".join(found) or _("The two strongest systems never met.")


def category_grids(measure: Measure, systems: Sequence[str]) -> list[Grid]:
    cells = {(row.system, row.category): row for row in measure.own(measure.results.category_wins)}
    present = {category for _system, category in cells}
    categories = [name for name in measure.results.observations.categories if name in present]
    headers = [_("System"), *map(measure.category_name, categories)]
    grid = Grid("category_wins", _("Win rates against all others"), headers)
    for system in systems:
        rates = [
            grid.estimate(
                row.win_rate,
                row,
                as_percent=True,
                evidence=measure.evidence(system=system, category=category),
            )
            if (row := cells.get((system, category)))
            else Cell("—")
            for category in categories
        ]
        grid.rows.append([Cell(system), *rates])
    return [grid] if categories else []


def _units(row: Rank) -> dict[str, str]:
    return {"count": f"{row.units_preferred:,}", "total": f"{row.units:,}"}


def _matrix_grid(
    measure: Measure, title: str, systems: Sequence[str], matrix: Sequence[Sequence[float | None]]
) -> Grid:
    # Long names would make the table too wide to read across, so the columns are numbered.
    numbered = sum(map(len, systems)) > 80
    names = [f"({n}) {s}" if numbered else s for n, s in enumerate(systems, start=1)]
    headers = [name.partition(" ")[0] for name in names] if numbered else names
    grid = Grid("wins", title, [_("System"), *headers])
    for name, a, rates in zip(names, systems, matrix, strict=True):
        cells = [
            Cell("" if a == b else "—")
            if rate is None
            else Cell(
                percent(rate, 0 if numbered else 2),
                rate,
                shade=2 * rate - 1,
                evidence=measure.evidence(system=a, versus=b),
            )
            for b, rate in zip(systems, rates, strict=True)
        ]
        grid.rows.append([Cell(name), *cells])
    return grid


def wins_grid(measure: Measure, wins: Sequence[Wins]) -> Grid:
    preferred = _("Conversations preferred") if measure.has_conversations else _("Units preferred")
    headers = [_("Pair"), _("Win rate"), _("Wins"), _("Losses"), _("Ties"), preferred]
    grid = Grid("wins", _("Head to head, for the system named first"), headers)
    grid.is_at_95 = not measure.is_planned
    for row in wins:
        evidence = measure.evidence(system=row.system_a, versus=row.system_b)
        of_rate = measure.pair_evidence(row.system_a, row.system_b)
        grid.rows.append(
            [
                Cell(ranks.against(row.system_a, row.system_b)),
                grid.estimate(row.win_rate, row, as_percent=True, strong=True, evidence=of_rate),
                *record_cells(row, evidence),
                Cell(f"{row.units_a:,} / {row.units:,}", evidence=of_rate),
            ]
        )
    return grid
