"""Inviting assessors by name, from any page that includes workbench/invite.html."""

from django.http import HttpRequest
from django.utils.translation import gettext as _

from annotate.accounts.access import lead_name
from annotate.accounts.across_rounds import rounds_led
from annotate.accounts.invitations import invite
from annotate.pages import posted, show_link
from annotate.workbench.people import other_rounds
from evaluation.errors import InputError
from evaluation.models import Assessor, Study


def invite_assessors(request: HttpRequest, study: Study) -> None:
    """Make a link for each posted name. The next page shows them."""
    names = [name.strip() for name in posted(request, "name").split("\n") if name.strip()]
    if known := study.assessors.filter(name__in=names).first():
        raise InputError(
            _("%s is on the team already. Renew their link, or choose another name.") % known.name
        )
    led = rounds_led(request, study)
    links = invite(study, names or [""], role="assessor", by=lead_name(request, study), led=led)
    for name, link in links.items():
        show_link(request, name, link)
    linked = Assessor.objects.team().filter(name__in=links).exclude(links=None)
    other_rounds.say_where_else(request, study, [each for each in led if linked.filter(study=each)])
    other_rounds.warn_of_later_rounds(request, study, links, role="assessor")
