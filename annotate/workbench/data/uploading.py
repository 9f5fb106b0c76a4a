"""Uploading a table: first a preview, which stores nothing, and then the load."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.accounts.models import User
from annotate.accounts.rounds import start_round_with_team
from annotate.downloads import attachment
from annotate.pages import asked, form_page, page, posted, show_errors
from annotate.workbench.data.dropped_files import keep_table, posted_file, whole_study_kind
from annotate.workbench.data.first_file import posted_language
from annotate.workbench.data.load_preview import PendingLoad
from annotate.workbench.data.table_labels import TABLE_HINTS
from annotate.workbench.page import render_page
from evaluation.errors import InputError
from evaluation.loading.blank_tables import blank_table
from evaluation.loading.loaders import LOADERS
from evaluation.models import Study
from evaluation.reports.raw_tables import JUDGE_TABLES, RAW, raw_names
from evaluation.studies.rounds.gaps import answer_gaps
from evaluation.studies.rounds.proposal import next_slug
from evaluation.table_titles import table_title
from evaluation.tables.limits import FILE_BYTES
from evaluation.tables.writing import FORMATS, write_file


@form_page
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    table = posted(request, "table") or asked(request, "table")
    if request.method == "POST":
        with show_errors(request):
            name, data = posted_file(request)
            if (kind := whole_study_kind(name, data)) == "study_file":
                raise InputError(_("This is a study file, and no table. Apply it under Design."))
            if kind and not posted(request, "table"):
                cause = _("This file is a whole study, and no table. Drop it in under Studies.")
                raise InputError(cause)
            return redirect("upload", slug=slug, token=keep_table(request, study, name, data).token)
    # A table for a type of criterion that the study lacks would make one, so it comes last.
    unused = RAW.keys() - raw_names(study)
    names = sorted((name for name in LOADERS if name not in JUDGE_TABLES), key=unused.__contains__)
    names += ["judge_ratings", "judge_preferences"]
    if "judge_versions" not in unused or table == "judge_versions":
        names.append("judge_versions")
    context = {
        "tables": [(name, table_title(name), TABLE_HINTS[name]) for name in names],
        # A sheet of units may hold answers, and the reverse, so the file is left to tell.
        "chosen": table if table in LOADERS and table not in ("units", "answers") else "",
        "most_bytes": FILE_BYTES,
    }
    return render_page(request, study, "upload", context, tab=table or "units")


@form_page
def preview(request: HttpRequest, slug: str, token: str) -> HttpResponseBase:
    study = study_or_404(request, slug)
    if (kept := study.uploads.filter(token=token).first()) is None:
        messages.warning(request, _("That upload has been loaded already, or has expired."))
        return redirect("study", slug=slug)
    pending = PendingLoad(request, kept)
    with show_errors(request):
        if pending.action == "round":
            return _load_into_round(request, study, pending)
        if pending.action == "load":
            load = pending.read(slug, by=lead_name(request, study))
            return pending.store(load, study, language=posted_language(request))
    if not study.uploads.filter(token=token).exists():
        return redirect("study", slug=slug)
    return pending.show()


def _load_into_round(request: HttpRequest, study: Study, pending: PendingLoad) -> HttpResponseBase:
    """Start the next round and load the file there, or do neither."""
    by = lead_name(request, study)
    load, keep = pending.read(study.slug, by=by), request.POST.getlist("keep")
    user = request.user if isinstance(request.user, User) else None
    tried: list[Study] = []

    def start() -> Study:
        with study.locked():
            tried.append(
                start_round_with_team(study, next_slug(study), keep=keep, by=by, user=user)
            )
        return tried[-1]

    with load.storing(study.slug, start=start) as summary:
        new = Study.objects.get(slug=tried[-1].slug)
        pending.pass_on(new)
    for gap in answer_gaps(new):
        messages.warning(request, gap)
    return pending.go_on(new, [_("This is the new round."), *summary.lines()])


@page
def download_template(request: HttpRequest, slug: str, table: str, format: str) -> HttpResponseBase:
    study = study_or_404(request, slug)
    if table not in LOADERS or format not in FORMATS:
        raise Http404
    return attachment(write_file(blank_table(table, study), format), f"{table}-template", format)
