"""The pages on which a lead sets what the study file says."""

from dataclasses import dataclass
from typing import Any

from django.core.exceptions import BadRequest
from django.db import transaction
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.accounts.access import lead_name, study_or_404
from annotate.downloads import attachment
from annotate.pages import form_page, page, posted, show_errors, submitted
from annotate.workbench.design import design_forms as forms
from annotate.workbench.design.criterion_forms import CriterionForm
from annotate.workbench.design.criterion_pages import criterion_lines, edit_criterion
from annotate.workbench.design.new_systems import add_systems
from annotate.workbench.design.rewording import RewordingQuestion, ask_rewording, saves
from annotate.workbench.design.setup_form import SetupForm
from annotate.workbench.design.survey_forms import BackgroundQuestionForm, CrowdForm, SurveyForm
from annotate.workbench.page import edit_page, render_page, set_design, show_success
from evaluation.generation.coverage import coverage
from evaluation.generation.reread_choices import find_reader
from evaluation.loading.summary import Summary
from evaluation.models import Criterion, Endpoint, Setup, Study
from evaluation.models.guards.rewording import RewordingError
from evaluation.models.usual_texts import setup_caption
from evaluation.studies.choosing.measures import plan_in_words
from evaluation.studies.design.configure import configure
from evaluation.studies.design.current_design import design_of, write_study_file
from evaluation.studies.design.setup_grid import add_grid
from evaluation.studies.removing import count_values, remove
from evaluation.studies.renaming import rename
from evaluation.studies.review_submission import ReleaseError
from evaluation.survey.public_link import has_survey


@dataclass(frozen=True)
class _Part:
    kind: str
    form: type[forms.PartForm]
    #: The page that lists them.
    tab: str
    heading: Any


_PARTS = {
    "criteria": _Part("criterion", CriterionForm, "design", gettext_lazy("Add a criterion")),
    "setups": _Part("setup", SetupForm, "design", gettext_lazy("Add a setup")),
    "systems": _Part("system", forms.SystemForm, "systems", gettext_lazy("Add systems")),
    "background": _Part(
        "background", BackgroundQuestionForm, "survey", gettext_lazy("Add a background question")
    ),
}
#: Each one's form and heading, the tab that it is under, and the page that follows it.
_SINGLES: dict[str, tuple[Any, Any, str, str]] = {
    "reader": (forms.ReaderForm, gettext_lazy("A model that reads replies"), "design", "choices"),
    "survey": (SurveyForm, gettext_lazy("Quotas and screening"), "survey", "survey"),
    "crowd": (CrowdForm, gettext_lazy("The public link"), "survey", "survey"),
}


def design(request: HttpRequest, slug: str) -> HttpResponse:
    """The Design page. Its form is checked under the study's lock, but a file is read before."""
    has_file = "file" in request.FILES or "file_data" in request.POST
    return (_apply_file if has_file else _edit_design)(request, slug=slug)


