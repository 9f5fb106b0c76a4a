"""What holds up a study's remaining work, or its next look."""

from dataclasses import dataclass, field

from django.db.models import Count, F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from evaluation.assessing.claims import has_had
from evaluation.assessing.kinds.review_progress import review_progress
from evaluation.assessing.scope import AnswerGap, answer_gaps
from evaluation.models import Assessor, Crowd, Job, Kind, Stopping, Study, Task, Unit
from evaluation.studies.design.stopping_settings import design_problem
from evaluation.studies.looks import awaited_jobs
from evaluation.studies.progress import can_take, is_generating, present_team, with_work_left
from evaluation.text import listed, quoted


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


def why_no_look(study: Study) -> str:
    """Why waiting won't bring the next look, if it won't. Call `study_progress` first."""
    if (stopping := Stopping.of(study)) is None:
        return ""
    if gaps := answer_gaps(stopping):
        return "" if is_generating(study) else " ".join(map(gap_sentence, gaps))
    if study.look_rank is None:
        return ""
    if problem := design_problem(stopping):
        return problem.sentence or problem.cause
    if study.paused:
        return _("The study is paused. Assessors get no further units until you resume it.")
    if not (units := _units_beyond_reach(stopping)):
        return ""
    needs = (
        _("The next look needs votes on more units: %(count)s (%(units)s).")
        if stopping.kind == Kind.COMPARE
        else _("The next look needs ratings of more units: %(count)s (%(units)s).")
    )
    needs %= {"count": f"{len(units):,}", "units": listed(units, most=5)}
    return f"{needs} " + _(
        "Too few assessors are invited to complete them. Invite more, or upload the judgments."
    )


def gap_sentence(gap: AnswerGap) -> str:
    sentence = _(
        "The first look waits, because %(system)s has no answer on %(lacking)s of %(answered)s "
        "units (%(units)s), which is more than a tenth."
    ) % {
        "system": quoted(gap.system),
        "lacking": f"{gap.lacking:,}",
        "answered": f"{gap.answered:,}",
        "units": listed(gap.keys, most=5),
    }
    remedy = (
        _("Add the answers, with an empty text where it failed, or retire those units.")
        if gap.is_baseline
        else _(
            "Add the answers, with an empty text where it failed, retire those units, or remove "
            "the system."
        )
    )
    return f"{sentence} {remedy}"


def _units_beyond_reach(stopping: Stopping) -> list[str]:
    """Those that the next look waits for, and that all who can be expected would leave short."""
    study = stopping.study
    if Crowd.objects.filter(study=study, task=stopping.kind, open=True).exists():
        return []
    team = present_team(study)
    held = Q(tasks__assessor__participant__isnull=False, tasks__expires_at__gt=timezone.now())
    of_others = Q(tasks__assessor__excluded="") & ~Q(tasks__assessor__in=team)
    filled = of_others & (Q(tasks__finished=True) | Q(tasks__skipped=True) | held)
    jobs = study.jobs.filter(pk__in=awaited_jobs(stopping).values("pk"))
    short = jobs.annotate(filled=Count("tasks", filter=filled))
    short = short.filter(filled__lt=F("seats") - team.count())
    return list(short.order_by("rank").values_list("unit__key", flat=True))


def _claims(jobs: QuerySet[Job]) -> QuerySet[Task]:
    return Task.objects.filter(job__in=jobs, seated=True, finished=False)
