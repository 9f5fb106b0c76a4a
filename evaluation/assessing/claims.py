"""An assessor's claim on a seat: keeping it, saving it, giving it up and losing it."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from evaluation.assessing.crowd import quotas
from evaluation.db.prepared import Prepared, update
from evaluation.models import Assessor, Job, Participant, Task

#: A task that its assessor has a right to continue.
HELD = (Q(seated=True) | Q(started=True)) & Q(skipped=False)
_ENDS = ("finished", "skipped")
_STATE = (
    *("seated", "started", "finished", "skipped"),
    *("active_seconds", "expires_at", "shown_from", "sitting"),
)

_presence = Prepared(lambda pk: Assessor.objects.filter(pk=pk).values_list("away", "excluded"))
_job_with_seat = Prepared(lambda pk: Job.objects.filter(pk=pk, taken__lt=F("seats")).only("taken"))
last_rank = Prepared(
    lambda who, kind: (
        Task.objects.filter(assessor=who, kind=kind).order_by("-id").values_list("job__rank")[:1]
    )
)
unfinished_tasks = Prepared(
    lambda who: Task.objects.filter(HELD, assessor=who, finished=False, job__seats__gt=0)
)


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


def save_task(task: Task, *, before: Mapping[str, object] = {}) -> None:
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
    """Give back what was only kept ready, so that it isn't taken for the conversation in hand."""
    tasks = besides.assessor.tasks.filter(seated=True, started=False, finished=False)
    give_back(tasks.exclude(pk=besides.pk).exclude(pk__in=open_turns(besides)))


def give_back(tasks: QuerySet[Task]) -> None:
    Job.objects.filter(id__in=tasks.filter(seated=True).values("job")).update(taken=F("taken") - 1)
    tasks.update(seated=False)


def open_turns(task: Task) -> QuerySet[Task]:
    """The turns of the task's conversation that its assessor has still to do, in their order."""
    if task.job.conversation is None:
        return Task.objects.none()
    jobs = Job.objects.filter(conversation=task.job.conversation, kind=task.kind, seats__gt=0)
    tasks = Task.objects.filter(HELD, job__in=jobs, assessor=task.assessor_id, finished=False)
    return tasks.order_by("job__rank")


def keep_claims(assessor: Assessor) -> list[str]:
    """The tokens of the tasks that are still this assessor's to do. Claims near their end go on."""
    tasks, deadline = unfinished_tasks(assessor.pk), _deadline(assessor)
    halfway = deadline - timedelta(minutes=assessor.study.claim_minutes / 2)
    if fading := [t.pk for t in tasks if not t.started and t.expires_at and t.expires_at < halfway]:
        with assessor.study.locked():
            Task.objects.filter(pk__in=fading, expires_at__lt=halfway).update(expires_at=deadline)
    return [task.token for task in tasks if task.started or not assessor.study.paused]


def skip_task(task: Task) -> None:
    """Skip a task and the rest of its conversation, so that their seats go to someone else.

    The caller saves it.
    """
    if task.finished:
        return
    if rest := list(open_turns(task).filter(started=False).exclude(pk=task.pk)):
        give_back(turns := Task.objects.filter(pk__in=[turn.pk for turn in rest]))
        turns.update(skipped=True)
    if task.seated:
        Job.objects.filter(pk=task.job_id).update(taken=F("taken") - 1)
    task.skipped, task.seated = True, False


def has_had(assessor: int) -> Exists:
    """A filter for the jobs that the assessor holds, has done or has skipped."""
    return Exists(
        Task.objects.filter(HELD | Q(skipped=True), job=OuterRef("pk"), assessor=assessor)
    )


def has_free_seat() -> Q:
    """A filter for the jobs with a seat that is free, or whose claim has lapsed."""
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
    """Take a free seat, or else a lapsed one. The caller holds the study's lock."""
    if job := _job_with_seat.first(job_id):
        job.taken += 1
        update(job, "taken")
        return True
    lapsed = lapsed_tasks().filter(job=job_id).first()
    return lapsed is not None and Task.objects.filter(pk=lapsed.pk).update(seated=False) == 1
