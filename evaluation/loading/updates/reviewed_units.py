"""Keeping a file from undoing a review, or from taking a draft past one."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.models import Unit
from evaluation.text import listed


def keep_review(stored: Unit, fields: dict[str, Any]) -> bool:
    """Put the stored value in place of each that review has overtaken, and say if any was.

    A wording that no reviewer has seen stays in `fields`, for the guard to judge.
    """
    given = fields.copy()
    if all(getattr(stored, n) == given[n] for n in given.keys() & {"role", *Unit.CONTENT}):
        return False
    versions = list(stored.reviews.values_list("before", flat=True))
    for name in given.keys() & set(Unit.CONTENT):
        if any(version[name] == given[name] for version in versions):
            fields[name] = getattr(stored, name)
    # The file's key and types count the file's own options, so they stay or go with those.
    beside = given.keys() & {"correct", "option_types"}
    if given.get("options", stored.options) != stored.options:
        is_overtaken = fields["options"] == stored.options
        fields |= {n: getattr(stored, n) if is_overtaken else given[n] for n in beside}
    role = given.get("role", stored.role)
    if stored.role in Unit.UNRELEASED and role not in Unit.UNRELEASED:
        fields["role"] = stored.role
    elif versions and role == Unit.Role.DRAFT:
        fields["role"] = stored.role
        # The file means it to be reviewed, and it would go live unread.
        if new := [n for n in Unit.CONTENT if n in fields and fields[n] != getattr(stored, n)]:
            cause = _(
                "can’t change, because the unit has been reviewed. "
                "Give the new version an id of its own"
            )
            raise ValidationError(dict.fromkeys(new, cause))
    return fields != given


def kept_warnings(keys: list[str]) -> list[str]:
    warning = _("Warning: these units keep the role and wording that review gave them: %(units)s.")
    return [warning % {"units": listed(keys)}] if keys else []
