"""Starting a round with its people, whose links and accounts lead on to it."""

from collections.abc import Collection

from django.db.models import Q

from annotate.accounts.invitations import add_lead
from annotate.accounts.models import Link, User
from evaluation.models import Assessor, Study
from evaluation.studies.rounds.starting import start_round


def start_round_with_team(
    study: Study,
    slug: str,
    *,
    keep: Collection[str],
    title: str = "",
    baseline: str = "",
    by: str,
    user: User | None = None,
) -> Study:
    """Start the next round, for all who can open this one. The `user` who does so leads it too."""
    with study.locked():
        new = start_round(study, slug, keep=keep, title=title, baseline=baseline, by=by)
        invited = dict(study.assessors.exclude(links=None).values_list("name", "id"))
        new.assessors.filter(name__in=study.assessors.filter(links=None).values("name")).delete()
        assessors: dict[int | None, Assessor] = {invited[a.name]: a for a in new.assessors.all()}
        leads = {
            lead.pk: new.leads.create(name=lead.name, user_id=lead.user_id)
            for lead in study.leads.all()
        }
        copies: dict[int | None, Link] = {}
        # In their order, so that a lead's link comes before those that were made through it.
        links = Link.objects.filter(Q(lead__in=leads) | Q(assessor__in=assessors)).order_by("id")
        for link in links:
            holder = leads[link.lead_id] if link.lead_id else assessors[link.assessor_id]
            copies[link.pk] = link.copy_for(holder, through=copies.get(link.made_through_id))
        if user:
            add_lead(new, user, by=by)
    return new
