from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotate.accounts import access
from annotate.accounts.invitations import digest
from annotate.accounts.models import Link
from evaluation.judging.blinding import blind_desk


@require_safe
@never_cache
def home(request: HttpRequest) -> HttpResponse:
    desks = [blind_desk(assessor) for assessor in access.desks(request)]
    studies = access.led_studies(request).order_by("slug")
    return render(request, "accounts/home.html", {"desks": desks, "studies": studies})


@require_safe
@never_cache
def open_link(request: HttpRequest, token: str) -> HttpResponse:
    link = Link.objects.filter(digest=digest(token)).first()
    if link is None:
        return render(request, "accounts/unknown_link.html", status=404)
    access.remember(request, link)
    if link.lead:
        return redirect("study", slug=link.lead.study.slug)
    assert link.assessor is not None
    return redirect("desk", desk=link.assessor.token)
