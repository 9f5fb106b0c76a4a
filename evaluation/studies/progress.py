"""Where a study's work stands: the table `progress`, and who could take what remains."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum, auto

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from evaluation.assessing.assigning import unclaimed_jobs
from evaluation.assessing.claims import HELD, has_free_seat
from evaluation.assessing.planning import ensure_plan
from evaluation.assessing.scope import answer_gaps
from evaluation.models import (
    Assessor,
    Call,
    Crowd,
    Drafting,
    Job,
    Kind,
    Review,
    Stopping,
    Study,
    Task,
    Unit,
)
from evaluation.models.rounds import units_awaiting_answers
from evaluation.reports.work_counts import WorkCount, count_work, invited
from evaluation.studies.looks import prepare_results
from evaluation.tables.table import Table

COLUMNS = ("kind", "wanted", "done", "remaining", "state")


class State(StrEnum):
    NOT_STARTED = auto()
    UNDER_WAY = auto()
    #: Work remains, and nobody who is invited can take it. Or a first look waits for answers.
    STALLED = auto()
    FINISHED = auto()
    CLOSED_EARLY = auto()


@dataclass(frozen=True)
class KindProgress(WorkCount):
    state: State


def study_progress(study: Study) -> list[KindProgress]:
    """A row for each kind of task that the study uses. `hindrances` says what holds one up."""
    if _drafts(study).exists():
        ensure_plan(study)
    prepare_results(study)
    counts = count_work(study)
    if (reviews := _count_reviews(study)).wanted:
        counts.append(reviews)
    rows = [KindProgress(**vars(count), state=_state(study, count)) for count in counts]
    if (stopping := Stopping.of(study)) and answer_gaps(stopping):
        return _waiting_for_answers(study, stopping.kind, rows)
    if not rows and units_awaiting_answers(study):
        # A round has no tasks until its new answers come, and must not pass for finished.
        kind = Kind.RATE if study.assessors_per_unit else Kind.COMPARE
        return [KindProgress(kind.value, 0, 0, State.NOT_STARTED)]
    return rows


def _waiting_for_answers(study: Study, kind: str, rows: list[KindProgress]) -> list[KindProgress]:
    """The rows, with the work that answers the question never finished."""
    state = State.UNDER_WAY if is_generating(study) else State.STALLED
    by_kind = {row.kind: row for row in rows}
    if not (row := by_kind.get(kind)) or not row.remaining:
        done = row.done if row else 0
        by_kind[kind] = KindProgress(kind, done, 0, State.CLOSED_EARLY if study.closed else state)
    return list(by_kind.values())


def is_generating(study: Study) -> bool:
    last = study.runs.filter(purpose="answers").order_by("id").last()
    return bool(last and last.is_active) or Call.live(study).exists()


def progress_table(study: Study) -> Table:
    rows = study_progress(study)
    return Table(COLUMNS, [(r.kind, r.wanted, r.done, r.remaining, r.state.value) for r in rows])


def present_team(study: Study) -> QuerySet[Assessor]:
    """Those who can be expected: invited, not excluded, and not known to have left."""
    return invited(study).filter(excluded="", away=False).order_by("id")


def with_work_left(jobs: QuerySet[Job], study: Study, kind: str) -> QuerySet[Job]:
    """Narrow jobs of this kind to those that have tasks remaining."""
    if kind == Kind.REVIEW:
        return jobs.filter(unit__in=_drafts(study))
    finished = Task.objects.filter(job=OuterRef("pk"), finished=True, assessor__excluded="")
    done = finished.values("job").annotate(count=Count("id")).values("count")
    return jobs.filter(seats__gt=Coalesce(Subquery(done), 0), seats__lt=Job.EVERYONE)


def can_take(assessor: Assessor, kind: str) -> bool:
    """Whether the desk would give the assessor a remaining task, to begin or to finish."""
    study, held = assessor.study, assessor.tasks.filter(HELD, kind=kind, finished=False)
    if study.paused:
        offers = [Job.objects.filter(pk__in=held.exclude(expires_at=None).values("job"))]
    else:
        free = unclaimed_jobs(assessor, kind).filter(has_free_seat())
        offers = [Job.objects.filter(pk__in=held.values("job")), free]
    return any(with_work_left(jobs, study, kind).exists() for jobs in offers)


def _drafts(study: Study) -> QuerySet[Unit]:
    """The drafts that wait for a reviewer, and not only for the lead to release them."""
    passed = Drafting.of(study).passed_drafts()
    return study.units.filter(role=Unit.Role.DRAFT).exclude(pk__in=passed)


def _count_reviews(study: Study) -> WorkCount:
    """A draft wants the rounds that it has still to pass, which a rejection would cut short."""
    reviews, drafts = Review.objects.filter(unit__study=study), _drafts(study)
    passed = Counter(reviews.counted().filter(unit__in=drafts).values_list("unit", flat=True))
    rounds = Drafting.of(study).rounds
    remaining = sum(max(rounds - passed[pk], 1) for pk in drafts.values_list("pk", flat=True))
    return WorkCount(Kind.REVIEW.value, reviews.count(), remaining)


def _state(study: Study, count: WorkCount) -> State:
    if not count.remaining:
        return State.FINISHED
    if study.closed:
        return State.CLOSED_EARLY
    kind, tasks = count.kind, Task.objects.filter(job__study=study, job__kind=count.kind)
    is_begun = count.done or tasks.filter(Q(started=True) | Q(skipped=True)).exists()
    team = [] if kind == Kind.SURVEY else list(present_team(study))
    is_public = Crowd.objects.filter(study=study, task=kind, open=True).exists()
    in_crowds_hands = tasks.filter(
        assessor__participant__isnull=False,
        seated=True,
        finished=False,
        expires_at__gt=timezone.now(),
    )
    if (
        (is_public and not study.paused)
        or any(can_take(person, kind) for person in team)
        or in_crowds_hands.exists()
    ):
        return State.UNDER_WAY if is_begun else State.NOT_STARTED
    return State.STALLED if is_begun or team or is_public else State.NOT_STARTED
