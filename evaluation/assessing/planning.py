"""Turning a study's design and data into jobs with seats.

Whatever changes a study only marks its plan stale. The plan is made again here, before the next
task is handed out, so handing out itself is a lookup in an index.
"""

from evaluation.assessing.kinds import KINDS
from evaluation.assessing.own_names import find_own_names
from evaluation.assessing.scope import free_awaited_seats, plan_scope
from evaluation.models import Stopping, Study


def ensure_plan(study: Study) -> None:
    if study.plan_is_stale:
        with study.locked():
            refresh_plan(study)


def ensure_inherited(study: Study) -> None:
    """Pass ratings on to identical answers, so that figures don't depend on when they are read.

    A study that was only loaded needs no plan for that, and its first takes long to make.
    """
    if not study.plan_is_stale or study.has_inherited:
        return
    with study.locked():
        if study.jobs.exists():
            refresh_plan(study)
        else:
            for kind in KINDS.values():
                kind.inherit_judgments(study)
            study.has_inherited = True
            study.save(update_fields=["has_inherited"])


def refresh_plan(study: Study) -> None:
    """Plan again if the plan is stale. Must be called under the study's lock."""
    if not study.plan_is_stale:
        return
    if (stopping := Stopping.of(study)) and not stopping.is_fixed:
        stopping.looks.all().delete()
    find_own_names(study)
    make_plan(study)


def make_plan(study: Study) -> None:
    plan_scope(study)
    for kind in KINDS.values():
        kind.plan(study)
    free_awaited_seats(study)
    study.plan_is_stale = False
    study.save(update_fields=["plan_is_stale"])
