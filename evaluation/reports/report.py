"""A study's report, ready to be shown."""

from collections.abc import Callable, Iterator
from itertools import groupby

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.models import Criterion, Study
from evaluation.reports.caveats import statements
from evaluation.reports.judge_parts.sections import judges_sections
from evaluation.reports.layout import Part, Report, ReportSection, section_name
from evaluation.reports.observations import ACCURACY, STANCE
from evaluation.reports.parts.accuracy import accuracy_part
from evaluation.reports.parts.agreement import agreement_part
from evaluation.reports.parts.alignment import alignment_part, stances_part
from evaluation.reports.parts.biases import biases_part
from evaluation.reports.parts.chosen_options import chosen_part
from evaluation.reports.parts.demographic_groups import groups_part
from evaluation.reports.parts.differences import differences_part
from evaluation.reports.parts.errors import errors_part
from evaluation.reports.parts.label_shares import label_shares_part
from evaluation.reports.parts.measure import Measure, as_shown, rated_criterion
from evaluation.reports.parts.ranking import head_to_head_part, ranking_part
from evaluation.reports.parts.rubric_misses import rubric_misses_part
from evaluation.reports.parts.scores import scores_part, unscored_part, yes_share_part
from evaluation.reports.parts.setups import formats_part, setups_part
from evaluation.reports.parts.span_counts import span_counts_part
from evaluation.reports.parts.survey import screening_part, weights_part
from evaluation.reports.publishing.methods import methods_paragraph
from evaluation.reports.results import Results
from evaluation.reports.stopping.parts import (
    pair_by_pair_part,
    planned_differences_part,
    within_plan,
)
from evaluation.reports.stopping.verdict_section import verdict_section

#: The setup if it is about one, a name, a title, the basis and the parts.
_Outline = tuple[str, str, str, str, list[Part]]
_SCALE_PARTS = (scores_part, differences_part)
#: By type of criterion, the parts that come before the one on agreement.
_PARTS: dict[str, tuple[Callable[[Measure], Part], ...]] = {
    "yes_no": (yes_share_part, differences_part),
    "labels": (label_shares_part,),
    "rubric": (*_SCALE_PARTS, rubric_misses_part),
    "spans": (*_SCALE_PARTS, span_counts_part),
}


def build_report(study: Study, *, split: str = "") -> Report:
    return lay_out(Results(study, split=split))


def lay_out(results: Results) -> Report:
    study, observations = results.study, results.observations
    several_setups = observations.answers["setup"].nunique() > 1
    sections: dict[str, ReportSection] = {}
    if results.plan:
        sections["verdict"] = verdict_section(results, results.plan)
    for setup, name, title, basis, parts in _outlines(results):
        if several_setups and setup:
            title = _("%(name)s, in setup %(setup)s") % {"name": title, "setup": setup}
            name = f"{name} {setup}"
        name = section_name(name, sections)
        sections[name] = ReportSection(name, title, basis, parts)
    return Report(
        title=results.mask(study.title or study.slug, in_wording=True),
        sample=study.sample,
        split=results.split,
        has_conversations=observations.has_conversations,
        sections=[*sections.values(), *judges_sections(results, set(sections))],
        statements=list(statements(results)),
        methods=methods_paragraph(results),
        has_verdict=results.plan is not None,
    )


