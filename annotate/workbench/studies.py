"""A study as a whole: its home, and creating, copying, pausing, closing and deleting it."""

from django import forms
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.accounts.access import lead_name, study_or_404, user_or_404
from annotate.accounts.invitations import add_lead
from annotate.accounts.models import User
from annotate.forms import Line
from annotate.pages import asked, form_page, posted, show_errors, submitted
from annotate.workbench.next_steps import next_steps
from annotate.workbench.page import render_page, set_design
from evaluation.models import Study
from evaluation.studies.bundle_import import Bundle, load_bundle, open_bundle
from evaluation.studies.lifecycle import (
    copy_study,
    count_judgments,
    create_study,
    delete_study,
    free_slug,
)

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


class BundleForm(forms.Form):
    bundle = forms.FileField(
        label=gettext_lazy("Or start from a release bundle"),
        help_text=gettext_lazy("A ZIP file from Nunchi, with a study’s design, data and results."),
        widget=forms.FileInput({"accept": ".zip"}),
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
    if request.method == "POST":
        set_design(request, study, **_STATES.get(posted(request, "action"), {}))
        return redirect("study", slug=slug)
    return render_page(request, study, "home", {"next_steps": next_steps(study)})


@form_page
def new(request: HttpRequest) -> HttpResponse:
    user, has_bundle = user_or_404(request), posted(request, "action") == "bundle"
    form = StudyForm(None if has_bundle else submitted(request))
    bundle_form = BundleForm(request.POST, request.FILES) if has_bundle else BundleForm()
    if form.is_valid():
        with show_errors(form), transaction.atomic():
            return redirect("study", slug=_create(form.cleaned_data["title"], user).slug)
    if bundle_form.is_valid():
        with show_errors(bundle_form):
            file = bundle_form.cleaned_data["bundle"]
            return _from_bundle(request, open_bundle(file.read(), file.name), user)
    return render(request, "workbench/new.html", {"form": form, "bundle_form": bundle_form})


def _create(title: str, user: User) -> Study:
    study = create_study(free_slug(title), title=title, by=user.username)
    add_lead(study, user, by=user.username)
    return study


@transaction.atomic
def _from_bundle(request: HttpRequest, bundle: Bundle, user: User) -> HttpResponse:
    slug = _create(bundle.design.title, user).slug
    summary = load_bundle(bundle, slug=slug, by=user.username)
    messages.success(request, "\n".join([_("The bundle is loaded."), *summary.lines()]))
    return redirect("study", slug=slug)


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
