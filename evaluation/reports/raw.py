"""What a study stores, as tables that `load` reads back."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from evaluation.models import Answer, Preference, Rating, Study
from evaluation.models.answers import PROVENANCE
from evaluation.tables.table import Table


def units(study: Study) -> Table:
    rows = list(study.units.order_by("id"))
    before = ("category", "context", "statement", "question", "reference", "choice_question")
    after = ("correct", "option_types", "rationale", "role", "expected", "group")
    most = max((len(unit.options) for unit in rows), default=0)
    tags = sorted({name for unit in rows for name in unit.tags})
    return Table(
        ["id", *before, *(f"option_{n + 1}" for n in range(most)), *after, *tags],
        (
            [
                unit.key,
                *(getattr(unit, name) for name in before),
                *unit.options,
                *[""] * (most - len(unit.options)),
                *(getattr(unit, name) for name in after),
                *(unit.tags.get(name, "") for name in tags),
            ]
            for unit in rows
        ),
    )


def _rows(rows: QuerySet, columns: dict[str, str]) -> Iterator[dict[str, Any]]:
    for values in rows.order_by("id").values_list(*columns.values()).iterator():
        yield dict(zip(columns, values, strict=True))


def answers(study: Study) -> Table:
    columns = {"unit": "unit__key", "system": "system__name", "setup": "setup__name"}
    columns |= {name: name for name in ("trial", "text", *PROVENANCE)}
    rows = _rows(Answer.objects.filter(unit__study=study), columns)
    written = (row | {"created_at": row["created_at"].isoformat()} for row in rows)
    return Table(list(columns), (list(row.values()) for row in written))


def ratings(study: Study) -> Table:
    columns = {
        "unit": "answer__unit__key",
        "system": "answer__system__name",
        "setup": "answer__setup__name",
        "trial": "answer__trial",
        "assessor": "assessor__name",
        "criterion": "criterion__name",
    } | {name: name for name in ("value", "status", "comment", "item", "position")}
    rows = _rows(Rating.objects.filter(criterion__study=study), columns)
    return Table(list(columns), (list(row.values()) for row in rows))


def preferences(study: Study) -> Table:
    columns = {
        "unit": "answer_a__unit__key",
        "setup": "answer_a__setup__name",
        "system_a": "answer_a__system__name",
        "trial_a": "answer_a__trial",
        "system_b": "answer_b__system__name",
        "trial_b": "answer_b__trial",
        "assessor": "assessor__name",
    } | {name: name for name in ("winner", "left", "comment")}
    rows = _rows(Preference.objects.filter(assessor__study=study), columns)
    return Table(list(columns), (list(_in_name_order(row).values()) for row in rows))


def _in_name_order(row: dict[str, Any]) -> dict[str, Any]:
    if row["system_a"] > row["system_b"]:
        for name in ("system", "trial"):
            row[f"{name}_a"], row[f"{name}_b"] = row[f"{name}_b"], row[f"{name}_a"]
        for name in ("winner", "left"):
            row[name] = Preference.mirrored(row[name])
    return row
