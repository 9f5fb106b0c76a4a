from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotate.accounts.access import study_or_404
from annotate.workbench.page import render_page
from annotate.workbench.standing import standing
from evaluation.reports.export import RAW, RESULTS, TABLES, export_table
from evaluation.tables.writing import FORMATS, write_file


@require_safe
@never_cache
def study(request: HttpRequest, slug: str) -> HttpResponse:
    # Imported here, because pandas and SciPy would slow every command's start.
    from evaluation.reports.report import build_report

    found = study_or_404(request, slug)
    context = {
        "standing": standing(found),
        "report": build_report(found),
        "downloads": {_("Results"): list(RESULTS), _("Raw data"): list(RAW)}.items(),
    }
    return render_page(request, found, "study", context)


@require_safe
@never_cache
def download(request: HttpRequest, slug: str, table: str, format: str) -> StreamingHttpResponse:
    found = study_or_404(request, slug)
    if table not in TABLES or format not in FORMATS:
        raise Http404
    disposition = content_disposition_header(True, f"{slug}-{table}.{format}")
    return StreamingHttpResponse(
        write_file(export_table(found, table), format),
        content_type=FORMATS[format].media_type,
        headers={"Content-Disposition": str(disposition)},
    )
