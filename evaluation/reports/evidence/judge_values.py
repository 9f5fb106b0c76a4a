"""A judge's values and reasons, for a lead to read beside the assessors'."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Avg
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.models import Criterion, JudgeRating, JudgeVersion, Preference, Rating, RubricItem
from evaluation.models.judges import is_set_aside
from evaluation.reports.evidence.cell_query import CellQuery
from evaluation.reports.evidence.finding import EvidenceRow
from evaluation.reports.formatting import figure, percent, span
from evaluation.reports.parts.measure import Measure


@dataclass(frozen=True)
class JudgeSaid:
    #: Each value in words, with what it is about: a rubric's item, or an order.
    values: list[tuple[str, str]]
    reasons: list[str]


def widest_gaps(measure: Measure, judge: str, wanted: CellQuery) -> list[EvidenceRow]:
    rows = []
    for point in measure.results.judges.disagreements(measure.setup, measure.name, judge):
        if wanted.system not in ("", point.system, point.other_system):
            continue
        if point.assessors is None or point.judge is None:
            text = _("%s of the assessors differ") % percent(point.gap / 100, 0)
        else:
            words = (
                _("Judge %(judge)s, assessors %(assessors)s")
                if measure.criterion
                else _("Votes for the first: judge %(judge)s%%, assessors %(assessors)s%%")
            )
            places = 2 if measure.criterion else 0
            figures = {"judge": point.judge, "assessors": point.assessors}
            text = words % {name: figure(value, places) for name, value in figures.items()}
        answers = (point.answer,) if point.other is None else (point.answer, point.other)
        rows.append(EvidenceRow(answers, text))
    return rows


def judged_answers(measure: Measure, version: JudgeVersion, wanted: CellQuery) -> list[EvidenceRow]:
    """What it judged, but for the set-aside units that anyone else has judged."""
    study, observations = measure.results.study, measure.results.observations
    rated = Rating.objects.filter(criterion__study=study).values_list("answer__unit__key")
    voted = Preference.objects.filter(assessor__study=study).values_list("answer_a__unit__key")
    hidden = [
        key
        for (key,) in rated.order_by().union(voted.order_by())
        if is_set_aside(study.seed, observations.first_turn(key))
    ]
    answers = observations.answers
    answers = answers[(answers["setup"] == measure.setup) & ~answers["key"].isin(hidden)]
    if wanted.category:
        answers = answers[answers["category"] == wanted.category]
    systems = answers["system"].to_dict()
    found: Sequence[tuple[int, ...]]
    if criterion := measure.criterion:
        ratings = version.ratings.filter(criterion=criterion.pk)
        if wanted.label:
            labelled = ratings.order_by("answer").values_list("answer", "data")
            found = [(pk,) for pk, labels in labelled if wanted.label in (labels or ())]
        else:
            means = ratings.values("answer").annotate(mean=Avg("value", default=0.0))
            found = list(means.order_by("mean", "answer").values_list("answer"))
    else:
        pairs = version.preferences.order_by("answer_a", "answer_b").distinct()
        found = list(pairs.values_list("answer_a", "answer_b"))
    named = {wanted.system, wanted.versus} - {""}
    return [
        EvidenceRow(ids, "")
        for ids in found
        if all(pk in systems for pk in ids)
        # A rating is of one answer, which can be of only one of two systems.
        and sum(systems[pk] in named for pk in ids) >= min(len(named), len(ids))
    ]


def judge_said(measure: Measure, version: JudgeVersion, answers: Collection[int]) -> JudgeSaid:
    """Of one answer, or of a pair."""
    if not (criterion := measure.criterion):
        return _of_pair(version, answers)
    ratings = list(
        version.ratings.filter(criterion=criterion.pk, answer__in=answers).order_by("id")
    )
    items = RubricItem.objects.filter(criterion=criterion.pk, unit__answers__in=answers)
    texts = dict(items.values_list("key", "text")) if type_of(criterion).has_parts else {}
    values = [(_in_words(version, criterion, r), texts.get(r.part, "")) for r in ratings]
    return JudgeSaid(values, list(dict.fromkeys(r.reason for r in ratings if r.reason)))


def _in_words(version: JudgeVersion, criterion: Criterion, rating: JudgeRating) -> str:
    its_type, judge = type_of(criterion), version.judge
    if rating.value is None:
        return _("Cannot judge")
    if not its_type.has_score:
        return its_type.say(rating.data)
    number = f"{rating.value:g}"
    if is_scaled := judge.is_scaled_on(criterion):
        number += f" ({span(f'{judge.min:g}', f'{judge.max:g}')})"
    elif rating.value in its_type.values:
        number = its_type.say(rating.value)
    is_lower = is_scaled and judge.better == Criterion.Better.LOWER
    return _("%s (lower is better)") % number if is_lower else number


def _of_pair(version: JudgeVersion, answers: Collection[int]) -> JudgeSaid:
    verdicts = version.preferences.filter(answer_a__in=answers, answer_b__in=answers)
    values, reasons = [], []
    for verdict in verdicts.select_related("answer_a__system", "answer_b__system").order_by("left"):
        names = {"a": verdict.answer_a.system.name, "b": verdict.answer_b.system.name}
        others = {"tie": _("Tie"), "": _("Cannot judge")}
        order = _("With %s shown first") % names[verdict.left] if verdict.left else ""
        values.append(((names | others).get(verdict.winner, _("Both are bad")), order))
        if verdict.reason:
            reasons.append(f"{order}: {verdict.reason}" if order else verdict.reason)
    return JudgeSaid(values, reasons)
