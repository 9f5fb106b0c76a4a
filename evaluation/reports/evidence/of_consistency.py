"""The evidence for a survey's consistency: each respondent's, or that on each question."""

import numpy as np
from django.utils.translation import gettext as _

from evaluation.models.survey import point_names
from evaluation.reports.layout import Cell, Grid, count, share
from evaluation.reports.survey.survey_tables import (
    BETWEEN,
    WITHIN_ALL,
    WITHIN_KEPT,
    by_side,
    paraphrases,
)
from evaluation.reports.survey.weighted_opinions import SurveyData
from evaluation.text import excerpt


def consistency_evidence(survey: SurveyData, statistic: str) -> Grid | None:
    """The least consistent come first."""
    if statistic not in (WITHIN_ALL, WITHIN_KEPT, *BETWEEN):
        return None
    grid = _between(survey) if statistic in BETWEEN else _within(survey, statistic)
    grid.rows.sort(key=lambda row: row[-1].value or 0)
    return grid if grid.rows else None


def _within(survey: SurveyData, statistic: str) -> Grid:
    headers = [_("Respondent"), _("Answers to paraphrases"), _("On the same side"), _("Share")]
    grid = Grid("consistency_evidence", _("The least consistent first"), headers)
    for name, answers, off in paraphrases(survey, statistic):
        grid.rows.append(
            [Cell(name), count(answers), count(answers - off), share(1 - off / answers)]
        )
    grid.remarks.append(_("The figure is the mean of the respondents’ shares."))
    return grid


def _between(survey: SurveyData) -> Grid:
    headers = [_("Question"), *point_names(), _("Pairs"), _("On the same side"), _("Share")]
    grid = Grid("consistency_evidence", _("The least consistent first"), headers)
    units, opinions = survey.study.units.survey_questions().in_bulk(), survey.counts.sum(axis=1)
    sides = by_side(survey.counts)
    pairs = (opinions * (opinions - 1) // 2).tolist()
    alike = (sides * (sides - 1) // 2).sum(axis=1).tolist()
    for at in np.flatnonzero(pairs).tolist():
        key = survey.keys[at]
        name = Cell(f"{key}: {excerpt(units[survey.ids[at]].opening)}", evidence={"unit": key})
        counts = map(count, (*survey.counts[at].tolist(), pairs[at], alike[at]))
        grid.rows.append([name, *counts, share(alike[at] / pairs[at])])
    grid.remarks.append(
        _(
            "A pair is two kept respondents who answered the question. The share on the same side "
            "is over all questions’ pairs, and α is from the counts of the five points."
        )
    )
    return grid
