"""A study's report, ready to be shown."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _

from evaluation.models import Criterion, Study
from evaluation.reports import findings, grids
from evaluation.reports.results import Results
from evaluation.reports.rows import Agreement
from evaluation.reports.statements import statements
from evaluation.stats.boxes import Box, box


@dataclass(frozen=True)
class BoxRow:
    TICKS = (0, 25, 50, 75, 100)

    system: str
    box: Box
    mean: float

    @property
    def description(self) -> str:
        figures = {n: grids.figure(v) for n, v in vars(self.box).items() if n != "outliers"}
        words = _("median %(median)s, quartiles %(q1)s and %(q3)s, whiskers %(low)s and %(high)s")
        return f"{self.system}: {words % figures}"


@dataclass(frozen=True)
class Part:
    heading: str
    finding: str
    grids: list[grids.Grid]
    #: Which of the methods explains it: scores, agreement or preferences.
    method: str
    caution: str = ""
    boxes: tuple[BoxRow, ...] = ()


@dataclass(frozen=True)
class Section:
    """One measure in one setup."""

    title: str
    basis: str
    parts: list[Part]


@dataclass(frozen=True)
class Report:
    title: str
    sample: bool
    sections: list[Section]
    statements: list[str]


def build_report(study: Study) -> Report:
    results = Results(study)
    observations = results.observations
    several_setups = observations.answers["setup"].nunique() > 1

    def title(name: str, setup: str) -> str:
        return (
            _("%(name)s, in setup %(setup)s") % {"name": name, "setup": setup}
            if several_setups
            else name
        )

    sections = [
        _rating_section(results, title(criterion.name, setup), setup, criterion, ratings)
        for setup, criterion, ratings in observations.rated()
    ] + [
        _preference_section(results, title(_("Preferences"), setup), setup, votes)
        for setup, votes in observations.compared()
    ]
    return Report(
        title=study.title or study.slug,
        sample=study.sample,
        sections=sections,
        statements=list(statements(study, observations)),
    )


def _rating_section(
    results: Results, title: str, setup: str, criterion: Criterion, ratings: pd.DataFrame
) -> Section:
    measure = (setup, criterion.name)
    scores = [row for row in results.scores if (row.setup, row.measure) == measure]
    overall = sorted(
        (row for row in scores if row.scope == "overall"),
        key=lambda row: 1 if row.score is None else -row.score,
    )
    units = [row for row in results.unit_scores if (row.setup, row.measure) == measure]
    boxes = tuple(
        BoxRow(row.system, box(np.array([u.score for u in units if u.system == row.system])), mean)
        for row in overall
        if (mean := row.score) is not None
    )

    answers = results.observations.answers
    total, rated = int((answers["setup"] == setup).sum()), ratings["answer"].nunique()
    cautions = []
    if rated < total:
        cautions.append(
            _("Unfinished: %(unrated)s of %(total)s answers have no rating.")
            % {"unrated": f"{total - rated:,}", "total": f"{total:,}"}
        )
    if any(row.units != ratings["unit"].nunique() for row in overall):
        cautions.append(_("The systems are not all scored on the same units."))

    part = Part(
        _("Scores"),
        findings.score_finding(overall),
        [grids.score_grid(scores, [row.system for row in overall])],
        method="scores",
        caution=" ".join(cautions),
        boxes=boxes,
    )
    agreement = [row for row in results.rating_agreement if (row.setup, row.measure) == measure]
    basis = _basis(
        (_("Scale"), _("%(low)s to %(high)s") % {"low": criterion.min, "high": criterion.max}),
        (_("Ratings"), f"{len(ratings):,}"),
        judgments=ratings,
    )
    return Section(title, basis, [part, _agreement_part(agreement)])


def _preference_section(results: Results, title: str, setup: str, votes: pd.DataFrame) -> Section:
    ranking = [row for row in results.ranking if row.setup == setup]
    wins = [row for row in results.wins if row.setup == setup]
    part = Part(
        _("Ranking"),
        findings.ranking_finding(ranking),
        [grids.ranking_grid(ranking), grids.wins_grid(wins)],
        method="preferences",
    )
    agreement = [row for row in results.preference_agreement if row.setup == setup]
    basis = _basis(
        (_("Votes"), f"{len(votes):,}"),
        (_("Pairs"), f"{votes['item'].nunique():,}"),
        judgments=votes,
    )
    return Section(title, basis, [part, _agreement_part(agreement)])


def _basis(*facts: tuple[str, str], judgments: pd.DataFrame) -> str:
    names = {"assessor": _("Assessors"), "unit": _("Units")}
    counts = ((name, f"{judgments[column].nunique():,}") for column, name in names.items())
    return " · ".join(f"{name}: {value}" for name, value in (*facts, *counts))


def _agreement_part(rows: list[Agreement]) -> Part:
    tables = [grids.agreement_grid(rows)] if rows[0].items else []
    return Part(_("Agreement"), findings.agreement_finding(rows), tables, method="agreement")
