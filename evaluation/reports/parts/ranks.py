"""Cells and sentences on rank groups and their stability, for scores and preferences alike."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from django.utils.translation import gettext as _

from evaluation.reports.comparing.rank_groups import AGAINST_LOOKS, APART, CONFLICT
from evaluation.reports.comparing.withheld_verdicts import is_withheld
from evaluation.reports.formatting import figure, share_of_resamples, short_list, translated
from evaluation.reports.layout import Cell, Fold, Grid
from evaluation.reports.parts.measure import Measure
from evaluation.reports.parts.withheld import (
    first_place_withheld,
    leader_challengers,
    withheld_pairs,
)
from evaluation.reports.result_tables.of_scores import RankGroup, Sensitivity
from evaluation.stats.estimate import ROUNDING
from evaluation.table_titles import table_title

_CHANGES_SHOWN = 100


def rank_cell(row: RankGroup | None) -> Cell:
    if row is None:
        return Cell("—")
    return Cell("–".join(map(str, dict.fromkeys((row.rank_best, row.rank_worst)))))


def _alike(a: RankGroup, b: RankGroup) -> bool:
    return not set(a.groups.split()).isdisjoint(b.groups.split())


def is_apart(ranks: Sequence[RankGroup]) -> bool:
    return any(APART in row.note for row in ranks)


def leader_finding(
    measure: Measure, values: Mapping[str, float], *, alone: str, shared: str
) -> str:
    """The sentence on who leads. `values` has the systems' figures, the best first."""
    ranks = {row.system: row for row in measure.own(measure.results.rank_groups)}
    if is_apart(list(ranks.values())):
        return _("The systems fall into groups that share no unit, so there is no one ranking.")
    if any(AGAINST_LOOKS in row.note for row in ranks.values()):
        return translated(AGAINST_LOOKS)
    if any(CONFLICT in row.note for row in ranks.values()):
        return _(
            "The overall figures contradict the comparisons on shared units, because the systems "
            "were judged on different units. Go by the ranks."
        )
    if challengers := leader_challengers(measure, values):
        return first_place_withheld(challengers)
    first, value = next(iter(values.items()))
    level = [system for system, other in values.items() if abs(value - other) < ROUNDING]
    rivals = {s for pair in withheld_pairs(measure) if set(pair) & set(level) for s in pair}
    withheld = [s for s in values if s in rivals and s not in level]
    peers = [s for s in values if s not in (first, *withheld) and _alike(ranks[first], ranks[s])]
    words = {"value": figure(value), "yes": measure.words.yes}
    if len(level) > 1:
        found = [shared % {"systems": short_list(level), **words}]
    else:
        found = [alone % {"first": first, **words}]
        if peers:
            found.append(_("It can’t be told apart from %s.") % short_list(peers))
        elif not withheld:
            found.append(_("It is ahead of every other system, beyond chance."))
    if withheld:
        found.append(_("The verdict against %s is withheld.") % short_list(withheld))
    return " ".join(found)


def pairs_finding(ranks: Sequence[RankGroup], *, withheld: int = 0) -> str:
    """The sentence on how many pairs differ. `withheld` is how many have no verdict."""
    pairs = list(combinations(ranks, 2))
    # Each such pair has one system that is beaten, whichever group it is in.
    differing = sum(row.rank_best - 1 for row in ranks)
    if withheld == len(pairs):
        return _("Every verdict is withheld, so the systems are not ranked.")
    if withheld:
        return _(
            "The verdict is withheld on %(withheld)s of the %(total)s pairs of systems. "
            "Of the others, %(count)s can be told apart."
        ) % {"withheld": withheld, "count": differing, "total": len(pairs)}
    if not differing:
        return _("No two systems can be told apart, so their order may be chance.")
    if differing == len(pairs):
        return _("Every system can be told apart from every other.")
    return _(
        "%(count)s of the %(total)s pairs of systems can be told apart. "
        "Systems that share a letter can’t, and their order may be chance."
    ) % {"count": differing, "total": len(pairs)}


