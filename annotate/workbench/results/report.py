"""The Results page, which shows the report and its downloads."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from annotate.accounts.access import study_or_404
from annotate.exports import read_report, table_names
from annotate.pages import asked, page
from annotate.workbench.page import render_page
from evaluation.generation.reread_choices import undecided
from evaluation.reports.draft_tables import HISTORY
from evaluation.reports.export import result_names
from evaluation.reports.raw_tables import raw_names
from evaluation.studies.progress import State, study_progress


@page
def results(request: HttpRequest, slug: str) -> HttpResponse:
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.observations import TURN, tag_names

    study = study_or_404(request, slug)
    tags = tag_names(study)
    split = asked(request, "by") if asked(request, "by") in tags else ""
    context = {
        "is_unfinished": any(work.state == State.UNDER_WAY for work in study_progress(study)),
        "report": read_report(study, split),
        "table_names": table_names(study),
        "undecided": undecided(study).exists(),
        "tags": tags,
        "turn": TURN,
        "by": f"?{urlencode({'by': split})}" if split else "",
        "evidence_at": reverse("evidence", args=[slug]),
        "plot_formats": ("svg", "png", "pdf"),
        "downloads": {
            _("Results"): result_names(study),
            _("Raw data"): raw_names(study),
            _("History"): list(HISTORY),
        }.items(),
    }
    return render_page(request, study, "results", context)
