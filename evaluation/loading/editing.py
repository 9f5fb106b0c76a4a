"""Changing one unit or answer by hand. The log keeps what it said before."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.asking.choices import read_stored
from evaluation.asking.reasoning import split_reasoning
from evaluation.errors import InputError
from evaluation.loading.storing import assign
from evaluation.models import Activity, Answer, Call, Study, Unit, guard
from evaluation.models.answers import PROVENANCE


def save_unit(study: Study, unit: Unit, fields: Mapping[str, Any], *, by: str) -> set[str]:
    """Add or change a unit, and return what changed. A fault is a ValidationError, by field."""
    with study.locked():
        if unit.pk:
            unit.refresh_from_db()
        changes = _assign(unit, fields)
        if changes.keys() & set(Unit.PROMPT) and unit.pk:
            Call.refuse_while_live(study)
        if study.units.filter(key=unit.key).exclude(pk=unit.pk).exists():
            raise ValidationError({"key": _("Another unit has this id.")})
        unit.clean()
        unit.save()
        _log(study, unit.key, changes, by=by, kind="unit")
    return set(changes)


def edit_answer(study: Study, answer: Answer, fields: Mapping[str, Any], *, by: str) -> None:
    with study.locked():
        answer.refresh_from_db()
        if "text" in fields:
            parts = split_reasoning(fields["text"])
            if parts.unfinished:
                cause = _("This is reasoning that never ends, with no answer after it.")
                raise ValidationError({"text": cause})
            fields = {**fields, "text": parts.answer}
        changes = _assign(answer, fields)
        if "text" in changes:
            # A text that a person has changed is no longer what the provider returned.
            blank = Answer(thinking=parts.thinking)
            assign(answer, {name: getattr(blank, name) for name in PROVENANCE})
            if answer.outcome:
                assign(answer, read_stored(answer))
        answer.save()
        _log(study, answer.label, changes, by=by, kind="answer")


def delete_answers(study: Study, answers: Iterable[Answer], *, by: str) -> int:
    """Make room for them to be generated, pasted or loaded again, and return how many went."""
    with study.locked():
        rows = list(answers)
        if any(guard.fixed_fields(answer) for answer in rows):
            raise InputError(_("The answer has been judged, so it stays."))
        if rows:
            changes = [(answer.label, answer.text, None) for answer in rows]
            Activity.log(study, Activity.Action.REMOVE, by=by, kind="answer", changes=changes)
        for answer in rows:
            answer.delete()
        study.invalidate_plan()
    return len(rows)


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
