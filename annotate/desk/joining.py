"""The public link: consent, background questions, the end and withdrawal."""

import re
import secrets
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from annotate.accounts import access
from annotate.accounts.credentials import digest, new_secret
from annotate.accounts.models import Link
from annotate.accounts.throttle import minutes_to_wait
from annotate.desk.panel_ids import is_panel_id
from annotate.hosting.policy import allow_external_form_action
from annotate.pages import asked, form_page, posted
from annotate.study_language import use_language_of
from evaluation.assessing.blinding import blind_desk
from evaluation.assessing.crowd import participants
from evaluation.assessing.crowd.browsers import FIRST
from evaluation.assessing.wording_editions import ending_of
from evaluation.models import Crowd, Participant, Study
from evaluation.models.guards.rewording import current_edition
from evaluation.studies.looks import take_looks
from evaluation.survey.strata import NO_ANSWER

_NONCE = re.compile("[0-9a-f]{16}")
_PROLIFIC_PARAMETER, _PROLIFIC_SUBMISSIONS = "PROLIFIC_PID", "https://app.prolific.com/submissions"


class BackgroundForm(forms.Form):
    def __init__(self, data: Any, *, study: Study) -> None:
        super().__init__(data)
        self._names = {}
        for row in study.background.all():
            # So that a page from before a rewording is asked again.
            name = f"q{row.pk}{ending_of(current_edition(row))}"
            self._names[name] = row.name
            levels = [(level, row.labels.get(level) or level) for level in row.levels]
            self.fields[name] = forms.ChoiceField(
                label=row.question or row.name,
                choices=[*levels, (NO_ANSWER, _("Prefer not to answer"))],
                widget=forms.RadioSelect,
            )

    def attributes(self) -> dict[str, str]:
        return {name: self.cleaned_data[field] for field, name in self._names.items()}


@form_page
def join(request: HttpRequest, token: str) -> HttpResponse:
    crowd = get_object_or_404(Crowd.objects.select_related("study"), token=token)
    allow_external_form_action(request)
    use_language_of(request, crowd.study, is_crowd=True)
    return _join(request, crowd)


def _page(
    request: HttpRequest, crowd: Crowd, step: str, status: int = 200, **more: Any
) -> HttpResponse:
    """Render a step of joining. Only these of the study's fields reach its template."""
    context = {"title": crowd.study.title, "sample": crowd.study.sample, "step": step}
    return render(request, "desk/join.html", context | more, status=status)


def _join(request: HttpRequest, crowd: Crowd) -> HttpResponse:
    panel_id = asked(request, crowd.id_parameter)
    if panel_id and not is_panel_id(panel_id, parameter=crowd.id_parameter):
        return _page(request, crowd, "no_id", 400)
    nonce = posted(request, "nonce") if _NONCE.fullmatch(posted(request, "nonce")) else ""
    known = Participant.objects.filter(crowd=crowd)
    mine = (
        known.filter(panel_id=panel_id)
        if panel_id
        else known.filter(assessor__in=access.desks(request))
    )
    if participant := mine.last():
        return _enter(request, participant, nonce)
    if posted(request, "consent") == "no":
        return _decline(request, crowd, panel_id)
    take_looks(crowd.study)
    if why := participants.turned_away(crowd):
        full_url = "" if why == participants.Ending.STOPPED else crowd.full_url
        return _page(request, crowd, why.value, full_url=full_url)
    if crowd.require_id and not panel_id:
        return _page(request, crowd, "no_id", 400)
    # The browser's history may hold the form of whoever had this device before.
    is_current = nonce and (panel_id or nonce == request.COOKIES.get(_nonce_cookie(crowd)))
    if posted(request, "consent") != "yes" or not is_current:
        return _ask_consent(request, crowd, panel_id)

    form = BackgroundForm(request.POST if "answered" in request.POST else None, study=crowd.study)
    if form.fields and not form.is_valid():
        return _page(request, crowd, "background", form=form, nonce=nonce)
    who = f"join {crowd.pk} {request.META.get('REMOTE_ADDR')}"
    if minutes := minutes_to_wait(who, most=crowd.joins_per_address):
        response = _page(request, crowd, "background", 429, form=form, nonce=nonce, minutes=minutes)
        response["Retry-After"] = 60 * minutes
        return response
    # In one transaction, so that the same form, sent twice at once, finds the link.
    with crowd.study.locked():
        participant, is_new = participants.join(
            crowd, panel_id=panel_id, nonce=nonce, attributes=form.attributes()
        )
        _link(participant, nonce, is_guest=not is_new)
    return _enter(request, participant, nonce)


