"""Who may open what. An outsider gets 404, and so learns nothing about what exists.

A browser's session remembers each link that was opened in it, and each desk has its own address.
So one browser can hold a lead's link and several assessors' without mixing up their work.
"""

from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from annotate.accounts.models import Link
from evaluation.models import Assessor, Study


def remember(request: HttpRequest, link: Link) -> None:
    held = request.session.get("links", [])
    if link.digest not in held:
        request.session.cycle_key()
        held = [*held, link.digest]
    request.session["links"] = held


def _links(request: HttpRequest) -> QuerySet[Link]:
    return Link.objects.filter(digest__in=request.session.get("links", []))


def desks(request: HttpRequest) -> QuerySet[Assessor]:
    return Assessor.objects.filter(id__in=_links(request).values("assessor")).select_related(
        "study"
    )


def led_studies(request: HttpRequest) -> QuerySet[Study]:
    is_admin = getattr(request.user, "is_superuser", False)
    return Study.objects.filter(
        Q() if is_admin else Q(id__in=_links(request).values("lead__study"))
    )


def lead_name(request: HttpRequest, study: Study) -> str:
    link = _links(request).filter(lead__study=study).first()
    return link.lead.name if link and link.lead else request.user.get_username()


def assessor_or_404(request: HttpRequest, desk: str) -> Assessor:
    return get_object_or_404(desks(request), token=desk)


def study_or_404(request: HttpRequest, slug: str) -> Study:
    if not slug.isprintable():
        raise Http404
    return get_object_or_404(led_studies(request), slug=slug)
