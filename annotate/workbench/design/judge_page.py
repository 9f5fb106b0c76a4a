"""The page on which a lead adds, edits or removes a judge."""

from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.pages import show_errors, submitted
from annotate.workbench.design.judge_form import JudgeForm
from annotate.workbench.page import edit_page, render_page, set_design, show_success
from evaluation.models import Endpoint, Judge, Study
from evaluation.models.guards.judge_settings import check_judge
from evaluation.studies.removing import remove


@edit_page
def judge(request: HttpRequest, slug: str, pk: int | None = None) -> HttpResponse:
    study = study_or_404(request, slug)
    row = Judge(study=study) if pk is None else get_object_or_404(study.judges, pk=pk)
    if "remove" in request.POST:
        return _remove(request, study, row)
    form = JudgeForm(submitted(request), row=row, taken=study.judges.values_list("name", flat=True))
    if form.is_valid() and _fits(form):
        with show_errors(form):
            summary = set_design(request, study, judges={form.cleaned_data["name"]: form.section()})
            show_success(request, [_("Saved"), *summary.warnings])
            return redirect("judges", slug=slug)
    context = {
        "form": form,
        "row": row,
        "version": row.version if row.pk else None,
        "values": row.value_count if row.pk else 0,
        "lacks_endpoints": not Endpoint.objects.exists(),
    }
    return render_page(
        request, study, "judge", context, tab="judges" if study.judges.exists() else "design"
    )


def _fits(form: JudgeForm) -> bool:
    """Check the judge as it would be saved, so that a fault is shown at its field."""
    stored = {name: getattr(form.row, name) for name in ("pk", "study", *form.fields)}
    try:
        check_judge(Judge(**stored | form.changes()))
    except ValidationError as error:
        form.refuse(error)
    return not form.errors


def _remove(request: HttpRequest, study: Study, row: Judge) -> HttpResponse:
    with show_errors(request):
        by, wholly = lead_name(request, study), "with_judgments" in request.POST
        done = remove(study, kind="judge", name=row.name, with_judgments=wholly, by=by)
        show_success(request, [done])
        return redirect("judges" if study.judges.exists() else "design", slug=study.slug)
    return redirect(request.path)
