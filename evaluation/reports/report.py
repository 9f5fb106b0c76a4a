"""A study's report, ready to be shown."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from evaluation.models import Criterion, Study
from evaluation.reports import findings, grids
from evaluation.reports.results import Results
from evaluation.reports.rows import Agreement
from evaluation.stats.boxes import Box, box
from evaluation.text import counted


@dataclass(frozen=True)
class BoxRow:
    TICKS = (0, 25, 50, 75, 100)

    system: str
    box: Box
    mean: float

    @property
    def description(self) -> str:
        b = self.box
        low, q1, median, q3, high = map(grids.figure, (b.low, b.q1, b.median, b.q3, b.high))
        return f"{self.system}: median {median}, quartiles {q1} and {q3}, whiskers {low} and {high}"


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
    left_out: str


def build_report(study: Study) -> Report:
    results = Results(study)
    observations = results.observations
    several_setups = observations.answers["setup"].nunique() > 1

    def title(name: str, setup: str) -> str:
        return f"{name}, in setup {setup}" if several_setups else name

    sections = [
        _rating_section(results, title(criterion.name, setup), setup, criterion, ratings)
        for setup, criterion, ratings in observations.rated()
    ] + [
        _preference_section(results, title("Preferences", setup), setup, votes)
        for setup, votes in observations.compared()
    ]
    left_out = "; ".join(observations.left_out)
    return Report(
        title=study.title or study.slug,
        sample=study.sample,
        sections=sections,
        left_out=left_out and f"Left out of every figure: {left_out}.",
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
        cautions.append(f"Unfinished: {total - rated:,} of {total:,} answers have no rating.")
    if any(row.units != ratings["unit"].nunique() for row in overall):
        cautions.append("The systems are not all scored on the same units.")

    part = Part(
        "Scores",
        findings.score_finding(overall),
        [grids.score_grid(scores, [row.system for row in overall])],
        method="scores",
        caution=" ".join(cautions),
        boxes=boxes,
    )
    agreement = [row for row in results.rating_agreement if (row.setup, row.measure) == measure]
    basis = (
        f"{counted(len(ratings), 'rating')} from {criterion.min} to {criterion.max}, "
        f"by {counted(ratings['assessor'].nunique(), 'assessor')}, "
        f"on {counted(ratings['unit'].nunique(), 'unit')}"
    )
    return Section(title, basis, [part, _agreement_part(agreement)])


def _preference_section(results: Results, title: str, setup: str, votes: pd.DataFrame) -> Section:
    ranking = [row for row in results.ranking if row.setup == setup]
    wins = [row for row in results.wins if row.setup == setup]
    part = Part(
        "Ranking",
        findings.ranking_finding(ranking),
        [grids.ranking_grid(ranking), grids.wins_grid(wins)],
        method="preferences",
    )
    agreement = [row for row in results.preference_agreement if row.setup == setup]
    basis = (
        f"{counted(len(votes), 'vote')} on {counted(votes['item'].nunique(), 'pair')} of answers, "
        f"from {counted(votes['unit'].nunique(), 'unit')}"
    )
    return Section(title, basis, [part, _agreement_part(agreement)])


def _agreement_part(rows: list[Agreement]) -> Part:
    tables = [grids.agreement_grid(rows)] if rows[0].items else []
    return Part("Agreement", findings.agreement_finding(rows), tables, method="agreement")
