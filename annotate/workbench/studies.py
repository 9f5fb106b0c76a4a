"""A study as a whole: its home, and creating, copying, pausing, closing and deleting it."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.accounts.access import lead_name, study_or_404, user_or_404
from annotate.accounts.invitations import add_lead
from annotate.forms import Line
from annotate.pages import asked, form_page, posted, show_errors, submitted
from annotate.readiness import check_readiness
from annotate.workbench.data import first_file
from annotate.workbench.data.first_run import add_and_start, first_run_form
from annotate.workbench.next_steps import next_steps
from annotate.workbench.page import render_page, set_design
from annotate.workbench.people.inviting import invite_assessors
from evaluation.studies.lifecycle import (
    copy_study,
    count_judgments,
    delete_study,
    free_slug,
)
from evaluation.tables.limits import FILE_BYTES

_STATES = {
    "pause": {"paused": True},
    "resume": {"paused": False},
    "close": {"closed": True, "paused": False},
    "reopen": {"closed": False},
}


class StudyForm(forms.Form):
    title = Line(
        label=gettext_lazy("Title"),
        help_text=gettext_lazy("Assessors see this, so name no system in it."),
    )


class EmptyStudyForm(forms.Form):
    title = Line(
        label=gettext_lazy("Title"),
        required=False,
        help_text=gettext_lazy("Assessors see this, so name no system in it."),
    )


class CopyForm(StudyForm):
    take = forms.ChoiceField(
        label=gettext_lazy("What to copy"),
        widget=forms.RadioSelect,
        initial="units",
        choices=[
            ("design", gettext_lazy("The design")),
            ("units", gettext_lazy("The design and the units")),
            ("answers", gettext_lazy("The design, the units and the answers")),
        ],
    )


@form_page
def home(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    first_run = first_run_form(request, study)
    if posted(request, "action") == "invite":
        with show_errors(request):
            invite_assessors(request, study)
            return redirect("study", slug=slug)
    elif "models" in request.POST:
        if first_run is None:
            changed = _("The study has changed since you opened the page, so nothing was added.")
            messages.warning(request, changed)
        elif first_run.is_sent and first_run.is_valid():
            with show_errors(first_run):
                return add_and_start(request, study, first_run)
    elif request.method == "POST":
        set_design(request, study, **_STATES.get(posted(request, "action"), {}))
        return redirect("study", slug=slug)
    steps = next_steps(study, can_generate=first_run is not None)
    context = {
        "next_steps": steps,
        "first_run": first_run,
        "readiness": check_readiness(study) if steps.takes_names else None,
    }
    return render_page(request, study, "home", context)


@form_page
def new(request: HttpRequest) -> HttpResponseBase:
    user = user_or_404(request)
    if token := asked(request, "upload"):
        return first_file.preview(request, user, token)
    has_file = request.method == "POST" and "title" not in request.POST
    form = EmptyStudyForm(None if has_file else submitted(request))
    if has_file:
        with show_errors(request):
            return first_file.take_file(request, user)
    elif form.is_valid():
        with show_errors(form):
            study = first_file.start_study(user, title=form.cleaned_data["title"])
            return redirect("study", slug=study.slug)
    return render(request, "workbench/new.html", {"form": form, "most_bytes": FILE_BYTES})


@form_page
def copy(request: HttpRequest, slug: str) -> HttpResponse:
    study, user = study_or_404(request, slug), user_or_404(request)
    # A question for pairs that the study itself, with its votes, can no longer ask.
    question = asked(request, "question")
    initial = {"title": _("%s (copy)") % (study.title or slug)}
    form = CopyForm(submitted(request), initial=initial | ({"take": "answers"} if question else {}))
    if form.is_valid():
        title, take = form.cleaned_data["title"], form.cleaned_data["take"]
        with show_errors(form), transaction.atomic():
            made = copy_study(
                study,
                free_slug(title),
                title=title,
                units=take != "design",
                answers=take == "answers",
                by=user.username,
            )
            add_lead(made, user, by=user.username)
            if question:
                set_design(request, made, pairwise={"question": question})
            messages.success(request, _("This is the copy."))
            return redirect("study", slug=made.slug)
    return render_page(request, study, "copy", {"form": form, "question": question}, tab="home")


@form_page
def delete(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    if request.method == "POST":
        with show_errors(request):
            confirmation = posted(request, "confirmation")
            delete_study(study, confirmation=confirmation, by=lead_name(request, study))
            messages.success(request, _("The study %s is deleted.") % slug)
            return redirect("home")
    context = {"units": study.units.count(), "judgments": count_judgments(study)}
    return render_page(request, study, "delete", context, tab="home")
