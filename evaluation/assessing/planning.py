"""Turning a study's design and data into jobs with seats.

Whatever changes a study only marks its plan stale. The plan is made again here, before the next
task is handed out, so handing out itself is a lookup in an index.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Count, Exists, F, OuterRef, QuerySet
from django.utils import timezone

from evaluation.assessing.crowd.quotas import plan_survey
from evaluation.assessing.inherited_ratings import inherit_loaded
from evaluation.assessing.items import deal, rated_answers
from evaluation.assessing.own_names import find_own_names
from evaluation.assessing.pairing import plan_pairs
from evaluation.assessing.review_plan import plan_reviews
from evaluation.models import Item, Job, Kind, Pair, Pairwise, Preference, Rating, Study, Task, Unit
from evaluation.seeded_random import DRAWS, draw

#: Counts by unit id and assessor id.
_ByAssessor = Counter[tuple[int, int]]


@dataclass(frozen=True)
class _Work:
    """One kind of work. Keys are unit ids, or (unit id, assessor id)."""

    kind: Kind
    seats: Mapping[int, int]
    #: How many answers or pairs a unit has, and how many judgments each of them takes.
    things: Mapping[int, int]
    judgments_each: int
    judged: Mapping[tuple[int, int], int]
    #: How many of the things each task has been dealt, by task id.
    dealt: Mapping[int, int]
    #: The places in the order that are not left to chance.
    ranks: Mapping[int, int] = field(default_factory=dict)
    #: Where loaded ratings have just been passed on to identical answers.
    inherited: Collection[tuple[int, int]] = ()


def ensure_plan(study: Study) -> None:
    if study.plan_is_stale:
        with study.locked():
            refresh_plan(study)


def ensure_inherited(study: Study) -> None:
    """Pass ratings on to identical answers, so that figures don't depend on when they are read.

    A study that was only loaded needs no plan for that, and its first takes long to make.
    """
    if not study.plan_is_stale:
        return
    with study.locked():
        if study.jobs.exists():
            refresh_plan(study)
        else:
            for kind in (Kind.PRACTICE, Kind.RATE):
                _inherit_and_count(study, kind)


def refresh_plan(study: Study) -> None:
    """Must be called under the study's lock."""
    if not study.plan_is_stale:
        return
    find_own_names(study)
    rating = (_rating_work(study, kind) for kind in (Kind.PRACTICE, Kind.RATE))
    for work in (*rating, _comparing_work(study)):
        jobs = _plan_jobs(study, work)
        _reconcile_tasks(study, work, jobs)
    plan_survey(study)
    plan_reviews(study)
    study.plan_is_stale = False
    study.save(update_fields=["plan_is_stale"])


def _counts(rows: QuerySet, by: str) -> dict[int, int]:
    return dict(rows.order_by().values_list(by).annotate(count=Count("id")))


def _counts_by_assessor(rows: QuerySet, unit: str) -> dict[tuple[int, int], int]:
    counted = rows.order_by().values_list(unit, "assessor").annotate(count=Count("id"))
    return {(unit_id, assessor): count for unit_id, assessor, count in counted}


def _inherit_and_count(study: Study, kind: Kind) -> tuple[dict[int, int], _ByAssessor, _ByAssessor]:
    """Pass on loaded ratings. Returns the counts of the answers, the ratings and the new ones."""
    answers = rated_answers(kind).filter(unit__study=study)
    things = _counts(answers, "unit")
    judged = Counter(_counts_by_assessor(Rating.objects.filter(answer__in=answers), "answer__unit"))
    criteria = study.criteria.count()
    unfinished = {unit for (unit, _), count in judged.items() if count < things[unit] * criteria}
    inherited = inherit_loaded(answers, sorted(unfinished) if study.assessors_per_unit else [])
    return things, judged + inherited, inherited


def _rating_work(study: Study, kind: Kind) -> _Work:
    things, judged, inherited = _inherit_and_count(study, kind)
    shown = Item.answers.through.objects.filter(item__task__job__study=study, item__task__kind=kind)
    seats: dict[int, int] = {}
    if kind == Kind.PRACTICE:
        ranks = {unit: unit for unit in things}
    else:
        seats, ranks = _rating_seats(study, judged), _check_ranks(study)
    everyone = Job.EVERYONE if study.assessors_per_unit else 0
    return _Work(
        kind,
        seats={unit: seats.get(unit, everyone) for unit in things},
        things=things,
        judgments_each=study.criteria.count(),
        judged=judged,
        dealt=_counts(shown, "item__task"),
        ranks=ranks,
        inherited=inherited,
    )


def _check_ranks(study: Study) -> dict[int, int]:
    """Put a check at a random place in each of as many equal stretches of the order."""
    checks = study.units.filter(role=Unit.Role.CHECK).values_list("id", "key")
    order = sorted((draw(study.seed, "check", key), key, unit) for unit, key in checks)
    return {
        unit: (place * DRAWS + draw(study.seed, "place", key)) // len(order)
        for place, (_, key, unit) in enumerate(order)
    }


