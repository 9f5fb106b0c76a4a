"""Django's JSON fixtures, made safe to load into a study that already exists.

Django resets every field that a fixture leaves out, so `{"slug": "x"}` would wipe a study's design.
Here what a fixture leaves out stays as it is, and what it says is validated.
"""

import json
from collections.abc import Iterator
from typing import IO, Any

from django.core.exceptions import FieldDoesNotExist, ObjectDoesNotExist, ValidationError
from django.core.serializers import python
from django.core.serializers.base import DeserializationError, DeserializedObject
from django.core.serializers.json import Serializer
from django.core.validators import MaxLengthValidator
from django.db.models import IntegerField, Model
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import check_json
from evaluation.loading.checks.reply_filter import may_be_judged, separate_reasoning
from evaluation.loading.questions import Confirmations
from evaluation.loading.updates.answer_removal import log_removed
from evaluation.loading.updates.later_answers import resolve_later
from evaluation.loading.updates.replaced_answers import (
    blank_provenance,
    provenance_of,
    replacing_question,
    would_replace,
)
from evaluation.loading.updates.reviewed_units import keep_review
from evaluation.loading.updates.reworded_units import apply_rewording
from evaluation.loading.updates.stored_rows import assign
from evaluation.models import Answer, Criterion, Judge, RubricItem, Study, Unit
from evaluation.models.answer_key import follow_options
from evaluation.models.answers import PROVENANCE
from evaluation.models.conversations import later_replies
from evaluation.models.guards import judged_rows
from evaluation.studies.design.section_settings import refusals_at
from evaluation.studies.django_fixtures.checks import clean_criterion
from evaluation.studies.django_fixtures.judge_checks import clean_judge
from evaluation.studies.rubrics import check_key, log_change
from evaluation.tables.decoding import decode
from evaluation.text import clean_name, clean_text, quoted

__all__ = ["Deserializer", "Serializer"]

_NAMES = ("key", "category", "follows")
# Django passes on whatever a value of the wrong kind raises in a field or a natural key.
_BAD_ENTRY = (
    *(DeserializationError, FieldDoesNotExist, ObjectDoesNotExist),
    *(InputError, ValueError, TypeError, OverflowError),
)


def Deserializer(source: IO[Any] | bytes | str, **options: Any) -> Iterator[DeserializedObject]:
    data = source if isinstance(source, bytes | str) else source.read()
    try:
        entries = json.loads(
            data if isinstance(data, str) else decode(data, hint=_("Save it as UTF-8"))
        )
    except (ValueError, RecursionError, InputError) as error:
        raise DeserializationError(_("not valid JSON: %s") % error) from None
    if not isinstance(entries, list):
        raise DeserializationError(_("a fixture is a list of objects"))
    options["handle_forward_references"] = False
    seen: dict[tuple[str, ...], int] = {}
    for number, entry in enumerate(entries, start=1):
        try:
            for loaded in _read(entry, options):
                row = loaded.object
                if isinstance(row, Unit) and seen.setdefault(row.natural_key(), number) != number:
                    earlier = seen[row.natural_key()]
                    raise ValidationError({"key": _("is also the key of entry %s") % earlier})
                yield loaded
        except ValidationError as error:
            field, messages = next(iter(error.message_dict.items()))
            at = _("entry %s") % number
            at += "" if field == "__all__" else ", " + _("field %s") % quoted(field)
            raise DeserializationError(f"{at}: {messages[0]}") from None
        except _BAD_ENTRY as error:
            raise DeserializationError(_("entry %s") % number + f": {error}") from None


def _read(entry: Any, options: dict[str, Any]) -> Iterator[DeserializedObject]:
    if not (
        isinstance(entry, dict)
        and isinstance(entry.get("model"), str)
        and isinstance(entry.get("fields"), dict)
    ):
        raise ValueError(_('expected an object with "model" and "fields"'))
    fields = entry["fields"]
    for name, value in fields.items():
        try:
            check_json(value)
            if entry["model"].lower() == "evaluation.unit" and isinstance(value, str):
                fields[name] = (clean_name if name in _NAMES else clean_text)(value)
        except ValueError as error:
            raise ValidationError({name: str(error)}) from None
    if entry["model"].lower() == "evaluation.unit":
        _check_study(fields.get("study"))

    for loaded in python.Deserializer([entry], **options):
        row = loaded.object
        _check_sizes(row)
        _keep_what_is_left_out(row, given=fields)
        judged_rows.check_identity(row)
        if isinstance(row, Study | Unit | Criterion):
            for field in row._meta.concrete_fields:
                if not field.null and not field.primary_key and getattr(row, field.attname) is None:
                    raise ValidationError({field.name: _("can't be null")})
            if isinstance(row, Criterion):
                clean_criterion(row)
                row.is_default &= "is_default" in fields
            row.full_clean()
        if isinstance(row, RubricItem):
            row.clean()
        if isinstance(row, Answer):
            row.clean()
            _keep_reasoning_apart(row, given=fields)
        judged_rows.check_change(row)
        yield loaded


