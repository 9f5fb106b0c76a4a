"""A survey's seats: each question has a job in each stratum that somebody has come from.

A job's seats are taken by the opinions that count and by the claims that are open. Whatever
changes them must be called under the study's lock.
"""

from collections import Counter, defaultdict
from collections.abc import Collection
from datetime import timedelta

from django.db.models import Count, F, QuerySet
from django.utils import timezone

from evaluation.models import Job, Kind, Opinion, Participant, Study, Survey, Task
from evaluation.seeded_random import draw
from evaluation.survey.screening import Screener, Verdict, respondents
from evaluation.survey.strata import level_of


def stratum_of(participant: Participant) -> str:
    assessor = participant.assessor
    is_surveyed = participant.task == Kind.SURVEY
    return level_of(assessor.attributes, Survey.of(assessor.study).strata) if is_surveyed else ""


def open_stratum(study: Study, stratum: str) -> None:
    jobs = study.jobs.filter(kind=Kind.SURVEY, stratum=stratum, seats__range=(1, Job.EVERYONE - 1))
    if not jobs.exists():
        plan_survey(study, [stratum])


def plan_survey(study: Study, strata: Collection[str] = ()) -> None:
    """Bring the jobs of these strata up to date, or else of all that have any."""
    only = bool(strata)
    stored = study.jobs.filter(kind=Kind.SURVEY)
    stored = stored.filter(stratum__in=[*strata, ""]) if only else stored
    jobs = {(job.unit_id, job.stratum): job for job in stored}
    if not only:
        strata = {job.stratum for job in jobs.values() if 0 < job.seats < Job.EVERYONE}
    if not jobs and not strata:
        return
    screen = Screener(study)
    taken = _count_taken(study, screen, strata)
    questions = dict(study.units.survey_questions().values_list("id", "key"))
    wanted = {(unit, ""): Job.EVERYONE for unit in screen.checks}
    wanted |= {(unit, s): screen.survey.per_stratum for unit in questions for s in strata}
    new, changed = [], defaultdict(list)
    for place in wanted.keys() if only else wanted.keys() | jobs.keys():
        state = (wanted.get(place, 0), taken[place])
        if place not in jobs:
            rank = draw(study.seed, "survey", questions.get(place[0]), place[1])
            job = Job(study=study, unit_id=place[0], kind=Kind.SURVEY, stratum=place[1], rank=rank)
            job.seats, job.taken = state
            new.append(job)
        elif (jobs[place].seats, jobs[place].taken) != state:
            changed[state].append(jobs[place].pk)
    Job.objects.bulk_create(new, batch_size=1000)
    for (seats, count), ids in changed.items():
        for start in range(0, len(ids), 10_000):
            Job.objects.filter(pk__in=ids[start : start + 10_000]).update(seats=seats, taken=count)


def _count_taken(
    study: Study, screen: Screener, strata: Collection[str]
) -> Counter[tuple[int, str]]:
    """Count the taken seats. Note anew who is released, as checks and exclusions may change."""
    everyone = respondents(study).select_related("participant")
    people = [p for p in everyone if level_of(p.attributes, screen.survey.strata) in strata]
    verdicts, counted = screen.verdicts(people), defaultdict(list)
    for person in people:
        participant, verdict = Participant.of(person), verdicts[person.pk]
        is_at_work = participant and participant.active_at and not person.excluded
        released = verdict != Verdict.KEPT and not is_at_work
        if not released:
            counted[level_of(person.attributes, screen.survey.strata)].append(person.pk)
        if participant and participant.released != released:
            Participant.objects.filter(pk=participant.pk).update(released=released)

    claims = Task.objects.filter(job__study=study, kind=Kind.SURVEY, finished=False, seated=True)
    claims.exclude(assessor__excluded="").update(seated=False)
    held = claims.values_list("job__unit", "job__stratum").annotate(Count("id"))
    taken = Counter({(unit, stratum): count for unit, stratum, count in held})
    for stratum, ids in counted.items():
        opinions = Opinion.objects.filter(assessor__in=ids).values_list("unit")
        taken.update({(unit, stratum): count for unit, count in opinions.annotate(Count("id"))})
    return taken


def note_activity(participant: Participant) -> None:
    """Mark a participant as at work. For as long as they are, their opinions fill the quotas."""
    participant.refresh_from_db(fields=["released", "task", "finished_at"])
    is_out = participant.finished_at or participant.assessor.excluded
    if participant.task == Kind.SURVEY and not is_out:
        set_released(participant, released=False)
        participant.active_at = timezone.now()
        participant.save(update_fields=["active_at", "released"])


def screen_participant(participant: Participant, screen: Screener) -> None:
    """Screen someone who has stopped. If they are out, their seats go to others."""
    person = participant.assessor
    verdict = screen.verdict(person, screen.checked(assessor=person)[person.pk])
    set_released(participant, released=verdict != Verdict.KEPT)
    participant.active_at = None
    participant.save(update_fields=["active_at", "released"])


def leavers(study: Study) -> QuerySet[Participant]:
    """Those who have been idle for too long, and are not screened yet."""
    idle_since = timezone.now() - timedelta(minutes=study.claim_minutes)
    return Participant.objects.filter(crowd__study=study, active_at__lt=idle_since)


def screen_leavers(study: Study) -> None:
    if idle := list(leavers(study)):
        screen = Screener(study)
        for participant in idle:
            screen_participant(participant, screen)


def set_released(participant: Participant, *, released: bool) -> None:
    """Free or retake the seats of the participant's opinions. The caller saves the participant."""
    if participant.released == released:
        return
    participant.released, assessor = released, participant.assessor
    jobs = Job.objects.filter(
        kind=Kind.SURVEY,
        stratum=level_of(assessor.attributes, Survey.of(assessor.study).strata),
        unit__in=assessor.opinions.values("unit"),
    )
    if released:
        jobs.filter(taken__gt=0).update(taken=F("taken") - 1)
    else:
        jobs.update(taken=F("taken") + 1)
