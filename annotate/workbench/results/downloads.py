"""Downloads: a table, the whole report, the bundle or a plot."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponseBase
from django.shortcuts import redirect

from annotate import exports
from annotate.accounts.access import lead_name, led_studies, study_or_404
from annotate.downloads import attachment
from annotate.pages import asked, page, show_errors
from evaluation.reports.plots import PLOT_FORMATS


@page
def download(request: HttpRequest, slug: str, table: str, format: str) -> HttpResponseBase:
    study = study_or_404(request, slug)
    if table not in exports.TABLES or format not in exports.TABLE_FORMATS:
        raise Http404
    systems, split = request.GET.getlist("system"), asked(request, "by")
    with show_errors(request):
        by = lead_name(request, study)
        pieces = exports.export_file(
            study, table, format, systems=systems, split=split, among=led_studies(request), by=by
        )
        return attachment(pieces, f"{slug}-{table}", format)
    return redirect("results", slug=slug)


@page
def report_file(request: HttpRequest, slug: str, format: str) -> HttpResponseBase:
    study = study_or_404(request, slug)
    if format not in exports.REPORT_FORMATS:
        raise Http404
    with show_errors(request):
        split, by = asked(request, "by"), lead_name(request, study)
        return _send(
            request, exports.export_report(study, format, split=split, by=by), slug, format
        )
    return redirect("results", slug=slug)


@page
def plot(request: HttpRequest, slug: str, name: str, format: str) -> HttpResponseBase:
    study = study_or_404(request, slug)
    if format not in PLOT_FORMATS:
        raise Http404
    with show_errors(request):
        split, by = asked(request, "by"), lead_name(request, study)
        if not (drawn := exports.export_plots(study, format, only=name, split=split, by=by)):
            raise Http404
        return _send(request, drawn[0], slug, format)
    return redirect("results", slug=slug)


def _send(request: HttpRequest, made: exports.Export, slug: str, format: str) -> HttpResponseBase:
    """A download has no page of its own, so its warnings show on the next."""
    for warning in made.warnings:
        messages.warning(request, warning)
    return attachment([made.data], f"{slug}-{made.name}", format)
