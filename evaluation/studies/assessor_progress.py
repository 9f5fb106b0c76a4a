"""How far one assessor has come, as their desk shows it."""

import math
from collections import Counter
from dataclasses import dataclass
from statistics import median

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from evaluation.assessing.assigning import kinds_for, unclaimed_jobs
from evaluation.assessing.claims import has_free_seat, has_had, lapsed_tasks, unfinished_tasks
from evaluation.assessing.crowd.allowance import allowance_of
from evaluation.assessing.kinds import KINDS
from evaluation.assessing.scope import has_stopped
from evaluation.db.prepared import Prepared
from evaluation.models import Assessor, Job, Participant, Task

_PACE_FROM_UNITS = 20


@dataclass(frozen=True)
class Progress:
    kind: str
    done: int
    #: The most that is left, since others may take some of it.
    left: int
    #: How long that would take at the assessor's recent pace, once they have one.
    minutes_left: int | None = None

    @property
    def total(self) -> int:
        return self.done + self.left

    @property
    def text(self) -> str:
        """The count as the desk shows it. Empty for preliminary work that is done."""
        kind = KINDS[self.kind]
        if kind.is_preliminary and not self.left:
            return ""
        return kind.progress_text % {"done": self.done, "total": self.total}

    @property
    def hours(self) -> int:
        return (self.minutes_left or 0) // 60

    @property
    def minutes(self) -> int:
        return (self.minutes_left or 0) % 60


def _tasks(who: int, kind: str) -> QuerySet[Task]:
    return Task.objects.filter(assessor=who, kind=kind)


def _open_jobs(study: int, kind: str) -> QuerySet[Job]:
    return Job.objects.filter(study=study, kind=kind, stratum="", taken__lt=F("seats"))


# Each of these is counted in an index, or starts from a few rows, so none slows as a study grows.
_has_jobs = Prepared(
    lambda study, kind: Job.objects.filter(study=study, kind=kind).values("id")[:1]
)
_finished = Prepared(lambda who, kind: _tasks(who, kind).filter(finished__in=[True]).values("id"))
_finished_but_dropped = Prepared(
    lambda who, study, kind: Job.objects.filter(
        Exists(_tasks(who, kind).filter(job=OuterRef("pk"), finished=True)),
        study=study,
        kind=kind,
        seats=0,
    ).values("id")
)
_paces = Prepared(
    lambda who, kind: (
        _tasks(who, kind)
        .filter(finished=True, active_seconds__gt=0, job__seats__gt=0)
        .order_by("-id")
        .values_list("active_seconds", flat=True)[:_PACE_FROM_UNITS]
    )
)
_open = Prepared(lambda study, kind: _open_jobs(study, kind).values("id"))
_begun_and_had = Prepared(
    lambda who, study, kind: _open_jobs(study, kind).filter(has_had(who), taken__gt=0).values("id")
)
_empty_but_had = Prepared(
    lambda who, kind: (
        _tasks(who, kind)
        .filter(Q(started=True) | Q(skipped=True), seated=False, job__taken=0, job__seats__gt=0)
        .values("id")
    )
)
_full_but_lapsed = Prepared(
    lambda who, now: Job.objects.filter(
        ~has_had(who), id__in=lapsed_tasks(now).values("job"), taken=F("seats")
    ).values_list("study", "kind")
)


def _could_claim(assessor: Assessor, kind: str, *, has_begun: bool) -> int:
    who, study = assessor.pk, assessor.study_id
    if has_stopped(assessor.study, kind):
        return 0
    if participant := Participant.of(assessor):
        free = unclaimed_jobs(assessor, kind).filter(has_free_seat())
        return allowance_of(participant, free).left
    if KINDS[kind].restricts_seats or not has_begun:
        return unclaimed_jobs(assessor, kind).filter(has_free_seat()).count()
    had = _begun_and_had.count(who, study, kind) + _empty_but_had.count(who, kind)
    lapsed = sum(tuple(job) == (study, kind) for job in _full_but_lapsed(who, timezone.now()))
    return _open.count(study, kind) - had + lapsed


def assessor_progress(assessor: Assessor) -> list[Progress]:
    """Units done and left, for each kind of work that the assessor has any of."""
    progress, who, study = [], assessor.pk, assessor.study_id
    held = Counter(task.kind for task in unfinished_tasks(who))
    for kind in (kind for kind in kinds_for(assessor) if _has_jobs(study, kind)):
        done, left = _finished.count(who, kind) - _finished_but_dropped.count(who, study, kind), 0
        if not (assessor.excluded or assessor.study.closed):
            left = held[kind] + _could_claim(assessor, kind, has_begun=bool(done or held[kind]))
        if done or left:
            seconds = _paces(who, kind) if left else []
            minutes = math.ceil(median(seconds) * left / 60) if seconds else None
            progress.append(Progress(kind, done, left, minutes))
    return progress


def others_hold_work(assessor: Assessor) -> bool:
    """Whether a unit could still come to this assessor, should another leave it unfinished."""
    claims = Task.objects.filter(finished=False, seated=True)
    return not assessor.excluded and any(
        claims.filter(job__in=unclaimed_jobs(assessor, kind).filter(seats__gt=0)).exists()
        for kind in kinds_for(assessor)
    )
