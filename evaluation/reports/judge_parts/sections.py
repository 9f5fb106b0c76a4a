"""The report's sections on judges: one for each measure, and one in detail for each judge."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from django.utils.translation import gettext as _

from evaluation.criteria.base import digest
from evaluation.models.usual_texts import setup_caption
from evaluation.reports.judge_parts.agreement import (
    agreement_part,
    bias_part,
    has_agreement,
    summary_grid,
)
from evaluation.reports.judge_parts.assisted import assisted_part
from evaluation.reports.judge_parts.own_figures import own_finding, own_part
from evaluation.reports.judge_parts.verdicts import measure_title, verdict_part
from evaluation.reports.judges.tables import JudgeVerdict
from evaluation.reports.layout import ReportSection, section_name
from evaluation.reports.parts.measure import Measure, as_shown
from evaluation.reports.results import Results
from evaluation.reports.stopping.parts import looks_alone


def judged_measures(results: Results) -> Iterator[tuple[Measure, list[JudgeVerdict]]]:
    """Each measure that has judges' values, with the verdict on each version."""
    observations = results.observations
    criteria = {criterion.name: criterion for criterion in observations.criteria}
    verdicts = results.judge_verdicts if results.judges.versions else []
    for (setup, name), rows in groupby(verdicts, lambda row: (row.setup, row.measure)):
        criterion = as_shown(results, criteria[name]) if name in criteria else None
        yield Measure(results, setup, name, observations.ratings[:0], criterion), list(rows)


def latest(results: Results, rows: list[JudgeVerdict]) -> list[JudgeVerdict]:
    """Of each judge the current version, or until that has values, the last that has."""
    versions = results.judges.versions
    by_age = sorted(rows, key=lambda r: (versions[r.judge].is_current, versions[r.judge].number))
    chosen = {versions[row.judge].judge_id: row for row in by_age}
    return [row for row in rows if row in chosen.values()]


def _named(measure: Measure, name: str, title: str, taken: set[str]) -> tuple[str, str]:
    if measure.results.observations.answers["setup"].nunique() > 1:
        setup = setup_caption(measure.setup)
        title = _("%(name)s, in setup %(setup)s") % {"name": title, "setup": setup}
        name = f"{name} {measure.setup}"
    taken.add(name := section_name(name, taken))
    return name, title


def judges_sections(
    results: Results, taken: set[str], *, only: str = "", in_brief: bool = False
) -> Iterator[ReportSection]:
    for measure, every in judged_measures(results):
        title = _("%s, with judges") % measure_title(measure)
        name, title = _named(measure, f"{measure.name} judges", title, taken)
        if only not in ("", name):
            continue
        measure, rows = measure.alone() if only else measure, latest(results, every)
        verdict, names = verdict_part(measure, rows), [row.judge for row in rows]
        if not in_brief and any(has_agreement(measure, judge) for judge in names):
            verdict.grids.append(summary_grid(measure, rows))
        own = own_finding(rows) if in_brief else own_part(measure, rows)
        parts = [verdict, assisted_part(measure, names, in_brief=in_brief), own]
        if measure.is_planned:
            verdict.qualify(looks_alone())
        yield ReportSection(
            name,
            title,
            _("A judge is a model or a metric. It changes none of the assessors’ figures."),
            list(filter(None, parts)),
            is_of_judges=True,
        )


@dataclass(frozen=True)
class JudgeDetail:
    """One version of a judge on one measure."""

    measure: Measure
    verdict: JudgeVerdict
    name: str
    title: str

    def section(self) -> ReportSection:
        measure, judge = self.measure, self.verdict.judge
        parts = [
            verdict_part(measure, [self.verdict]),
            agreement_part(measure, judge) if has_agreement(measure, judge) else None,
            bias_part(measure, judge),
            assisted_part(measure, [judge]),
            own_part(measure, [self.verdict]),
        ]
        return ReportSection(
            self.name, self.title, "", list(filter(None, parts)), is_of_judges=True
        )


def judge_details(results: Results) -> Iterator[JudgeDetail]:
    taken: set[str] = set()
    for measure, rows in judged_measures(results):
        for row in rows:
            # The digest keeps a name the same whichever other judges are read.
            name = f"judge {digest(row.judge)} {row.judge} {measure.name}"
            title = f"{measure_title(measure)} · {row.judge}"
            yield JudgeDetail(measure, row, *_named(measure, name, title, taken))
