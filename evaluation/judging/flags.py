"""An assessor's flag on a unit: reading it back, changing it and withdrawing it."""

from evaluation.models import Flag, Task
from evaluation.models.prepared import Prepared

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


def set_flag(task: Task, reason: str, *, was: str) -> None:
    """Put the reason in place of the one that the page showed, and keep any given elsewhere."""
    stored = flag_reason(task)
    if was and f"\n{was}\n" in f"\n{stored}\n":
        stored = f"\n{stored}\n".replace(f"\n{was}\n", "\n", 1).strip()
    if f"\n{reason}\n" not in f"\n{stored}\n":
        stored = f"{stored}\n{reason}".strip()
    withdraw_flag(task)
    Flag.objects.create(unit_id=task.job.unit_id, assessor=task.assessor, reason=stored)


def withdraw_flag(task: Task) -> None:
    Flag.objects.filter(unit=task.job.unit_id, assessor=task.assessor).delete()
