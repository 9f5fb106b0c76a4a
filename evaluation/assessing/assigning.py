"""Handing out tasks. Seats change hands only under the study's lock, so none is given twice."""

from collections.abc import Collection, Mapping
from datetime import datetime, timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from evaluation.assessing.crowd import quotas
from evaluation.assessing.crowd.allowance import emptiest, ration
from evaluation.assessing.flags import flag_reason
from evaluation.assessing.items import deal
from evaluation.assessing.planning import refresh_plan
from evaluation.assessing.review_plan import open_to
from evaluation.db.prepared import Prepared, insert, update
from evaluation.models import Assessor, Job, Kind, Opinion, Participant, Task

#: A task that its assessor has a right to continue.
HELD = (Q(seated=True) | Q(started=True)) & Q(skipped=False)
_LOOK_AHEAD = 16
_ENDS = ("finished", "skipped")
_STATE = (
    *("seated", "started", "finished", "skipped"),
    *("active_seconds", "expires_at", "shown_from", "sitting"),
)

_task = Prepared(lambda who, token: Task.objects.filter(assessor=who, token=token))
_earlier_task = Prepared(lambda who, job: Task.objects.filter(assessor=who, job=job))
_job = Prepared(lambda pk: Job.objects.filter(pk=pk))
_presence = Prepared(lambda pk: Assessor.objects.filter(pk=pk).values_list("away", "excluded"))
_last_rank = Prepared(
    lambda who, kind: (
        Task.objects.filter(assessor=who, kind=kind).order_by("-id").values_list("job__rank")[:1]
    )
)
_team = Prepared(lambda study: Assessor.objects.team().filter(study=study).values("id"))
_free_after = Prepared(
    lambda who, study, kind, rank: (
        _not_had(who, study, kind)
        .filter(taken__lt=F("seats"), rank__gt=rank)
        .order_by("rank")[:_LOOK_AHEAD]
    )
)
_any_free = Prepared(
    lambda who, study, kind: (
        _not_had(who, study, kind).filter(taken__lt=F("seats")).order_by("rank").values("id")[:1]
    )
)
_any_lapsed = Prepared(lambda now: lapsed_tasks(now).order_by("expires_at").values("id")[:1])
unfinished_tasks = Prepared(
    lambda who: Task.objects.filter(HELD, assessor=who, finished=False, job__seats__gt=0)
)


def find_task(assessor: Assessor, token: str) -> Task | None:
    task = _task.first(assessor.pk, token)
    return task and _attached(task, assessor)


def _attached(task: Task, assessor: Assessor) -> Task:
    [task.job], task.assessor = _job(task.job_id), assessor
    return task


def kinds_for(assessor: Assessor) -> list[str]:
    """The crowd does one kind of work, and only the crowd is surveyed."""
    if participant := Participant.of(assessor):
        return [participant.task]
    return [kind for kind in Kind.values if kind != Kind.SURVEY]


def next_task(assessor: Assessor, kind: str, *, besides: Collection[str] = ()) -> Task | None:
    """The task that the assessor left off at, or else a newly claimed one.

    A page asks for the task `besides` those that it has, to show it with no wait. A paused study
    gives only the task in hand.
    """
    study = assessor.study
    with study.locked():
        note_presence(assessor)
        if study.closed or assessor.excluded or kind not in kinds_for(assessor):
            return None
        if study.paused and besides:
            return None
        refresh_plan(study)
        while task := _task_to_resume(assessor, kind, besides) or _claim(assessor, kind, besides):
            deal(task)
            hold(task)
            if not task.finished:
                return task
    return None


def open_task(task: Task) -> bool:
    """Bring a task up to date for showing. False if it lapsed untouched and went to another."""
    assessor = task.assessor
    with assessor.study.locked():
        refresh_plan(assessor.study)
        task.refresh_from_db(from_queryset=Task.objects.select_related("job", "assessor__study"))
        if not task.job.seats:
            return False
        deal(task)
        hold(task)
    return task.seated or task.started or task.skipped or bool(flag_reason(task))


def note_presence(assessor: Assessor) -> None:
    """Reread the assessor under the lock. One whose units were released is evidently back."""
    if (stored := _presence.first(assessor.pk)) is None:
        raise Assessor.DoesNotExist
    assessor.away, assessor.excluded = stored
    if assessor.away:
        assessor.away = False
        assessor.save(update_fields=["away"])
    if participant := Participant.of(assessor):
        quotas.note_activity(participant)


