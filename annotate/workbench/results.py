from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from annotate.accounts.access import study_or_404
from annotate.pages import page
from annotate.workbench.page import render_page
from evaluation.judging.progress import study_progress
from evaluation.reports.export import RAW, RESULTS


@page
def results(request: HttpRequest, slug: str) -> HttpResponse:
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.report import build_report

    study = study_or_404(request, slug)
    context = {
        "is_unfinished": not study.closed and any(work.left for work in study_progress(study)),
        "report": build_report(study),
        "downloads": {_("Results"): list(RESULTS), _("Raw data"): list(RAW)}.items(),
    }
    return render_page(request, study, "results", context)
