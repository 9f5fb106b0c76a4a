"""The parts on a measure, where a plan for stopping limits what may be compared."""

from dataclasses import replace

from django.utils.translation import gettext as _

from evaluation.reports.layout import Fold, Part
from evaluation.reports.parts.differences import comparisons_grid
from evaluation.reports.parts.measure import Measure
from evaluation.reports.parts.ranking import category_grids, vote_cautions, wins_grid


def looks_alone() -> str:
    return _("This is the study’s planned question, so only the looks answer it: see the verdict.")


def planned_differences_part(measure: Measure) -> Part:
    fold = Fold(_("Every paired comparison"), [comparisons_grid(measure)])
    return Part(_("Is the difference real?"), looks_alone(), "looks", folds=[fold])


def pair_by_pair_part(measure: Measure) -> Part:
    """Takes the place of the ranking by votes."""
    wins = measure.own(measure.results.wins)
    finding = _(
        "The plan left some units without votes, so there is no one ranking. Each two systems are "
        "compared on the units that they share."
    )
    systems = sorted({system for row in wins for system in (row.system_a, row.system_b)})
    return Part(
        _("Head to head"),
        looks_alone() if measure.is_planned else finding,
        "looks" if measure.is_planned else "head_to_head",
        cautions=list(vote_cautions(measure)),
        grids=[wins_grid(measure, wins), *category_grids(measure, systems)],
    )


def within_plan(measure: Measure, parts: list[Part]) -> list[Part]:
    """A measure's parts on its systems, without the plots that set unlike units side by side."""
    plan = measure.results.plan
    if measure.is_uneven:
        parts = [replace(part, plots=[]) for part in parts]
    if plan and plan.governs and not measure.is_planned:
        remark = _(
            "How much is judged depends on the planned question about %s. The intervals and tests "
            "here don’t allow for that, so read them as a guide."
        )
        parts[0].qualify(remark % plan.verdict.caption)
    return parts
