"""Copying judges' versions and values to a copy of their study."""

from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from evaluation.db.bulk_insert import insert_fields
from evaluation.models import JudgeCall, JudgePreference, JudgeRating, JudgeVersion, Study

#: By a field's name: the copy's id for each of the study's.
NewIds = dict[str, Mapping[int, int]]


def copy_judge_values(
    study: Study, copy: Study, *, answers: Mapping[int, int], criteria: Mapping[int, int]
) -> None:
    """The copy has the judges already. Its answers' ids must be in the order of the study's."""
    judges = dict(copy.judges.values_list("name", "id"))
    JudgeVersion.objects.filter(judge__study=copy).delete()
    new: NewIds = dict.fromkeys(("answer", "second", "answer_a", "answer_b"), answers)
    new["criterion"] = criteria
    new["judge"] = {judge.pk: judges[judge.name] for judge in study.judges.all()}
    new["version"] = _copy(JudgeVersion.objects.filter(judge__study=study), new)
    # With its call, a run's value stays one that no file can change.
    new["call"] = _copy(JudgeCall.objects.filter(version__judge__study=study), new, run="")
    for model in (JudgeRating, JudgePreference):
        insert_fields(model, _rows(model.objects.filter(version__judge__study=study), new)[1])


def _rows(rows: QuerySet[Any], new: NewIds) -> tuple[list[int], list[dict[str, Any]]]:
    """The rows' ids, and their other fields as the copy needs them."""
    names = [field.name for field in rows.model._meta.concrete_fields]
    found = list(rows.order_by("id").values(*names))
    for row in found:
        row |= {n: new[n][row[n]] for n in row.keys() & new.keys() if row[n] is not None}
    return [row.pop("id") for row in found], found


def _copy(rows: QuerySet[Any], new: NewIds, **reset: object) -> dict[int, int]:
    ids, fields = _rows(rows, new)
    column = {field.name: field.attname for field in rows.model._meta.concrete_fields}
    copies = [rows.model(**{column[n]: v for n, v in (row | reset).items()}) for row in fields]
    rows.model.objects.bulk_create(copies, batch_size=500)
    return {pk: row.pk for pk, row in zip(ids, copies, strict=True)}
