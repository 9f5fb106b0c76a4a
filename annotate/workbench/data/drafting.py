"""The pages on which a lead has questions drafted, and follows their review."""

from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.drafting import drafting_status
from annotate.forms import ExactText
from annotate.pages import form_page, paginate, posted, posted_id, show_errors, submitted
from annotate.workbench.data.generating import PaceForm, valid_data
from annotate.workbench.design.design_forms import HelperModelForm, integer
from annotate.workbench.design.rewording import ask_rewording, saves
from annotate.workbench.page import edit_page, render_page, set_design, show_success
from evaluation.asking.drafts import draft_messages
from evaluation.generation.background import start_run
from evaluation.loading.loaders.source_texts import remove_source
from evaluation.models import Drafting, Endpoint, SourceText, Study
from evaluation.models.drafting import MOST_PER_SOURCE, MOST_ROUNDS
from evaluation.models.usual_texts import USUAL_GUIDELINE, as_read, as_stored
from evaluation.studies.review_submission import (
    ReleaseError,
    release_passed,
    retractable_units,
    send_to_review,
    sendable_units,
    take_back,
)

_SOURCES_A_PAGE = 25


class DraftingForm(HelperModelForm):
    endpoint = forms.ModelChoiceField(
        Endpoint.objects.all(),
        label=_("Endpoint"),
        required=False,
        empty_label=_("None: people write the units"),
        help_text=_("The sources are sent there."),
    )
    guideline = ExactText(
        label=_("Guideline for questions"),
        rows=12,
        help_text=_("The model and the reviewers both read it. Empty it to get the default back."),
    )
    per_source = integer(_("Drafts from each source"), 1, MOST_PER_SOURCE)
    rounds = integer(_("Rounds of review"), 1, MOST_ROUNDS, _("Each takes another person."))

    def __init__(self, data: Any, *, drafting: Drafting) -> None:
        initial = {name: getattr(drafting, name) for name in self.base_fields}
        guideline = as_read(drafting.wording, USUAL_GUIDELINE)
        super().__init__(data, initial=initial | {"guideline": guideline})

    def clean_guideline(self) -> str:
        return as_stored(self.cleaned_data["guideline"], USUAL_GUIDELINE)


@form_page
def drafting(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    if request.method == "POST":
        with show_errors(request):
            return _act(request, study)
        return redirect("drafting", slug=slug)
    sources = study.sources.annotate(drafted=Count("drafts")).order_by("id")
    found, context = paginate(request, sources, _SOURCES_A_PAGE)
    context |= {
        "status": drafting_status(study),
        "drafting": Drafting.of(study),
        "sources": found,
        "pace": PaceForm(),
        "run": study.runs.filter(purpose="drafts").order_by("id").last(),
        "sendable": sendable_units(study).count(),
        "retractable": retractable_units(study).count(),
    }
    return render_page(request, study, "drafting", context, tab="units")


def _act(request: HttpRequest, study: Study) -> HttpResponse:
    by, keys = lead_name(request, study), list(filter(None, [posted(request, "unit")]))
    if "start" in request.POST:
        pace = valid_data(PaceForm(request.POST))
        run = start_run(study, "drafts", limit=posted_id(request, "calls"), **pace, by=by)
        return redirect("run", slug=study.slug, pk=run.pk)
    if "send" in request.POST:
        show_success(
            request, [gettext("Units sent to review: %s") % send_to_review(study, keys, by=by)]
        )
    elif "take_back" in request.POST:
        show_success(request, [gettext("Units taken back: %s") % take_back(study, keys, by=by)])
    elif "release" in request.POST:
        show_success(request, [gettext("Drafts released: %s") % release_passed(study, keys, by=by)])
    elif "remove" in request.POST:
        show_success(request, [remove_source(study, posted(request, "remove"), by=by)])
    if unit := study.units.filter(key__in=keys).first():
        return redirect("unit", slug=study.slug, pk=unit.pk)
    return redirect("drafting", slug=study.slug)


@edit_page
def settings(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    row = Drafting.of(study)
    form = DraftingForm(submitted(request), drafting=row)
    releasing = ""
    if form.is_valid() and (saves(request) or "release_drafts" in request.POST):
        with ask_rewording(form, request, study):
            try:
                summary = set_design(request, study, drafting=form.section())
            except ReleaseError as error:
                releasing = error.question
            else:
                show_success(request, [gettext("Saved"), *summary.warnings])
                return redirect("drafting", slug=slug)
    if form.is_bound:
        row.guideline = form.cleaned_data.get("guideline", row.guideline)
        row.per_source = form.cleaned_data.get("per_source", row.per_source)
    source = study.sources.first() or SourceText(keyword="…", text="…")
    context = {
        "form": form,
        "releasing": releasing,
        "prompt": draft_messages(row, source)[0]["content"],
        "lacks_endpoints": not Endpoint.objects.exists(),
    }
    return render_page(request, study, "drafting_settings", context, tab="units")
