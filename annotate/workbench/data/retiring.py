"""Retiring a unit, with or without a corrected copy, and putting it back."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.pages import form_page, show_errors, submitted
from annotate.workbench.data.units import UnitForm
from annotate.workbench.form_questions import show_questions
from annotate.workbench.page import render_page
from evaluation.studies import retiring


@form_page
def retire(request: HttpRequest, slug: str, pk: int) -> HttpResponse:
    study = study_or_404(request, slug)
    row, by = get_object_or_404(study.units, pk=pk), lead_name(request, study)
    if "only" in request.POST or "undo" in request.POST:
        with show_errors(request):
            (retiring.reinstate if "undo" in request.POST else retiring.retire)(study, row, by=by)
        return redirect("unit", slug=slug, pk=pk)

    form = UnitForm(submitted(request), unit=retiring.corrected_copy(row))
    reword = "reword" in request.POST
    context: dict[str, Any] = {"form": form, "row": row, "reword": reword}
    if form.is_valid():
        with show_questions(form, context):
            new = retiring.retire_and_correct(study, row, form.unit_fields(), reword=reword, by=by)
            messages.success(request, _("Unit %s is retired. This is its copy.") % row.key)
            return redirect("unit", slug=slug, pk=new.pk)
        # A refusal has undone the retirement.
        row.refresh_from_db()
    return render_page(request, study, "retire", context, tab="units")
