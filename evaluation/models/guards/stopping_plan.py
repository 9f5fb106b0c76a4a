"""Keeps a plan for stopping as it was at its first look, and each look as it was taken."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db.models import Model
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.utils.translation import gettext as _

from evaluation.models.design import Criterion, Study
from evaluation.models.stopping import Look, LookFinding, Stopping

#: The fields that are fixed, and the path from a plan to such a row.
_FIXED: dict[type[Model], tuple[tuple[str, ...], str]] = {
    Stopping: (
        ("study", "question", "baseline", "criterion", "on_votes", "setup", "margin", "units"),
        "pk",
    ),
    Study: (("seed", "units_to_rate"), "study"),
    Criterion: (("type", "better"), "criterion"),
    Look: (("stopping", "number", "units", "level", "retired"), "looks"),
    LookFinding: (
        ("look", "system_a", "system_b", "shared_units", "difference", "low", "high", "verdict"),
        "looks__findings",
    ),
}


def why_fixed() -> str:
    return _(
        "the plan for stopping was fixed at its first look. "
        "Go on to rate everything, or start a new round with another plan"
    )


def check_plan(row: Model) -> None:
    """Raise ValidationError if saving the row would change a plan that is fixed."""
    if type(row) not in _FIXED or not row.pk:
        return
    fields, path = _FIXED[type(row)]
    if (stopping := Stopping.objects.filter(**{path: row.pk}).first()) is None:
        return
    stored = type(row)._default_manager.get(pk=row.pk)
    changed = [name for name in fields if _meaning(row, name) != _meaning(stored, name)]
    if stopping.rate_everything and "units_to_rate" in changed:
        changed.remove("units_to_rate")
    if changed and stopping.is_fixed:
        name = "criterion" if changed[0] == "on_votes" else changed[0]
        raise ValidationError({name: _("can’t change, because %s") % why_fixed()})


def _meaning(row: Model, name: str) -> object:
    if isinstance(row, Criterion) and name == "better":
        return row.better or ("lower" if row.type == "spans" else "higher")
    return row.serializable_value(name)


@receiver(pre_save)
def _guard(instance: Model, update_fields: Collection[str] | None, **_: object) -> None:
    # Dealing saves only its own columns.
    if update_fields is None:
        check_plan(instance)
