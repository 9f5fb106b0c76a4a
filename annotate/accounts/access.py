"""Access checks. An outsider gets 404, and so learns nothing about what exists.

A browser's session remembers each link that was opened in it, and each desk has its own address.
So one browser can hold a lead's link and several assessors' without mixing up their work.
"""

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from annotate.accounts.models import Lead, Link, User, link_key, same_links
from annotate.hosting.policy import allow_external_form_action
from annotate.study_language import use_language_of
from evaluation.assessing.crowd.browsers import FIRST
from evaluation.db.prepared import Prepared
from evaluation.models import Assessor, Participant, Study


def remember_link(request: HttpRequest, link: Link) -> None:
    held = request.session.get("links", [])
    if link_key(link.digest) not in map(link_key, held):
        request.session.cycle_key()
        request.session["links"] = [*held, link.digest]


def forget_links(request: HttpRequest, assessor: Assessor) -> None:
    theirs = set(assessor.links.values_list("digest", flat=True))
    request.session["links"] = [held for held in request.session["links"] if held not in theirs]


def _links(request: HttpRequest) -> QuerySet[Link]:
    return Link.objects.filter(same_links(request.session.get("links", [])))


def desks(request: HttpRequest) -> QuerySet[Assessor]:
    return Assessor.objects.filter(id__in=_links(request).values("assessor")).select_related(
        "study", "participant__crowd"
    )


def studies_of(user: User | AnonymousUser) -> QuerySet[Study]:
    """The studies that an account may open, by page or by token."""
    if user.is_superuser:
        return Study.objects.all()
    return Study.objects.filter(id__in=Lead.objects.filter(user__in=[user.pk]).values("study"))


def linked_leads(request: HttpRequest) -> QuerySet[Lead]:
    return Lead.objects.filter(id__in=_links(request).values("lead"))


def led_studies(request: HttpRequest) -> QuerySet[Study]:
    by_link = Study.objects.filter(id__in=linked_leads(request).values("study"))
    return studies_of(request.user) | by_link


def link_in_use(request: HttpRequest, study: Study) -> Link | None:
    """The lead's link that lets this browser in, unless its account does."""
    if studies_of(request.user).filter(pk=study.pk).exists():
        return None
    return _links(request).filter(lead__study=study).first()


def lead_name(request: HttpRequest, study: Study) -> str:
    """Name whoever is acting, for the log."""
    lead = None if request.user.is_authenticated else linked_leads(request).filter(study=study)
    return lead[0].name if lead else request.user.get_username()


def user_or_404(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise Http404
    return request.user


def admin_or_404(request: HttpRequest) -> User:
    if not (user := user_or_404(request)).is_superuser:
        raise Http404
    return user


_assessor = Prepared(lambda token: Assessor.objects.filter(token=token))
_digests = Prepared(lambda who: Link.objects.filter(assessor=who).values_list("digest", flat=True))
_study = Prepared(lambda pk: Study.objects.filter(pk=pk))
_study_in_brief = Prepared(lambda pk: Study.objects.filter(pk=pk).only("language"))
_participant = Prepared(lambda who: Participant.objects.filter(assessor=who))


def assessor_or_404(request: HttpRequest, desk: str, *, will_lock: bool = False) -> Assessor:
    """`will_lock` leaves most of the study unread, since taking its lock reads it."""
    held, assessor = set(map(link_key, request.session.get("links", []))), _assessor.first(desk)
    if assessor is None or held.isdisjoint(map(link_key, _digests(assessor.pk))):
        raise Http404
    [assessor.study] = (_study_in_brief if will_lock else _study)(assessor.study_id)
    Participant.attach(assessor, participant := _participant.first(assessor.pk))
    if participant:
        allow_external_form_action(request)
    use_language_of(request, assessor.study, is_crowd=bool(participant))
    return assessor


def browser_key(request: HttpRequest, assessor: Assessor) -> str:
    """Return a key that tells a participant's browsers apart."""
    if not Participant.of(assessor):
        return FIRST
    link = _links(request).filter(assessor=assessor).order_by("is_guest", "id").first()
    if link is None:
        raise Http404
    return link.digest[:16] if link.is_guest else FIRST


def may_lead(request: HttpRequest, study: Study) -> bool:
    """Whether a browser with a desk also leads the study. One with only a desk needs no query."""
    has_more = len(request.session.get("links", [])) > 1 or SESSION_KEY in request.session
    return has_more and led_studies(request).filter(pk=study.pk).exists()


def study_or_404(request: HttpRequest, slug: str) -> Study:
    if not slug.isprintable():
        raise Http404
    return get_object_or_404(led_studies(request), slug=slug)
