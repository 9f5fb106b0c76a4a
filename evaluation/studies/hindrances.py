"""What holds up a study's remaining work, or its next look."""

from dataclasses import dataclass, field

from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone

from evaluation.assessing.claims import has_had
from evaluation.assessing.kinds.review_progress import review_progress
from evaluation.models import Assessor, Job, Kind, Stopping, Study, Task, Unit
from evaluation.studies.looks import awaited_jobs
from evaluation.studies.progress import can_take, present_team, with_work_left


@dataclass(frozen=True)
class Hindrances:
    #: How many more assessors it takes to fill every seat, and those of the units nobody skipped.
    lacking: int = 0
    lacking_without_skips: int = 0
    #: Whether fewer assessors for each unit would leave less to do.
    could_lower: bool = False
    #: The units that nobody has finished, and that the whole team has skipped.
    skipped: list[Unit] = field(default_factory=list)
    #: Those who hold a seat and can't come to finish it.
    holders: list[Assessor] = field(default_factory=list)
    #: Those who have work left, if others have none.
    last_at_work: list[Assessor] = field(default_factory=list)


def hindrances(study: Study, kind: str) -> Hindrances:
    """What holds up a kind of task that a team can do. Call `study_progress` first."""
    team = list(present_team(study))
    jobs = with_work_left(study.jobs.filter(kind=kind), study, kind)
    takers = [person for person in team if can_take(person, kind)]
    last = takers if len(takers) < len(team) else []
    claims = _claims(jobs).exclude(expires_at__lte=timezone.now())
    holders = study.assessors.filter(participant=None, pk__in=claims.values("assessor"))
    absent = [person for person in holders.order_by("id") if person not in team]
    if kind == Kind.REVIEW:
        lacking = review_progress(study, team).reviewers_lacking
        return Hindrances(lacking, holders=absent, last_at_work=last)

    of_team = Q(tasks__assessor__in=present_team(study))
    counts = jobs.annotate(
        done=Count("tasks", filter=Q(tasks__finished=True, tasks__assessor__excluded="")),
        ended=Count("tasks", filter=of_team & (Q(tasks__finished=True) | Q(tasks__skipped=True))),
        skips=Count("tasks", filter=of_team & Q(tasks__skipped=True)),
    )
    rows = counts.annotate(lacking=F("seats") - F("done") + F("ended") - len(team))
    short = list(rows.filter(lacking__gt=0).values("unit", "lacking", "done", "skips"))
    refused = [row["unit"] for row in short if not row["done"] and 0 < row["skips"] == len(team)]
    return Hindrances(
        lacking=max((row["lacking"] for row in short), default=0),
        lacking_without_skips=max((row["lacking"] for row in short if not row["skips"]), default=0),
        could_lower=any(row["done"] or row["skips"] < len(team) for row in short),
        skipped=list(study.units.filter(pk__in=refused).order_by("id")),
        holders=absent,
        last_at_work=last,
    )


@dataclass(frozen=True)
class HeldUpLook:
    """The next look waits, while tasks that it might have spared are being done."""

    tasks_ahead: int
    units: list[str]
    #: Those who hold one of these units, or who could still take one.
    people: list[Assessor]


def held_up_look(study: Study) -> HeldUpLook | None:
    """None unless work has run ahead of the next look. Call `study_progress` first."""
    stopping = Stopping.of(study)
    if stopping is None or stopping.rate_everything or study.look_rank is None:
        return None
    later = study.jobs.filter(
        kind=stopping.kind, seats__range=(1, Job.EVERYONE - 1), rank__gt=study.look_rank
    )
    ahead = Task.objects.filter(job__in=later, finished=True, assessor__excluded="").count()
    jobs = study.jobs.filter(pk__in=awaited_jobs(stopping).values("pk"))
    if not ahead or not (units := list(jobs.order_by("rank").values_list("unit__key", flat=True))):
        return None
    free = jobs.filter(taken__lt=F("seats"))
    able = [p.pk for p in present_team(study) if free.filter(~has_had(p.pk)).exists()]
    awaited = Q(pk__in=able) | Q(pk__in=_claims(jobs).values("assessor"), participant=None)
    return HeldUpLook(ahead, units, list(study.assessors.filter(awaited).order_by("id")))


def _claims(jobs: QuerySet[Job]) -> QuerySet[Task]:
    return Task.objects.filter(job__in=jobs, seated=True, finished=False)
