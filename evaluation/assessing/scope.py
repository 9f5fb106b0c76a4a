"""Which units and systems are dealt, where a budget or a plan for stopping leaves some out."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from evaluation.assessing.claims import give_back
from evaluation.models import Answer, Job, Kind, Preference, Rating, Stopping, Study, Task, Unit
from evaluation.models.conversations import Conversations
from evaluation.models.identical_answers import identical_units
from evaluation.models.rounds import units_awaiting_answers
from evaluation.seeded_random import draw
from evaluation.stats.look_plan import LEAST_UNITS, Verdict, look_sizes

#: Selects the answers that are dealt. One with an intended rating checks the assessor instead.
DEALT = Q(system__is_dealt=True) | Q(unit__role=Unit.Role.PRACTICE) | ~Q(expected="")
#: The kinds of task that end when the question is answered.
_STOPPED_KINDS = (Kind.PRACTICE.value, Kind.RATE.value, Kind.COMPARE.value)


def has_stopped(study: Study, kind: str) -> bool:
    """Whether the looks have ended this kind of work. A unit that is begun may be finished."""
    return study.is_answered and kind in _STOPPED_KINDS


def budgeted_units(study: Study) -> set[str] | None:
    """The first turns of the conversations within `units_to_rate`, or None without a budget.

    Those that are begun come first, so that units which are loaded later don't add to the work.
    """
    if study.units_to_rate is None:
        return None
    first = Conversations.of(study.pk).first
    answers = Answer.objects.filter(unit__study=study, unit__role=Unit.Role.TEST)
    answered = {first(key) for key in answers.values_list("unit__key", flat=True).distinct()}
    judged = (
        Rating.objects.filter(criterion__study=study).values_list("answer__unit__key"),
        Preference.objects.filter(assessor__study=study).values_list("answer_a__unit__key"),
    )
    begun = {first(key) for keys in judged for (key,) in keys.distinct()}
    order = sorted(answered, key=lambda key: (key not in begun, _rank(study, Kind.RATE, key)))
    return set(order[: study.units_to_rate])


def _rank(study: Study, kind: str, key: str) -> int:
    return draw(study.seed, str(kind), key)


def plan_scope(study: Study) -> None:
    """Store what the looks so far mean for dealing. The caller holds the study's lock."""
    stopping, dropped = Stopping.of(study), set[int]()
    study.look_rank, study.is_answered = None, False
    if stopping:
        looks = [list(look.findings.all()) for look in stopping.looks.prefetch_related("findings")]
        if not looks:
            stopping.units = comparable_units(stopping)
            stopping.save(update_fields=["units"])
        still_open = [[f for f in findings if f.verdict == Verdict.OPEN] for findings in looks]
        is_over = bool(looks) and not still_open[-1]
        sizes = look_sizes(len(stopping.units))[len(looks) :]
        if sizes and not is_over and not answer_gaps(stopping):
            last = stopping.units[sizes[0] - 1]
            turns = Conversations.of(study.pk).later(last)
            study.look_rank = _rank(study, stopping.kind, last) + len(turns)
        if looks and not stopping.rate_everything:
            # At the end the last contenders stay, so that a unit in hand can be finished.
            pairs = looks[-1] if is_over else still_open[-1]
            live = {system for pair in pairs for system in (pair.system_a_id, pair.system_b_id)}
            dropped = set(stopping.answers().values_list("system", flat=True).distinct()) - live
            study.is_answered = is_over
    study.systems.filter(is_dealt=False).exclude(id__in=dropped).update(is_dealt=True)
    study.systems.filter(id__in=dropped).update(is_dealt=False)
    study.save(update_fields=["look_rank", "is_answered"])
    if study.is_answered:
        untouched = Task.objects.filter(job__study=study, started=False, finished=False)
        give_back(untouched.filter(kind__in=_STOPPED_KINDS))


def free_awaited_seats(study: Study) -> None:
    """Let every claim that the next look waits for lapse, so that no leaver holds it up for good.

    Otherwise a reopened task has no deadline, and a job with seats too many is never taken over.
    """
    if study.look_rank is None or (stopping := Stopping.of(study)) is None:
        return
    jobs = study.jobs.filter(kind=stopping.kind, rank__lte=study.look_rank, seats__gt=0)
    held = Task.objects.filter(job__in=jobs, seated=True, finished=False)
    deadline = timezone.now() + timedelta(minutes=study.claim_minutes)
    held.filter(expires_at=None).update(expires_at=deadline)
    for job in jobs.filter(taken__gt=F("seats"), id__in=held.values("job")):
        for task in held.filter(job=job).order_by("started", "expires_at")[: job.taken - job.seats]:
            give_back(Task.objects.filter(pk=task.pk))