def survival_remarks(measure: Measure, ranks: Sequence[RankGroup]) -> Iterator[str]:
    top = ranks[0]
    if is_apart(ranks) or is_withheld(top.note):
        return
    found = []
    if top.order_survives is not None:
        whole = (
            _("When the conversations are resampled, the whole order holds %s of the time.")
            if measure.has_conversations
            else _("When the units are resampled, the whole order holds %s of the time.")
        )
        found.append(whole % share_of_resamples(top.order_survives))
    if top.place_survives is not None and len(ranks) > 2:
        first = _("%(system)s stays first in %(share)s of the resamples.")
        found.append(
            first % {"system": top.system, "share": share_of_resamples(top.place_survives)}
        )
    yield " ".join([*found, translated(top.note)]).strip()


def survival_cell(measure: Measure, grid: Grid, row: RankGroup) -> Cell:
    if row.place_survives is None:
        return Cell("—", note=grid.noted(row.note))
    evidence = measure.evidence(system=row.system, stability=1)
    return Cell(share_of_resamples(row.place_survives), row.place_survives, evidence=evidence)


def sensitivity_remark(measure: Measure, *, most: int | None = None) -> str:
    """The sentence on leaving out each assessor. `most` is how many were tried, at most."""
    assessors = measure.judgments["assessor"].nunique()
    changes = measure.own(measure.results.sensitivity)
    if assessors == 1:
        return _("There is one assessor, so every conclusion is theirs alone.")
    is_cut = bool(most and assessors > most)
    if not changes and is_cut:
        return _("Leaving out any one of the %s with the most votes changes no conclusion.") % most
    if not changes:
        return _("Leaving out any one assessor changes no conclusion.")
    tried = _("Only the %s with the most votes were tried.") % most if is_cut else ""
    counts = Counter(change.without for change in changes).most_common()
    remark = _(
        "Some conclusions hang on one assessor. Pairs that change without them: %s."
    ) % short_list([f"{name} ({number})" for name, number in counts])
    reversals = sum({change.better, change.better_without} == {"a", "b"} for change in changes)
    outcome = _("Reversed: %s.") % reversals if reversals else _("None is reversed.")
    return f"{remark} {outcome} {tried}".strip()


def sensitivity_doubts(measure: Measure) -> list[str]:
    """What `sensitivity_remark` says, in brief, unless that is reassuring."""
    if measure.is_judged and measure.judgments["assessor"].nunique() == 1:
        return [sensitivity_remark(measure)]
    is_sensitive = measure.own(measure.results.sensitivity)
    return [_("Some conclusions hang on one assessor.")] if is_sensitive else []


def sensitivity_folds(measure: Measure) -> list[Fold]:
    if not (changes := measure.own(measure.results.sensitivity)):
        return []
    title = _("Conclusions that hang on one assessor")
    headers = [_("Pair"), _("Left out"), _("Better, with everyone"), _("Better, without them")]
    grid = Grid("sensitivity", title, headers)
    for change in changes[:_CHANGES_SHOWN]:
        pair = Cell(
            against(change.system_a, change.system_b),
            evidence=measure.evidence(system=change.system_a, versus=change.system_b),
        )
        better = (Cell(_better(change, side)) for side in (change.better, change.better_without))
        grid.rows.append([pair, Cell(change.without), *better])
    note_rest(grid, len(changes))
    return [Fold(title, [grid])]


def _better(change: Sensitivity, side: str) -> str:
    return {"a": change.system_a, "b": change.system_b}.get(side) or _("can’t tell")


def against(first: str, second: str) -> str:
    return _("%(first)s against %(second)s") % {"first": first, "second": second}


def note_rest(grid: Grid, total: int) -> None:
    if total > len(grid.rows):
        note = _("These are %(shown)s of %(total)s rows. The table “%(table)s” has them all.")
        counts = {"shown": len(grid.rows), "total": f"{total:,}"}
        grid.remarks.append(note % {**counts, "table": table_title(grid.table)})
