"""The Results page, which sums the report up, and the pages of its sections and its methods.

Reports are imported in each view, because pandas and SciPy would slow every command's start.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotate.accounts.access import study_or_404
from annotate.pages import asked, page
from annotate.workbench.page import render_page
from annotate.workbench.results.section_page import SectionPage, by_query, table_page
from evaluation.generation.reread_choices import undecided
from evaluation.models import Study
from evaluation.studies.looks import prepared_snapshot
from evaluation.studies.progress import State, study_progress

if TYPE_CHECKING:
    from evaluation.reports.layout import ReportSection
    from evaluation.reports.results import Results


def asked_split(request: HttpRequest, study: Study) -> str:
    from evaluation.reports.categories import tag_names

    split = asked(request, "by")
    return split if split and split in tag_names(study) else ""


@contextmanager
def _reading(request: HttpRequest, slug: str) -> Iterator["Results"]:
    from evaluation.reports.results import Results

    study = study_or_404(request, slug)
    with prepared_snapshot(study):
        yield Results(study, split=asked_split(request, study))


def _shown(results: "Results", section: "ReportSection") -> SectionPage:
    address = reverse("results_section", args=[results.study.slug, section.name])
    return SectionPage(results, section, address + by_query(results.split))


def _render(
    request: HttpRequest, results: "Results", name: str, context: dict[str, Any]
) -> HttpResponse:
    from evaluation.reports.categories import TURN, tag_names

    study, split = results.study, results.split
    shared = {"tags": tag_names(study), "turn": TURN, "split": split, "by": by_query(split)}
    return render_page(request, study, name, shared | context, tab="results")


@page
def results(request: HttpRequest, slug: str) -> HttpResponse:
    from evaluation.reports.caveats import statements
    from evaluation.reports.summary import brief_sections, findings, main_section

    with _reading(request, slug) as read:
        sections = brief_sections(read)
        stated = list(statements(read)) if sections else []
    context: dict[str, Any] = {
        "findings": list(findings(sections)),
        "statements": stated,
        "is_unfinished": any(work.state == State.UNDER_WAY for work in study_progress(read.study)),
        "undecided": undecided(read.study).exists(),
    }
    if main := main_section(sections):
        shown = _shown(read, main)
        plots = (each for part in shown.parts for each in part.plots if each.plot.kind != "matrix")
        tables = next(each for part in shown.parts for each in part.tables)
        context |= shown.context | {"tables": tables, "drawn": next(plots, None)}
    return _render(request, read, "results", context)


@page
def section(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    from evaluation.reports.report import report_sections

    with _reading(request, slug) as read:
        found = next(report_sections(read, only=name), None)
    if found is None:
        # A section's name changes when a second setup gets answers.
        return redirect("results", slug=slug)
    shown = _shown(read, found)
    if tables := shown.tables_named(asked(request, "table")):
        return table_page(request, shown, tables)
    return _render(request, read, "results_section", shown.context | {"parts": shown.parts})


@page
def methods(request: HttpRequest, slug: str) -> HttpResponse:
    from evaluation.reports.publishing.methods import methods_paragraph

    with _reading(request, slug) as read:
        paragraph = methods_paragraph(read)
    return _render(request, read, "results_methods", {"methods": paragraph})
