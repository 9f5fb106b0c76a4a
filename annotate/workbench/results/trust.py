"""The "Can I trust it?" page: the verdicts, one judge in detail, and the answers behind them.

Reports are imported in each view, because pandas and SciPy would slow every command's start.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from annotate.accounts.access import study_or_404
from annotate.pages import asked, page, paginate
from annotate.workbench.page import render_page
from annotate.workbench.results.evidence import shown_entries
from annotate.workbench.results.section_page import SectionPage, table_page
from evaluation.assessing.planning import ensure_inherited
from evaluation.errors import InputError

if TYPE_CHECKING:
    from evaluation.reports.evidence.finding import EvidenceRow
    from evaluation.reports.judge_parts.sections import JudgeDetail
    from evaluation.reports.results import Results

_GAPS_SHOWN, _ENTRIES_A_PAGE = 5, 20


@page
def trust(request: HttpRequest, slug: str) -> HttpResponse:
    from evaluation.reports.judge_parts.sections import judge_details
    from evaluation.reports.results import Results

    study = study_or_404(request, slug)
    ensure_inherited(study)
    try:
        results = Results(study, split=asked(request, "by") if "list" in request.GET else "")
    except InputError:
        raise Http404 from None
    wanted = tuple(asked(request, name) for name in ("setup", "measure", "judge"))
    versions = results.judges.versions
    if its := versions.get(wanted[2]):
        # The other judges' figures would take most of the time.
        results.judges.versions = {n: v for n, v in versions.items() if v.judge == its.judge}
    details = list(judge_details(results))
    chosen = [d for d in details if (d.measure.setup, d.measure.name, d.verdict.judge) == wanted]
    if its and not chosen:
        return redirect("trust", slug=slug)
    if not chosen:
        name, context = "trust", _overview(results, details)
    elif "list" in request.GET:
        name, context = "trust_list", _list(request, chosen[0])
    else:
        detail = replace(chosen[0], measure=chosen[0].measure.alone())
        shown = SectionPage(results, detail.section(), _address(detail))
        if tables := shown.tables_named(asked(request, "table")):
            return table_page(request, shown, tables)
        name, context = "trust_detail", _detail(detail, shown)
    return render_page(request, study, name, context, tab="results")


def _address(detail: "JudgeDetail", **more: str) -> str:
    measure = detail.measure
    query = {"setup": measure.setup, "measure": measure.name, "judge": detail.verdict.judge}
    return reverse("trust", args=[measure.results.study.slug], query=query | more)


def _overview(results: "Results", details: Sequence["JudgeDetail"]) -> dict[str, Any]:
    from evaluation.reports.judge_parts.verdicts import verdict_sentence, what_passing_means

    versions = results.judges.versions.items()
    rows: dict[str, list[tuple[JudgeDetail, str, str]]] = {name: [] for name, _version in versions}
    for detail in details:
        sentence = verdict_sentence(detail.measure, detail.verdict)
        rows[detail.verdict.judge].append((detail, sentence, _address(detail)))
    return {
        "versions": [(v, rows[name]) for name, v in versions if v.is_current or rows[name]],
        "several_setups": len({detail.measure.setup for detail in details}) > 1,
        "meaning": what_passing_means(),
    }


def _detail(detail: "JudgeDetail", shown: SectionPage) -> dict[str, Any]:
    from evaluation.reports.evidence.cell_query import CellQuery
    from evaluation.reports.evidence.judge_values import widest_gaps
    from evaluation.reports.judge_parts.agreement import versions_grid

    measure, results = detail.measure, detail.measure.results
    versions = results.judges.versions
    judge = versions[detail.verdict.judge].judge
    siblings = [r for r in measure.own(results.judge_verdicts) if versions[r.judge].judge == judge]
    gaps = widest_gaps(measure, detail.verdict.judge, CellQuery(measure.setup))
    scores = [each for each in shown.parts if each.part.method.endswith("_scores")]
    return _entries(detail, gaps[:_GAPS_SHOWN]) | {
        **shown.context,
        "tests": [each for each in shown.parts if each not in scores],
        "scores": scores,
        "total": len(gaps),
        "all_gaps": _address(detail, list="gaps"),
        "versions": [versions[row.judge] for row in siblings],
        "versions_grid": versions_grid(measure, siblings) if len(siblings) > 1 else None,
    }


def _list(request: HttpRequest, detail: "JudgeDetail") -> dict[str, Any]:
    from evaluation.reports.evidence.cell_query import CellQuery
    from evaluation.reports.evidence.judge_values import judged_answers, widest_gaps
    from evaluation.reports.judge_parts.verdicts import verdict_sentence

    measure, judge = detail.measure, detail.verdict.judge
    filters = {name: asked(request, name) for name in ("system", "versus", "category", "label")}
    wanted, is_gaps = CellQuery(measure.setup, **filters), asked(request, "list") == "gaps"
    if is_gaps:
        rows = widest_gaps(measure, judge, wanted)
    else:
        rows = judged_answers(measure, measure.results.judges.versions[judge], wanted)
    shown, pages = paginate(request, rows, _ENTRIES_A_PAGE)
    return {
        **_entries(detail, shown),
        **pages,
        "is_gaps": is_gaps,
        "narrowing": list(filter(None, filters.values())),
        "sentence": verdict_sentence(measure, detail.verdict),
        "back": _address(detail),
    }


def _entries(detail: "JudgeDetail", rows: Sequence["EvidenceRow"]) -> dict[str, Any]:
    from evaluation.reports.evidence.judge_values import judge_said

    measure, results = detail.measure, detail.measure.results
    version = results.judges.versions[detail.verdict.judge]
    entries = shown_entries(results.study, results.observations, rows, measure.name)
    if not measure.criterion:
        # The ratings on every criterion would push the votes and the judge out of sight.
        for card in (card for _entry, cards, *_rest in entries for card in cards):
            card.verdicts.clear()
    said = [judge_said(measure, version, row.answers) for row in rows]
    return {"detail": detail, "version": version, "entries": list(zip(entries, said, strict=True))}
