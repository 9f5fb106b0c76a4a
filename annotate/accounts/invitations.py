"""Private links into a study's rounds, for assessors and for leads who have no account."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from django.db.models import Q
from django.utils.translation import gettext as _

from annotate.accounts.across_rounds import (
    LedRounds,
    all_locked,
    rounds_led_by,
    same_assessor,
    same_lead,
)
from annotate.accounts.credentials import digest, new_secret
from annotate.accounts.models import Lead, User, round_digest
from annotate.accounts.revoking import end_links, links_of
from annotate.hosting.server import site_address
from evaluation.errors import InputError
from evaluation.loading.columns import squeezed
from evaluation.models import Activity, Assessor, Crowd, Stopping, Study
from evaluation.models.activity import BY_COMMAND
from evaluation.text import clean_name, listed, quoted

ROLES = ("assessor", "lead")


def invite(
    study: Study,
    names: Sequence[str],
    *,
    role: str,
    by: str = BY_COMMAND,
    led: LedRounds | None = None,
) -> dict[str, str]:
    """Return a new link for each name. A known name keeps its work and its earlier links.

    It also opens the other `led` rounds in which the person has a link. Without `led`, those are
    the rounds of the account that is named `by`.
    """
    try:
        cleaned = [clean_name(name) for name in names]
    except ValueError as error:
        raise InputError(_("The name %s.") % error) from None
    for name in cleaned:
        if not name:
            raise InputError(_("A name is empty."))
        if cleaned.count(name) > 1:
            raise InputError(_("%s is named twice. Two people need two names.") % quoted(name))

    led = rounds_led_by(_account(by), study) if led is None else led
    with all_locked({study, *led}):
        here = study.leads if role == "lead" else study.assessors
        places = {name: [here.get_or_create(name=name)[0]] for name in cleaned}
        people = Lead.objects.all() if role == "lead" else Assessor.objects.team()
        others = people.filter(study__in=led, name__in=cleaned).exclude(study=study)
        for other in others.exclude(links=None):
            places[other.name].append(other)
        links = _make_links(places, led, role=role, by=by)
        _note_leads_who_assess(study)
        if Stopping.objects.filter(study=study, criterion=None, on_votes=False).exists():
            # Beside a crowd that compares, a team changes the plan's default measure.
            study.invalidate_plan()
    return links


def lead_warnings(study: Study, names: Collection[str]) -> list[str]:
    """Warn of each assessor who has the name of one of these leads, however it is spelt."""
    warning = _(
        "Warning: %s is also an assessor in this study. A lead sees which system gave each "
        "answer, so they would no longer rate blind. If that is a mistake, remove the lead."
    )
    spellings = {squeezed(name) or name for name in names}
    team = study.assessors.team().values_list("name", flat=True)
    return [warning % quoted(name) for name in team if (squeezed(name) or name) in spellings]


def _make_links(
    places: Mapping[str, Sequence[Assessor | Lead]], led: LedRounds, *, role: str, by: str
) -> dict[str, str]:
    """Make one link for each name, which opens all of that person's places."""
    links, invited, account = {}, defaultdict(list), _account(by)
    for name, holders in places.items():
        token = new_secret()
        links[name] = f"{site_address()}/link/{token}/"
        for holder in holders:
            through = led.get(holder.study)
            holder.links.create(
                digest=digest(token) if holder is holders[0] else round_digest(digest(token)),
                made_by=None if through else account,
                made_through=through,
            )
            invited[holder.study].append(name)
    for study, names in invited.items():
        Activity.log(study, Activity.Action.INVITE, ", ".join(names), by=by, role=role)
    return links


def _account(name: str) -> User | None:
    return User.objects.filter(username=name).first()


def public_link(crowd: Crowd) -> str:
    return f"{site_address()}/join/{crowd.token}/"


def revoke(assessor: Assessor, *, by: str = BY_COMMAND, led: LedRounds | None = None) -> None:
    """Shut the assessor out of all the `led` rounds. Their work stays."""
    led = rounds_led_by(_account(by), assessor.study) if led is None else led
    with all_locked(led):
        for desk in same_assessor(assessor).filter(study__in=led):
            if desk.links.all().delete()[0]:
                Activity.log(desk.study, Activity.Action.REVOKE, desk.name, by=by)


def renew(assessor: Assessor, *, by: str, led: LedRounds) -> str:
    """Return one new link for the assessor's desks in all the `led` rounds, and end the others."""
    with all_locked(led):
        revoke(assessor, by=by, led=led)
        desks = list(same_assessor(assessor).filter(study__in=led))
        return _make_links({assessor.name: desks}, led, role="assessor", by=by)[assessor.name]


def add_lead(study: Study, user: User, *, by: str) -> None:
    with study.locked():
        if study.leads.filter(user=user).exists():
            return
        study.leads.update_or_create(name=user.username, defaults={"user": user})
        _note_leads_who_assess(study)
        if by != user.username:
            Activity.log(study, Activity.Action.INVITE, user.username, by=by, role="lead")


def remove_lead(lead: Lead, *, by: str, led: LedRounds) -> list[Assessor]:
    """Remove a lead from all the `led` rounds, with the links that they made or held there.

    Returns who lost their link.
    """
    with all_locked(led):
        rounds = Study.objects.filter(pk__in=[each.pk for each in led])
        had_leads = list(rounds.exclude(leads=None))
        places = list(same_lead(lead).filter(study__in=led))
        theirs = Q(lead__in=places)
        for user in {place.user for place in places if place.user}:
            theirs |= links_of(user)
        shut_out = end_links(theirs, rounds, by=by)
        for place in places:
            if Lead.objects.filter(pk=place.pk).delete()[0]:
                Activity.log(place.study, Activity.Action.REVOKE, place.name, by=by)
        # Asked last, since a lead who came by one of those links has gone too.
        if leaderless := [each.slug for each in had_leads if not each.leads.exists()]:
            cause = _("A study keeps at least one lead. First add another to %s.")
            raise InputError(cause % listed(leaderless))
    return shut_out


def _note_leads_who_assess(study: Study) -> None:
    study.assessors.filter(name__in=study.leads.values("name")).update(is_lead=True)
