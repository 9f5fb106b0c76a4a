"""Finding and mending stored answers that hold reasoning, or that are no answers at all."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from django.db.models import Q

from evaluation.asking.formats import has_options
from evaluation.loading.checks.reply_filter import separate_reasoning
from evaluation.loading.updates.answer_removal import delete_answers
from evaluation.loading.updates.stored_rows import assign
from evaluation.models import Activity, Answer, Study, Unit
from evaluation.models.answers import always_reasons
from evaluation.models.finish_reasons import is_truncated
from evaluation.models.guards import judged_rows


@dataclass(frozen=True)
class FlawedAnswer:
    answer: int
    system: str
    #: The text and the thinking that it should have, or None if it is no answer.
    changes: dict[str, str] | None
    is_judged: bool


@dataclass(frozen=True)
class MendCounts:
    #: Answers whose reasoning moved to `thinking`.
    moved: int
    removed: int
    #: Flawed answers that stay as their assessors saw them.
    judged: int


def find_flaws(study: Study) -> list[FlawedAnswer]:
    found = list(_flawed(study))
    judged = judged_rows.worked_on(study) if found else set()
    return [FlawedAnswer(pk, system, changes, pk in judged) for pk, system, changes in found]


def _flawed(study: Study) -> Iterator[tuple[int, str, dict[str, str] | None]]:
    reasons = cache(always_reasons)
    names = dict(study.systems.values_list("id", "name"))
    # A retired turn is still shown with those that follow it.
    is_followed = Q(unit__key__in=study.units.filter(follows__gt="").values("follows"))
    for setup in study.setups.all():
        rows = setup.answers.filter(~Q(unit__role=Unit.Role.RETIRED) | is_followed).order_by("id")
        for row in rows.values("id", "system", "text", "thinking", "finish_reason").iterator():
            changes = separate_reasoning(dict(row), setup)
            is_cut = is_truncated(row["finish_reason"]) and not has_options(setup)
            shows_no_reasoning = changes == {} and not row["thinking"]
            if is_cut and shows_no_reasoning and reasons(row["system"], setup.pk):
                changes = None
            if changes != {}:
                yield row["id"], names[row["system"]], changes


def mend_answers(study: Study, *, by: str) -> MendCounts:
    """Move reasoning to `thinking`, and remove what is no answer. What was judged stays."""
    with study.locked():
        flaws = find_flaws(study)
        moves = {flaw.answer: flaw.changes for flaw in flaws if flaw.changes and not flaw.is_judged}
        for pk, answer in Answer.objects.in_bulk(moves).items():
            assign(answer, moves[pk])
            # Saving withdraws the old text from any page that shows it.
            answer.save()
        if moves:
            Activity.log(
                study, Activity.Action.EDIT, "thinking", by=by, kind="answer", answers=len(moves)
            )
            # This shows which systems always reason, and so which cut replies are reasoning.
            flaws = find_flaws(study)
        useless = [flaw.answer for flaw in flaws if not (flaw.changes or flaw.is_judged)]
        answers = Answer.objects.select_related("unit", "system", "setup").in_bulk(useless)
        removed = delete_answers(study, answers.values(), by=by)
    return MendCounts(len(moves), removed, sum(flaw.is_judged for flaw in flaws))