def _rating_seats(study: Study, judged: Mapping[tuple[int, int], int]) -> dict[int, int]:
    """Give the overlap's share of the units full seats, spread evenly over the categories."""
    assessors = defaultdict(set)
    held = Task.objects.filter(job__study=study, kind=Kind.RATE, seated=True)
    for unit, assessor in (*judged, *held.values_list("job__unit", "assessor")):
        assessors[unit].add(assessor)

    categories = defaultdict(list)
    for unit, key, category in study.units.filter(role="test").values_list("id", "key", "category"):
        categories[category].append(
            (len(assessors[unit]) < 2, draw(study.seed, "overlap", key), unit)
        )
    # Units that several assessors already share stay in the overlap when more units are loaded.
    order = sorted(
        (unshared, (place + 0.5) / len(units), luck, unit)
        for units in categories.values()
        for place, (unshared, luck, unit) in enumerate(sorted(units))
    )
    shared = math.floor(study.overlap * len(order) + 0.5)
    most = study.assessors_per_unit
    return {
        unit: most if place < shared else min(most, 1) for place, (*_, unit) in enumerate(order)
    }


def _comparing_work(study: Study) -> _Work:
    pairwise = Pairwise.objects.filter(study=study).first()
    seats = pairwise.assessors_per_pair if pairwise else 0
    if pairwise and seats:
        plan_pairs(study, pairwise)
    things = _counts(Pair.objects.filter(unit__study=study, unit__role=Unit.Role.TEST), "unit")
    shown = Item.objects.filter(task__job__study=study, pair__shelved=False)
    planned = Pair.objects.filter(answer_a=OuterRef("answer_a"), answer_b=OuterRef("answer_b"))
    preferences = Preference.objects.filter(Exists(planned), assessor__study=study)
    return _Work(
        Kind.COMPARE,
        seats=dict.fromkeys(things, seats),
        things=things,
        judgments_each=1,
        judged=_counts_by_assessor(preferences, "answer_a__unit"),
        dealt=_counts(shown, "task"),
    )


def _plan_jobs(study: Study, work: _Work) -> dict[int, Job]:
    jobs = {job.unit_id: job for job in study.jobs.filter(kind=work.kind)}
    new, changed = [], []
    for unit, key in study.units.values_list("id", "key"):
        seats, rank = (
            work.seats.get(unit, 0),
            work.ranks.get(unit, draw(study.seed, work.kind.value, key)),
        )
        if job := jobs.get(unit):
            if (job.seats, job.rank) != (seats, rank):
                job.seats, job.rank = seats, rank
                changed.append(job)
        elif seats:
            jobs[unit] = Job(study=study, unit_id=unit, kind=work.kind, seats=seats, rank=rank)
            new.append(jobs[unit])
    Job.objects.bulk_create(new, batch_size=1000)
    Job.objects.bulk_update(changed, ["seats", "rank"], batch_size=200)
    return jobs


def _reconcile_tasks(study: Study, work: _Work, jobs: dict[int, Job]) -> None:
    """Make tasks agree with the judgments: loaded ones take seats, and new answers reopen tasks."""
    stored = Task.objects.filter(job__study=study, kind=work.kind).annotate(unit=F("job__unit"))
    tasks: dict[tuple[int, int], Task] = {(t.unit, t.assessor_id): t for t in stored.order_by("id")}
    for unit, assessor in sorted(work.judged.keys() - tasks.keys()):
        if unit in jobs:
            tasks[unit, assessor] = Task(job=jobs[unit], assessor_id=assessor, kind=work.kind)

    now, assessors = timezone.now(), study.assessors.in_bulk()
    by_unit: dict[int, list[Task]] = defaultdict(list)
    before = {task.pk: _state(task) for task in tasks.values() if task.pk}
    retired = set(study.units.filter(role=Unit.Role.RETIRED).values_list("id", flat=True))
    for (unit, assessor), task in tasks.items():
        by_unit[unit].append(task)
        task.assessor = assessors[assessor]
        if unit in retired:
            # Its job has no seats. The task stays as it is, should the unit return.
            continue
        things, judged = work.things.get(unit, 0), work.judged.get((unit, assessor), 0)
        was_finished = task.finished
        task.started = judged > 0
        task.finished = task.started and judged >= things * work.judgments_each
        if task.finished:
            task.expires_at = None
            if task.pk in work.dealt and (unit, assessor) in work.inherited:
                # The heirs join their items, so that a later change reaches them too.
                deal(task)
        elif task.pk not in work.dealt:
            # Judgments from a file: their assessor may never come, so anyone may take over.
            task.expires_at = task.expires_at or now
        elif was_finished or work.dealt[task.pk] < things:
            deal(task, reopening=was_finished)

    for unit, job in jobs.items():
        if (taken := _seat(by_unit[unit], job.seats, now)) != job.taken:
            job.taken = taken
            job.save(update_fields=["taken"])

    changed = [task for task in tasks.values() if task.pk and _state(task) != before[task.pk]]
    Task.objects.bulk_update(changed, _STATE, batch_size=200)
    Task.objects.bulk_create([task for task in tasks.values() if not task.pk], batch_size=1000)


def _seat(tasks: list[Task], seats: int, now: datetime) -> int:
    """Seat the tasks that have judgments but no seat, and return how many seats are taken."""
    for task in tasks:
        task.seated &= task.may_be_seated
    taken = sum(task.seated for task in tasks)
    idle = [
        t for t in tasks if t.seated and t.expires_at and (t.expires_at <= now or not t.started)
    ]
    for task in sorted(tasks, key=lambda task: not task.finished):
        if task.seated or not (task.started and task.may_be_seated):
            continue
        if taken < seats:
            task.seated, taken = True, taken + 1
        elif task.finished and idle:
            task.seated, idle.pop().seated = True, False
    return taken


_STATE = ("seated", "started", "finished", "expires_at", "shown_from", "sitting")


def _state(task: Task) -> tuple[object, ...]:
    return tuple(getattr(task, name) for name in _STATE)
