"""The evidence for a figure about a survey's respondents: who they are, and their weights."""

import numpy as np
from django.utils.translation import gettext as _

from evaluation.reports.layout import Cell, Grid, count, number
from evaluation.reports.parts.survey import verdict_names
from evaluation.reports.survey.weighted_opinions import SurveyData
from evaluation.survey.screening import Verdict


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
