"""A lead's actions on an assessor, and each assessor's open work."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from django.db.models import Count, Max, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from evaluation.assessing.planning import ensure_plan
from evaluation.errors import InputError
from evaluation.models import Activity, Assessor, Job, Kind, Preference, Rating, Review, Study, Task
from evaluation.models.activity import BY_COMMAND
from evaluation.text import quoted


@dataclass(frozen=True)
class Workload:
    """Counts of units that count in the results, and of the drafts that were reviewed."""

    rated: int = 0
    compared: int = 0
    skipped: int = 0
    held: int = 0
    reviewed: int = 0
    edited: int = 0
    rejected: int = 0
    last_judged: datetime | None = None

    @property
    def has_just_judged(self) -> bool:
        return bool(self.last_judged and timezone.now() - self.last_judged < timedelta(minutes=1))


def workloads(study: Study) -> dict[int, Workload]:
    ensure_plan(study)
    real = Q(job__seats__range=(1, Job.EVERYONE - 1))
    counts = (
        Task.objects.filter(job__study=study)
        .values("assessor")
        .annotate(
            rated=Count("id", filter=real & Q(finished=True, kind=Kind.RATE)),
            compared=Count("id", filter=real & Q(finished=True, kind=Kind.COMPARE)),
            passed=Count("id", filter=real & Q(skipped=True)),
            held=Count("id", filter=real & Q(finished=False, seated=True)),
        )
        .values_list("assessor", "rated", "compared", "passed", "held")
    )
    last: dict[int, datetime] = {}
    for model in (Rating, Preference, Review):
        dated = model.objects.filter(assessor__study=study, given_at__isnull=False)
        for assessor, moment in dated.values_list("assessor").annotate(Max("given_at")):
            last[assessor] = max(moment, last.get(assessor, moment))
    loads = {
        who: Workload(rated, compared, skipped, held, last_judged=last.get(who))
        for who, rated, compared, skipped, held in counts
    }
    reviews = Review.objects.filter(assessor__study=study).order_by().values_list("assessor")
    for who, reviewed, edited, rejected in reviews.annotate(
        Count("id"),
        edited=Count("id", filter=Q(verdict=Review.Verdict.EDITED)),
        rejected=Count("id", filter=Q(verdict=Review.Verdict.REJECTED)),
    ):
        load = loads.get(who, Workload(last_judged=last.get(who)))
        loads[who] = replace(load, reviewed=reviewed, edited=edited, rejected=rejected)
    return loads


def free_units(assessor: Assessor) -> None:
    """Give the assessor's unfinished units to the others. What they judged stays."""
    with assessor.study.locked():
        _change(assessor, away=True)


def reassign_units(assessor: Assessor, *, by: str = BY_COMMAND) -> None:
    with assessor.study.locked():
        free_units(assessor)
        Activity.log(assessor.study, Activity.Action.RELEASE, assessor.name, by=by)


def exclude(assessor: Assessor, *, reason: str, by: str = BY_COMMAND) -> None:
    """Leave the assessor out of the results and free their seats. An empty reason undoes it."""
    action = Activity.Action.EXCLUDE if reason else Activity.Action.INCLUDE
    with assessor.study.locked():
        assessor.refresh_from_db(fields=["excluded"])
        if reason and assessor.excluded not in ("", reason):
            cause = _(
                "%(name)s is excluded already, for this reason: %(stored)s. "
                "To give yours (%(typed)s) instead, include them first."
            )
            reasons = {"stored": quoted(assessor.excluded), "typed": reason}
            raise InputError(cause % {"name": assessor.name, **reasons})
        _change(assessor, excluded=reason)
        Activity.log(assessor.study, action, assessor.name, by=by, reason=reason)


def note_lead(assessor: Assessor) -> None:
    """Remember that a lead has judged under this name, so that the report can say so."""
    Assessor.objects.filter(pk=assessor.pk).update(is_lead=True)


def _change(assessor: Assessor, **fields: object) -> None:
    Assessor.objects.filter(pk=assessor.pk).update(**fields)
    assessor.study.invalidate_plan()
