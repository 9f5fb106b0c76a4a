"""Retiring a faulty unit: it leaves the work and the results, and keeps its judgments."""

import re
from collections.abc import Mapping
from copy import copy
from typing import Any

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.questions import Confirmations
from evaluation.loading.updates.reworded_units import (
    check_same_options,
    check_same_turn,
    keep_answers,
)
from evaluation.models import Answer, Setup, Study, Unit
from evaluation.models.guards.unit_wording import reworded_formats
from evaluation.studies.editing import save_unit
from evaluation.studies.rubrics import copy_rubrics


def retire(study: Study, unit: Unit, *, by: str) -> None:
    with study.locked():
        unit.refresh_from_db()
        if unit.role in Unit.UNRELEASED:
            raise InputError(_("A unit that has not passed its review can’t be retired."))
        save_unit(study, unit, {"role": Unit.Role.RETIRED.value}, Confirmations(by=by))


def reinstate(study: Study, unit: Unit, *, by: str) -> None:
    with study.locked():
        unit.refresh_from_db()
        if unit.role == Unit.Role.RETIRED and not unit.retired_from:
            # Taking it for a test unit would put a check's ratings into the scores.
            raise InputError(_("This unit was loaded as retired. Choose its role to put it back."))
        save_unit(study, unit, {"role": unit.working_role}, Confirmations(by=by))


def corrected_copy(unit: Unit) -> Unit:
    """An unsaved copy, with the id of the next version: 7-v2, then 7-v3."""
    new = copy(unit)
    found = re.fullmatch(r"(.*)-v(\d{1,6})", unit.key)
    new.key = f"{found[1]}-v{int(found[2]) + 1}" if found else f"{unit.key}-v2"
    new.pk, new._state.adding, new.role, new.retired_from = None, True, unit.working_role, ""
    return new


def retire_and_correct(
    study: Study, unit: Unit, fields: Mapping[str, Any], *, reword: bool = False, by: str
) -> Unit:
    """Retire the unit, and add a copy with these changes. A fault is a ValidationError, by field.

    The copy gets no judgments. It gets the rubrics, and the answers whose wording stays, or all if
    `reword` says that only a typo is mended. Later turns go on following the unit, whose words
    they came after.
    """
    with study.locked():
        retire(study, unit, by=by)
        new = corrected_copy(unit)
        key, new.key = new.key, ""
        save_unit(study, new, {"key": key, **fields}, Confirmations(by=by))
        copy_rubrics(unit, to=new)
        if reword:
            check_same_turn(new, unit)
        changed = [] if reword else reworded_formats(new, unit)
        answers = unit.answers.exclude(setup__format__in=changed).order_by("id")
        if answers.filter(setup__format=Setup.Format.CHOICE).exists():
            check_same_options(new, unit)
        for answer in answers:
            answer.pk, answer.unit = None, new
        Answer.objects.bulk_create(answers)
        if reword:
            keep_answers(new, new.answers.all())
    return new
