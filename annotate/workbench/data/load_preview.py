"""A kept file between its preview, which stores nothing, and its load."""

import json
from dataclasses import asdict, replace
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from annotate.accounts.credentials import digest
from annotate.downloads import attachment
from annotate.pages import posted
from annotate.workbench.data.dropped_files import AND, reading_title, readings_to_offer
from annotate.workbench.data.encoding_choice import encoding_choice
from annotate.workbench.data.table_labels import column_choices
from annotate.workbench.data.upload_options import (
    UploadOptions,
    button_value,
    posted_options,
    taken_offer,
)
from annotate.workbench.page import render_page, set_design, show_success
from evaluation.errors import InputError
from evaluation.loading.labels import column_label
from evaluation.loading.layouts.other_readings import every_sheet_words, rows_title
from evaluation.loading.load import Load
from evaluation.loading.loaders import LOADERS
from evaluation.loading.preview import Column, Preview, preview_table
from evaluation.loading.summary import CHANGES_KEPT, Summary
from evaluation.loading.uploads import uploaded_data
from evaluation.models import Setup, Study, Upload
from evaluation.studies.rounds.proposal import proposed_systems
from evaluation.table_titles import table_title
from evaluation.tables.reading import TABLE_ENDINGS
from evaluation.tables.table import Table
from evaluation.tables.writing import write_file

_PROBLEMS_SHOWN = 500


