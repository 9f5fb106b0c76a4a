"""The page that lists a population's attributes, and removes one."""

from itertools import groupby

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate.accounts.access import lead_name, study_or_404
from annotate.pages import form_page, posted, show_errors
from annotate.workbench.page import render_page, show_success
from evaluation.studies.removing import remove


@form_page
def population(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    if request.method == "POST":
        with show_errors(request):
            name, by = posted(request, "remove"), lead_name(request, study)
            done = remove(study, kind="population", name=name, with_judgments=False, by=by)
            show_success(request, [done])
        return redirect("population", slug=slug)
    shares = groupby(study.population.order_by("attribute", "id"), lambda row: row.attribute)
    attributes = [(name, [row.level for row in rows]) for name, rows in shares]
    return render_page(request, study, "population", {"attributes": attributes}, tab="survey")
