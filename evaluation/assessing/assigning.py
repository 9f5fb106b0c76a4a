"""Handing out tasks. Seats change hands only under the study's lock, so none is given twice."""

from collections.abc import Collection

from django.db.models import F, QuerySet
from django.utils import timezone

from evaluation.assessing.claims import (
    has_free_seat,
    has_had,
    keep_claims,
    lapsed_tasks,
    last_rank,
    note_presence,
    open_turns,
    save_task,
    unfinished_tasks,
)
from evaluation.assessing.crowd.allowance import allowance_of, emptiest_job
from evaluation.assessing.flags import flag_reason
from evaluation.assessing.kinds import KINDS
from evaluation.assessing.planning import refresh_plan
from evaluation.assessing.scope import has_stopped, waits_for_votes
from evaluation.db.prepared import Prepared, insert
from evaluation.models import Assessor, Job, Kind, Participant, Task

_LOOK_AHEAD = 16

_task = Prepared(lambda who, token: Task.objects.filter(assessor=who, token=token))
_earlier_task = Prepared(lambda who, job: Task.objects.filter(assessor=who, job=job))
_job = Prepared(lambda pk: Job.objects.filter(pk=pk))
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


def find_task(assessor: Assessor, token: str) -> Task | None:
    task = _task.first(assessor.pk, token)
    return task and _with_job(task, assessor)


def _with_job(task: Task, assessor: Assessor) -> Task:
    [task.job], task.assessor = _job(task.job_id), assessor
    return task


def kinds_for(assessor: Assessor) -> list[str]:
    """The kinds of task that the assessor may get, in their order. A participant does only one."""
    if participant := Participant.of(assessor):
        return [participant.task]
    kinds = [kind.name for kind in KINDS.values() if kind.is_for_team]
    if waits_for_votes(assessor.study):
        kinds.sort(key=lambda kind: kind not in (Kind.PRACTICE, Kind.COMPARE))
    return kinds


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
            KINDS[task.kind].update_items(task)
            save_task(task)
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
        KINDS[task.kind].update_items(task)
        save_task(task)
    return task.seated or task.started or task.skipped or bool(flag_reason(task))


def _not_had(assessor: int, study: int, kind: str) -> QuerySet[Job]:
    return Job.objects.filter(~has_had(assessor), study=study, kind=kind)


def unclaimed_jobs(assessor: Assessor, kind: str) -> QuerySet[Job]:
    """The jobs that the assessor could still be given, seats permitting."""
    if has_stopped(assessor.study, kind):
        return Job.objects.none()
    return KINDS[kind].open_jobs(assessor, _not_had(assessor.pk, assessor.study_id, kind))


def _task_to_resume(assessor: Assessor, kind: str, besides: Collection[str]) -> Task | None:
    tasks = [t for t in unfinished_tasks(assessor.pk) if t.kind == kind and t.token not in besides]
    # A task that was reopened has no deadline, and comes last.
    if assessor.study.paused:
        tasks = [task for task in tasks if task.expires_at]
    first = min(tasks, key=lambda t: (t.expires_at is None, not t.started, t.pk), default=None)
    if first is None or _with_job(first, assessor).job.conversation is None:
        return first
    turns = open_turns(first)
    # A page without its script has nothing else that keeps the later turns from lapsing.
    keep_claims(assessor)
    return _with_job(turns.filter(pk__in=[task.pk for task in tasks])[0], assessor)


def _claim(assessor: Assessor, kind: str, besides: Collection[str]) -> Task | None:
    if assessor.study.paused or has_stopped(assessor.study, kind):
        return None
    open_tasks = [task for token in besides for task in _task(assessor.pk, token)]
    job = _next_in_order(assessor, kind, open_tasks)
    if job is None and (Participant.of(assessor) or _may_be_any_left(assessor, kind)):
        job = _search(assessor, kind, open_tasks)
    if job is None:
        return None
    jobs = [job] if job.conversation is None else _free_turns(assessor, job, open_tasks)
    task, *later = (_task_for(assessor, turn) for turn in jobs)
    for turn in later:
        save_task(turn)
    return task


