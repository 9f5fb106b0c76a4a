"""The evidence for a figure about a survey's respondents, their weights or their quotas."""

import numpy as np
from django.utils.translation import gettext as _

from evaluation.reports.formatting import figure, percent, translated
from evaluation.reports.layout import Cell, Grid, count, number
from evaluation.reports.parts.survey import share_done, verdict_names, weight_bases, weight_rule
from evaluation.reports.survey.survey_tables import stratum_counts
from evaluation.reports.survey.weighted_opinions import SurveyData
from evaluation.survey.screening import Verdict
from evaluation.text import excerpt


def respondents_evidence(
    survey: SurveyData, *, verdict: str, attribute: str, level: str, weighting: str
) -> Grid | None:
    """Those with a verdict. The kept may be narrowed to a level, by default of the strata."""
    if (title := {v.value: name for v, name in verdict_names().items()}.get(verdict)) is None:
        return None
    grid = Grid("respondents_evidence", title, [_("Respondent")])
    if verdict != Verdict.KEPT:
        grid.rows = [[Cell(p.name)] for p in survey.everyone if survey.verdicts[p.pk] == verdict]
        return grid
    opinions = np.bincount(survey.people, minlength=len(survey.kept)).tolist()
    grid.headers.append(_("Opinions"))
    grid.rows = [[Cell(p.name), count(n)] for p, n in zip(survey.kept, opinions, strict=True)]
    if weighting in survey.opinion_weights:
        weights = survey.person_weights(weighting)
        grid.headers.append(_("Weight"))
        for row, weight in zip(grid.rows, (weights / weights.mean()).tolist(), strict=True):
            row.append(number(weight))
    if level:
        levels = survey.levels(attribute or survey.strata)
        grid.rows = [row for row, own in zip(grid.rows, levels, strict=True) if own == level]
    return grid


def weight_finding(survey: SurveyData, attribute: str, level: str) -> str:
    """A level's shares, and how its weight follows from them."""
    row = next((r for r in survey.weights if (r.attribute, r.level) == (attribute, level)), None)
    if row is None:
        return ""
    people = f"{row.respondents:,}"
    found = _("These are %(count)s of the %(total)s kept respondents, a sample share of %(share)s.")
    found %= {
        "count": people,
        "total": f"{len(survey.kept):,}",
        "share": percent(row.sample_share or 0),
    }
    if row.weight is None or row.population_share is None:
        return f"{found} {translated(row.note)}"
    whole, sample = weight_bases(survey.weights, attribute)
    working = _(
        "The population’s share is %(share)s, and the weight is "
        "(%(share)s ÷ %(whole)s) ÷ (%(count)s ÷ %(sample)s) = %(weight)s."
    ) % {
        "share": percent(row.population_share),
        "whole": percent(whole),
        "count": people,
        "sample": f"{sample:,}",
        "weight": figure(row.weight),
    }
    return f"{found} {working} {weight_rule()}"


def quota_evidence(survey: SurveyData, stratum: str) -> tuple[Grid | None, str]:
    """A stratum's opinions on each question, the fewest first, and how full they make its quota."""
    if (opinions := stratum_counts(survey).get(stratum)) is None:
        return None, ""
    target, units = survey.screen.survey.per_stratum, survey.study.units.in_bulk(survey.ids)
    capped = np.minimum(opinions, target)
    headers = [_("Question"), _("Opinions"), _("Counted, up to the target")]
    grid = Grid("quota_evidence", _("The fewest opinions first"), headers)
    for at in np.argsort(opinions, kind="stable").tolist():
        key = survey.keys[at]
        name = Cell(f"{key}: {excerpt(units[survey.ids[at]].opening)}", evidence={"unit": key})
        grid.rows.append([name, count(int(opinions[at])), count(int(capped[at]))])
    return grid, _(
        "The quota is %(filled)s filled: %(counted)s of the %(wanted)s opinions wanted, at a "
        "target of %(target)s for each question. Opinions beyond a question’s target don’t count."
    ) % {
        "filled": share_done(float(capped.mean() / target)),
        "counted": f"{capped.sum():,}",
        "wanted": f"{target * len(capped):,}",
        "target": f"{target:,}",
    }
