"""A bundle's record of the looks, which couldn't be taken again after a later exclusion."""

from collections.abc import Mapping
from typing import Annotated, TypeVar

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from evaluation.errors import InputError
from evaluation.library_messages import shape_cause
from evaluation.models import Look, Stopping, Study
from evaluation.stats.look_plan import Verdict, look_sizes
from evaluation.studies.design.study_file_values import Name
from evaluation.text import quoted

LOOKS = "raw/looks.json"

Row = TypeVar("Row")
_Units = Annotated[int, Field(ge=0, le=10**9)]
_FIGURES = ("shared_units", "difference", "low", "high", "verdict")


class _Finding(BaseModel):
    system_a: str
    system_b: str
    shared_units: _Units
    difference: FiniteFloat | None
    low: FiniteFloat | None
    high: FiniteFloat | None
    verdict: Verdict


class _Look(BaseModel):
    units: _Units
    level: Annotated[float, Field(gt=0, lt=1)]
    assessors: list[str]
    retired: list[Name]
    findings: Annotated[list[_Finding], Field(min_length=1)]


class TakenLooks(BaseModel):
    """The planned units in their order, and the looks at them."""

    units: list[Name]
    looks: list[_Look]


def looks_file(study: Study, pseudonyms: Mapping[int, str]) -> dict[str, bytes]:
    """The record as a file by its path, unless the study has taken no look."""
    stopping = Stopping.of(study)
    if stopping is None or not (
        looks := [_record(look, pseudonyms) for look in stopping.looks.all()]
    ):
        return {}
    return {LOOKS: TakenLooks(units=stopping.units, looks=looks).model_dump_json().encode() + b"\n"}


def _record(look: Look, pseudonyms: Mapping[int, str]) -> _Look:
    findings = [
        _Finding(
            system_a=finding.system_a.name,
            system_b=finding.system_b.name,
            **{name: getattr(finding, name) for name in _FIGURES},
        )
        for finding in look.findings.select_related("system_a", "system_b")
    ]
    assessors = sorted(pseudonyms[assessor.pk] for assessor in look.assessors.all())
    return _Look(
        units=look.units,
        level=look.level,
        assessors=assessors,
        retired=look.retired,
        findings=findings,
    )


def read_looks(data: bytes) -> TakenLooks:
    try:
        taken = TakenLooks.model_validate_json(data)
    except ValidationError as error:
        problem = error.errors()[0]
        raise InputError(
            ": ".join(filter(None, (".".join(map(str, problem["loc"])), shape_cause(problem))))
        ) from None
    if len(taken.looks) > len(look_sizes(len(taken.units))):
        raise InputError(_("is damaged. Get a new copy"))
    return taken


def store_looks(study: Study, taken: TakenLooks) -> None:
    """Store them as they were taken. The rest of the bundle has been stored."""
    if (stopping := Stopping.of(study)) is None:
        raise InputError(_("The study has no %s.") % _("plan for stopping"))
    stopping.units = taken.units
    stopping.save()
    systems = {system.name: system for system in study.systems.all()}
    assessors = {assessor.name: assessor for assessor in study.assessors.all()}
    for number, record in enumerate(taken.looks, start=1):
        look = stopping.looks.create(
            number=number, units=record.units, level=record.level, retired=record.retired
        )
        look.assessors.set([_find(assessors, name) for name in record.assessors])
        for finding in record.findings:
            look.findings.create(
                system_a=_find(systems, finding.system_a),
                system_b=_find(systems, finding.system_b),
                **finding.model_dump(include=set(_FIGURES)),
            )


def _find(rows: Mapping[str, Row], name: str) -> Row:
    if name not in rows:
        raise InputError(_("names %s, which the rest of the bundle lacks") % quoted(name))
    return rows[name]
