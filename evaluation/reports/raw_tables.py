"""What a study stores, as tables that `load` reads back."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import cache
from typing import Any

from django.db.models import QuerySet

from evaluation.criteria import type_of
from evaluation.models import (
    Answer,
    Criterion,
    ErrorTag,
    Judge,
    JudgePreference,
    JudgeRating,
    JudgeVersion,
    Opinion,
    Preference,
    Rating,
    RubricItem,
    Settlement,
    Study,
    Wording,
)
from evaluation.models.answers import PROVENANCE
from evaluation.reports.draft_tables import sources
from evaluation.reports.wordings import with_wording_numbers, wordings
from evaluation.tables.table import Table

_SLOT = {"unit": "unit__key", "system": "system__name", "setup": "setup__name", "trial": "trial"}
_OF_ANSWER = {column: f"answer__{path}" for column, path in _SLOT.items()}
_PAIR = {
    "unit": "answer_a__unit__key",
    "setup": "answer_a__setup__name",
    "system_a": "answer_a__system__name",
    "trial_a": "answer_a__trial",
    "system_b": "answer_b__system__name",
    "trial_b": "answer_b__trial",
}
_JUDGMENT = ("status", "comment", "given_at", "seconds")
_WORDING = {"wording_number": "wording__number"}
_NO_SPAN = {"start": None, "end": None, "text": "", "label": "", "severity": "", "comment": ""}
#: The tables that only one type of criterion has.
_OF_A_TYPE = {"rubrics": "rubric", "spans": "spans"}


def units(study: Study) -> Table:
    rows = study.units.order_by("id")
    before = ("category", "context", "statement", "question", "reference", "choice_question")
    after: tuple[str, ...] = ("correct", "option_types", "rationale", "role", "expected", "group")
    unused = {"history": [], "follows": ""}
    after += tuple(name for name in unused if rows.exclude(**{name: unused[name]}).exists())
    most = max(map(len, rows.values_list("options", flat=True).iterator()), default=0)
    tags = sorted({name for own in rows.values_list("tags", flat=True).iterator() for name in own})
    tag_headers = [f"{name} (tag)" if name in after else name for name in tags]
    return Table(
        ["id", *before, *(f"option_{n + 1}" for n in range(most)), *after, *tag_headers],
        (
            [
                unit.key,
                *(getattr(unit, name) for name in before),
                *(unit.options + [""] * most)[:most],
                *(getattr(unit, name) for name in after),
                *(unit.tags.get(name, "") for name in tags),
            ]
            for unit in rows.iterator()
        ),
    )


def _rows(rows: QuerySet, columns: dict[str, str]) -> Iterator[dict[str, Any]]:
    for values in rows.order_by("id").values_list(*columns.values()).iterator():
        written = (value.isoformat() if isinstance(value, datetime) else value for value in values)
        yield dict(zip(columns, written, strict=True))


def _table(rows: QuerySet, columns: dict[str, str]) -> Table:
    return Table(list(columns), (list(row.values()) for row in _rows(rows, columns)))


def _own(*names: str) -> dict[str, str]:
    return {name: name for name in names}


def answers(study: Study) -> Table:
    rows = Answer.objects.filter(unit__study=study)
    columns = _SLOT | _own(
        "text", "option_order", "outcome", "method", "expected", "explanation", *PROVENANCE
    )
    used = (name for name in ("steps", "documents") if rows.exclude(**{name: []}).exists())
    return _table(rows, columns | _own(*used))


def rubrics(study: Study) -> Table:
    columns = {"unit": "unit__key", "criterion": "criterion__name", "rubric_item": "key"}
    return _table(
        RubricItem.objects.filter(criterion__study=study), columns | _own("text", "points")
    )


def _with_written_values(rows: Iterable[dict[str, Any]], study: Study) -> Iterator[list[Any]]:
    """The cells of each row, with its `value` and `data` as its criterion's type writes them."""
    writer = cache(lambda name: type_of(study.criteria.get(name=name)).write)
    for row in rows:
        data = row.pop("data")
        if row["value"] is not None:
            row["value"] = writer(row["criterion"])(row["value"] if data is None else data)
        yield list(row.values())


