"""Private links into one study, for assessors and for leads who have no account."""

from collections.abc import Sequence

from django.db.models import Q
from django.utils.translation import gettext as _

from annotate.accounts.access import studies_of
from annotate.accounts.credentials import digest, new_secret
from annotate.accounts.models import Lead, Link, User, same_links
from annotate.accounts.revoking import end_links, links_of
from annotate.hosting.server import site_address
from evaluation.errors import InputError
from evaluation.models import Activity, Assessor, Crowd, Study
from evaluation.models.activity import BY_COMMAND
from evaluation.text import clean_name, quoted

ROLES = ("assessor", "lead")


def invite(
    study: Study,
    names: Sequence[str],
    *,
    role: str,
    by: str = BY_COMMAND,
    through: Link | None = None,
) -> dict[str, str]:
    """Return a new link for each name. A known name keeps its work and its earlier links.

    `by` is an account's user name, unless its owner came `through` a lead's link.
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

    links = {}
    with study.locked():
        maker = None if through else User.objects.filter(username=by).first()
        for name in cleaned:
            people = study.leads if role == "lead" else study.assessors
            token = new_secret()
            holder = people.get_or_create(name=name)[0]
            link = holder.links.create(digest=digest(token), made_by=maker, made_through=through)
            _lead_on(link)
            links[name] = f"{site_address()}/link/{token}/"
        _note_leads_who_assess(study)
        Activity.log(study, Activity.Action.INVITE, ", ".join(cleaned), by=by, role=role)
    return links


def _lead_on(link: Link) -> None:
    """Have an assessor's new link open their later rounds too, where its maker could invite."""
    for later in _in_later_rounds(link.assessor) if link.assessor else ():
        if link.made_through:
            own = Link.objects.filter(same_links([link.made_through.digest]))
            if through := own.filter(lead__study=later.study).first():
                link.copy_for(later, through=through)
        elif link.made_by is None or later.study in studies_of(link.made_by):
            link.copy_for(later, through=None)


def _in_later_rounds(assessor: Assessor) -> list[Assessor]:
    found = [assessor]
    for each in found:
        found += each.successors.all()
    return found[1:]


def public_link(crowd: Crowd) -> str:
    return f"{site_address()}/join/{crowd.token}/"


def revoke(assessor: Assessor, *, by: str = BY_COMMAND) -> None:
    """Shut out every link that the assessor has, from later rounds too. Their work stays."""
    with assessor.study.locked():
        links = Link.objects.filter(same_links(assessor.links.values_list("digest", flat=True)))
        for each in (assessor, *_in_later_rounds(assessor)):
            with each.study.locked():
                if links.filter(assessor=each).delete()[0] or each == assessor:
                    Activity.log(each.study, Activity.Action.REVOKE, each.name, by=by)
        # So that a link that they are given in an earlier round doesn't lead here.
        Assessor.objects.filter(pk=assessor.pk).update(previous=None)


def add_lead(study: Study, user: User, *, by: str) -> None:
    with study.locked():
        if study.leads.filter(user=user).exists():
            return
        study.leads.update_or_create(name=user.username, defaults={"user": user})
        _note_leads_who_assess(study)
        if by != user.username:
            Activity.log(study, Activity.Action.INVITE, user.username, by=by, role="lead")


def remove_lead(lead: Lead, *, by: str) -> list[Assessor]:
    """Remove a lead, and the links that they made or held. Returns who lost their link."""
    with lead.study.locked():
        theirs = links_of(lead.user) if lead.user else Q(lead=lead)
        shut_out = end_links(theirs, Study.objects.filter(pk=lead.study_id), by=by)
        if Lead.objects.filter(pk=lead.pk).delete()[0]:
            Activity.log(lead.study, Activity.Action.REVOKE, lead.name, by=by)
        # Asked last, since a lead who came by one of those links has gone too.
        if not lead.study.leads.exists():
            raise InputError(_("A study keeps at least one lead."))
    return shut_out


def _note_leads_who_assess(study: Study) -> None:
    study.assessors.filter(name__in=study.leads.values("name")).update(is_lead=True)