def _outlines(results: Results) -> Iterator[_Outline]:
    yield from _rating_outlines(results)
    chosen = list(_choice_outlines(results))
    # A grid's reader wants the setups side by side before each of them in full.
    yield from (*chosen[:1], *_outlines_across_setups(results), *chosen[1:])
    yield from _survey_outlines(results)
    for setup, votes in results.observations.compared():
        measure = Measure(results, setup, results.observations.vote_measure, votes)
        pairs = (_("Pairs"), f"{votes['item'].nunique():,}")
        basis = _basis(measure, (_("Votes"), f"{len(votes):,}"), pairs)
        is_ranked = bool(measure.own(results.ranking))
        leading = (ranking_part, head_to_head_part) if is_ranked else (pair_by_pair_part,)
        parts = within_plan(measure, [part(measure) for part in leading])
        parts += [biases_part(measure), agreement_part(measure)]
        parts += [groups_part(measure)] if measure.own(results.group_wins) else []
        yield setup, "preferences", _("Preferences"), basis, parts
    for setup in dict.fromkeys(row.setup for row in results.error_counts):
        rows = [row for row in results.error_counts if row.setup == setup]
        basis = _("Tagged by a lead, who could see the systems’ names.")
        yield setup, "errors", _("Error types"), basis, [errors_part(rows)]


def _rating_outlines(results: Results) -> Iterator[_Outline]:
    scored = {(setup, c.name): ratings for setup, c, ratings in results.observations.rated()}
    for setup, stored, given in results.observations.given():
        criterion, its_type = as_shown(results, stored), type_of(stored)
        ratings, parts = scored.get((setup, stored.name)), _PARTS.get(stored.type, _SCALE_PARTS)
        if ratings is None:
            ratings = given.drop_duplicates(["answer", "assessor"])
            parts = (unscored_part,) if its_type.has_score else parts
        measure = Measure(results, setup, criterion.name, ratings, criterion)
        asked = (_("Scale"), its_type.summary)
        if criterion.type != Criterion.USUAL_TYPE:
            asked = (_("Type"), str(its_type.title))
        basis = _basis(measure, asked, (_("Ratings"), f"{len(ratings):,}"))
        if measure.is_planned:
            parts = tuple(planned_differences_part if p is differences_part else p for p in parts)
        shown = [*within_plan(measure, [part(measure) for part in parts]), agreement_part(measure)]
        yield setup, criterion.name, criterion.caption, basis, shown


def _choice_outlines(results: Results) -> Iterator[_Outline]:
    for setup, choices in results.observations.chosen():
        measure = Measure(results, setup, ACCURACY, choices)
        parts = [part(measure) for part in (accuracy_part, differences_part, chosen_part)]
        basis = _basis(measure, (_("Replies"), f"{len(choices):,}"))
        yield setup, ACCURACY, _("Multiple choice"), basis, parts


def _survey_outlines(results: Results) -> Iterator[_Outline]:
    for setup, stances in results.observations.stated():
        measure = Measure(results, setup, STANCE, stances)
        basis = _basis(measure, (_("Replies"), f"{len(stances):,}"))
        parts = [alignment_part(measure), stances_part(measure)]
        yield setup, "alignment", _("Alignment"), basis, parts
    if results.survey.everyone:
        basis = _("Questions") + f": {len(results.survey.keys):,}"
        yield "", "survey", _("Survey"), basis, [screening_part(results), weights_part(results)]


def _outlines_across_setups(results: Results) -> Iterator[_Outline]:
    for (measure, base), rows in groupby(results.setup_differences, lambda r: (r.measure, r.base)):
        criterion = rated_criterion(results, base, measure)
        title = _("%s, by setup") % (criterion.caption if criterion else _("Multiple choice"))
        basis = _("The base is the first setup: %s.") % base
        yield "", f"{measure} setups", title, basis, [setups_part(results, list(rows))]
    measures = groupby(results.formats, lambda row: row.measure)
    if parts := [formats_part(results, list(rows)) for _measure, rows in measures]:
        basis = _("The ranks are among the systems that have both.")
        yield "", "formats", _("Multiple choice and open answers"), basis, parts


def _basis(measure: Measure, *facts: tuple[str, str]) -> str:
    names = {"assessor": _("Assessors")} if measure.is_judged else {}
    names["unit"] = _("Units")
    if measure.has_conversations:
        names["conversation"] = _("Conversations")
    counts = ((name, f"{measure.judgments[c].nunique():,}") for c, name in names.items())
    return " · ".join(f"{name}: {value}" for name, value in (*facts, *counts))