@edit_page
def _edit_design(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    values = design_of(study)
    form = forms.GeneralForm(request.POST if saves(request) else None, study=study, design=values)
    if "grid" in request.POST:
        with show_errors(request):
            summary = add_grid(study, posted(request, "base"), by=lead_name(request, study))
            added = ", ".join(map(setup_caption, summary.created.get("setups", ())))
            done = _("Added these setups: %s") % added if added else _("The grid is there already.")
            show_success(request, [done, *summary.warnings])
        return redirect("design", slug=slug)
    if form.is_valid():
        with ask_rewording(form, request, study):
            return _saved(request, study, set_design(request, study, **form.section()), "design")
    context: dict[str, Any] = {
        "form": form,
        "criteria": criterion_lines(study),
        "plan": plan_in_words(study),
        "pairwise": values["pairwise"],
        "reader": find_reader(study),
        "judges": study.judges.all(),
        "has_choices": study.setups.filter(format=Setup.Format.CHOICE).exists(),
    }
    uses = _uses(study, values)
    if not context["has_choices"]:
        del uses["reader"]
    for key, wanted in (("used", True), ("unused", False)):
        context[key] = [f"workbench/design/{card}.html" for card in uses if uses[card] == wanted]
    return render_page(request, study, "design", context)


def _uses(study: Study, design: dict[str, Any]) -> dict[str, bool]:
    """For each of the Design page's cards, whether the study has that part."""
    has_own_criteria = study.criteria.filter(is_default=False).exists()
    # Answers that all came from a file were not asked for here.
    asks = study.systems.filter(Q(answers=None) | Q(endpoint__isnull=False)).exists()
    return {
        "question": bool(design["stopping"] or study.units_to_rate),
        "criteria": bool(study.assessors_per_unit or design["judges"] or has_own_criteria),
        "setups": asks or not design["systems"] or study.setups.filter(is_default=False).exists(),
        "reader": True,
        "pairwise": bool(design["pairwise"] and design["pairwise"]["assessors_per_pair"]),
        "survey": has_survey(study) or study.population.exists(),
        "judges": bool(design["judges"]),
        "grid": False,
        "file": False,
    }


@form_page
def _apply_file(request: HttpRequest, slug: str) -> HttpResponse:
    """Apply an uploaded study file. A page that asks about it sends it back in hexadecimal."""
    study = study_or_404(request, slug)
    if file := request.FILES.get("file"):
        name, data = file.name or "", file.read()
    else:
        try:
            name, data = posted(request, "file_name"), bytes.fromhex(posted(request, "file_data"))
        except ValueError:
            raise BadRequest from None
    with show_errors(request):
        try:
            summary = configure(
                slug=study.slug,
                data=data,
                file_name=name,
                by=lead_name(request, study),
                as_admin=request.user.is_superuser,
                reword="reword" in request.POST,
                release_drafts="release_drafts" in request.POST,
            )
        except (RewordingError, ReleaseError) as error:
            context: dict[str, Any] = {"file_name": name, "file_data": data.hex()}
            if isinstance(error, ReleaseError):
                context["releasing"] = error.question
            else:
                context["rewording"] = RewordingQuestion.of(error, request, study)
            return render_page(request, study, "reword_file", context, tab="design")
        show_success(request, summary.lines() or [_("The study already says all this.")])
    return redirect("design", slug=study.slug)


@edit_page
def pairwise(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    form = forms.PairwiseForm(submitted(request), design=design_of(study))
    if form.is_valid():
        with ask_rewording(form, request, study):
            summary = set_design(request, study, pairwise=form.section())
            return _saved(request, study, summary, "design")
    context = {"form": form, "heading": _("Comparing in pairs")}
    return render_page(request, study, "part", context, tab="design")


@edit_page
def edit_section(request: HttpRequest, slug: str, section: str) -> HttpResponse:
    """A section that a study has once."""
    study, (form_class, heading, tab, onward) = study_or_404(request, slug), _SINGLES[section]
    form = form_class(submitted(request), study=study)
    if form.is_valid():
        with show_errors(form):
            summary = set_design(request, study, **{section: form.section()})
            return _saved(request, study, summary, onward)
    return render_page(request, study, "part", {"form": form, "heading": heading}, tab=tab)


@edit_page
def edit_part(request: HttpRequest, slug: str, section: str, pk: int | None = None) -> HttpResponse:
    study = study_or_404(request, slug)
    if (kind := _PARTS.get(section)) is None:
        raise Http404
    rows = getattr(study, section)
    row = rows.model() if pk is None else get_object_or_404(rows, pk=pk)
    if "remove" in request.POST:
        with show_errors(request):
            wholly = {n: n in request.POST for n in ("with_judgments", "with_trial_ratings")}
            by = lead_name(request, study)
            done = remove(study, kind=kind.kind, name=row.name, **wholly, by=by)
            show_success(request, [done])
            return redirect(kind.tab, slug=slug)
        return redirect(request.path)

    if isinstance(row, Criterion):
        return edit_criterion(request, study, row)
    if section == "systems" and not row.pk:
        return add_systems(request, study)
    # The setup that a study starts with may be taken over by name.
    taken = [other.name for other in rows.all() if not getattr(other, "is_default", False)]
    form = kind.form(submitted(request), row=row, taken=taken)
    if form.is_valid() and saves(request):
        with ask_rewording(form, request, study), transaction.atomic():
            name, renamed = form.cleaned_data["name"], []
            if row.pk and name != row.name:
                by = lead_name(request, study)
                renamed = [rename(study, kind=kind.kind, name=row.name, to=name, by=by)]
            summary = set_design(request, study, **{section: {name: form.section()}})
            summary.warnings += renamed
            return _saved(request, study, summary, kind.tab)
    context = {
        "form": form,
        "heading": getattr(row, "caption", row.name) or kind.heading,
        "row": row,
        "answers": row.answers.count() if row.pk and section in ("systems", "setups") else 0,
        "judge_values": count_values(row) if row.pk else 0,
        "lacks_endpoints": section == "systems" and not Endpoint.objects.exists(),
    }
    if isinstance(form, SetupForm):
        return render_page(request, study, "setup", context | form.preview(study), tab=kind.tab)
    return render_page(request, study, "part", context, tab=kind.tab)


def _saved(request: HttpRequest, study: Study, summary: Summary, tab: str) -> HttpResponse:
    show_success(request, [_("Saved"), *summary.warnings])
    return redirect(tab, slug=study.slug)


@page
def systems(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    rows = coverage(study)
    can_paste = any(row.missing and not row.system.endpoint for row in rows)
    context = {
        "has_nothing_to_paste": "paste" in request.GET and not can_paste,
        "rows": rows,
        "has": {n: any(getattr(row, n) for row in rows) for n in ("missing", "empty", "truncated")},
        "can_generate": any(row.missing and row.system.endpoint for row in rows),
    }
    return render_page(request, study, "systems", context)


@page
def study_file(request: HttpRequest, slug: str) -> HttpResponseBase:
    return attachment([write_study_file(study_or_404(request, slug))], slug, "toml")
