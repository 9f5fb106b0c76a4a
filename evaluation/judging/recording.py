"""Storing what an assessor decided. Sending the same thing twice changes nothing."""

from collections.abc import Mapping

from evaluation.errors import InputError
from evaluation.judging.assigning import hold
from evaluation.judging.blinding import OUTCOMES, field_name, winner_for
from evaluation.judging.verdicts import Verdicts, read_verdicts
from evaluation.models import Criterion, Item, Preference, Rating, Task


class RejectedError(InputError):
    """Some judgments could not be stored. The others were. Assessors read this message."""


_OUTDATED = (
    "This unit was changed after the page was opened, so a judgment no longer fits it. "
    "Reload the page to see the unit as it is now."
)


def record(task: Task, entries: Mapping[str, str]) -> None:
    """Store judgments, given as the blind view's field names with the values chosen."""
    study = task.assessor.study
    with study.locked():
        task.refresh_from_db(from_queryset=Task.objects.select_related("job"))
        verdicts = read_verdicts(task)
        criteria: list[Criterion | None] = [*verdicts.criteria] or [None]
        fields = {
            field_name(item, criterion): (item, criterion)
            for item in verdicts.items
            for criterion in criteria
        }
        problems = []
        for name, value in entries.items():
            try:
                if name not in fields:
                    raise RejectedError(_OUTDATED)
                item, criterion = fields[name]
                if criterion is None:
                    _record_preference(task, verdicts, item, value)
                else:
                    _record_rating(task, verdicts, item, criterion, value)
                task.started = True
            except RejectedError as problem:
                problems.append(problem)
        if len(problems) < len(entries):
            task.finished = not verdicts.unjudged()
            hold(task, study)
    if problems:
        raise problems[0]


def _record_rating(
    task: Task, verdicts: Verdicts, item: Item, criterion: Criterion, text: str
) -> None:
    value = next((point for point in criterion.points if str(point) == text.strip()), None)
    if value is None:
        raise RejectedError(f"A rating is a whole number from {criterion.min} to {criterion.max}.")
    fields = {
        "value": value,
        "status": Rating.Status.RATED,
        "item": item.token,
        "position": item.position,
    }
    for answer in item.answers.all():
        stored = verdicts.ratings.get((answer.pk, criterion.pk))
        if stored is None:
            verdicts.ratings[answer.pk, criterion.pk] = Rating.objects.create(
                answer=answer, criterion=criterion, assessor_id=task.assessor_id, **fields
            )
        elif stored.value != value:
            stored.revise(origin=Rating.Origin.DESK, **fields)


def _record_preference(task: Task, verdicts: Verdicts, item: Item, outcome: str) -> None:
    assert item.pair is not None
    if outcome not in OUTCOMES:
        raise RejectedError("Choose left, right, tie or both bad.")
    fields = {"winner": winner_for(outcome, left=item.left), "left": item.left}
    stored = verdicts.preference(item)
    if stored is None:
        a, b = item.pair.answer_a_id, item.pair.answer_b_id
        verdicts.preferences[a, b] = Preference.objects.create(
            answer_a_id=a, answer_b_id=b, assessor_id=task.assessor_id, **fields
        )
    elif stored.winner != fields["winner"]:
        stored.revise(origin=Preference.Origin.DESK, **fields)
