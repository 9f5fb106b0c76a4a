"""Downloads: their page, a table, the whole report, the bundle or a plot."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotate.accounts.access import lead_name, led_studies, study_or_404
from annotate.downloads import attachment
from annotate.exports.reports import REPORT_FORMATS, Export, export_plots, export_report
from annotate.exports.table_files import TABLE_FORMATS, export_file
from annotate.exports.table_options import main_table_options
from annotate.exports.tables import MAIN_TABLE, TABLES, table_names
from annotate.pages import asked, page, show_errors
from annotate.workbench.page import render_page
from annotate.workbench.results.report import asked_split
from annotate.workbench.results.section_page import MENU_FORMATS, by_query
from evaluation.reports.export import RAW, RESULTS
from evaluation.reports.plots import PLOT_FORMATS
from evaluation.table_titles import table_title

_FOR_TRAINING = ("preference_pairs", "rated_answers")


def _uses() -> dict[str, str]:
    return {
        "preference_pairs": _(
            "Pairs of answers to the very same prompt, without ties, to train a model on. TRL "
            "reads the JSONL as it is."
        ),
        "rated_answers": _("Each rated answer in full, with its prompt."),
        "team": _(
            "For paying them. It includes practice, checks and work that the results leave out."
        ),
        "progress": _("The tasks that are done, and those that remain."),
        "rounds": _("Each round’s differences from its baseline, with intervals."),
    }


@page
def downloads(request: HttpRequest, slug: str) -> HttpResponse:
    """Every table that has rows."""
    study = study_or_404(request, slug)
    split, names, uses = asked_split(request, study), table_names(study), _uses()
    results = (MAIN_TABLE, *RESULTS)
    others = [name for name in names if name not in (*results, *RAW, *_FOR_TRAINING)]
    plain = ("csv", "xlsx", "json")
    kinds = (
        (_("Results"), results, MENU_FORMATS, by_query(split)),
        (_("Raw data"), RAW, plain, ""),
        (_("Training data"), _FOR_TRAINING, ("jsonl", "csv", "xlsx"), ""),
        (_("The work and its history"), others, plain, ""),
    )
    groups = [
        (heading, [(n, table_title(n), uses.get(n)) for n in tables if n in names], formats, by)
        for heading, tables, formats, by in kinds
    ]
    context = {"groups": groups, "split": split, "by": by_query(split)}
    return render_page(request, study, "results_downloads", context, tab="results")


@page
def download(request: HttpRequest, slug: str, table: str, format: str) -> HttpResponseBase:
    study = study_or_404(request, slug)
    if table not in TABLES or format not in TABLE_FORMATS:
        raise Http404
    systems, split = request.GET.getlist("system"), asked(request, "by")
    with show_errors(request):
        by = lead_name(request, study)
        options = main_table_options(request.GET) if table == MAIN_TABLE else {}
        among = led_studies(request)
        pieces = export_file(
            study, table, format, systems=systems, split=split, among=among, by=by, **options
        )
        return attachment(pieces, f"{slug}-{table}", format)
    return redirect("results", slug=slug)


@page
def report_file(request: HttpRequest, slug: str, format: str) -> HttpResponseBase:
    study = study_or_404(request, slug)
    if format not in REPORT_FORMATS:
        raise Http404
    with show_errors(request):
        split, by = asked(request, "by"), lead_name(request, study)
        return _send(request, export_report(study, format, split=split, by=by), slug, format)
    return redirect("results", slug=slug)


@page
def plot(request: HttpRequest, slug: str, name: str, format: str) -> HttpResponseBase:
    study = study_or_404(request, slug)
    if format not in PLOT_FORMATS:
        raise Http404
    with show_errors(request):
        split, by = asked(request, "by"), lead_name(request, study)
        if not (drawn := export_plots(study, format, only=name, split=split, by=by)):
            raise Http404
        return _send(request, drawn[0], slug, format)
    return redirect("results", slug=slug)


def _send(request: HttpRequest, made: Export, slug: str, format: str) -> HttpResponseBase:
    """A download has no page of its own, so its warnings show on the next."""
    for warning in made.warnings:
        messages.warning(request, warning)
    return attachment([made.data], f"{slug}-{made.name}", format)
