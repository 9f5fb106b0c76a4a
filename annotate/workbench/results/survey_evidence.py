"""The page behind a figure of a survey: a system's alignment, consistency, respondents or a quota.

Reports are imported in each function, because pandas and SciPy would slow every command's start.
"""

from dataclasses import fields, replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from annotate.pages import asked, paginate
from annotate.workbench.page import render_page
from evaluation.models import Study
from evaluation.reports.code_words import code_words

_ROWS_A_PAGE = 100


def is_of_survey(request: HttpRequest) -> bool:
    return any(asked(request, key) for key in _READERS)


def survey_evidence(request: HttpRequest, study: Study) -> HttpResponse:
    from evaluation.reports.parts.survey import level_name

    context = next(read for key, read in _READERS.items() if asked(request, key))(request, study)
    if grid := context["grid"]:
        rows, pages = paginate(request, grid.rows, _ROWS_A_PAGE)
        context |= pages | {"grid": replace(grid, rows=list(rows))}
    level, weighting = asked(request, "level"), asked(request, "weighting")
    facts = (
        asked(request, "setup") if study.setups.count() > 1 else "",
        weighting and f"{_('Weighting')}: {code_words(weighting)}",
        asked(request, "category"),
        level and ": ".join(filter(None, (asked(request, "attribute"), level_name(level)))),
        asked(request, "answered") and _("Among answered"),
    )
    context |= {"facts": filter(None, facts), "evidence_at": reverse("evidence", args=[study.slug])}
    return render_page(request, study, "results_survey_evidence", context, tab="results")


def _alignment(request: HttpRequest, study: Study) -> dict[str, Any]:
    from evaluation.reports.evidence import of_alignment
    from evaluation.reports.formatting import figure
    from evaluation.reports.results import Results

    names = (field.name for field in fields(of_alignment.AlignmentQuery))
    wanted = of_alignment.AlignmentQuery(*(asked(request, name) for name in names))
    grid = of_alignment.alignment_evidence(Results(study, split=asked(request, "by")), wanted)
    sentence = _("%(metric)s is %(value)s, which is the sum of what each question adds.")
    finding = grid and sentence % {
        "metric": of_alignment.METRIC_NAMES[wanted.metric],
        "value": figure(grid.rows[-1][-1].value or 0, 3),
    }
    return {"grid": grid, "title": wanted.system, "counted": _("Questions"), "finding": finding}


def _respondents(request: HttpRequest, study: Study) -> dict[str, Any]:
    from evaluation.reports.evidence.of_respondents import respondents_evidence, weight_finding
    from evaluation.reports.survey.weighted_opinions import SurveyData

    wanted = {name: asked(request, name) for name in ("attribute", "level", "weighting")}
    survey, title = SurveyData(study), _("Respondents")
    grid = respondents_evidence(survey, verdict=asked(request, "respondents"), **wanted)
    finding = weight_finding(survey, wanted["attribute"], wanted["level"])
    return {"grid": grid, "title": title, "counted": title, "finding": finding}


def _quota(request: HttpRequest, study: Study) -> dict[str, Any]:
    from evaluation.reports.evidence.of_respondents import quota_evidence
    from evaluation.reports.survey.weighted_opinions import SurveyData

    grid, finding = quota_evidence(SurveyData(study), asked(request, "level"))
    return {"grid": grid, "title": _("Filled"), "counted": _("Questions"), "finding": finding}


def _consistency(request: HttpRequest, study: Study) -> dict[str, Any]:
    from evaluation.reports.evidence.of_consistency import consistency_evidence
    from evaluation.reports.parts.survey import consistency_grid
    from evaluation.reports.survey.survey_tables import BETWEEN, consistency
    from evaluation.reports.survey.weighted_opinions import SurveyData

    survey, statistic = SurveyData(study), asked(request, "consistency")
    context: dict[str, Any] = {"grid": None, "title": _("Consistency")}
    if grid := consistency_evidence(survey, statistic):
        rows = [row for row in consistency(survey) if row.statistic == statistic]
        [(name, value)] = consistency_grid(rows).rows
        counted = _("Questions") if statistic in BETWEEN else _("Respondents")
        context |= {"grid": grid, "counted": counted, "finding": f"{name.text} · {value.text}"}
    return context


#: By the key of the address that asks for each.
_READERS = {
    "metric": _alignment,
    "respondents": _respondents,
    "quota": _quota,
    "consistency": _consistency,
}
