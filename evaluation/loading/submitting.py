"""Sending units that people wrote to review, and taking them back."""

from collections.abc import Collection

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.models import Activity, Call, Item, Opinion, Preference, Rating, Study, Unit
from evaluation.models.withdrawing import withdraw_items
from evaluation.text import listed


def sendable(study: Study) -> QuerySet[Unit]:
    """The test units that nobody has judged or reviewed."""
    judged = (
        Exists(Rating.objects.filter(answer__unit=OuterRef("pk")))
        | Exists(Preference.objects.filter(answer_a__unit=OuterRef("pk")))
        | Exists(Opinion.objects.filter(unit=OuterRef("pk")))
    )
    return study.units.filter(~judged, role=Unit.Role.TEST, reviews=None)


def retractable(study: Study) -> QuerySet[Unit]:
    """The drafts that people wrote, and that nobody has reviewed yet."""
    return study.units.filter(role=Unit.Role.DRAFT, reviews=None, draft=None)


def send_to_review(study: Study, keys: Collection[str] = (), *, by: str) -> int:
    """Send these units, or else all that can be sent, and return how many."""
    with study.locked():
        Call.refuse_while_live(study)
        refusal = _("Only test units that nobody has judged or reviewed can be sent, and not %s.")
        return _move(study, _named(sendable(study), keys, refusal), Unit.Role.DRAFT, by=by)


def take_back(study: Study, keys: Collection[str] = (), *, by: str) -> int:
    """Make test units of these drafts, or else of all that can be taken back."""
    with study.locked():
        refusal = _("Only unreviewed drafts that people wrote can be taken back, and not %s.")
        return _move(study, _named(retractable(study), keys, refusal), Unit.Role.TEST, by=by)


def _named(units: QuerySet[Unit], keys: Collection[str], refusal: str) -> QuerySet[Unit]:
    if not keys:
        return units
    if others := set(keys) - set(units.values_list("key", flat=True)):
        raise InputError(refusal % listed(sorted(others)))
    return units.filter(key__in=keys)


def _move(study: Study, units: QuerySet[Unit], role: Unit.Role, *, by: str) -> int:
    if rows := list(units.order_by("id").values_list("key", "role")):
        # A page may be open on one. Its tokens must not judge a wording that review changes.
        withdraw_items(Item.objects.filter(task__job__unit__in=units))
        units.update(role=role)
        keys, changes = [key for key, _role in rows], [("role", rows[0][1], role.value)]
        details = {"kind": "unit", "changes": changes, "units": keys}
        Activity.log(study, Activity.Action.EDIT, listed(keys), by=by, **details)
        study.invalidate_plan()
    return len(rows)
