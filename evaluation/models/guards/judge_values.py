"""Drops a judge's values when what it read changes. Unlike assessors' work, they lock nothing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils.translation import gettext as _

from evaluation.db.rehearsal import unchecked
from evaluation.models.activity import Activity
from evaluation.models.answers import Answer
from evaluation.models.conversations import later_replies, later_units
from evaluation.models.design import Criterion, Setup, Study
from evaluation.models.guards.withdrawn_items import changes_shown_tag
from evaluation.models.judges import Judge, JudgeCall, JudgePreference, JudgeRating, JudgeVersion
from evaluation.models.rubrics import RubricItem
from evaluation.models.units import Unit


def count_on(answers: QuerySet[Answer]) -> int:
    """How many values would go with these answers, a twin's from the same call included."""
    calls = JudgeCall.objects.filter(Q(answer__in=answers) | Q(second__in=answers))
    of_pair = Q(answer_a__in=answers) | Q(answer_b__in=answers)
    ratings = JudgeRating.objects.filter(Q(call__in=calls) | Q(answer__in=answers))
    return ratings.count() + JudgePreference.objects.filter(Q(call__in=calls) | of_pair).count()


def drop_values(answers: QuerySet[Answer], *, only_loaded: bool = False) -> None:
    """Delete what judges said of these answers, and the calls, so that a run asks again."""
    # With a subquery on each side of an OR, PostgreSQL would go through the whole table.
    ids = list(answers.values_list("id", flat=True))
    origin = Q(call=None) if only_loaded else Q()
    JudgeRating.objects.filter(origin, answer__in=ids).delete()
    JudgePreference.objects.filter(origin, Q(answer_a__in=ids) | Q(answer_b__in=ids)).delete()
    if not only_loaded:
        JudgeCall.objects.filter(Q(answer__in=ids) | Q(second__in=ids)).only("id").delete()


def drop_for_answer(answer: Answer) -> None:
    """Drop the values on a changed answer, and on the later replies that were read with it."""
    if Judge.objects.filter(study__units=answer.unit_id).exists():
        drop_values(Answer.objects.filter(pk=answer.pk) | later_replies(answer))


def drop_for_unit(unit: Unit, stored: Unit) -> None:
    """Drop the values that were given with words of `stored` that `unit` no longer has."""
    names = (*Unit.EARLIER, *Unit.CONTENT, "tags")
    changed = {name for name in names if getattr(unit, name) != getattr(stored, name)}
    if not (changed and Judge.objects.filter(study=stored.study_id).exists()):
        return
    answers = Answer.objects.filter(unit__in=[stored, *later_units(stored)])
    if changed & {*Unit.EARLIER, *Unit.PROMPT}:
        drop_values(answers)
    elif changed & {"choice_question", "options"}:
        drop_values(answers.filter(setup__format=Setup.Format.CHOICE))
    if changes_shown_tag(unit, stored) or ("reference" in changed and stored.study.show_reference):
        drop_values(stored.answers.all())
    elif "reference" in changed and stored.reference:
        # A metric compares with the reference, whether or not assessors see it.
        drop_values(stored.answers.all(), only_loaded=True)


def drop_for_item(stored: RubricItem) -> None:
    """Drop the values on a rubric's item, and the calls that read it or may be reading it."""
    values = JudgeRating.objects.filter(
        answer__unit=stored.unit_id, criterion=stored.criterion_id, part=stored.key
    )
    calls = JudgeCall.objects.filter(answer__unit=stored.unit_id, second=None)
    calls.filter(Q(pk__in=values.values("call")) | ~Q(run="")).only("id").delete()
    values.delete()


def drop_for_criterion(criterion: Criterion, stored: Criterion) -> None:
    """Drop the values that were asked for with other values to choose from, or no longer fit.

    A version's values go together, since those that happen to fit are no fair sample.
    """
    old, new = (
        (c.type, c.min, c.max, c.step, {*c.choices}, c.multiple) for c in (stored, criterion)
    )
    is_turned = _is_lower_better(stored) != _is_lower_better(criterion)
    if old == new and not is_turned:
        return
    is_retyped = stored.type != criterion.type
    for judge in Judge.objects.filter(study=stored.study_id):
        if judge.is_scaled_on(stored):
            # A scale that ran as the criterion did may or may not turn with it.
            is_told = judge.has_fixed_direction or (judge.better and not is_retyped)
            if not judge.is_scaled_on(criterion) or (is_turned and not is_told):
                stored.judge_ratings.filter(version__judge=judge).delete()
            continue
        for version in judge.versions.all() if old != new else ():
            values = version.ratings.filter(criterion=stored)
            if is_retyped or values.exclude(call=None).exists() or misfit(judge, criterion, values):
                values.delete()


def _is_lower_better(criterion: Criterion) -> bool:
    return criterion.better == "lower" if criterion.better else criterion.type == "spans"


def misfit(judge: Judge, criterion: Criterion, values: QuerySet[JudgeRating]) -> str:
    """One of these values that the judge can't give on the criterion, if there is any."""
    if criterion.type == "labels":
        lists = values.exclude(value=None).values_list("data", flat=True).distinct()
        for labels in (data or [] for data in lists):
            if set(labels) - set(criterion.choices) or not (criterion.multiple or len(labels) == 1):
                return "|".join(labels) or "[]"
        return ""
    low, high = judge.ends_on(criterion)
    extremes = values.aggregate(Min("value"), Max("value")).values()
    return next((f"{n:g}" for n in extremes if n is not None and not low <= n <= high), "")


def dropped_warning(count: int) -> str:
    warning = _(
        "Warning: judges’ values that go, because what they were given for has changed or gone: "
        "%s. Run the judge again, or load new ones."
    )
    return warning % f"{count:,}"


@contextmanager
def telling_of_dropped(
    tell: Callable[[str], object], study: Study | None = None, *, by: str = ""
) -> Iterator[None]:
    """Call `tell` with a warning if the block deletes judges' values, of this study or of any.

    With `by`, the study's log gets a line too. A study with no judge pays one query.
    """
    judges = Judge.objects.filter(study=study) if study else Judge.objects.all()
    studies = {judge.study for judge in judges.select_related("study")}
    # Values that a run adds meanwhile change nothing here.
    with unchecked():
        before = {
            it: [
                (rows, rows.aggregate(count=Count("id"), last=Max("id"))) for rows in values_in(it)
            ]
            for it in studies
        }
    yield
    for it, tables in before.items():
        gone = sum(
            was["count"] - rows.filter(id__lte=was["last"] or 0).count() for rows, was in tables
        )
        if gone and Study.objects.filter(pk=it.pk).exists():
            tell(dropped_warning(gone))
            if by:
                Activity.log(it, Activity.Action.REMOVE, by=by, judge_values=gone)


def values_in(study: Study) -> list[QuerySet[Any]]:
    """All of the study's judges' ratings, and all their verdicts on pairs."""
    versions = JudgeVersion.objects.filter(judge__study=study)
    return [model.objects.filter(version__in=versions) for model in (JudgeRating, JudgePreference)]