def _ask_consent(request: HttpRequest, crowd: Crowd, panel_id: str) -> HttpResponse:
    """Show the consent form. Without an id, a cookie keeps its erasure code the same."""
    nonce = "" if panel_id else request.COOKIES.get(_nonce_cookie(crowd), "")
    is_used = crowd.participants.filter(assessor__name=participants.anonymous_name(nonce)).exists()
    if is_used or not _NONCE.fullmatch(nonce):
        nonce = secrets.token_hex(8)
    code = "" if panel_id else participants.anonymous_name(nonce)
    page = _page(request, crowd, "consent", consent=crowd.consent, nonce=nonce, erasure_code=code)
    if code:
        page.set_cookie(_nonce_cookie(crowd), nonce, httponly=True, samesite="Lax")
    return page


def _nonce_cookie(crowd: Crowd) -> str:
    return f"nunchi_consent_{crowd.token[:8]}"


def _decline(request: HttpRequest, crowd: Crowd, panel_id: str) -> HttpResponse:
    if crowd.declined_url:
        return redirect(crowd.declined_url)
    return _page(request, crowd, "declined", **_returning(crowd, panel_id))


def _returning(crowd: Crowd, panel_id: str) -> dict[str, Any]:
    """What a page needs to send someone back to their panel, to return the submission."""
    is_from_prolific = panel_id and crowd.id_parameter == _PROLIFIC_PARAMETER
    onward = crowd.declined_url or (_PROLIFIC_SUBMISSIONS if is_from_prolific else "")
    return {"must_return": bool(panel_id), "onward": onward}


def _link(participant: Participant, nonce: str, *, is_guest: bool) -> Link:
    """The link that this consent form was given before, or else a new one."""
    assessor = participant.assessor
    # With the slash in it, no address can open it.
    secret = f"{assessor.token}/{nonce or new_secret()}"
    return assessor.links.get_or_create(digest=digest(secret), defaults={"is_guest": is_guest})[0]


def _enter(request: HttpRequest, participant: Participant, nonce: str) -> HttpResponse:
    assessor = participant.assessor
    if not access.desks(request).filter(pk=assessor.pk).exists():
        access.remember_link(request, _link(participant, nonce, is_guest=True))
    if participant.task != participant.crowd.task:
        participants.come_back(participant)
    response = redirect("desk:resume", desk=assessor.token)
    # It would open this desk to whoever is handed the device next.
    response.delete_cookie(_nonce_cookie(participant.crowd))
    return response


def ending(request: HttpRequest, participant: Participant) -> HttpResponse:
    """Thank a participant who gets no task, or send them back to their panel."""
    crowd, ended = participant.crowd, participants.end(participant)
    # Someone without an id must first see their erasure code.
    if ended == participants.Ending.JUST_FINISHED and crowd.completion_url and participant.panel_id:
        return redirect(crowd.completion_url)
    is_finished = ended in (participants.Ending.JUST_FINISHED, participants.Ending.FINISHED)
    is_away = ended in (participants.Ending.FULL, participants.Ending.LATER)
    onward = crowd.completion_url if is_finished else ""
    context = {
        "desk": blind_desk(participant.assessor),
        "ended": "finished" if is_finished else ended,
        "code": crowd.completion_code if is_finished else "",
        "onward": crowd.full_url if is_away else onward,
        "is_full": participants.is_full(crowd),
        "erasure_code": participant.erasure_code,
        "may_hand_on": not participant.panel_id and participants.is_open(crowd),
    }
    return render(request, "desk/thanks.html", context)


@form_page
def withdraw(request: HttpRequest, desk: str) -> HttpResponse:
    assessor = access.assessor_or_404(request, desk)
    if (participant := Participant.of(assessor)) is None:
        raise Http404
    is_guest = access.browser_key(request, assessor) != FIRST
    context = {
        "desk": blind_desk(assessor),
        "is_guest": is_guest,
        "erasure_code": participant.erasure_code,
    }
    if request.method != "POST":
        return render(request, "desk/withdraw.html", context)
    if "hand_on" in request.POST:
        access.forget_links(request, assessor)
        return redirect("join", token=participant.crowd.token)
    if is_guest:
        return render(request, "desk/withdraw.html", context, status=403)
    participants.withdraw(participant)
    returning = (
        {} if participant.finished_at else _returning(participant.crowd, participant.panel_id)
    )
    return _page(request, participant.crowd, "withdrawn", **returning)
