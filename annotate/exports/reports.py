"""The report, the workbook, the bundle and the plots, as files."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from annotate.exports.log import log_export, log_files
from annotate.exports.pseudonymized import lead_names, pseudonymized_results
from annotate.exports.table_options import (
    refuse_split,
)
from evaluation.models import Study
from evaluation.studies.looks import prepared_snapshot
from evaluation.tables.typesetting.latex import latex_document
from evaluation.tables.typesetting.markdown import markdown_document

if TYPE_CHECKING:
    from evaluation.reports.layout import Report
    from evaluation.reports.results import Results

_DOCUMENT_WRITERS = {"tex": latex_document, "md": markdown_document}
REPORT_FORMATS = ("html", *_DOCUMENT_WRITERS, "xlsx", "zip")


@dataclass(frozen=True)
class Export:
    #: What the file is called, without the study's name or an ending.
    name: str
    data: bytes
    warnings: Sequence[str] = ()


def with_each_judge(report: "Report", results: "Results") -> "Report":
    """The report with each judge in detail, in place of the sections that sum the judges up."""
    from evaluation.reports.judge_parts.sections import judge_details

    human = [section for section in report.sections if not section.is_of_judges]
    return replace(report, sections=[*human, *(d.section() for d in judge_details(results))])


def read_report(study: Study, split: str) -> "Report":
    """The report for a lead's own eyes, which names the assessors."""
    from evaluation.reports.report import build_report

    with prepared_snapshot(study):
        return build_report(study, split=split)


def export_report(study: Study, format: str, *, split: str = "", by: str) -> Export:
    """The whole report, or as `xlsx` the workbook, or as `zip` the release bundle."""
    if format == "zip":
        refuse_split(split)
    with prepared_snapshot(study):
        if format == "zip":
            made = Export("bundle", *_bundle(study))
        else:
            results, warnings = pseudonymized_results(study, split)
            data = _workbook(results) if format == "xlsx" else _document(results, format).encode()
            made = Export("report", data, warnings)
    log_export(study, made.name, format, split=split, by=by)
    return made


def _document(results: "Results", format: str) -> str:
    from evaluation.reports.publishing.documents import report_blocks
    from evaluation.reports.report import lay_out

    report = lay_out(results)
    if format in _DOCUMENT_WRITERS:
        return "".join(_DOCUMENT_WRITERS[format](report.title, list(report_blocks(report))))
    sheets = (settings.ASSETS / "static" / name for name in ("base.css", "report.css"))
    context = {"report": report, "css": "".join(s.read_text("utf-8") for s in sheets)}
    return render_to_string("workbench/report_file.html", context)


def _workbook(results: "Results") -> bytes:
    from evaluation.reports.publishing.workbook import results_workbook

    return results_workbook(results)


def _bundle(study: Study) -> tuple[bytes, list[str]]:
    from evaluation.studies.bundles.exporting import release_bundle
    from evaluation.studies.design.current_design import write_study_file

    study.refresh_from_db()
    design = tomllib.loads(write_study_file(study).decode())
    return release_bundle(study, design=design, leads=lead_names(study))


def export_plots(
    study: Study, format: str, *, only: str | None = None, split: str = "", by: str
) -> list[Export]:
    """Every plot, or the one of that name if there is one."""
    from evaluation.reports.plots.drawing import draw_plot
    from evaluation.reports.report import lay_out

    with prepared_snapshot(study):
        results, of_all = pseudonymized_results(study, split)
        report = lay_out(results)
        plots = list(report.plots())
        if only not in [name for name, _section, _plot in plots]:
            plots = list(with_each_judge(report, results).plots())
    drawn: list[Export] = []
    for name, section, plot in plots:
        if only in (None, name):
            heading = section.title
            if report.sample:
                heading += " · " + _("This is a sample.")
            if section.cautions and not section.is_of_judges:
                heading += " · " + _("Incomplete or unbalanced: see the report.")
            data, warnings = draw_plot(plot, format, heading=heading)
            drawn.append(Export(name, data, warnings if drawn else of_all + warnings))
    log_files(study, [f"{made.name}.{format}" for made in drawn], split=split, by=by)
    return drawn
