"""Handing out tasks. Seats change hands only under the study's lock, so none is given twice."""

from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from evaluation.judging.dealing import deal
from evaluation.judging.planning import refresh_plan
from evaluation.models import Assessor, Job, Study, Task

#: A task that its assessor has a right to continue.
HELD = Q(seated=True) | Q(started=True)


def next_task(assessor: Assessor, kind: str) -> Task | None:
    """The task that the assessor left off at, or else a newly claimed one."""
    study = assessor.study
    with study.locked():
        refresh_plan(study)
        while task := _task_to_resume(assessor, kind) or _task_to_claim(assessor, kind):
            deal(task)
            hold(task, study)
            if not task.finished:
                return task
    return None


def open_task(task: Task) -> bool:
    """Bring a task up to date for showing. False if it lapsed untouched and went to another."""
    study = task.assessor.study
    with study.locked():
        refresh_plan(study)
        task.refresh_from_db(from_queryset=Task.objects.select_related("job", "assessor__study"))
        if not task.job.seats:
            return False
        deal(task)
        hold(task, study)
    return task.seated or task.started


def hold(task: Task, study: Study) -> None:
    """Save a task that its assessor is active on: renew its claim, or seek a seat for it."""
    if task.finished:
        task.expires_at = None
    elif task.expires_at is not None:
        task.expires_at = timezone.now() + timedelta(minutes=study.claim_minutes)
    if not task.seated:
        task.seated = _take_seat(task.job_id)
    task.save()


def unclaimed_jobs(assessor: Assessor, kind: str) -> QuerySet[Job]:
    """The jobs that the assessor could still be given, seats permitting."""
    mine = Task.objects.filter(HELD, job=OuterRef("pk"), assessor=assessor)
    return Job.objects.filter(~Exists(mine), study=assessor.study_id, kind=kind)


def lapsed_tasks() -> QuerySet[Task]:
    """Tasks whose seat another assessor may take."""
    return Task.objects.filter(
        finished=False,
        seated=True,
        expires_at__lte=timezone.now(),
        job__taken__lte=F("job__seats"),
    )


def _take_seat(job_id: int) -> bool:
    if Job.objects.filter(pk=job_id, taken__lt=F("seats")).update(taken=F("taken") + 1):
        return True
    lapsed = lapsed_tasks().filter(job=job_id).order_by("started", "expires_at").first()
    return lapsed is not None and Task.objects.filter(pk=lapsed.pk).update(seated=False) == 1


def _task_to_resume(assessor: Assessor, kind: str) -> Task | None:
    tasks = assessor.tasks.filter(HELD, kind=kind, finished=False, job__seats__gt=0)
    return tasks.select_related("job").order_by(F("expires_at").desc(nulls_last=True), "id").first()


def _task_to_claim(assessor: Assessor, kind: str) -> Task | None:
    jobs = unclaimed_jobs(assessor, kind)
    free = jobs.filter(taken__lt=F("seats")).order_by("rank")
    # Searching on from the last claim skips the open jobs that this assessor has already done.
    last = assessor.tasks.filter(kind=kind).order_by("-id").values_list("job__rank").first()
    job = (last and free.filter(rank__gt=last[0]).first()) or free.first()
    if job is None:
        # An idle assessor loses a seat only when there is nothing else to do, so few ever do.
        lapsed = lapsed_tasks().filter(job__in=jobs).order_by("started", "expires_at").first()
        if lapsed is None:
            return None
        job = lapsed.job
    task = Task.objects.get_or_create(job=job, assessor=assessor, kind=kind)[0]
    task.expires_at = timezone.now()
    return task