class PendingLoad:
    """The file, with what the lead has said of it in this request. It may have no study yet."""

    def __init__(self, request: HttpRequest, kept: Upload) -> None:
        self._request, self._kept, self._study = request, kept, kept.study
        self._reading, self.action = posted_options(request), posted(request, "action")
        option, offered = taken_offer(request)
        said = offered if option == "table" else posted(request, "table")
        if said and said != kept.table and (said in LOADERS or said in readings_to_offer(kept)):
            kept.table = said
            kept.save(update_fields=["table"])
            self._reading, self.action = UploadOptions(), ""
        self._table, _and, self._later = kept.table.partition(AND)
        # Only what the lead has seen a preview of is loaded.
        is_previewed = self._table and self._reading.signature == posted(request, "previewed")
        if self.action in ("load", "round") and not is_previewed:
            self.action = ""

    def _options(self) -> dict[str, Any]:
        file = {"table": self._table, "file_name": self._kept.name, "has_later": bool(self._later)}
        return file | {"data": uploaded_data(self._kept)} | asdict(self._reading)

    def read(self, slug: str | None, *, by: str) -> Load:
        load = Load(**self._options(), by=by)
        load.read(slug)
        return load

    def store(self, load: Load, study: Study, *, language: str = "") -> HttpResponseBase:
        """Store what was previewed, and give the study any language. Or raise InputError."""
        with load.storing(study.slug) as summary:
            if _outcome(summary) != posted(self._request, "outcome"):
                raise InputError(_("The study has changed since the preview. Here is a new one."))
            if language:
                set_design(self._request, study, language=language)
            self.pass_on(study)
        lines = _for_a_page(summary, study).lines()
        return self.go_on(study, [line for line in lines if line != summary.round_note])

    def pass_on(self, study: Study) -> None:
        """Keep the file for the next table that it holds, if there is one.

        Raises InputError if another request has loaded it meanwhile.
        """
        kept = Upload.objects.filter(pk=self._kept.pk, study=self._study)
        if not (kept.update(study=study, table=self._later) if self._later else kept.delete()[0]):
            raise InputError(_("That upload has been loaded already, or has expired."))

    def go_on(self, study: Study, lines: list[str]) -> HttpResponseBase:
        show_success(self._request, lines)
        if self._later:
            return redirect("upload", slug=study.slug, token=self._kept.token)
        return redirect("study", slug=study.slug)

    def show(self) -> HttpResponseBase:
        kept, study = self._kept, self._study
        tables = dict.fromkeys([kept.table, *LOADERS])
        context: dict[str, Any] = {
            "upload": kept,
            "tables": [(name, reading_title(name) if name else "—") for name in tables],
        }
        if self._table:
            # No study has the token as its name, so the file is tried on an empty one.
            found = preview_table(slug=study.slug if study else kept.token, **self._options())
            if self.action == "problems":
                rows = ([p.place, p.column, p.cause] for p in found.problems)
                problems = Table(["place", "column", "cause"], rows)
                return attachment(write_file(problems, "csv"), "problems", "csv")
            context |= self._describe(found) | self._matching(found)
        else:
            offered = readings_to_offer(kept)
            context["readings"] = [(name, reading_title(name)) for name in offered]
        if study:
            return render_page(self._request, study, "preview", context, tab=self._table)
        return render(self._request, "workbench/preview.html", context)

    def _describe(self, found: Preview) -> dict[str, object]:
        study, loader, reading = self._study, LOADERS[self._table], self._reading
        summary = found.summary and _for_a_page(found.summary, study)
        tallies = summary.tallies if summary else {}
        separators = {",": _("comma"), ";": _("semicolon"), "\t": _("tab")}
        questions = [(q.error.problems[0], q.offers) for q in found.questions]
        problems = found.problems[len(questions) :]
        is_text = found.format == "csv" and not self._kept.name.lower().endswith(TABLE_ENDINGS)
        is_first = study is None or not (study.language or study.units.exists())
        scales = dict.fromkeys(found.unset_scales, "") | reading.scale_of
        # In a file of judges' ratings, the scales are the judges'.
        criteria = study.criteria.all() if study and self._table == "ratings" else []
        captions = {criterion.name: criterion.caption for criterion in criteria}
        return {
            "keep": proposed_systems(study) if study and summary and summary.round_note else None,
            "table_name": table_title(self._table),
            "later": self._later and reading_title(self._later),
            "reading": reading,
            "preview": replace(found, summary=summary),
            "units_language": found.language if is_first else "",
            "encoding": encoding_choice(found),
            "separator": separators.get(found.separator, found.separator),
            "row_paths": [(rows.path, rows_title(rows)) for rows in found.row_paths],
            "every_sheet": every_sheet_words(loader.owner) if loader.owner else "",
            "may_be_lines": reading.lines or (is_text and loader.line_columns),
            "tallies": [(table_title(n), tallies[n]) for n in sorted(tallies, key="units".__ne__)],
            "outcome": found.summary and _outcome(found.summary),
            "changes": [
                (place, column_label(column, loader.columns), *values)
                for tally in tallies.values()
                for place, column, *values in tally.changes
            ],
            "most_changes": CHANGES_KEPT,
            "questions": [(p, [(button_value(o), o) for o in offers]) for p, offers in questions],
            "scales": [(name, captions.get(name, name), scale) for name, scale in scales.items()],
            "problem_count": len(problems),
            "problems": problems[:_PROBLEMS_SHOWN],
            "more_problems": max(len(problems) - _PROBLEMS_SHOWN, 0),
        }

    def _matching(self, found: Preview) -> dict[str, object]:
        loader = LOADERS[self._table]
        chosen = {header: name for name, header in self._reading.columns}
        asks_owner = any(offer.option == "whose" for q in found.questions for offer in q.offers)
        matched = {
            c.name for column in found.columns for c in (column, *(c for _b, c in column.branches))
        }
        # A file that loads as it is says whose its rows are, in its headers if not in a column.
        lacks_owner = not (loader.owner in matched or asks_owner or found.summary)

        def matching(column: Column, id: str) -> dict[str, object]:
            label, said = column_label(column.name, loader.columns), chosen.get(column.header, "")
            return {"column": column, "id": id, "label": label, "chosen": said}

        usual, unusual = column_choices(found.choices, loader.columns)
        return {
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
            "choices": usual,
            "unusual_choices": unusual,
            "owner": loader.owner if self._reading.whose or lacks_owner else "",
        }


def _outcome(summary: Summary) -> str:
    """Name what the load would do, with the stored values that the preview lists as replaced."""
    counts = [(t.added, t.changed, t.unchanged, t.changes) for t in summary.tallies.values()]
    return digest(json.dumps([counts, summary.dropped]))


def _for_a_page(summary: Summary, study: Study | None) -> Summary:
    """The summary without the columns' own names, and without what the study doesn't use."""
    has_choices = study and study.setups.filter(format=Setup.Format.CHOICE).exists()
    unused = [] if has_choices or "setups" in summary.created else summary.choice_warnings
    return replace(
        summary,
        created={kind: names for kind, names in summary.created.items() if kind != "study"},
        notes=[note for note in summary.notes if note != summary.renamed_note],
        warnings=[warning for warning in summary.warnings if warning not in unused],
    )
