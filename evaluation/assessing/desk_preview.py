"""Tasks as an assessor would get them, made on the spot for a lead's preview. None is stored."""

import random
from collections.abc import Mapping

from django.db.models import QuerySet

from evaluation.assessing.blind_tasks import blind_forms
from evaluation.assessing.blinding import BlindTask
from evaluation.assessing.kinds import KINDS
from evaluation.assessing.planning import ensure_plan
from evaluation.models import Assessor, Study, Task, Unit


def preview_units(study: Study, kind: str) -> QuerySet[Unit]:
    ensure_plan(study)
    return KINDS[kind].preview_units(study).order_by("id")


def preview_task(unit: Unit, kind: str, *, attempts: Mapping[str, str] = {}) -> BlindTask:
    """The unit's page. `attempts` are the values that the lead has tried, by field name."""
    task = Task(token=f"{kind}-{unit.pk}", kind=kind, assessor=Assessor(study=unit.study))
    forms = KINDS[kind].preview_forms(unit)
    return blind_forms(task, unit, random.sample(forms, len(forms)), unsaved=attempts)
