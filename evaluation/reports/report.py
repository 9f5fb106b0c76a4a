"""A study's report, ready to be shown."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Any, TypeVar

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.models import Criterion, Study
from evaluation.models.usual_texts import setup_caption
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
from evaluation.reports.parts.errors import errors_part, tagged_by_a_lead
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

#: The setup if it is about one, a name, a title, the basis, a subject, and what makes its parts.
_Outline = tuple[str, str, str, str, object, Callable[[Any], list[Part]]]
_Subject = TypeVar("_Subject")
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
    study = results.study
    return Report(
        title=results.mask(study.title or study.slug, in_wording=True),
        sample=study.sample,
        split=results.split,
        has_conversations=results.observations.has_conversations,
        sections=list(report_sections(results)),
        statements=list(statements(results)),
        methods=methods_paragraph(results),
        has_verdict=results.plan is not None,
    )


def report_sections(
    results: Results, *, only: str = "", in_brief: bool = False
) -> Iterator[ReportSection]:
    """Every section, or `only` the one of that name, without computing the others.

    `in_brief` leaves the judges' sections without tables, which no finding rests on.
    """
    several_setups = results.observations.answers["setup"].nunique() > 1
    taken = {"verdict"} if results.plan else set()
    if results.plan and only in ("", "verdict"):
        yield verdict_section(results, results.plan)
    for setup, name, title, basis, subject, parts in _outlines(results):
        if several_setups and setup:
            title = _("%(name)s, in setup %(setup)s") % {
                "name": title,
                "setup": setup_caption(setup),
            }
            name = f"{name} {setup}"
        taken.add(name := section_name(name, taken))
        if only in ("", name):
            own = subject.alone() if only and isinstance(subject, Measure) else subject
            yield ReportSection(name, title, basis, parts(own))
    yield from judges_sections(results, taken, only=only, in_brief=in_brief)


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
        yield setup, "preferences", _("Preferences"), basis, measure, _vote_parts
    for setup in dict.fromkeys(row.setup for row in results.error_counts):
        rows = [row for row in results.error_counts if row.setup == setup]
        basis = tagged_by_a_lead()
        yield setup, "errors", _("Error types"), basis, rows, _parts(errors_part)


def _parts(*makers: Callable[[_Subject], Part]) -> Callable[[_Subject], list[Part]]:
    return lambda subject: [make(subject) for make in makers]


def _vote_parts(measure: Measure) -> list[Part]:
    is_ranked = bool(measure.own(measure.results.ranking))
    leading = (ranking_part, head_to_head_part) if is_ranked else (pair_by_pair_part,)
    parts = within_plan(measure, [make(measure) for make in leading])
    parts += [biases_part(measure), agreement_part(measure)]
    return [*parts, groups_part(measure)] if measure.own(measure.results.group_wins) else parts


def _rating_outlines(results: Results) -> Iterator[_Outline]:
    scored = {(setup, c.name): ratings for setup, c, ratings in results.observations.rated()}
    for setup, stored, given in results.observations.given():
        criterion, its_type = as_shown(results, stored), type_of(stored)
        ratings, makers = scored.get((setup, stored.name)), _PARTS.get(stored.type, _SCALE_PARTS)
        if ratings is None:
            ratings = given.drop_duplicates(["answer", "assessor"])
            makers = (unscored_part,) if its_type.has_score else makers
        measure = Measure(results, setup, criterion.name, ratings, criterion)
        asked = (_("Scale"), its_type.summary)
        if criterion.type != Criterion.USUAL_TYPE:
            asked = (_("Type"), str(its_type.title))
        basis = _basis(measure, asked, (_("Ratings"), f"{len(ratings):,}"))
        parts = partial(_rating_parts, makers=makers)
        yield setup, criterion.name, criterion.caption, basis, measure, parts


def _rating_parts(measure: Measure, makers: Sequence[Callable[[Measure], Part]]) -> list[Part]:
    if measure.is_planned:
        makers = [planned_differences_part if m is differences_part else m for m in makers]
    return [*within_plan(measure, [make(measure) for make in makers]), agreement_part(measure)]


def _choice_outlines(results: Results) -> Iterator[_Outline]:
    for setup, choices in results.observations.chosen():
        measure = Measure(results, setup, ACCURACY, choices)
        parts = _parts(accuracy_part, differences_part, chosen_part)
        basis = _basis(measure, (_("Replies"), f"{len(choices):,}"))
        yield setup, ACCURACY, _("Multiple choice"), basis, measure, parts


def _survey_outlines(results: Results) -> Iterator[_Outline]:
    for setup, stances in results.observations.stated():
        measure = Measure(results, setup, STANCE, stances)
        basis = _basis(measure, (_("Replies"), f"{len(stances):,}"))
        parts = _parts(alignment_part, stances_part)
        yield setup, "alignment", _("Alignment"), basis, measure, parts
    if results.survey.everyone:
        basis = _("Questions") + f": {len(results.survey.keys):,}"
        yield "", "survey", _("Survey"), basis, results, _parts(screening_part, weights_part)


def _outlines_across_setups(results: Results) -> Iterator[_Outline]:
    for (measure, base), rows in groupby(results.setup_differences, lambda r: (r.measure, r.base)):
        criterion = rated_criterion(results, base, measure)
        title = _("%s, by setup") % (criterion.caption if criterion else _("Multiple choice"))
        basis = _("The base is the first setup: %s.") % setup_caption(base)
        parts = _parts(partial(setups_part, results))
        yield "", f"{measure} setups", title, basis, list(rows), parts
    if results.formats:
        title = _("Multiple choice and open answers")
        basis = _("The ranks are among the systems that have both.")
        yield "", "formats", title, basis, results, _format_parts


def _format_parts(results: Results) -> list[Part]:
    measures = groupby(results.formats, lambda row: row.measure)
    return [formats_part(results, list(rows)) for _measure, rows in measures]


def _basis(measure: Measure, *facts: tuple[str, str]) -> str:
    names = {"assessor": _("Assessors")} if measure.is_judged else {}
    names["unit"] = _("Units")
    if measure.has_conversations:
        names["conversation"] = _("Conversations")
    counts = ((name, f"{measure.judgments[c].nunique():,}") for c, name in names.items())
    return " · ".join(f"{name}: {value}" for name, value in (*facts, *counts))
