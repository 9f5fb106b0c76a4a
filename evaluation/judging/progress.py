"""How far the work has come, for one assessor and for a whole study."""

from dataclasses import dataclass

from django.db.models import Count, Exists, F, OuterRef, Q

from evaluation.judging.assigning import HELD, lapsed_tasks, unclaimed_jobs
from evaluation.judging.planning import refresh_plan
from evaluation.models import Assessor, Item, Kind, Study, Task


@dataclass(frozen=True)
class Progress:
    kind: str
    done: int
    #: For an assessor this is the most that is left, since others may take some of it.
    left: int

    @property
    def total(self) -> int:
        return self.done + self.left


def assessor_progress(assessor: Assessor) -> list[Progress]:
    """Units done and left, for each kind of work that the assessor has any of."""
    progress = []
    for kind in Kind.values:
        mine = assessor.tasks.filter(HELD, kind=kind, job__seats__gt=0).aggregate(
            done=Count("id", filter=Q(finished=True)), open=Count("id", filter=Q(finished=False))
        )
        free = Q(taken__lt=F("seats")) | Q(id__in=lapsed_tasks().values("job"))
        left = mine["open"] + unclaimed_jobs(assessor, kind).filter(free).count()
        if mine["done"] or left:
            progress.append(Progress(kind, mine["done"], left))
    return progress


def others_hold_work(assessor: Assessor) -> bool:
    """Whether a unit could still come to this assessor, should another leave it unfinished."""
    claims = Task.objects.filter(finished=False, seated=True, expires_at__isnull=False)
    return any(
        claims.filter(job__in=unclaimed_jobs(assessor, kind).filter(seats__gt=0)).exists()
        for kind in Kind.values
    )


def previous_task(assessor: Assessor, *, before: Task | None = None) -> str | None:
    """The token of the task that the assessor had before this one, or of their latest."""
    shown = Item.objects.filter(task=OuterRef("pk"))
    tasks = assessor.tasks.filter(Exists(shown), started=True, job__seats__gt=0)
    if before is not None:
        tasks = tasks.filter(kind=before.kind, id__lt=before.pk)
    return tasks.order_by("-id").values_list("token", flat=True).first()


def study_progress(study: Study) -> list[Progress]:
    """Seats finished and not yet finished, for each kind of work that the study has."""
    if study.plan_is_stale:
        with study.locked():
            refresh_plan(study)
    progress = []
    for kind in Kind.values:
        jobs = study.jobs.filter(kind=kind)
        finished = Count("tasks", filter=Q(tasks__finished=True))
        counts = list(jobs.annotate(done=finished).values_list("done", "seats"))
        if seats := sum(seats for _, seats in counts):
            done = sum(map(min, counts))
            progress.append(Progress(kind, done, seats - done))
    return progress


def team_progress(study: Study) -> list[tuple[str, dict[str, int]]]:
    """Each assessor's name, with their finished units of each kind."""
    finished = {
        k: Count("tasks", filter=Q(tasks__kind=k, tasks__finished=True)) for k in Kind.values
    }
    rows = study.assessors.annotate(**finished).values("name", *finished).order_by("id")
    return [(row.pop("name"), dict(row)) for row in rows]
