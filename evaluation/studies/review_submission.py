"""Sending units that people wrote to review, and taking them back."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evaluation.errors import InputError
from evaluation.loading.summary import Summary
from evaluation.models import Activity, Call, Drafting, Item, Review, Study, Unit
from evaluation.models.conversations import Conversations
from evaluation.models.guards.judged_rows import judged_units
from evaluation.models.guards.withdrawn_items import withdraw_items
from evaluation.text import listed


def sendable_units(study: Study) -> QuerySet[Unit]:
    """The unjudged test units that are unreviewed, or passed only with an excluded reviewer."""
    reviews = Review.objects.filter(unit=OuterRef("pk"))
    counted = reviews.counted().order_by().values("unit").annotate(count=Count("id"))
    is_short = Exists(reviews.exclude(assessor__excluded="")) & ~Exists(
        counted.filter(count__gte=Drafting.of(study).rounds)
    )
    # Review takes single units.
    followed = study.units.filter(follows__gt="").values("follows")
    single = study.units.filter(follows="").exclude(key__in=followed)
    return single.filter(~judged_units(), ~Exists(reviews) | is_short, role=Unit.Role.TEST)


def retractable_units(study: Study) -> QuerySet[Unit]:
    """The drafts that people wrote, and that nobody has reviewed yet."""
    return study.units.filter(role=Unit.Role.DRAFT, reviews=None, draft=None)


def send_to_review(study: Study, keys: Collection[str] = (), *, by: str) -> int:
    """Send these units, or else all that can be sent, and return how many."""
    with study.locked():
        Call.refuse_while_live(study)
        refusal = _("Only test units that nobody has judged or reviewed can be sent, and not %s.")
        if Conversations.of(study.pk):
            refusal += " " + _("Nor can the turns of a conversation.")
        return _move(study, _named(sendable_units(study), keys, refusal), Unit.Role.DRAFT, by=by)


def take_back(study: Study, keys: Collection[str] = (), *, by: str) -> int:
    """Make test units of these drafts, or else of all that can be taken back."""
    with study.locked():
        refusal = _("Only unreviewed drafts that people wrote can be taken back, and not %s.")
        return _move(study, _named(retractable_units(study), keys, refusal), Unit.Role.TEST, by=by)


def release_passed(study: Study, keys: Collection[str] = (), *, by: str) -> int:
    """Make test units of these drafts, or else of all that have enough acceptances."""
    with study.locked():
        refusal = _("Only drafts that have passed their rounds can be released, and not %s.")
        passed = Drafting.of(study).passed_drafts()
        return _move(study, _named(passed, keys, refusal), Unit.Role.TEST, by=by)


class ReleaseError(InputError):
    """Fewer rounds would release drafts, and the lead hasn't said that they should."""

    def __init__(self, count: int) -> None:
        self.question = ngettext(
            "With fewer rounds, %(count)s draft would go live with no further review.",
            "With fewer rounds, %(count)s drafts would go live with no further review.",
            count,
        ) % {"count": f"{count:,}"}
        super().__init__(self.question, flag="--release-drafts")


@contextmanager
def releasing(study: Study, summary: Summary, *, allowed: bool, by: str) -> Iterator[None]:
    """Around a change of the design: if it lowers the rounds, release what has passed, or ask."""
    rounds = Drafting.of(study).rounds
    yield
    drafting = Drafting.of(study)
    if drafting.rounds < rounds and (count := drafting.passed_drafts().count()):
        if not allowed:
            raise ReleaseError(count)
        summary.warnings.append(_("Drafts released: %s") % release_passed(study, by=by))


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