def _question(study: Study) -> dict[str, str]:
    """The columns that say what a value is on."""
    item = {"rubric_item": "part"} if study.criteria.filter(type="rubric").exists() else {}
    return {"criterion": "criterion__name"} | item


def ratings(study: Study) -> Table:
    columns = _OF_ANSWER | {"assessor": "assessor__name"} | _question(study)
    columns |= _own("value", "item", "position", *_JUDGMENT, "sitting") | _WORDING
    stored = Rating.objects.filter(criterion__study=study).exclude(criterion__type="spans")
    table = Table(list(columns), _with_written_values(_rows(stored, columns | _own("data")), study))
    return with_wording_numbers(table, study, Wording.Kind.RATING)


def spans(study: Study) -> Table:
    """A row for each error, and one for each rating that has none."""
    before = _OF_ANSWER | {"assessor": "assessor__name", "criterion": "criterion__name"}
    after = _own("item", "position", "status") | {"rating_comment": "comment"}
    after |= _own("given_at", "seconds", "sitting") | _WORDING
    columns = [*before, *_NO_SPAN, *after]
    stored = Rating.objects.filter(criterion__study=study, criterion__type="spans")

    def rows() -> Iterator[list[Any]]:
        for rating in _rows(stored, before | after | _own("data", "answer__text")):
            for span in rating["data"] or [{}]:
                row = rating | _NO_SPAN | span
                if row["start"] is not None:
                    row["text"] = rating["answer__text"][row["start"] : row["end"]]
                yield [row[column] for column in columns]

    return with_wording_numbers(Table(columns, rows()), study, Wording.Kind.RATING)


def settlements(study: Study) -> Table:
    standing = {row.pk for row in Settlement.in_force(study).values()}
    columns = _OF_ANSWER | _question(study) | _own("value", "comment", "lead")
    rows = _rows(Settlement.objects.filter(criterion__study=study), _own("id", "data") | columns)
    in_force = (row for row in rows if row.pop("id") in standing)
    return Table(list(columns), _with_written_values(in_force, study))


def error_tags(study: Study) -> Table:
    rows = ErrorTag.objects.filter(answer__unit__study=study)
    return _table(rows, _OF_ANSWER | {"error_type": "name"})


def respondents(study: Study) -> Table:
    rows = list(study.assessors.all())
    attributes = sorted({name for assessor in rows for name in assessor.attributes})
    return Table(
        ["assessor", "excluded", "lead", *attributes],
        (
            [a.name, a.excluded, "yes" if a.is_lead else ""]
            + [a.attributes.get(name, "") for name in attributes]
            for a in rows
        ),
    )


def opinions(study: Study) -> Table:
    columns = {"unit": "unit__key", "assessor": "assessor__name"}
    columns |= _own("value", "understood", "given_at", "seconds")
    table = _table(Opinion.objects.filter(unit__study=study), columns | _WORDING)
    return with_wording_numbers(table, study, Wording.Kind.OPINION)


def population(study: Study) -> Table:
    return _table(study.population.all(), _own("attribute", "level", "share"))


def preferences(study: Study) -> Table:
    columns = _PAIR | {"assessor": "assessor__name"} | _own("winner", "left", *_JUDGMENT) | _WORDING
    rows = _rows(Preference.objects.filter(assessor__study=study), columns)
    table = Table(list(columns), (list(_in_name_order(row).values()) for row in rows))
    return with_wording_numbers(table, study, Wording.Kind.PREFERENCE)


