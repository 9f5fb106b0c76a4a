"""Jobs and seats for the kinds in which an assessor judges all of a unit's answers or pairs."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db.models import Count, Exists, F, OuterRef, QuerySet
from django.utils import timezone

from evaluation.assessing.kinds.base import TaskKind
from evaluation.models import Item, Job, Study, Task, Unit
from evaluation.models.conversations import Conversations
from evaluation.seeded_random import draw


@dataclass(frozen=True)
class WorkCounts:
    """How much there is of one kind of work. Keys are unit ids, or (unit id, assessor id)."""

    kind: TaskKind
    seats: Mapping[int, int]
    #: How many answers or pairs a unit has, and how many judgments each of them takes.
    sizes: Mapping[int, int]
    judgments_each: Mapping[int, int]
    judged: Mapping[tuple[int, int], int]
    #: How many of them each task has items for, by task id.
    shown: Mapping[int, int]
    #: The places in the order that are not left to chance.
    ranks: Mapping[int, int] = field(default_factory=dict)
    #: Where loaded ratings have just been passed on to identical answers.
    inherited: Collection[tuple[int, int]] = ()


def plan_seats(study: Study, work: WorkCounts) -> None:
    conversations = Conversations.of(study.pk)
    jobs, new = _plan_jobs(study, work, conversations)
    _reconcile_tasks(study, work, jobs)
    if new_turns := [job for job in new if job.conversation]:
        _keep_for_readers(study, new_turns)


def count_by(rows: QuerySet, by: str) -> dict[int, int]:
    return dict(rows.order_by().values_list(by).annotate(count=Count("id")))


def count_by_assessor(rows: QuerySet, unit: str) -> dict[tuple[int, int], int]:
    counted = rows.order_by().values_list(unit, "assessor").annotate(count=Count("id"))
    return {(unit_id, assessor): count for unit_id, assessor, count in counted.iterator()}


def _plan_jobs(
    study: Study, work: WorkCounts, conversations: Conversations
) -> tuple[dict[int, Job], list[Job]]:
    """Returns the jobs by unit id, and the new ones."""
    kind, ids = work.kind.name, dict(study.units.values_list("key", "id"))
    places = {
        key: (turns[0], place)
        for turns in conversations.in_order()
        for place, key in enumerate(turns)
        if turns[0] in ids
    }
    jobs = {job.unit_id: job for job in study.jobs.filter(kind=kind)}
    new, changed = [], []
    for key, unit in ids.items():
        first, place = places.get(key, (key, 0))
        planned = {
            "seats": work.seats.get(unit, 0),
            "rank": work.ranks.get(ids[first], draw(study.seed, kind, first)) + place,
            "conversation": ids[first] if key in places else None,
        }
        if job := jobs.get(unit):
            if not planned.items() <= vars(job).items():
                vars(job).update(planned)
                changed.append(job)
        elif planned["seats"]:
            jobs[unit] = Job(study=study, unit_id=unit, kind=kind, **planned)
            new.append(jobs[unit])
    Job.objects.bulk_create(new, batch_size=1000)
    Job.objects.bulk_update(changed, ["seats", "rank", "conversation"], batch_size=200)
    return jobs, new


def _keep_for_readers(study: Study, new_turns: list[Job]) -> None:
    """Give turns that were added to a conversation to those who have its others, for a while."""
    at_desk = Exists(Item.objects.filter(task=OuterRef("pk")))
    seated = Task.objects.filter(
        at_desk, job__study=study, kind=new_turns[0].kind, seated=True, assessor__away=False
    )
    readers: dict[int | None, dict[int, None]] = defaultdict(dict)
    turns = seated.filter(job__conversation__isnull=False, assessor__participant=None)
    for conversation, assessor in turns.order_by("id").values_list("job__conversation", "assessor"):
        readers[conversation][assessor] = None
    expires_at = timezone.now() + timedelta(minutes=study.claim_minutes)
    for job in sorted(new_turns, key=lambda job: job.rank):
        if not readers[job.conversation]:
            continue
        have = set(job.tasks.values_list("assessor", flat=True))
        lacking = [assessor for assessor in readers[job.conversation] if assessor not in have]
        for assessor in lacking[: max(job.seats - job.taken, 0)]:
            job.tasks.create(
                assessor_id=assessor, kind=job.kind, seated=True, expires_at=expires_at
            )
            job.taken += 1
        job.save(update_fields=["taken"])


def _reconcile_tasks(study: Study, work: WorkCounts, jobs: dict[int, Job]) -> None:
    """Make tasks agree with the judgments: loaded ones take seats, and new answers reopen tasks."""
    kind = work.kind.name
    stored = Task.objects.filter(job__study=study, kind=kind).annotate(unit=F("job__unit"))
    tasks: dict[tuple[int, int], Task] = {(t.unit, t.assessor_id): t for t in stored.order_by("id")}
    for unit, assessor in sorted(work.judged.keys() - tasks.keys()):
        if unit in jobs:
            tasks[unit, assessor] = Task(job=jobs[unit], assessor_id=assessor, kind=kind)

    now, assessors = timezone.now(), study.assessors.in_bulk()
    by_unit: dict[int, list[Task]] = defaultdict(list)
    before = {task.pk: _state(task) for task in tasks.values() if task.pk}
    retired = set(study.units.filter(role=Unit.Role.RETIRED).values_list("id", flat=True))
    for (unit, assessor), task in tasks.items():
        by_unit[unit].append(task)
        task.assessor = assessors[assessor]
        size, judged = work.sizes.get(unit, 0), work.judged.get((unit, assessor), 0)
        if unit in retired or (not size and jobs[unit].seats):
            # Nothing of it is dealt now. The task stays as it is, should the work return.
            continue
        was_finished, shows_more = task.finished, work.shown.get(task.pk, 0) > size > 0
        task.started = judged > 0 or (task.started and shows_more)
        task.finished = task.started and judged >= size * work.judgments_each[unit]
        if task.finished and shows_more and not was_finished:
            # What was dealt before its system was dropped is on a page, and still to be judged.
            work.kind.update_items(task)
        if task.finished:
            task.expires_at = None
            if task.pk in work.shown and (unit, assessor) in work.inherited:
                # The heirs join their items, so that a later change reaches them too.
                work.kind.update_items(task)
        elif task.pk not in work.shown:
            # Judgments from a file: their assessor may never come, so anyone may take over.
            task.expires_at = task.expires_at or now
        elif was_finished or work.shown[task.pk] < size:
            work.kind.update_items(task, reopening=was_finished)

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