def _free_turns(assessor: Assessor, job: Job, open_tasks: list[Task]) -> list[Job]:
    """The turns of the job's conversation that the assessor can have, in their order."""
    free = unclaimed_jobs(assessor, job.kind).filter(has_free_seat())
    turns = free.filter(conversation=job.conversation).order_by("rank")
    turns = turns.exclude(id__in=[task.job_id for task in open_tasks])
    if participant := Participant.of(assessor):
        turns = turns[: allowance_of(participant, free).questions_left]
    return list(turns) or [job]


def _task_for(assessor: Assessor, job: Job) -> Task:
    task = _earlier_task.first(assessor.pk, job.pk) or insert(
        Task(assessor_id=assessor.pk, job_id=job.pk, kind=job.kind)
    )
    task.job, task.assessor, task.expires_at = job, assessor, timezone.now()
    return task


def _next_in_order(assessor: Assessor, kind: str, open_tasks: list[Task]) -> Job | None:
    """The job that `_search` finds while plenty are left, in a tenth of the time."""
    is_special = Participant.of(assessor) or KINDS[kind].restricts_seats
    if (
        is_special
        or assessor.study.look_rank is not None
        or not all(task.seated for task in open_tasks)
    ):
        return None
    last = last_rank.first(assessor.pk, kind)
    free = _free_after(assessor.pk, assessor.study_id, kind, last[0]) if last else []
    return free[0] if free and len(free) >= _team.count(assessor.study_id) else None


def _may_be_any_left(assessor: Assessor, kind: str) -> bool:
    """Whether a search could find a job. A page without a next unit asks after each save."""
    return bool(_any_free(assessor.pk, assessor.study_id, kind) or _any_lapsed(timezone.now()))


def _search(assessor: Assessor, kind: str, open_tasks: list[Task]) -> Job | None:
    jobs = unclaimed_jobs(assessor, kind)
    # The others are left out already.
    if lapsed := [task.job_id for task in open_tasks if not task.seated]:
        jobs = jobs.exclude(id__in=lapsed)
    if participant := Participant.of(assessor):
        return _find_for_crowd(participant, jobs)
    return _find_for_team(assessor, kind, jobs, open_tasks)


def _find_for_crowd(participant: Participant, jobs: QuerySet[Job]) -> Job | None:
    KINDS[participant.task].prepare_seats(participant)
    if not (due := allowance_of(participant, jobs.filter(has_free_seat()))).left:
        return None
    if check := due.draw_check():
        return Job.objects.get(unit=check, kind=participant.task, stratum="")
    look_rank = participant.assessor.study.look_rank
    if participant.task == Kind.COMPARE and look_rank is not None:
        return _find_for_look(jobs, look_rank)
    if job := emptiest_job(jobs.filter(taken__lt=F("seats"))):
        return job
    lapsed = lapsed_tasks().filter(job__in=jobs).first()
    return lapsed.job if lapsed else None


def _find_for_team(
    assessor: Assessor, kind: str, jobs: QuerySet[Job], open_tasks: list[Task]
) -> Job | None:
    free = jobs.filter(taken__lt=F("seats")).order_by("rank")
    if (look_rank := assessor.study.look_rank) is not None:
        job = _find_for_look(jobs, look_rank)
    else:
        # Searching on from the last claim skips the open jobs that this assessor has already done.
        last = last_rank.first(assessor.pk, kind)
        job = (last and free.filter(rank__gt=last[0]).first()) or free.first()
    # An idle assessor loses a seat only when there is nothing else to do, so few ever do.
    if job is None and (lapsed := lapsed_tasks().filter(job__in=jobs).first()):
        job = lapsed.job
    return None if job and open_tasks and _would_hoard(assessor, job, free, open_tasks) else job


def _find_for_look(jobs: QuerySet[Job], look_rank: int) -> Job | None:
    """The earliest free job. Before one that the next look doesn't need comes a lapsed claim."""
    job = jobs.filter(taken__lt=F("seats")).order_by("rank").first()
    if job and job.rank <= look_rank:
        return job
    needed = jobs.filter(rank__lte=look_rank) if job else jobs
    lapsed = lapsed_tasks().filter(job__in=needed).first()
    return lapsed.job if lapsed else job


def _would_hoard(assessor: Assessor, job: Job, free: QuerySet[Job], open_tasks: list[Task]) -> bool:
    """Whether someone who has only looked at a unit would get a second that others need."""
    if any(task.started or task.skipped for task in open_tasks):
        return False
    team = _team.count(assessor.study_id)
    return team > job.seats and free[:team].count() < team
