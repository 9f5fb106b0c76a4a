"""Uploading a table: first a preview, which stores nothing, and then the load."""

import json
from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from annotate.accounts.access import lead_name, study_or_404
from annotate.accounts.credentials import digest
from annotate.downloads import attachment
from annotate.pages import asked, form_page, page, posted, show_errors
from annotate.workbench.data.encoding_choice import encoding_choice
from annotate.workbench.data.table_labels import TABLE_HINTS, TABLE_NAMES, column_label
from annotate.workbench.data.upload_options import (
    UploadOptions,
    button_value,
    posted_options,
    taken_offer,
)
from annotate.workbench.page import render_page, show_success
from annotate.workbench.rounds.starting import start_from_page
from evaluation.errors import InputError
from evaluation.loading.blank_tables import blank_table
from evaluation.loading.layouts.other_readings import every_sheet_words, rows_title
from evaluation.loading.load import Load
from evaluation.loading.loaders import LOADERS
from evaluation.loading.preview import Column, Preview, preview_table
from evaluation.loading.summary import CHANGES_KEPT, Summary
from evaluation.loading.uploads import keep_upload, uploaded_data
from evaluation.models import Study, Upload
from evaluation.reports.raw_tables import JUDGE_TABLES, RAW, raw_names
from evaluation.studies.rounds.proposal import next_slug, proposed_systems
from evaluation.tables.limits import FILE_BYTES
from evaluation.tables.reading import TABLE_ENDINGS
from evaluation.tables.table import Table
from evaluation.tables.writing import FORMATS, write_file

_PROBLEMS_SHOWN = 500


