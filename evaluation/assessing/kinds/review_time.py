"""Storing the active time that a reviewer has spent on a draft."""

from django.db.models import F

from evaluation.models import Task

_LONGEST_SECONDS = 3600


def add_review_time(task: Task, seconds: float) -> None:
    """A decision that is sent again adds nothing, since its task is finished by then."""
    if seconds > 0 and not (task.assessor.study.closed or task.assessor.excluded):
        spent = F("active_seconds") + round(min(float(seconds), _LONGEST_SECONDS), 2)
        Task.objects.filter(pk=task.pk, finished=False).update(active_seconds=spent)
