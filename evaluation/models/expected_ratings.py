"""The ratings that a lead intends for an answer: `4`, `4|5`, or `tact=4|5; wit=2`."""

import re
from collections.abc import Sequence

from django.utils.translation import gettext as _

from evaluation.models.design import Criterion
from evaluation.text import listed, quoted

_PART = re.compile(r"(?:(.+)=)?\s*(-?[0-9]{1,4}(?:\.0)?(?:\s*\|\s*-?[0-9]{1,4})*)")


def parse_expected(text: str) -> dict[str, list[int]] | None:
    """Values by criterion, under "" if they hold for any. None if the text has another form."""
    parts = [_PART.fullmatch(part.strip()) for part in text.split(";") if part.strip()]
    if not all(parts):
        return None
    return {
        (part[1] or "").strip(): sorted({int(float(value)) for value in part[2].split("|")})
        for part in parts
        if part
    }


def expected_values(text: str, criterion: str) -> list[int]:
    values = parse_expected(text) or {}
    return values.get(criterion) or values.get("", [])


def check_expected(text: str, criteria: Sequence[Criterion]) -> None:
    """Raise ValueError unless the text names points that these criteria have."""
    values = parse_expected(text)
    if values is None:
        raise ValueError(
            _("%(text)s is not like 4, 4|5 or tact=4|5; wit=2") % {"text": quoted(text)}
        )
    if unknown := values.keys() - {"", *(criterion.name for criterion in criteria)}:
        raise ValueError(_("the study has no criterion %(names)s") % {"names": listed(unknown)})
    for criterion in criteria:
        if not set(expected_values(text, criterion.name)) <= set(criterion.points):
            cause = _("%(text)s is not on the scale of %(criterion)s, %(low)s to %(high)s")
            scale = {
                "criterion": quoted(criterion.name),
                "low": criterion.min,
                "high": criterion.max,
            }
            raise ValueError(cause % {"text": quoted(text), **scale})
