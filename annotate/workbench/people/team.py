"""The Team page, and the check of the answers before assessors are invited."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from annotate.accounts.access import admin_or_404, lead_name, led_studies, study_or_404
from annotate.accounts.across_rounds import rounds_led, same_assessor, same_lead
from annotate.accounts.invitations import (
    add_lead,
    invite,
    lead_warnings,
    remove_lead,
    renew,
    revoke,
)
from annotate.accounts.models import Lead, User
from annotate.accounts.revoking import links_to_renew
from annotate.pages import (
    as_id,
    asked,
    form_page,
    posted,
    posted_id,
    show_errors,
    show_link,
    show_once,
)
from annotate.readiness import check_readiness
from annotate.workbench.page import render_page, warn_of_dropped
from annotate.workbench.people import other_rounds
from annotate.workbench.people.inviting import invite_assessors
from annotate.workbench.people.roster import roster
from evaluation.assessing.team import exclude, reassign_units
from evaluation.criteria import type_of
from evaluation.errors import InputError
from evaluation.loading.loaders.respondents import is_reason
from evaluation.models import Assessor, Stopping, Study
from evaluation.studies.repair_answers import mend_answers
from evaluation.text import listed, quoted

_LARGEST_TEAM = 10_000


@form_page
def team(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    if request.method == "POST":
        with show_errors(request):
            _act(request, study, posted(request, "action"))
            # A lead may have taken themselves off the study.
            return (
                redirect("team", slug=slug) if study in led_studies(request) else redirect("home")
            )

    is_first = not study.assessors.team().exclude(links=None).exists()
    context = roster(request, study) | {
        "exclusions": list(other_rounds.uneven_exclusions(request, study)),
        "type_notes": _type_notes(study),
        "readiness": check_readiness(study) if is_first else None,
        "has_question": Stopping.of(study) is not None,
        "leads": study.leads.all(),
    }
    return render_page(request, study, "team", context)


def _type_notes(study: Study) -> list[str]:
    """What the method is for the criteria of this study that are no plain scales."""
    types = [type_of(criterion) for criterion in study.criteria.all()]
    notes = {
        "yes_no": _("For yes or no, κ has no weights."),
        "labels": _("For labels, κ has no weights, and there is no severity."),
        "rubric": _(
            "For a rubric, κ is over its items and has no weights. An answer’s rubric is one "
            "check, which is passed with four fifths of the items right, unless most of those that "
            "are met, or of the rest, are wrong."
        ),
        "spans": _(
            "For error spans, κ is of the answers’ penalties, and severity is given apart, in "
            "penalty points for an answer."
        ),
    }
    used = {each.criterion.type for each in types}
    found = [note for name, note in notes.items() if name in used]
    if any(each.is_lower_better and each.values for each in types):
        found.append(_("Where lower is better, severity’s sign is turned: a plus is lenient."))
    return found


@form_page
def check(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    if request.method == "POST":
        with warn_of_dropped(request, study):
            mended = mend_answers(study, by=lead_name(request, study))
        done = _("Answers whose reasoning is now apart: %(moved)s. Replies removed: %(removed)s.")
        counts = {"moved": f"{mended.moved:,}", "removed": f"{mended.removed:,}"}
        messages.success(request, done % counts)
        return redirect("check", slug=slug)
    readiness = check_readiness(study, team=min(as_id(asked(request, "team")), _LARGEST_TEAM))
    return render_page(request, study, "check", {"readiness": readiness}, tab="team")


def _act(request: HttpRequest, study: Study, action: str) -> None:
    by = lead_name(request, study)
    if action == "invite":
        invite_assessors(request, study)
    elif action == "add_lead":
        name = posted(request, "username")
        if not (user := User.objects.filter(username__iexact=name, is_active=True).first()):
            raise InputError(_("Nobody signs in as %s. An admin can invite them.") % quoted(name))
        add_lead(study, user, by=by)
        _warn_of_lead(request, study, user.username)
    elif action == "link_lead":
        _link_lead(request, study, by)
    elif action == "remove_lead":
        _remove_lead(request, get_object_or_404(study.leads, pk=posted_id(request, "lead")), by)
    else:
        assessor = get_object_or_404(study.assessors, pk=posted_id(request, "assessor"))
        _manage(request, assessor, action, by)


def _link_lead(request: HttpRequest, study: Study, by: str) -> None:
    """Let in a lead who has no account. As with accounts, only an admin may."""
    admin_or_404(request)
    names, led = [posted(request, "lead_name")], rounds_led(request, study)
    [(name, link)] = invite(study, names, role="lead", by=by, led=led).items()
    _warn_of_lead(request, study, name)
    caption = _(
        "This is a lead’s link, for %s. It shows which system gave each answer and all the "
        "results, so keep it from the assessors. It is shown only now."
    )
    show_once(request, caption % name, link)
    if study.leads.filter(name=name, links__isnull=False).count() > 1:
        earlier = _("The earlier links of %s still work. To end them all, remove the lead.")
        messages.warning(request, earlier % name)


def _warn_of_lead(request: HttpRequest, study: Study, name: str) -> None:
    for warning in lead_warnings(study, [name]):
        messages.warning(request, warning)
    other_rounds.warn_of_later_rounds(request, study, [name], role="lead")


def _remove_lead(request: HttpRequest, lead: Lead, by: str) -> None:
    led, rounds = rounds_led(request, lead.study), [place.study for place in same_lead(lead)]
    if shut_out := remove_lead(lead, by=by, led=led):
        messages.warning(request, links_to_renew(shut_out))
    if len(rounds) > 1:
        done = _("%(name)s no longer leads %(rounds)s.")
        slugs = listed([each.slug for each in rounds if each in led])
        messages.success(request, done % {"name": lead.name, "rounds": slugs})
    other_rounds.warn_of_access(request, lead.name, [each for each in rounds if each not in led])


def _end_links(request: HttpRequest, assessor: Assessor, action: str, by: str) -> None:
    study, desks = assessor.study, same_assessor(assessor)
    led = rounds_led(request, study)
    if action == "renew":
        show_link(request, assessor.name, renew(assessor, by=by, led=led))
    else:
        revoke(assessor, by=by, led=led)
        done = _(
            "The links of %s no longer work. Their work is kept, and their unfinished units go to "
            "the others."
        )
        messages.success(request, done % assessor.name)
    other_rounds.say_where_else(request, study, [desk.study for desk in desks if desk.study in led])
    left = desks.exclude(study__in=led).exclude(links=None)
    other_rounds.warn_of_access(request, assessor.name, [desk.study for desk in left])


def _manage(request: HttpRequest, assessor: Assessor, action: str, by: str) -> None:
    if action in ("renew", "revoke"):
        _end_links(request, assessor, action, by)
        return
    if action == "release":
        reassign_units(assessor, by=by)
        done = _("The unfinished units of %s now go to the others.")
    elif action in ("exclude", "include"):
        done = exclude_or_include(request, assessor, by=by)
    else:
        raise Http404
    messages.success(request, done % assessor.name)


def exclude_or_include(request: HttpRequest, assessor: Assessor, *, by: str) -> str:
    """Carry out the posted action, and return a message with %s for the name."""
    if posted(request, "action") == "include":
        exclude(assessor, reason="", by=by)
        return _("%s counts in the results again.")
    if not is_reason(reason := posted(request, "reason")):
        raise InputError(_("Give a reason for the exclusion. The report states it."))
    exclude(assessor, reason=reason, by=by)
    return _("%s is left out of the results, and their units go to the others.")