def waits_for_votes(study: Study) -> bool:
    stopping = None if study.look_rank is None else Stopping.of(study)
    return stopping is not None and stopping.kind == Kind.COMPARE


def voted_baseline(study: Study) -> str | None:
    """The name of the system that is in every pair, if only its votes answer the question."""
    stopping = Stopping.of(study)
    if stopping and stopping.baseline and not stopping.rate_everything:
        return stopping.baseline.name if stopping.kind == Kind.COMPARE else None
    return None


def comparable_units(stopping: Stopping) -> list[str]:
    """In the seeded order, the budget's conversations in which two systems can be compared."""
    study, systems = stopping.study, defaultdict(set)
    for key, system in stopping.answers().values_list("unit__key", "system").distinct():
        systems[key].add(system)
    first, budget = Conversations.of(study.pk).first, budgeted_units(study)
    waiting = units_awaiting_answers(study)
    keys = {
        first(key)
        for key, found in systems.items()
        if len(found) > 1 and stopping.baseline_id in (None, *found) and key not in waiting
    }
    kind = stopping.kind
    return sorted(keys if budget is None else keys & budget, key=lambda k: _rank(study, kind, k))


@dataclass(frozen=True)
class AnswerGap:
    system: str
    is_baseline: bool
    #: The keys of the units that it lacks, and how many conversations those are, of how many.
    keys: list[str]
    lacking: int
    answered: int


def answer_gaps(stopping: Stopping) -> list[AnswerGap]:
    """The systems that the first look waits for: those that lack over a tenth of the answers.

    Otherwise the first part of an upload would decide, or a system would pass by failing.
    """
    if stopping.looks.exists():
        return []
    turns, budget = Conversations.of(stopping.study_id), budgeted_units(stopping.study)
    baseline = stopping.baseline and stopping.baseline.name
    by_system = defaultdict[str, set[str]](set, {baseline: set()} if baseline else {})
    rows = list(stopping.answers().order_by("unit").values_list("unit__key", "system__name"))
    for key, system in rows:
        by_system[system].add(key)
    answered = {key: turns.first(key) for key, _system in rows}
    answered = {key: first for key, first in answered.items() if budget is None or first in budget}
    if (size := len(set(answered.values()))) < LEAST_UNITS:
        return []
    gaps = []
    for system, own in sorted(by_system.items()):
        # Where transcripts part ways, a system owes only one of the turns that follow its reply.
        elsewhere = (answered.keys() - own) | {turns.follows[k] for k in own if k in turns.follows}
        keys = [k for k in answered if k not in own and turns.follows.get(k) not in elsewhere]
        if 10 * (lacking := len({answered[key] for key in keys})) > size:
            gaps.append(AnswerGap(system, system == baseline, keys, lacking, size))
    return gaps


def wanted_units(study: Study) -> set[int] | None:
    """The ids of the test units that are to be judged. None if all are."""
    stopping, left_out = Stopping.of(study), units_awaiting_answers(study)
    firsts = budgeted_units(study)
    if stopping and not stopping.rate_everything:
        firsts = set(stopping.units)
        if stopping.baseline_id:
            left_out = left_out | identical_units(
                study, stopping.answers().filter(system__is_dealt=True)
            )
    if firsts is None and not left_out:
        return None
    first = Conversations.of(study.pk).first
    units = study.units.filter(role=Unit.Role.TEST).values_list("id", "key")
    return {
        unit
        for unit, key in units
        if (firsts is None or first(key) in firsts) and key not in left_out
    }


def seats_in_scope(
    study: Study,
    kind: str,
    seats: Mapping[int, int],
    *,
    with_work: Collection[int],
    judged: Iterable[tuple[int, int]],
) -> dict[int, int]:
    """Each test unit's seats. One that isn't wanted keeps those of the assessors who began it."""
    if (wanted := wanted_units(study)) is None:
        return {unit: count for unit, count in seats.items() if unit in with_work}
    tasks = Task.objects.filter(job__study=study, kind=kind, started=True, skipped=False)
    tasks = tasks.filter(job__seats__range=(1, Job.EVERYONE - 1))
    counted = set(study.assessors.filter(excluded="").values_list("id", flat=True))
    beginners = {*judged, *tasks.values_list("job__unit", "assessor")}
    begun = Counter(unit for unit, assessor in beginners if assessor in counted)
    due = wanted.intersection(with_work)
    return {
        unit: count if unit in due else min(count, begun[unit]) for unit, count in seats.items()
    }
