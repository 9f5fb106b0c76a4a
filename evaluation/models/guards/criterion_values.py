"""Keeps a criterion's values from changing under its ratings."""

from collections.abc import Iterator
from itertools import chain

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.models.design import Criterion
from evaluation.models.judgments import Rating
from evaluation.text import plain_number, quoted

#: By type, the fields that are part of the question. Errors may get more labels at any time.
_SHOWN = {"scale": ["min", "max", "step"], "labels": ["choices", "multiple"]}
_FIELDS = ("min", "max", "step", "choices", "multiple", "severities")


def fixed_values(stored: Criterion) -> list[str]:
    """The fields that assessors' ratings or units' rubrics keep from changing at all."""
    return [*_shown_values(stored), *(["type"] if stored.rubric_items.exists() else [])]


def _shown_values(stored: Criterion) -> list[str]:
    """The fields that say what can be given, if an assessor chose from that at the desk."""
    is_shown = stored.ratings.filter(origin=Rating.Origin.DESK).exists()
    return _SHOWN.get(stored.type, []) if is_shown else []


def check_values(criterion: Criterion, stored: Criterion) -> None:
    """Refuse other values, unless the stored ratings fit them and none was given at the desk."""
    if criterion.type != stored.type:
        if stored.rubric_items.exists():
            cause = _("can't change, because units have rubrics for it. Add another criterion")
            raise ValidationError({"type": cause})
        return
    changed = [name for name in _FIELDS if _setting(criterion, name) != _setting(stored, name)]
    if not changed:
        return
    if fixed := [name for name in _shown_values(stored) if name in changed]:
        cause = _(
            "can't change, because the criterion has ratings that were given at the desk. "
            "Add a criterion with another name"
        )
        raise ValidationError(dict.fromkeys(fixed, cause))
    if misfit := next(_misfits(criterion, stored), None):
        raise ValidationError(dict([misfit]))


def _setting(criterion: Criterion, name: str) -> object:
    """The field's value, without what no stored rating depends on: order and penalties."""
    value = getattr(criterion, name)
    return set(value) if isinstance(value, list | dict) else value


def _misfits(criterion: Criterion, stored: Criterion) -> Iterator[tuple[str, str]]:
    """A field and a cause for each stored value that the criterion would no longer have."""
    in_use = _("can't drop %s, which a stored rating has")
    rows = (rows.order_by() for rows in (stored.ratings, stored.settlements))
    for value, data in chain(*(own.values_list("value", "data").distinct() for own in rows)):
        if data is None:
            if value is not None and value not in criterion.points:
                end = "min" if value < criterion.min else "max" if value > criterion.max else "step"
                yield end, _("would leave the stored rating %s off the scale") % plain_number(value)
            continue
        if stored.multiple and not criterion.multiple and len(data) != 1:
            yield "multiple", _("can't be turned off, because a rating has several labels, or none")
        for entry in data:
            label = entry if isinstance(entry, str) else entry["label"]
            if label and label not in criterion.choices:
                yield "choices", in_use % quoted(label)
            if isinstance(entry, dict) and entry["severity"] not in criterion.severities:
                yield "severities", in_use % quoted(entry["severity"])
