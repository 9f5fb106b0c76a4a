"""An assessor's flag on a unit: reading it back, changing it and withdrawing it."""

from evaluation.db.prepared import Prepared
from evaluation.models import Flag, Task

#: Stands for the reason of a flag that was stored without one.
_NO_REASON = "—"
_reasons = Prepared(
    lambda unit, who: (
        Flag.objects.filter(unit=unit, assessor=who).order_by("id").values_list("reason", flat=True)
    )
)


def flag_reason(task: Task) -> str:
    """Why the assessor has flagged the task's unit. Empty if they haven't."""
    reasons = _reasons(task.job.unit_id, task.assessor_id)
    return "\n".join(filter(None, reasons)) or (_NO_REASON if reasons else "")


def set_flag(task: Task, reason: str) -> None:
    """Put a new flag in place of the assessor's earlier one. Without a reason, none is left."""
    Flag.objects.filter(unit=task.job.unit_id, assessor=task.assessor).delete()
    if reason:
        Flag.objects.create(unit_id=task.job.unit_id, assessor=task.assessor, reason=reason)
