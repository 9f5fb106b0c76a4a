"""Bringing an assessor to the round that has work for them."""

from collections.abc import Iterable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.defaults import page_not_found

from annotate.accounts.models import Link, link_key, same_links
from evaluation.assessing.planning import ensure_plan
from evaluation.db.sqlite_write_queue import wait_without_limit
from evaluation.models import Assessor
from evaluation.studies.assessor_progress import assessor_progress
from evaluation.studies.looks import take_looks

#: In the session: for each desk that a link has led to, that link's key.
_DESKS = "desks"


def desk_of_link(request: HttpRequest, digest: str) -> Assessor | None:
    """The earliest of the link's rounds that has work for its holder, or else the latest."""
    desks = _desks(request, [digest])
    if len(desks) < 2:
        return desks[0] if desks else None
    counted = [desk for desk in desks if not desk.excluded] or desks
    return next(filter(_has_work, desks), counted[-1])


def round_with_work(request: HttpRequest, assessor: Assessor) -> Assessor | None:
    """The same person's desk in another round that has work for them, if this one has none."""
    held = set(map(link_key, request.session["links"]))
    own = [d for d in assessor.links.values_list("digest", flat=True) if link_key(d) in held]
    others = [desk for desk in _desks(request, own) if desk != assessor]
    if not others or _has_work(assessor):
        return None
    return next(filter(_has_work, others), None)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The page for 404, unless it is a bookmark of a desk in a round that has been deleted."""
    match = request.resolver_match
    if match and match.view_name in ("desk:resume", "desk:task", "desk:units"):
        wait_without_limit()
        token = match.kwargs["desk"]
        key = request.session.get(_DESKS, {}).get(token)
        is_gone = key and not Assessor.objects.filter(token=token).exists()
        if is_gone and (desk := desk_of_link(request, key)):
            return redirect("desk:resume", desk=desk.token)
    return page_not_found(request, exception)


def _desks(request: HttpRequest, digests: Iterable[str]) -> list[Assessor]:
    """The desks that these links open, the earliest round's first. The session remembers them."""
    links = Link.objects.filter(same_links(digests)).select_related("assessor__study")
    keys = {
        link.assessor: link_key(link.digest)
        for link in links.order_by("assessor__study")
        if link.assessor
    }
    known = request.session.get(_DESKS, {})
    if new := {desk.token: key for desk, key in keys.items() if desk.token not in known}:
        request.session[_DESKS] = known | new
    return list(keys)


def _has_work(assessor: Assessor) -> bool:
    study = assessor.study
    if study.closed or study.paused:
        return False
    ensure_plan(study)
    take_looks(study)
    return any(work.left for work in assessor_progress(assessor))
