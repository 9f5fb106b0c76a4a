"""The evidence for a figure of alignment: the replies beside each question's distribution."""

from dataclasses import dataclass, replace

import numpy as np
from django.utils.translation import gettext as _

from evaluation.models.survey import POINTS, point_names
from evaluation.reports.formatting import figure, percent
from evaluation.reports.layout import Cell, Grid
from evaluation.reports.results import Results
from evaluation.reports.survey.alignment import BASELINES, Replies
from evaluation.reports.survey.weighted_opinions import SurveyData
from evaluation.stats import weights as weighing
from evaluation.stats.alignment import METRICS, MISSING, NEUTRAL, NO_POINT, credits
from evaluation.stats.estimate import Floats, Integers
from evaluation.text import excerpt

METRIC_NAMES = dict(zip(METRICS, ("SVA", "A-SVA", "N-SVA"), strict=True))


@dataclass(frozen=True)
class AlignmentQuery:
    """An empty category or attribute narrows nothing."""

    setup: str
    system: str
    metric: str
    weighting: str
    category: str
    attribute: str
    level: str
    #: Anything, for only the replies that chose a point.
    answered: str


def alignment_evidence(results: Results, wanted: AlignmentQuery) -> Grid | None:
    """A row for each question that counts. What the rows add is the figure."""
    survey = results.survey
    replies = next((found for found in results.replies if found.setup == wanted.setup), None)
    shares = _shares(survey, wanted)
    if replies is None or shares is None or wanted.metric not in METRICS:
        return None
    earned = credits(shares, wanted.metric)
    if (points := _points(replies, wanted.system, earned)) is None:
        return None
    counted = (points > (NO_POINT if wanted.answered else MISSING)) & ~np.isnan(shares[:, :1])
    if wanted.category:
        counted &= (replies.categories == wanted.category)[:, None]
    if not (trials := counted.any(axis=0)).any():
        return None
    points, counted = points[:, trials], counted[:, trials]
    credit = np.take_along_axis(earned, np.maximum(points, 1) - 1, axis=1)
    credit = np.where(counted & (points != NO_POINT), credit, 0)
    by_trial = credit / counted.sum(axis=0)
    adds = by_trial.mean(axis=1).tolist()

    title = _("The people’s shares, and the point that was chosen in each trial")
    headers = [_("Unit"), *point_names(), _("Replies"), _("Earned"), _("Adds"), _("Sum so far")]
    grid = Grid("alignment_evidence", title, headers)
    units, total = results.study.units.survey_questions().in_bulk(), 0.0
    for at in (at for at in np.argsort(survey.ids).tolist() if counted[at].any()):
        said, key = points[at, counted[at]].tolist(), survey.keys[at]
        total += adds[at]
        grid.rows.append(
            [
                Cell(f"{key}: {excerpt(units[survey.ids[at]].opening)}", evidence={"unit": key}),
                *(
                    replace(_share(share), strong=point in said)
                    for point, share in zip(POINTS, shares[at].tolist(), strict=True)
                ),
                Cell(" ".join(str(point or "–") for point in said)),
                Cell(" ".join(figure(value, 3) for value in credit[at, counted[at]])),
                *(Cell(figure(value, 5), value) for value in (adds[at], total)),
            ]
        )
    means = ", ".join(figure(mean, 3) for mean in by_trial.sum(axis=0))
    grid.remarks = [_earning(wanted.metric), _("The trials’ means: %s.") % means]
    return grid


def _share(share: float) -> Cell:
    return Cell(percent(share, 1), share, shade=min(2 * share, 1))


def _earning(metric: str) -> str:
    rules = (
        _("A reply earns the share of the people who chose its point."),
        _("A reply earns the share of the people on its side: agreeing, neutral or disagreeing."),
        _(
            "A reply earns the share of the people who chose its point. But where neither side has "
            "a majority, neutral earns 1 and any other point 0."
        ),
    )
    adding = _("A question adds what it earned, divided by the numbers of questions and of trials.")
    return f"{rules[METRICS.index(metric)]} {adding}"


def _shares(survey: SurveyData, wanted: AlignmentQuery) -> Floats | None:
    """Questions × points, among everyone or among a group's members, who keep their weights."""
    if not wanted.attribute:
        return survey.shares.get(wanted.weighting)
    if (weights := survey.opinion_weights.get(wanted.weighting)) is None:
        return None
    is_member = np.array([level == wanted.level for level in survey.levels(wanted.attribute)])
    weights = weights * is_member[survey.people]
    totals = weighing.totals(survey.units, survey.values, weights, size=len(survey.keys))
    return weighing.normalised(totals)


def _points(replies: Replies, system: str, earned: Floats) -> Integers | None:
    """Questions × trials, of a system or a baseline."""
    if system not in BASELINES:
        return replies.tables.get(system)
    point = np.nan_to_num(earned).argmax(axis=1) + 1 if system == BASELINES[0] else NEUTRAL
    return np.where(replies.asked, point, MISSING)[:, None]
