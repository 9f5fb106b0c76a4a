"""Changing one unit or answer by hand. The log keeps what it said before."""

from collections.abc import Mapping
from copy import copy
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.asking.choices import read_stored
from evaluation.asking.reasoning import split_reasoning
from evaluation.loading.questions import Confirmations
from evaluation.loading.updates.later_answers import lone_next_trial, resolve_later
from evaluation.loading.updates.replaced_answers import (
    provenance_of,
    replacing_question,
    trial_after,
)
from evaluation.loading.updates.reworded_units import apply_rewording
from evaluation.loading.updates.stored_rows import assign
from evaluation.models import Activity, Answer, Study, Unit
from evaluation.models.answer_key import follow_options
from evaluation.models.answers import PROVENANCE
from evaluation.models.conversations import earlier_units, later_replies, later_units
from evaluation.models.guards import judged_rows
from evaluation.models.guards.turns import check_turn


def save_unit(study: Study, unit: Unit, fields: Mapping[str, Any], decided: Confirmations) -> int:
    """Add or change a unit, and return how many answers were dropped with its old wording.

    A fault is a ValidationError, by field.
    """
    with study.locked():
        if unit.pk:
            unit.refresh_from_db()
        changes = _assign(unit, follow_options(unit, fields))
        if study.units.filter(key=unit.key).exclude(pk=unit.pk).exists():
            raise ValidationError({"key": _("Another unit has this id.")})
        unit.clean()
        if "role" in changes and "follows" not in changes:
            _share_role(study, unit, by=decided.by)
        check_turn(unit)
        dropped = apply_rewording(unit, decided)
        unit.save()
        _log(study, unit.key, changes, by=decided.by, kind="unit")
    return dropped


def _share_role(study: Study, unit: Unit, *, by: str) -> None:
    """Give the unit's new role to the other turns of its conversation."""
    stored = study.units.filter(pk=unit.pk).first()
    if stored is None or unit.role in (Unit.Role.RETIRED, *Unit.UNRELEASED):
        return
    first = next(iter(earlier_units(stored)), stored)
    for turn in (first, *later_units(first)):
        if turn == stored or turn.working_role == unit.role:
            continue
        if unit.role not in judged_rows.open_roles(turn):
            cause = _("can’t change, because another turn of the conversation has been judged")
            raise ValidationError({"role": cause})
        name = "retired_from" if turn.role == Unit.Role.RETIRED else "role"
        _log(study, turn.key, _assign(turn, {name: unit.role}), by=by, kind="unit")
        study.units.filter(pk=turn.pk).update(**{name: unit.role})


def edit_answer(
    study: Study, answer: Answer, fields: Mapping[str, Any], decided: Confirmations
) -> Answer:
    """Return the answer that has the changes: this one, or the next trial's."""
    with study.locked():
        answer.refresh_from_db()
        if "text" in fields:
            parts = split_reasoning(fields["text"])
            if parts.unfinished:
                cause = _("This is reasoning that never ends, with no answer after it.")
                raise ValidationError({"text": cause})
            fields = {**fields, "text": parts.answer}
        if fields.get("text", answer.text) != answer.text:
            answer = _place_for(study, answer, fields["text"], decided)
            if answer.text != fields["text"]:
                fields = {**fields, "steps": [], "documents": []}
        changes = _assign(answer, fields)
        if "text" in changes:
            # A text that a person has changed is no longer what the provider returned.
            blank = Answer(thinking=parts.thinking, messages=answer.messages)
            assign(answer, {name: getattr(blank, name) for name in PROVENANCE})
            if answer.outcome:
                assign(answer, read_stored(answer))
        answer.save()
        _log(study, answer.label, changes, by=decided.by, kind="answer")
    return answer


def _place_for(study: Study, answer: Answer, text: str, decided: Confirmations) -> Answer:
    """The answer that is to take the text. A pasted one has only its prompt, which stays."""
    if decided.next_trial:
        if answer.unit.follows:
            raise ValidationError({"text": lone_next_trial()})
        trials = answer.unit.answers.filter(system=answer.system, setup=answer.setup)
        if same := trials.filter(text=text, trial__gt=answer.trial).first():
            return same
        answer = copy(answer)
        answer.trial = trial_after(max(trials.values_list("trial", flat=True)))
        answer.pk = answer.own_names = answer.masked = None
    elif later := list(later_replies(answer)):
        # A form takes one answer from the lead, so this one says to replace, too.
        assign(edited := copy(answer), {"text": text})
        judged_rows.check_change(edited)
        resolve_later(study, later, decided)
    elif (provenance_of(answer).keys() - {"messages"} or answer.is_kept) and not decided.replace:
        raise replacing_question([answer])
    return answer


def _assign(row: Unit | Answer, fields: Mapping[str, Any]) -> dict[str, tuple[object, object]]:
    before = {name: getattr(row, name) for name in fields}
    changed = assign(row, fields)
    return {name: (before[name], fields[name]) for name in fields if name in changed}


def _log(
    study: Study, subject: str, changes: Mapping[str, tuple[object, object]], *, by: str, kind: str
) -> None:
    if changes:
        listed = [(name, *values) for name, values in changes.items()]
        Activity.log(study, Activity.Action.EDIT, subject, by=by, kind=kind, changes=listed)
        study.invalidate_plan()