@form_page
def upload(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    table, file = posted(request, "table") or asked(request, "table"), request.FILES.get("file")
    if request.method == "POST":
        with show_errors(request):
            if file is None or table not in LOADERS:
                raise InputError(_("Choose a file, and say what it holds."))
            kept = keep_upload(study, table=table, name=file.name or "", data=file.read())
            return redirect("upload", slug=slug, token=kept.token)
    # A table for a type of criterion that the study lacks would make one, so it comes last.
    unused = RAW.keys() - raw_names(study)
    names = sorted((name for name in LOADERS if name not in JUDGE_TABLES), key=unused.__contains__)
    names += ["judge_ratings", "judge_preferences"]
    if "judge_versions" not in unused or table == "judge_versions":
        names.append("judge_versions")
    context = {
        "tables": [(name, TABLE_NAMES[name], TABLE_HINTS[name]) for name in names],
        "chosen": table if table in LOADERS else "units",
        "most_bytes": FILE_BYTES,
    }
    return render_page(request, study, "upload", context, tab=table or "units")


@form_page
def preview(request: HttpRequest, slug: str, token: str) -> HttpResponseBase:
    study = study_or_404(request, slug)
    if (kept := study.uploads.filter(token=token).first()) is None:
        messages.warning(request, _("That upload has been loaded already, or has expired."))
        return redirect("study", slug=slug)
    option, table = taken_offer(request)
    if option == "table" and table in LOADERS:
        study.uploads.filter(pk=kept.pk).update(table=table)
        return redirect("upload", slug=slug, token=token)
    reading, action = posted_options(request), posted(request, "action")
    file = {"table": kept.table, "file_name": kept.name, "data": uploaded_data(kept)}
    options: dict[str, Any] = file | asdict(reading)
    # Only what the lead has seen a preview of is loaded.
    is_previewed = reading.signature == posted(request, "previewed")
    if action == "round" and is_previewed:
        with show_errors(request):
            return _load_into_round(request, study, kept, options)
    if action == "load" and is_previewed:
        with show_errors(request):
            load = Load(**options, by=lead_name(request, study))
            load.read(slug)
            with transaction.atomic():
                summary = load.store(slug)
                if _outcome(summary) != posted(request, "outcome"):
                    cause = _("The study has changed since the preview. Here is a new one.")
                    raise InputError(cause)
                kept.delete()
            show_success(request, [line for line in summary.lines() if line != summary.round_note])
            return redirect("study", slug=slug)

    found = preview_table(slug=slug, **options)
    if action == "problems":
        rows = ([p.place, p.column, p.cause] for p in found.problems)
        problems = Table(["place", "column", "cause"], rows)
        return attachment(write_file(problems, "csv"), "problems", "csv")
    return _show(request, study, kept, reading, found)


def _load_into_round(
    request: HttpRequest, study: Study, kept: Upload, options: dict[str, Any]
) -> HttpResponse:
    """Start the next round and load the file there, or do neither."""
    load = Load(**options, by=lead_name(request, study))
    load.read(study.slug)
    with transaction.atomic():
        keep = request.POST.getlist("keep")
        new = start_from_page(request, study, slug=next_slug(study), keep=keep)
        summary = load.store(new.slug)
        kept.delete()
    show_success(request, [_("This is the new round."), *summary.lines()])
    return redirect("study", slug=new.slug)


def _outcome(summary: Summary) -> str:
    """Name what the load would do, with the stored values that the preview lists as replaced."""
    counts = [(t.added, t.changed, t.unchanged, t.changes) for t in summary.tallies.values()]
    return digest(json.dumps([counts, summary.dropped]))


def _show(
    request: HttpRequest, study: Study, kept: Upload, reading: UploadOptions, found: Preview
) -> HttpResponse:
    chosen = {header: name for name, header in reading.columns}
    separators = {",": _("comma"), ";": _("semicolon"), "\t": _("tab")}
    tallies = found.summary.tallies if found.summary else {}
    owner = LOADERS[kept.table].owner
    questions = [(q.error.problems[0], q.offers) for q in found.questions]
    problems = found.problems[len(questions) :]
    asks_owner = any(offer.option == "whose" for q in found.questions for offer in q.offers)
    matched = {
        c.name for column in found.columns for c in (column, *(c for _b, c in column.branches))
    }

    def matching(column: Column, id: str) -> dict[str, object]:
        label = column_label(column.name, kept.table)
        return {"column": column, "id": id, "label": label, "chosen": chosen.get(column.header, "")}

    context = {
        "upload": kept,
        "keep": proposed_systems(study) if found.summary and found.summary.round_note else None,
        "table_name": TABLE_NAMES[kept.table],
        "reading": reading,
        "preview": found,
        "encoding": encoding_choice(found),
        "separator": separators.get(found.separator, found.separator),
        "columns": [
            {
                **matching(column, f"column-{at}"),
                "is_open": not found.summary
                or any(c.header in chosen for _b, c in column.branches),
                "branches": [
                    {"branch": branch, **matching(within, f"column-{at}-{place}")}
                    for place, (branch, within) in enumerate(column.branches, start=1)
                ],
            }
            for at, column in enumerate(found.columns, start=1)
        ],
        "row_paths": [(rows.path, rows_title(rows)) for rows in found.row_paths],
        "every_sheet": every_sheet_words(owner) if owner else "",
        "may_be_lines": reading.lines or (found.format == "csv" and _may_be_lines(kept)),
        "choices": [(name, column_label(name, kept.table)) for name in found.choices],
        "tallies": [(TABLE_NAMES[name], tally) for name, tally in tallies.items()],
        "outcome": found.summary and _outcome(found.summary),
        "changes": [change for tally in tallies.values() for change in tally.changes],
        "most_changes": CHANGES_KEPT,
        "owner": owner if reading.whose or not (owner in matched or asks_owner) else "",
        "questions": [(p, [(button_value(o), o) for o in offers]) for p, offers in questions],
        "scales": (dict.fromkeys(found.unset_scales, "") | reading.scale_of).items(),
        "problem_count": len(problems),
        "problems": problems[:_PROBLEMS_SHOWN],
        "more_problems": max(len(problems) - _PROBLEMS_SHOWN, 0),
    }
    return render_page(request, study, "preview", context, tab=kept.table)


def _may_be_lines(kept: Upload) -> bool:
    return bool(LOADERS[kept.table].line_columns) and not kept.name.lower().endswith(TABLE_ENDINGS)


@page
def download_template(request: HttpRequest, slug: str, table: str, format: str) -> HttpResponseBase:
    study = study_or_404(request, slug)
    if table not in LOADERS or format not in FORMATS:
        raise Http404
    return attachment(write_file(blank_table(table, study), format), f"{table}-template", format)
