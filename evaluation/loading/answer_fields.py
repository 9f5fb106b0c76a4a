"""What a row says of an answer, beyond whose it is."""

from typing import Any

from django.utils.translation import gettext as _

from evaluation.loading.cells import Row, whole_number
from evaluation.models import Criterion
from evaluation.models.answers import PROVENANCE
from evaluation.models.expected import expected_values, parse_expected
from evaluation.text import listed, quoted


def answer_fields(row: Row) -> dict[str, Any]:
    if row.raw("text") is None:
        cause = _('is missing. Leave a failed call out; write "" for an empty answer')
        raise row.error("text", cause)
    fields: dict[str, Any] = {}
    for name in row.headers:
        if name in ("text", "expected", "explanation"):
            fields[name] = row.text(name)
        elif name in PROVENANCE and row.text(name).strip():
            fields[name] = _provenance(row, name)
    if (prompt := row.text("prompt_to_copy")).strip():
        fields.setdefault("messages", [{"role": "user", "content": prompt}])
    return fields


def _provenance(row: Row, name: str) -> object:
    if name in ("messages", "parameters"):
        return row.json(name)
    if name.endswith("_tokens"):
        return row.integer(name, 0, 2**31 - 1)
    if name == "seconds":
        return row.number(name)
    return row.moment(name) if name == "created_at" else row.text(name)


def expected_ratings(row: Row, criteria: list[Criterion]) -> str:
    text = row.text("expected").strip()
    if (number := whole_number(text)) is not None:
        text = str(number)
    values = parse_expected(text)
    if values is None:
        cause = _("%(text)s is not like 4, 4|5 or tact=4|5; wit=2")
        raise row.error("expected", cause % {"text": quoted(text)})
    if unknown := values.keys() - {"", *(criterion.name for criterion in criteria)}:
        cause = _("the study has no criterion %(names)s")
        raise row.error("expected", cause % {"names": listed(unknown)})
    for criterion in criteria:
        if not set(expected_values(text, criterion.name)) <= set(criterion.points):
            cause = _("%(text)s is not on the scale of %(criterion)s, %(low)s to %(high)s")
            scale = {
                "criterion": quoted(criterion.name),
                "low": criterion.min,
                "high": criterion.max,
            }
            raise row.error("expected", cause % {"text": quoted(text), **scale})
    return text
