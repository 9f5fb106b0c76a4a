"""Reading an answer's own fields from a row, apart from its unit and system."""

from typing import Any

from django.utils.translation import gettext as _

from evaluation.asking.prompts import Prompt
from evaluation.credentials import without_secrets
from evaluation.criteria.expected_ratings import check_expected
from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.checks.reply_filter import is_failed_call
from evaluation.loading.list_columns import read_list
from evaluation.models import Criterion, Unit
from evaluation.models.answers import ATTACHED, PROVENANCE
from evaluation.models.finish_reasons import is_broken_off
from evaluation.text import quoted, whole_number

_TEXTS, _PROVENANCE = {"text", "expected", "explanation"}, set(PROVENANCE)


def answer_fields(row: Row) -> dict[str, Any]:
    is_missing = row.raw("text") is None
    if is_missing and not (is_broken_off(row.text("finish_reason")) or is_failed_call(row)):
        cause = _('is missing. Leave a failed call out; write "" for an empty answer')
        raise row.error("text", cause)
    fields: dict[str, Any] = {}
    for name in row.headers:
        if name in _TEXTS:
            fields[name] = row.text(name)
        elif name in _PROVENANCE and row.text(name).strip():
            fields[name] = _provenance(row, name)
        elif name in ATTACHED:
            fields[name] = read_list(row, name)
    if "prompt_to_copy" in row.headers and (prompt := row.text("prompt_to_copy")).strip():
        fields.setdefault("messages", [{"role": "user", "content": prompt}])
    return fields


def check_prompt(row: Row, unit: Unit, asked: Prompt) -> None:
    """Check that a row of a prompt sheet answers what its unit asks now.

    A later turn may come with the earlier ones, which `LaterAnswers` checks.
    """
    if not (prompt := _spaced(row.text("prompt_to_copy"))):
        return
    if not unit.follows and prompt != _spaced(asked.text):
        raise changed_prompt(row, unit)
    if _spaced(row.text("text")) == prompt:
        raise row.error("text", _("is the prompt, not an answer to it"))


def changed_prompt(row: Row, unit: Unit) -> InputError:
    cause = _(
        "is not the prompt of unit %(unit)s as it is now. If the answer holds all the same, "
        "empty this cell"
    )
    return row.error("prompt_to_copy", cause % {"unit": quoted(unit.key)})


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _provenance(row: Row, name: str) -> object:
    if name == "messages":
        return row.json(name)
    if name == "parameters":
        return without_secrets(row.json(name))
    if name.endswith("_tokens"):
        return row.integer(name, 0, 2**31 - 1)
    if name == "seconds":
        return row.number(name)
    return row.timestamp(name) if name == "created_at" else row.text(name)


def expected_ratings(row: Row, criteria: list[Criterion], unit: Unit) -> str:
    text = row.text("expected").strip()
    if (number := whole_number(text)) is not None:
        text = str(number)
    try:
        check_expected(text, criteria, unit=unit.pk)
    except ValueError as error:
        raise row.error("expected", str(error)) from None
    return text
