"""Label Studio's exports: JSON, with a task's annotations in it, and the flat JSON-MIN and CSV."""

import re
from typing import Any

from django.utils.translation import gettext as _

from evaluation.loading.columns import header_means, is_column
from evaluation.loading.headers import RATINGS
from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.built_sheet import BuiltSheet
from evaluation.loading.importers.records import Record, first_value, has, listed, meaning, records
from evaluation.loading.messages import as_text, first_of
from evaluation.loading.reply_filter import with_places
from evaluation.tables.table import Sheet
from evaluation.text import listed as listed_names

#: The columns by which a task's data can name an answer.
_OF_THE_ANSWER = ("unit", "system", "setup", "trial")
_BOOKKEEPING = ("annotator", "annotation_id", "lead_time", "created_at", "updated_at", "agreement")
#: A choice such as "4", or "4 - Good".
_POINT = re.compile(r"\s*(-?\d+(?:\.\d+)?)(?:\s*[-–:.)(=]?\s*[^\d\s.,/–~-].*|\s*)", re.DOTALL)


def _is_nested(sheet: Sheet) -> bool:
    has_annotations = has(sheet, "annotations") or has(sheet, "completions")
    return (
        has_annotations
        and not meaning(sheet, "system")
        and isinstance(first_value(sheet, "data"), dict)
    )


def _flat_controls(sheet: Sheet) -> list[str]:
    """The headers with cells such as [{"rating": 4}]."""
    if not has(sheet, "annotator", "annotation_id"):
        return []
    firsts = {header: first_value(sheet, header) for header in sheet.headers}
    return [
        header
        for header, cell in firsts.items()
        if isinstance(cell, list)
        and any(isinstance(v, dict) and ("rating" in v or "number" in v) for v in cell)
    ]


def _matches(file: InputFile) -> bool:
    return _is_nested(file.sheet()) or bool(_flat_controls(file.sheet()))


def _rows(file: InputFile) -> Sheet:
    sheet = BuiltSheet(file, source := file.sheet())
    controls = _flat_controls(source)
    cancelled: list[str] = []
    unread: dict[str, None] = {}
    for place, task in records(source, "data", "annotations", "completions", *controls):
        with sheet.reading(place):
            task = _unflattened(task, controls) if controls else task
            annotations = listed(first_of(task, "annotations", "completions"))
            for number, annotation in enumerate(annotations, start=1):
                label = _("%(place)s, annotation %(number)s") % {"place": place, "number": number}
                where = label if annotations[1:] else place
                if annotation.get("was_cancelled") or annotation.get("skipped"):
                    cancelled.append(where)
                    continue
                for rating in _ratings(task["data"], annotation, unread):
                    sheet.add_row(where, rating)
    if cancelled:
        note = _("Cancelled annotations, which were left out: %(count)s (%(places)s)")
        sheet.sheet.notes.append(with_places(note, cancelled))
    if unread:
        warning = _(
            "Warning: these controls gave no number for a whole answer, and are left out: %s"
        )
        sheet.sheet.warnings.append(warning % listed_names(unread))
    return sheet.finish("assessor")


def _unflattened(row: Record, controls: list[str]) -> Record:
    results = [{"from_name": h, "value": value} for h in controls for value in listed(row.get(h))]
    data = {h: cell for h, cell in row.items() if h not in (*controls, *_BOOKKEEPING)}
    # The id is the task's, unless its data has one.
    if any(header_means(header, "unit", RATINGS) for header in data.keys() - {"id"}):
        data.pop("id", None)
    annotation = row | {"completed_by": row.get("annotator"), "result": results}
    return {"data": data, "annotations": [annotation]}


def _ratings(data: Record, annotation: Record, unread: dict[str, None]) -> list[dict[str, str]]:
    values: list[tuple[str, str]] = []
    comments: list[str] = []
    for result in listed(annotation.get("result")):
        name, value = as_text(result.get("from_name") or result["type"]), result.get("value") or {}
        if result.get("type") == "textarea":
            comments += map(as_text, listed(value["text"]))
        elif (point := _point(value)) is not None and "start" not in value:
            values.append((name, as_text(point)))
        else:
            unread[name] = None
    person = annotation.get("completed_by")
    shared = {
        "assessor": first_of(person, "email", "id") if isinstance(person, dict) else person,
        "comment": "\n".join(comments),
        "given_at": annotation.get("created_at")
        if isinstance(annotation.get("created_at"), str)
        else "",
        "seconds": annotation.get("lead_time"),
    }
    names = {name for name, _value in values}
    cells = {key: as_text(v) for key, v in data.items() if key not in names and _may_name(key)}
    cells |= {name: as_text(value) for name, value in shared.items() if value not in (None, "")}
    return [cells | {"criterion": name, "value": value} for name, value in values]


def _point(value: Record) -> Any:
    choices = listed(value.get("choices"))
    if len(choices) == 1 and (found := _POINT.fullmatch(as_text(choices[0]))):
        return found[1]
    return first_of(value, "rating", "number")


def _may_name(key: str) -> bool:
    """Whether a field of the data may name the answer. A `score` there is no person's."""
    return not is_column(key, RATINGS) or any(header_means(key, n, RATINGS) for n in _OF_THE_ANSWER)


IMPORTER = Importer("Label Studio", ("ratings",), _matches, _rows)
