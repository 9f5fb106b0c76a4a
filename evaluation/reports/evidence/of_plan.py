"""The evidence for a difference in a study with a plan: a look's units, and the identical ones."""

from django.utils.translation import gettext as _

from evaluation.models import Kind, Study
from evaluation.reports.evidence.cell_query import CellQuery
from evaluation.reports.evidence.finding import EvidenceRow
from evaluation.reports.observations import Observations
from evaluation.reports.stopping.plan import Plan


def plan_evidence(
    study: Study, observations: Observations, wanted: CellQuery, rows: list[EvidenceRow]
) -> list[EvidenceRow]:
    """The rows that the figure rests on. Identical answers that nobody judged come last."""
    is_part = any((wanted.category, wanted.assessors, wanted.outcome, wanted.attribute))
    if is_part or not wanted.versus or (plan := Plan.of(study, observations)) is None:
        return rows
    answers = observations.answers[observations.answers["setup"] == wanted.setup]
    keys, pair = answers["key"].to_dict(), (wanted.system, wanted.versus)
    judged = {keys[row.answers[0]] for row in rows}
    looks = (row for row in plan.verdict.rows if set(row.pair) == set(pair))
    if look := next((row for row in looks if str(row.look) == wanted.look), None):
        due = set(plan.due_at(look.look))
        rows = [row for row in rows if observations.first_turn(keys[row.answers[0]]) in due]
        level = plan.level_at(look) - judged
    else:
        kind = Kind.COMPARE if wanted.measure == observations.vote_measure else Kind.RATE
        level = plan.level_units(wanted.setup, kind, *pair, judged)
    alike = answers[answers["key"].isin(level) & answers["system"].isin(pair)]
    return rows + [
        EvidenceRow(tuple(map(int, own.index)), _("Identical, so no difference"))
        for _unit, own in alike.groupby("unit")
    ]