def hold(task: Task, *, before: Mapping[str, object] = {}) -> None:
    """Save a task that its assessor is active on: renew its claim, or seek a seat for it.

    `before` is what was read under this lock, if the caller has kept it.
    """
    if task.finished:
        task.expires_at = None
    elif task.expires_at is not None:
        task.expires_at = _deadline(task.assessor)
    has_ended = any(getattr(task, name) and before.get(name) is False for name in _ENDS)
    if has_ended and task.assessor.study.paused:
        _release_untouched(besides=task)
    if not task.seated and task.may_be_seated:
        task.seated = _take_seat(task.job_id)
    # Naming a column rewrites its indexes, even if its value stays.
    update(
        task,
        *(name for name in _STATE if name not in before or before[name] != getattr(task, name)),
    )


def _release_untouched(*, besides: Task) -> None:
    """Give back what was only kept ready, so that it isn't taken for the task in hand."""
    tasks = besides.assessor.tasks.filter(seated=True, started=False, finished=False)
    tasks = tasks.exclude(pk=besides.pk)
    Job.objects.filter(id__in=tasks.values("job")).update(taken=F("taken") - 1)
    tasks.update(seated=False)


def keep_claims(assessor: Assessor) -> list[str]:
    """The tokens of the tasks that are still this assessor's to do. Claims near their end go on."""
    tasks, deadline = unfinished_tasks(assessor.pk), _deadline(assessor)
    halfway = deadline - timedelta(minutes=assessor.study.claim_minutes / 2)
    if fading := [t.pk for t in tasks if not t.started and t.expires_at and t.expires_at < halfway]:
        with assessor.study.locked():
            Task.objects.filter(pk__in=fading, expires_at__lt=halfway).update(expires_at=deadline)
    return [task.token for task in tasks if task.started or not assessor.study.paused]


def give_up(task: Task) -> None:
    """Skip a task, so that its seat goes to someone else. The caller saves it."""
    if task.finished:
        return
    if task.seated:
        Job.objects.filter(pk=task.job_id).update(taken=F("taken") - 1)
    task.skipped, task.seated = True, False


def has_had(assessor: int) -> Exists:
    """For a query of jobs."""
    return Exists(
        Task.objects.filter(HELD | Q(skipped=True), job=OuterRef("pk"), assessor=assessor)
    )


def _not_had(assessor: int, study: int, kind: str) -> QuerySet[Job]:
    return Job.objects.filter(~has_had(assessor), study=study, kind=kind)


def unclaimed_jobs(assessor: Assessor, kind: str) -> QuerySet[Job]:
    """The jobs that the assessor could still be given, seats permitting."""
    jobs = _not_had(assessor.pk, assessor.study_id, kind)
    if kind == Kind.SURVEY:
        # Checks are not among them: a participant's ration says which are due.
        given = Opinion.objects.filter(unit=OuterRef("unit"), assessor=assessor)
        stratum = quotas.stratum_of(assessor.participant)
        return jobs.filter(~Exists(given), stratum=stratum, seats__lt=Job.EVERYONE)
    if kind == Kind.REVIEW:
        return open_to(assessor, jobs)
    if kind == Kind.RATE and not _last_rank(assessor.pk, kind):
        # Checks alone would be no work at all, and plain to see.
        real = jobs.filter(seats__lt=Job.EVERYONE)
        return jobs if real.filter(available()).exists() else real
    return jobs


def available() -> Q:
    return Q(taken__lt=F("seats")) | Q(id__in=lapsed_tasks().values("job"))


def _deadline(assessor: Assessor) -> datetime:
    return timezone.now() + timedelta(minutes=assessor.study.claim_minutes)


def lapsed_tasks(now: datetime | None = None) -> QuerySet[Task]:
    """Tasks whose seat another assessor may take, the least loss first."""
    return Task.objects.filter(
        finished=False,
        seated=True,
        expires_at__lte=now or timezone.now(),
        job__taken__lte=F("job__seats"),
    ).order_by("started", "expires_at")


def _take_seat(job_id: int) -> bool:
    if Job.objects.filter(pk=job_id, taken__lt=F("seats")).update(taken=F("taken") + 1):
        return True
    lapsed = lapsed_tasks().filter(job=job_id).first()
    return lapsed is not None and Task.objects.filter(pk=lapsed.pk).update(seated=False) == 1


