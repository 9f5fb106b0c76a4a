"""Checking a criterion's settings as a whole, whether a file, a form or a fixture gives them."""

from copy import copy
from difflib import get_close_matches

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.criteria import TYPES, type_of
from evaluation.criteria.base import folded
from evaluation.loading.updates.stored_rows import assign
from evaluation.models import Criterion, Study
from evaluation.studies.design.study_file import CriterionSection
from evaluation.text import quoted


def with_section(stored: Criterion, section: CriterionSection) -> Criterion:
    """An unsaved copy with the section applied. A fault is a ValidationError, by key."""
    given = section.model_dump(exclude_unset=True)
    type_name = given.get("type", stored.type)
    if misplaced := sorted(section.unused_by(type_name) & given.keys()):
        raise ValidationError({misplaced[0]: _misplaced(misplaced[0], type_name)})
    wanted = copy(stored)
    if type_name != stored.type:
        # Its labels and its direction were meant for the earlier type.
        assign(wanted, CriterionSection().model_dump(exclude={"title", "description"}))
    assign(wanted, given)
    type_of(wanted).clean_settings()
    return wanted


def _misplaced(key: str, type_name: str) -> str:
    cause = _("is not a key of a criterion of the type %s") % quoted(type_name)
    owners = [f'type = "{name}"' for name, each in TYPES.items() if key in each.settings]
    cure = _("It goes with %s") % " / ".join(owners)
    if key == "labels" and "choices" in TYPES[type_name].settings:
        cure = _('List the labels as in choices = ["a", "b"]')
    return f"{cause}. {cure}"


def penalty_warnings(stored: Criterion, wanted: Criterion) -> list[str]:
    """Warn of new penalties under stored ratings, and of an exception with a mistyped label."""
    warnings = []
    is_same = stored.exceptions == wanted.exceptions
    weights = stored.severities | wanted.severities
    is_reweighted = not is_same or any(weights[n] != old for n, old in stored.severities.items())
    if is_reweighted and (count := stored.ratings.count()):
        warning = _("The stored ratings of %(name)s (%(count)s) are scored by the new penalties.")
        warnings.append(warning % {"name": quoted(stored.name), "count": f"{count:,}"})
    # Files may bring labels that aren't listed, so only a near miss is doubtful.
    listed = {folded(label): label for label in wanted.choices}
    excepted = {folded(rule["label"]): rule["label"] for rule in wanted.exceptions}
    plain = [label for label in listed if label not in excepted]
    for label in () if is_same else excepted:
        if label not in listed and (close := get_close_matches(label, plain, n=1, cutoff=0.8)):
            warning = _("Warning: an exception names %(text)s. Did you mean the label %(label)s?")
            words = {"text": quoted(excepted[label]), "label": quoted(listed[close[0]])}
            warnings.append(warning % words)
    return warnings


def tried_default(study: Study) -> Criterion | None:
    """The criterion that the study began with, if it has been rated and is still the only one."""
    only = list(study.criteria.all())
    return only[0] if len(only) == 1 and only[0].is_default and only[0].ratings.exists() else None
