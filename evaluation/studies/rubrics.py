"""Changing a unit's rubric by hand, and counting the units that have one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.criteria.base import is_none
from evaluation.loading.updates.stored_rows import assign
from evaluation.models import Activity, Criterion, RubricItem, Study, Unit
from evaluation.models.guards import judged_rows
from evaluation.text import quoted

_RATED_ROLES = (Unit.Role.TEST, Unit.Role.CHECK, Unit.Role.PRACTICE)


@dataclass(frozen=True)
class RubricCoverage:
    criterion: Criterion
    items: int
    #: The ids of the units that assessors could rate, if only they had a rubric.
    lacking: list[str]
    #: How many of that kind have one.
    units: int

    @property
    def missing(self) -> int:
        return len(self.lacking)


def rubric_criteria(study: Study) -> list[Criterion]:
    return [criterion for criterion in study.criteria.all() if type_of(criterion).has_parts]


def rubric_coverage(study: Study) -> list[RubricCoverage]:
    found, units = [], study.units.filter(role__in=_RATED_ROLES).order_by("id")
    for criterion in rubric_criteria(study):
        items = criterion.rubric_items.all()
        without = units.exclude(Exists(items.filter(unit=OuterRef("pk"))))
        lacking = list(without.values_list("key", flat=True))
        found.append(
            RubricCoverage(criterion, items.count(), lacking, units.count() - len(lacking))
        )
    return found


def rubric_of(item: RubricItem) -> list[RubricItem]:
    """The stored items of the rubric that this one belongs to."""
    return list(RubricItem.objects.filter(unit=item.unit_id, criterion=item.criterion_id))


def check_rubric(items: Collection[RubricItem]) -> None:
    """Raise ValidationError unless these items of one unit and criterion can be scored."""
    if len(items) > RubricItem.MOST_FOR_A_UNIT:
        cause = _("A unit’s rubric can have at most %s items.") % RubricItem.MOST_FOR_A_UNIT
        raise ValidationError({"text": cause})
    if items and not any(item.points > 0 for item in items):
        cause = _(
            "A rubric needs an item with positive points, since its score is a share of those."
        )
        raise ValidationError({"points": cause})


def check_key(key: str) -> None:
    if is_none(key) or set(key) & set("|;="):
        cause = _("%s can’t be an item’s id, since expected ratings couldn’t name it")
        raise ValidationError({"key": cause % quoted(key)})


def check_owner(item: RubricItem) -> None:
    if item.criterion.study_id != item.unit.study_id or not type_of(item.criterion).has_parts:
        cause = _("%s is not a rubric criterion of the unit’s study") % quoted(item.criterion.name)
        raise ValidationError({"criterion": cause})


def check_item(item: RubricItem) -> None:
    """Raise ValidationError, by field, unless the item can be saved as it is."""
    item.clean()
    check_key(item.key)
    check_owner(item)
    judged_rows.check_change(item)
    check_rubric([item, *(other for other in rubric_of(item) if other != item)])


def check_removal(items: Collection[RubricItem]) -> None:
    """Raise ValidationError if one is rated, or their rubrics can't do without them."""
    gone = {item.pk for item in items}
    for item in items:
        judged_rows.check_unrated(item)
    for item in {(item.unit_id, item.criterion_id): item for item in items}.values():
        check_rubric([other for other in rubric_of(item) if other.pk not in gone])


def save_item(study: Study, item: RubricItem, fields: Mapping[str, Any], *, by: str) -> None:
    """Add or change an item. A new one gets the next number as its id."""
    with study.locked():
        if item.pk:
            item.refresh_from_db()
        others = [other for other in rubric_of(item) if other != item]
        numbers = (int(other.key) for other in others if other.key.isdecimal())
        item.key = item.key or str(max(numbers, default=len(others)) + 1)
        changed = assign(item, fields)
        if "text" in changed and any(other.text.split() == item.text.split() for other in others):
            raise ValidationError({"text": _("The rubric has this item already.")})
        check_item(item)
        log_change(item, by=by)
        item.save()
        study.invalidate_plan()


def remove_item(study: Study, item: RubricItem, *, by: str) -> None:
    with study.locked():
        check_removal([item])
        log_removal(item, by=by)
        item.delete()
        study.invalidate_plan()


def copy_rubrics(unit: Unit, *, to: Unit) -> None:
    items = list(unit.rubric_items.all())
    for item in items:
        item.pk, item.unit = None, to
    RubricItem.objects.bulk_create(items)


def log_change(item: RubricItem, *, by: str) -> None:
    """Log how the item, which is about to be saved, differs from the stored one."""
    stored = RubricItem.objects.filter(pk=item.pk).first()
    pairs = (
        (name, getattr(stored, name, None), getattr(item, name)) for name in ("text", "points")
    )
    if changes := [(name, old, new) for name, old, new in pairs if old != new]:
        rescored = judged_rows.ratings_of(item).count()
        _log(item, Activity.Action.EDIT, by=by, changes=changes, rescored=rescored)


def log_removal(item: RubricItem, *, by: str) -> None:
    changes = [("text", item.text, None), ("points", item.points, None)]
    _log(item, Activity.Action.REMOVE, by=by, changes=changes)


def _log(item: RubricItem, action: Activity.Action, *, by: str, **details: object) -> None:
    subject = f"{item.unit.key} · {item.criterion.name} · {item.key}"
    Activity.log(item.unit.study, action, subject, by=by, kind="rubric_item", **details)