def _task_to_resume(assessor: Assessor, kind: str, besides: Collection[str]) -> Task | None:
    tasks = [t for t in unfinished_tasks(assessor.pk) if t.kind == kind and t.token not in besides]
    # A task that was reopened has no deadline, and comes last.
    if assessor.study.paused:
        tasks = [task for task in tasks if task.expires_at]
    first = min(tasks, key=lambda t: (t.expires_at is None, not t.started, t.pk), default=None)
    return first and _attached(first, assessor)


def _claim(assessor: Assessor, kind: str, besides: Collection[str]) -> Task | None:
    if assessor.study.paused:
        return None
    open_tasks = [task for token in besides for task in _task(assessor.pk, token)]
    job = _next_in_order(assessor, kind, open_tasks)
    if job is None and (Participant.of(assessor) or _may_be_any_left(assessor, kind)):
        job = _search(assessor, kind, open_tasks)
    if job is None:
        return None
    task = _earlier_task.first(assessor.pk, job.pk) or insert(
        Task(assessor_id=assessor.pk, job_id=job.pk, kind=kind)
    )
    task.job, task.assessor, task.expires_at = job, assessor, timezone.now()
    return task


def _next_in_order(assessor: Assessor, kind: str, open_tasks: list[Task]) -> Job | None:
    """What `_for_team` finds in the usual case, in a tenth of the time: there is plenty left."""
    if Participant.of(assessor) or kind == Kind.REVIEW or not all(t.seated for t in open_tasks):
        return None
    last = _last_rank.first(assessor.pk, kind)
    free = _free_after(assessor.pk, assessor.study_id, kind, last[0]) if last else []
    return free[0] if free and len(free) >= _team.count(assessor.study_id) else None


def _may_be_any_left(assessor: Assessor, kind: str) -> bool:
    """A page that has no unit ready asks again after each save, so "no" must be quick too."""
    return bool(_any_free(assessor.pk, assessor.study_id, kind) or _any_lapsed(timezone.now()))


def _search(assessor: Assessor, kind: str, open_tasks: list[Task]) -> Job | None:
    jobs = unclaimed_jobs(assessor, kind)
    # The others are left out already.
    if lapsed := [task.job_id for task in open_tasks if not task.seated]:
        jobs = jobs.exclude(id__in=lapsed)
    if participant := Participant.of(assessor):
        return _for_crowd(participant, jobs)
    return _for_team(assessor, kind, jobs, open_tasks)


def _for_crowd(participant: Participant, jobs: QuerySet[Job]) -> Job | None:
    study = participant.assessor.study
    if participant.task == Kind.SURVEY:
        quotas.open_stratum(study, quotas.stratum_of(participant))
        quotas.settle_leavers(study)
    if not (due := ration(participant, jobs.filter(available()))).left:
        return None
    if check := due.draw_check():
        return study.jobs.get(unit=check, kind=Kind.SURVEY, stratum="")
    if job := emptiest(jobs.filter(taken__lt=F("seats"))):
        return job
    lapsed = lapsed_tasks().filter(job__in=jobs).first()
    return lapsed.job if lapsed else None


def _for_team(
    assessor: Assessor, kind: str, jobs: QuerySet[Job], open_tasks: list[Task]
) -> Job | None:
    free = jobs.filter(taken__lt=F("seats")).order_by("rank")
    # Searching on from the last claim skips the open jobs that this assessor has already done.
    last = _last_rank.first(assessor.pk, kind)
    job = (last and free.filter(rank__gt=last[0]).first()) or free.first()
    # An idle assessor loses a seat only when there is nothing else to do, so few ever do.
    if job is None and (lapsed := lapsed_tasks().filter(job__in=jobs).first()):
        job = lapsed.job
    return None if job and open_tasks and _would_hoard(assessor, job, free, open_tasks) else job


def _would_hoard(assessor: Assessor, job: Job, free: QuerySet[Job], open_tasks: list[Task]) -> bool:
    """Someone who has only looked at a unit doesn't get a second while others could go without."""
    if any(task.started or task.skipped for task in open_tasks):
        return False
    team = _team.count(assessor.study_id)
    return team > job.seats and free[:team].count() < team
