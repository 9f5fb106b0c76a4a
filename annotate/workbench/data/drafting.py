"""The pages on which a lead has questions drafted, and follows their review."""

from typing import Any

from django import forms
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.drafting import drafting_standing
from annotate.forms import ExactText, Line
from annotate.pages import form_page, paginate, posted, posted_id, refusals_shown, submitted
from annotate.workbench.design.design_forms import SectionForm, whole
from annotate.workbench.design.rewording import rewording_asked, saves
from annotate.workbench.page import edit_page, render_page, report, set_design
from evaluation.asking.drafts import draft_messages
from evaluation.generation.background import start_run
from evaluation.loading.loaders.source_texts import remove_source
from evaluation.models import Drafting, Endpoint, SourceText, Study
from evaluation.models.drafting import MOST_PER_SOURCE, MOST_ROUNDS
from evaluation.studies.review_submission import (
    ReleaseError,
    release_passed,
    retractable,
    send_to_review,
    sendable,
    take_back,
)

_SOURCES_A_PAGE = 25


class DraftingForm(SectionForm):
    endpoint = forms.ModelChoiceField(
        Endpoint.objects.all(),
        label=_("Endpoint"),
        required=False,
        empty_label=_("None: people write the units"),
        help_text=_("The sources are sent there."),
    )
    model = Line(label=_("Model"), required=False, help_text=_("The provider’s id for it."))
    guideline = ExactText(
        label=_("Guideline for questions"),
        rows=12,
        help_text=_("The model and the reviewers both read it. Empty it to get the default back."),
    )
    per_source = whole(_("Drafts from each source"), 1, MOST_PER_SOURCE)
    rounds = whole(
        _("Rounds of review"),
        1,
        MOST_ROUNDS,
        _("Each takes another person."),
    )

    def __init__(self, data: Any, *, drafting: Drafting) -> None:
        initial = {name: getattr(drafting, name) for name in self.base_fields}
        super().__init__(data, initial=initial | {"guideline": drafting.wording})

    def clean_model(self) -> str:
        model: str = self.cleaned_data["model"]
        if self.cleaned_data.get("endpoint") and not model:
            raise forms.ValidationError(_("Name the model to ask."))
        return model


@form_page
def drafting(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    if request.method == "POST":
        with refusals_shown(request):
            return _act(request, study)
        return redirect("drafting", slug=slug)
    sources = study.sources.annotate(drafted=Count("drafts")).order_by("id")
    found, context = paginate(request, sources, _SOURCES_A_PAGE)
    context |= {
        "standing": drafting_standing(study),
        "drafting": Drafting.of(study),
        "sources": found,
        "run": study.runs.filter(purpose="drafts").order_by("id").last(),
        "sendable": sendable(study).count(),
        "retractable": retractable(study).count(),
    }
    return render_page(request, study, "drafting", context, tab="units")


def _act(request: HttpRequest, study: Study) -> HttpResponse:
    by, keys = lead_name(request, study), list(filter(None, [posted(request, "unit")]))
    if "start" in request.POST:
        run = start_run(study, "drafts", limit=posted_id(request, "calls"), by=by)
        return redirect("run", slug=study.slug, pk=run.pk)
    if "send" in request.POST:
        report(request, [gettext("Units sent to review: %s") % send_to_review(study, keys, by=by)])
    elif "take_back" in request.POST:
        report(request, [gettext("Units taken back: %s") % take_back(study, keys, by=by)])
    elif "release" in request.POST:
        report(request, [gettext("Drafts released: %s") % release_passed(study, by=by)])
    elif "remove" in request.POST:
        report(request, [remove_source(study, posted(request, "remove"), by=by)])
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
        with rewording_asked(form, request, study):
            try:
                summary = set_design(request, study, drafting=form.section())
            except ReleaseError as error:
                releasing = error.question
            else:
                report(request, [gettext("Saved"), *summary.warnings])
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
