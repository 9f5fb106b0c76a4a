"""Queueing a run again when the process that had it has gone.

django-tasks-db has no lease or retry: the task of a killed process stays "running" for ever.
"""

import time
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from evaluation.generation.background import carry_out
from evaluation.generation.claims import LEASE
from evaluation.models import GenerationRun

#: A long load holds the lock, so that a live run can't report. It gets this long to catch up.
GRACE_SECONDS = 3
#: After this, as when an old backup is restored, nobody expects a run to start spending again.
OLDEST = timedelta(hours=1)
#: A run that kills its process each time must not pay for the same calls for ever.
MOST_FRUITLESS = 5

State = GenerationRun.State


def _unended_runs() -> QuerySet[GenerationRun]:
    """Those that are at work, or that a worker will queue again once they are silent."""
    same = {name: OuterRef(name) for name in ("study", "systems", "setups", "purpose")}
    resumed_by_hand = GenerationRun.objects.filter(id__gt=OuterRef("id"), **same)
    return GenerationRun.objects.filter(
        ~Exists(resumed_by_hand),
        last_state__in=(State.QUEUED, State.RUNNING, State.INTERRUPTED),
        heard_at__gte=timezone.now() - OLDEST,
        fruitless__lte=MOST_FRUITLESS,
    )


def _silent_runs() -> QuerySet[GenerationRun]:
    return _unended_runs().filter(heard_at__lte=timezone.now() - LEASE)


def goes_on(run: GenerationRun) -> bool:
    """Whether the run is active, or will be again with nobody's help."""
    return run.is_active or _unended_runs().filter(pk=run.pk).exists()


class Requeuer:
    def __init__(self) -> None:
        #: When each silence was first seen with the lock free, by its run and start.
        self._noticed: dict[tuple[int, datetime], float] = {}

    def requeue_silent_runs(self) -> None:
        """Queue them again. Call it only while no task waits, so a queued run has lost its task."""
        earlier, self._noticed = self._noticed, {}
        for run in _silent_runs().select_related("study"):
            with run.study.locked():
                stored = _silent_runs().filter(pk=run.pk, heard_at=run.heard_at)
                key, now = (run.pk, run.heard_at), time.monotonic()
                if now - self._noticed.setdefault(key, earlier.get(key, now)) >= GRACE_SECONDS:
                    _requeue(run, stored)


def _requeue(run: GenerationRun, stored: QuerySet[GenerationRun]) -> None:
    again = run.fruitless < MOST_FRUITLESS
    changed = stored.update(
        last_state=State.QUEUED if again else State.INTERRUPTED,
        heard_at=timezone.now(),
        attempt=run.attempt + 1,
        fruitless=run.fruitless + 1,
    )
    if changed and again:
        carry_out.enqueue(run.pk)
