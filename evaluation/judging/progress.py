"""How far the work has come, for one assessor and for a whole study."""

import math
from dataclasses import dataclass
from statistics import median

from django.db.models import Count, Q

from evaluation.judging.assigning import HELD, available, kinds_for, unclaimed_jobs
from evaluation.judging.planning import ensure_plan
from evaluation.judging.rations import ration
from evaluation.models import Assessor, Job, Kind, Participant, Study, Task

_PACE_FROM_UNITS = 20


@dataclass(frozen=True)
class Progress:
    kind: str
    done: int
    #: For an assessor this is the most that is left, since others may take some of it.
    left: int
    #: How long that would take at the assessor's recent pace, once they have one.
    minutes_left: int | None = None

    @property
    def total(self) -> int:
        return self.done + self.left

    @property
    def hours(self) -> int:
        return (self.minutes_left or 0) // 60

    @property
    def minutes(self) -> int:
        return (self.minutes_left or 0) % 60


def assessor_progress(assessor: Assessor) -> list[Progress]:
    """Units done and left, for each kind of work that the assessor has any of."""
    progress = []
    participant = Participant.of(assessor)
    for kind in kinds_for(assessor):
        mine = assessor.tasks.filter(HELD, kind=kind, job__seats__gt=0)
        counts = mine.aggregate(done=Count("id", filter=Q(finished=True)), all=Count("id"))
        left = 0
        if not (assessor.excluded or assessor.study.closed):
            left = counts["all"] - counts["done"]
            jobs = unclaimed_jobs(assessor, kind).filter(available())
            left += ration(participant, jobs).left if participant else jobs.count()
        if not (counts["done"] or left):
            continue
        recent = mine.filter(finished=True, active_seconds__gt=0).order_by("-id")
        seconds = list(recent.values_list("active_seconds", flat=True)[:_PACE_FROM_UNITS])
        minutes = math.ceil(median(seconds) * left / 60) if seconds and left else None
        progress.append(Progress(kind, counts["done"], left, minutes))
    return progress


def others_hold_work(assessor: Assessor) -> bool:
    """Whether a unit could still come to this assessor, should another leave it unfinished."""
    claims = Task.objects.filter(finished=False, seated=True)
    return not assessor.excluded and any(
        claims.filter(job__in=unclaimed_jobs(assessor, kind).filter(seats__gt=0)).exists()
        for kind in kinds_for(assessor)
    )


def study_progress(study: Study) -> list[Progress]:
    """Seats finished and not yet finished, for rating and comparing."""
    ensure_plan(study)
    progress = []
    finished = Count("tasks", filter=Q(tasks__finished=True, tasks__assessor__excluded=""))
    for kind in (Kind.RATE.value, Kind.COMPARE.value):
        jobs = study.jobs.filter(kind=kind, seats__lt=Job.EVERYONE)
        counts = list(jobs.annotate(done=finished).values_list("done", "seats"))
        if seats := sum(seats for _, seats in counts):
            done = sum(map(min, counts))
            progress.append(Progress(kind, done, seats - done))
    return progress