def _in_name_order(row: dict[str, Any]) -> dict[str, Any]:
    if row["system_a"] > row["system_b"]:
        for name in ("system", "trial"):
            row[f"{name}_a"], row[f"{name}_b"] = row[f"{name}_b"], row[f"{name}_a"]
        for name in ("winner", "left"):
            row[name] = Preference.mirrored(row[name])
    return row


def _versions(study: Study) -> dict[int, JudgeVersion]:
    return JudgeVersion.objects.filter(judge__study=study).select_related("judge").in_bulk()


def _told(version: JudgeVersion) -> list[Any]:
    return [version.model, version.parameters, version.instructions]


def judge_versions(study: Study) -> Table:
    return Table(
        ["judge", "version", "current", "model", "parameters", "instructions"],
        (
            [v.judge.name, v.number, "yes" if v.is_current else "no", *_told(v)]
            for v in _versions(study).values()
        ),
    )


def judge_ratings(study: Study) -> Table:
    """A version that isn't its judge's current one is called NAME@N."""
    versions, criteria = _versions(study), {c.name: c for c in study.criteria.all()}
    fields = _OF_ANSWER | {"judge": "version"} | _question(study) | _own("value")
    columns = [*fields, "status", "reason"]
    stored = JudgeRating.objects.filter(version__judge__study=study)
    is_scaled = cache(Judge.is_scaled_on)

    def rows() -> Iterator[list[Any]]:
        for row in _rows(stored, fields | _own("data", "reason")):
            version = versions[row["judge"]]
            row |= {"judge": str(version), "status": _status(row["value"] is not None)}
            if row["value"] is not None:
                criterion = criteria[row["criterion"]]
                row["value"] = _judge_value(row, criterion, is_scaled(version.judge, criterion))
            yield [row[column] for column in columns]

    return Table(columns, rows())


def _judge_value(row: dict[str, Any], criterion: Criterion, is_scaled: bool) -> float | str:
    """Labels, and a plain yes or no, are as an assessor's. A number keeps all its digits."""
    if row["data"] is not None:
        return type_of(criterion).write(row["data"])
    if (number := float(row["value"])) % 1:
        return number
    is_yes_or_no = criterion.type in ("rubric", "yes_no") and not is_scaled
    return type_of(criterion).write(number) if is_yes_or_no else int(number)


def _status(has_verdict: bool) -> str:
    return (Rating.Status.RATED if has_verdict else Rating.Status.CANNOT_JUDGE).value


def judge_preferences(study: Study) -> Table:
    """A row for each order. `left` is the answer that was shown first."""
    versions, fields = _versions(study), _PAIR | {"judge": "version"} | _own("winner", "left")
    columns = [*fields, "status", "reason"]
    stored = JudgePreference.objects.filter(version__judge__study=study)

    def rows() -> Iterator[list[Any]]:
        for row in map(_in_name_order, _rows(stored, fields | _own("reason"))):
            row |= {"judge": str(versions[row["judge"]]), "status": _status(bool(row["winner"]))}
            yield [row[column] for column in columns]

    return Table(columns, rows())


JUDGE_TABLES = {
    "judge_versions": judge_versions,
    "judge_ratings": judge_ratings,
    "judge_preferences": judge_preferences,
}
RAW = {
    "units": units,
    "rubrics": rubrics,
    "answers": answers,
    "ratings": ratings,
    "spans": spans,
    "preferences": preferences,
    "respondents": respondents,
    "settlements": settlements,
    "error_tags": error_tags,
    "opinions": opinions,
    "population": population,
    "sources": sources,
    "wordings": wordings,
    **JUDGE_TABLES,
}


def raw_names(study: Study) -> list[str]:
    """The names in RAW, without those for judges or a type of criterion that the study lacks."""
    types = set(study.criteria.values_list("type", flat=True))
    unused = {name for name, type in _OF_A_TYPE.items() if type not in types}
    unused |= set() if study.judges.exists() else JUDGE_TABLES.keys()
    return [name for name in RAW if name not in unused]
