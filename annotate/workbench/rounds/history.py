"""The page that shows each round's difference from its baseline."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from annotate.accounts.access import led_studies, study_or_404
from annotate.pages import page, paginate
from annotate.workbench.page import render_page
from evaluation.criteria import type_of
from evaluation.models import Criterion, Study
from evaluation.models.usual_texts import setup_caption
from evaluation.reports.formatting import figure, span
from evaluation.reports.plots.ruler import Ruler
from evaluation.reports.stopping.verdict import StudyVerdict, verdict_of
from evaluation.stats.look_plan import Verdict
from evaluation.studies.rounds import differences
from evaluation.studies.rounds.differences import RoundDifference, round_differences
from evaluation.studies.rounds.series import rounds_of

#: Each round's judgments are read anew, to work out its figures or to check its looks.
_ROUNDS_A_PAGE = 15
_VERDICTS = {
    Verdict.NO_WORSE: gettext_lazy("No worse"),
    Verdict.WORSE: gettext_lazy("Worse by more than the margin"),
    Verdict.EQUIVALENT: gettext_lazy("Equivalent"),
    Verdict.UNDECIDED: gettext_lazy("Undecided"),
    Verdict.OPEN: gettext_lazy("No verdict yet"),
    differences.BETTER: gettext_lazy("Better"),
    differences.BEHIND: gettext_lazy("Worse"),
    differences.NO_DIFFERENCE: gettext_lazy("No clear difference"),
}


@page
def rounds(request: HttpRequest, slug: str) -> HttpResponse:
    study = study_or_404(request, slug)
    led = rounds_of(study).filter(pk__in=led_studies(request)).reverse()
    shown, context = paginate(request, led, _ROUNDS_A_PAGE)
    lines = [line for each in shown for line in _lines(each)]
    rows = [line["row"] for line in lines]
    captions = {c.name: _caption(c) for c in Criterion.objects.filter(study__in=list(shown))}
    captions = {"preference": _("Votes"), "accuracy": _("Accuracy")} | captions
    has_setups = len({row.setup for row in rows if row.setup}) > 1
    by_measure = defaultdict(list)
    for row, line in zip(rows, lines, strict=True):
        caption = captions.get(row.measure, row.measure)
        setup = setup_caption(row.setup or "")
        line["measure"] = f"{caption} · {setup}" if has_setups and caption else caption
        if row.difference is not None:
            by_measure[line["measure"]].append(line)
    context |= {
        "lines": lines,
        "plots": [_plot(measure, own) for measure, own in by_measure.items()],
        "has_changes": any(line["is_changed"] for line in lines),
        "intervals": {row.interval for row in rows},
    }
    return render_page(request, study, "rounds/history", context, tab="rounds")


def _caption(criterion: Criterion) -> str:
    is_lower_better = type_of(criterion).is_lower_better
    return _("%s (lower is better)") % criterion.caption if is_lower_better else criterion.caption


def _lines(study: Study) -> list[dict[str, Any]]:
    rows = round_differences(study)
    has_looks = any(row.interval == differences.LOOK for row in rows)
    verdict = verdict_of(study) if has_looks else None
    return [_line(row, verdict) for row in rows]


def _line(row: RoundDifference, verdict: StudyVerdict | None) -> dict[str, Any]:
    pair = {row.system, row.baseline}
    about = {"setup": row.setup, "measure": row.measure, "system": row.system}
    about["versus"] = row.baseline
    if verdict:
        about["look"] = next(str(last.look) for last in verdict.pairs if set(last.pair) == pair)
    ends = [figure(end, 1) for end in (row.ci_low, row.ci_high) if end is not None]
    unknown = _("No verdict yet") if row.baseline else _("No baseline")
    return {
        "row": row,
        "difference": "" if row.difference is None else figure(row.difference, 1),
        "interval": span(*ends) if ends else "",
        "verdict": _VERDICTS.get(row.verdict, unknown),
        "evidence": reverse("evidence", args=[row.round], query=about),
        "is_changed": verdict and any(set(now.pair) == pair for now in verdict.changes),
    }


def _plot(measure: str, lines: list[dict[str, Any]]) -> dict[str, Any]:
    figures = [(row.ci_low, row.difference, row.ci_high) for row in (n["row"] for n in lines)]
    ruler = Ruler.over([0, *(value for own in figures for value in own if value is not None)])
    placed = [(line, *map(ruler.across, own)) for line, own in zip(lines, figures, strict=True)]
    return {
        "measure": measure,
        "marks": ruler.marks,
        "zero": ruler.across(0),
        "placed": placed,
        "names_baselines": len({(n["row"].round, n["row"].system) for n in lines}) < len(lines),
    }