def prepare_row(row: Model, decided: Confirmations) -> int:
    """Prepare to save a row of a fixture in any format. Return how many answers were dropped."""
    if isinstance(row, Criterion):
        clean_criterion(row)
    if isinstance(row, Judge):
        judged_rows.check_identity(row)
        clean_judge(row)
    if isinstance(row, RubricItem):
        with refusals_at(_("The rubric item %s, field ") % quoted(row.key or "")):
            row.clean()
            check_key(row.key)
        if RubricItem.objects.filter(pk=row.pk).exists():
            log_change(row, by=decided.by)
    if isinstance(row, Unit):
        row.check_history()
        judged_rows.check_identity(row)
        return apply_rewording(row, decided) if row.pk else 0
    if isinstance(row, Answer):
        row.clean()
    if isinstance(row, Answer) and (stored := Answer.objects.filter(pk=row.pk).first()):
        judged_rows.check_identity(row)
        judged_rows.check_change(row)
        recorded = provenance_of(stored)
        if recorded.keys() - provenance_of(row).keys() or would_replace(stored, vars(row)):
            if not decided.replace:
                question = replacing_question([stored])
                raise InputError(str(question), flag="--replace, or a new entry with another trial")
            log_removed(stored.unit.study, [(stored.label, stored.text)], by=decided.by)
        if row.text != stored.text:
            return resolve_later(stored.unit.study, list(later_replies(stored)), decided)
    return 0


def _keep_reasoning_apart(answer: Answer, *, given: dict[str, Any]) -> None:
    names = ("text", "thinking", "finish_reason")
    changes = separate_reasoning(
        {name: getattr(answer, name) or "" for name in names}, answer.setup
    )
    stored = Answer.objects.filter(pk=answer.pk).first()
    is_dump = all(name in given for name in PROVENANCE)
    if changes == {} or may_be_judged(answer.text, stored, with_judgments=is_dump):
        return
    if changes is None:
        cause = _("was broken off, or is reasoning that never ends. Leave this entry out")
        raise ValidationError({"text": cause})
    assign(answer, changes)


def _check_sizes(row: Model) -> None:
    """Refuse a number or a text that doesn't fit its column. SQLite would store such a text."""
    for field in row._meta.concrete_fields:
        column, value = getattr(field, "target_field", field), getattr(row, field.attname)
        try:
            if isinstance(column, IntegerField):
                column.run_validators(value)
            elif column.max_length and isinstance(value, str):
                MaxLengthValidator(column.max_length)(value)
        except ValidationError as error:
            raise ValidationError({field.name: error.messages}) from None


def _check_study(study: object) -> None:
    if isinstance(study, int):
        return
    if not isinstance(study, list) or len(study) != 1:
        raise ValidationError(
            {"study": _('must be a list that holds the slug, as in ["pragmatics"]')}
        )
    if not Study.objects.filter(slug=str(study[0])).exists():
        raise ValidationError(
            {"study": _("there is no study %s. Put an entry for it first") % quoted(str(study[0]))}
        )


def _keep_what_is_left_out(row: Model, *, given: dict[str, Any]) -> None:
    stored = type(row)._default_manager.filter(pk=row.pk).first() if row.pk else None
    if stored is not None:
        row._state.adding = False
        for field in row._meta.concrete_fields:
            if field.name not in given:
                setattr(row, field.attname, getattr(stored, field.attname))
    if isinstance(row, Answer) and isinstance(stored, Answer) and row.text != stored.text:
        # The stored provenance is that of the old text.
        assign(row, {name: v for name, v in blank_provenance().items() if name not in given})
    if isinstance(row, Unit) and isinstance(stored, Unit):
        fields = {n: getattr(row, n) for n in (*Unit.CONTENT, "option_types", "role") if n in given}
        keep_review(stored, fields)
        assign(row, follow_options(stored, fields))
