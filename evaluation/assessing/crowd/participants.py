"""A participant's way through a study: joining, finishing and withdrawing."""

from collections.abc import Mapping
from enum import StrEnum, auto
from hashlib import sha256

from django.db import connection, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from evaluation.assessing.claims import HELD, has_free_seat
from evaluation.assessing.crowd import quotas
from evaluation.assessing.planning import ensure_plan, refresh_plan
from evaluation.assessing.scope import has_stopped
from evaluation.models import Activity, Crowd, Job, Kind, Participant, Study, Survey, Task
from evaluation.models.judgments import delete_evidence
from evaluation.survey.public_link import why_empty
from evaluation.survey.screening import Screener

BY_PARTICIPANT = "participant"
ANONYMOUS = "anon-"


class Ending(StrEnum):
    JUST_FINISHED = auto()
    FINISHED = auto()
    #: There was nothing left for their stratum, or the looks have ended the work.
    FULL = auto()
    #: Nothing is free now, but something may become so.
    LATER = auto()
    #: The study is paused or closed, or a lead has excluded them.
    STOPPED = auto()


def is_open(crowd: Crowd) -> bool:
    study = crowd.study
    return crowd.open and not (study.paused or study.closed or is_full(crowd) or why_empty(crowd))


def turned_away(crowd: Crowd) -> Ending | None:
    """Why a newcomer would get no task, as far as that is known before they say who they are."""
    study = crowd.study
    if is_full(crowd):
        return Ending.FULL
    if not is_open(crowd):
        return Ending.STOPPED
    ensure_plan(study)
    jobs = _real_jobs(study, crowd.task)
    # A survey's seats are made, and those of its leavers freed, only when someone has joined.
    if crowd.task == Kind.SURVEY and (
        Survey.of(study).strata or not jobs.exists() or quotas.leavers(study).exists()
    ):
        return None
    return None if jobs.filter(has_free_seat()).exists() else _without_seat(jobs)


def _real_jobs(study: Study, kind: str) -> QuerySet[Job]:
    return study.jobs.filter(kind=kind, seats__range=(1, Job.EVERYONE - 1))


def _without_seat(jobs: QuerySet[Job]) -> Ending:
    # The seats of someone who has not been screened yet may still come free.
    unsettled = Q(finished=False) | Q(assessor__participant__active_at__isnull=False)
    is_held = Task.objects.filter(unsettled, job__in=jobs, seated=True).exists()
    return Ending.FULL if jobs.exists() and not is_held else Ending.LATER


def is_full(crowd: Crowd) -> bool:
    """Whether the looks have ended the work that the public link leads to."""
    return has_stopped(crowd.study, crowd.task)


def anonymous_name(nonce: str) -> str:
    """The name of someone without an id. It may be shown: unlike the nonce, it opens no desk."""
    return ANONYMOUS + sha256(nonce.encode()).hexdigest()[:12]


def find(study: Study, text: str) -> Participant | None:
    """The participant with this id, or with this erasure code however it was copied."""
    everyone = Participant.objects.filter(crowd__study=study)
    code = ANONYMOUS + "".join(text.lower().split()).removeprefix(ANONYMOUS)
    return (
        everyone.filter(Q(panel_id=text) | Q(assessor__name=text)).first()
        or everyone.filter(panel_id="", assessor__name=code).first()
    )


def join(
    crowd: Crowd, *, panel_id: str, nonce: str, attributes: Mapping[str, str]
) -> tuple[Participant, bool]:
    """Enrol someone who has consented, and say whether they are new.

    The same id or form, sent again, is the same person.
    """
    study, name = crowd.study, panel_id or anonymous_name(nonce)
    with study.locked():
        same = Q(panel_id=panel_id) if panel_id else Q(panel_id="", assessor__name=name)
        if known := crowd.participants.filter(same).first():
            return known, False
        # An id from an address must never lead to the desk of someone who was invited.
        while study.assessors.filter(name=name).exists():
            name += "+"
        assessor = study.assessors.create(name=name, attributes=dict(attributes))
        new = crowd.participants.create(assessor=assessor, panel_id=panel_id, task=crowd.task)
    return new, True


def come_back(participant: Participant) -> None:
    """Give a returning participant the kind of task that the public link now leads to."""
    crowd = participant.crowd
    with crowd.study.locked():
        participant.refresh_from_db(fields=["task", "released"])
        if participant.task != crowd.task and is_open(crowd):
            quotas.screen_participant(participant, Screener(crowd.study))
            participant.task, participant.finished_at = crowd.task, None
            participant.save(update_fields=["task", "finished_at"])


def end(participant: Participant) -> Ending:
    """Say why a participant gets no task, and mark them as finished if they have done theirs."""
    assessor = participant.assessor
    with assessor.study.locked():
        participant.refresh_from_db(fields=["finished_at", "released"])
        tasks = assessor.tasks.filter(HELD | Q(skipped=True), kind=participant.task)
        if participant.finished_at:
            return Ending.FINISHED
        if has_stopped(assessor.study, participant.task) and not assessor.excluded:
            # Whoever was shown a question was promised a code, however early the work has ended.
            if not assessor.tasks.filter(kind=participant.task).exists():
                return Ending.FULL
            return _finish(participant)
        if assessor.study.paused or assessor.study.closed or assessor.excluded:
            return Ending.STOPPED
        if participant.task == Kind.SURVEY:
            quotas.screen_participant(participant, Screener(assessor.study))
        if not tasks.exists():
            jobs = _real_jobs(assessor.study, participant.task)
            return _without_seat(jobs.filter(stratum=quotas.stratum_of(participant)))
        return _finish(participant)


def _finish(participant: Participant) -> Ending:
    participant.finished_at = timezone.now()
    participant.save(update_fields=["finished_at"])
    return Ending.JUST_FINISHED


def withdraw(participant: Participant, *, by: str = BY_PARTICIPANT) -> None:
    """Erase the participant and all that they gave. The log keeps only that someone withdrew."""
    assessor, study = participant.assessor, participant.assessor.study
    with study.locked():
        refresh_plan(study)
        if not (stored := Participant.objects.filter(pk=participant.pk).first()):
            return
        quotas.set_released(stored, released=True)
        # A survey's finished seats went with the opinions, just above.
        seats = assessor.tasks.filter(seated=True).exclude(kind=Kind.SURVEY, finished=True)
        Job.objects.filter(id__in=seats.values("job"), taken__gt=0).update(taken=F("taken") - 1)
        delete_evidence(assessor.opinions.all(), assessor.preferences.all(), assessor.ratings.all())
        actions = Activity.Action
        about = (actions.EXCLUDE, actions.INCLUDE, actions.RELEASE, actions.REVOKE, actions.INVITE)
        study.activities.filter(action__in=about, subject=assessor.name).delete()
        assessor.delete()
        Activity.log(study, actions.WITHDRAW, by=by)
        transaction.on_commit(_empty_journal, robust=True)


def _empty_journal() -> None:
    """Empty SQLite's write-ahead log, which would keep the erased rows until it is reused."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        [patience] = cursor.execute("PRAGMA busy_timeout").fetchone()
        # A long read holds the checkpoint up, and nobody can save while that waits.
        cursor.execute("PRAGMA busy_timeout=2000")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        cursor.execute(f"PRAGMA busy_timeout={patience:d}")
