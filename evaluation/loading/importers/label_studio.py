"""Label Studio's exports: JSON, with a task's annotations in it, and the flat JSON-MIN and CSV."""

import re
from collections import defaultdict
from typing import Any

from django.utils.translation import gettext as _

from evaluation.loading.columns import header_means, is_column
from evaluation.loading.headers import RATINGS
from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.built_sheet import BuiltSheet
from evaluation.loading.importers.records import Record, first_value, has, listed, meaning, records
from evaluation.loading.messages.parts import as_text, first_of
from evaluation.loading.reply_filter import with_places
from evaluation.tables.table import Sheet
from evaluation.text import listed as listed_names
from evaluation.text import quoted

#: The columns by which a task's data can name an answer.
_OF_THE_ANSWER = ("unit", "system", "setup", "trial")
_BOOKKEEPING = ("annotator", "annotation_id", "lead_time", "created_at", "updated_at", "agreement")
#: A choice such as "4", "4/5" or "4 - Good".
_POINT = re.compile(
    r"(-?\d+(?:\.\d+)?)(?: ?/ ?(?:5|7|10|100))?(?:\s*(?:[-–:.)(=]\s*)?[^\d\s.,/–~-].*)?", re.DOTALL
)
#: One whose label opens with a number, as in "1 - 0 facts right", unless that makes it a range.
_POINT_AND_NUMBER = re.compile(r"(\d) [-–] (\d{1,3})(%|\s+\w).*", re.DOTALL)
_NO_RATING = re.compile("n/?a", re.IGNORECASE)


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
    unread: dict[str, list[tuple[str, str]]] = defaultdict(list)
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
                ratings, others = _ratings(task["data"], annotation)
                for rating in ratings:
                    sheet.add_row(where, rating)
                for name, choice in others:
                    unread[name].append((where, choice))
    for name in dict.fromkeys(cells["criterion"] for _number, cells in sheet.sheet.rows):
        _refuse_unread(sheet, name, unread.pop(name, []))
    if cancelled:
        note = _("Cancelled annotations, which were left out: %(count)s (%(places)s)")
        sheet.sheet.notes.append(with_places(note, cancelled))
    if unread:
        warning = _(
            "Warning: these controls gave no number for a whole answer, and are left out: %s"
        )
        sheet.sheet.warnings.append(warning % listed_names(unread))
    return sheet.finish("assessor")


def _refuse_unread(sheet: BuiltSheet, control: str, choices: list[tuple[str, str]]) -> None:
    """Storing only some of a control's values would bias its scores."""
    cause = _(
        "%(choice)s is not one number, though other values of %(control)s are. "
        "Write it as a number, or as N/A if it is no rating"
    )
    for place, choice in choices:
        if choice and not _NO_RATING.fullmatch(choice):
            sheet.fault(place, cause % {"choice": quoted(choice), "control": quoted(control)})
    if places := [place for place, choice in choices if not choice or _NO_RATING.fullmatch(choice)]:
        note = _(
            "Values that are N/A, empty or about a span, and were left out: %(count)s (%(places)s)"
        )
        sheet.sheet.notes.append(with_places(note, places))


def _unflattened(row: Record, controls: list[str]) -> Record:
    results = [{"from_name": h, "value": value} for h in controls for value in listed(row.get(h))]
    data = {h: cell for h, cell in row.items() if h not in (*controls, *_BOOKKEEPING)}
    # The id is the task's, unless its data has one.
    if any(header_means(header, "unit", RATINGS) for header in data.keys() - {"id"}):
        data.pop("id", None)
    annotation = row | {"completed_by": row.get("annotator"), "result": results}
    return {"data": data, "annotations": [annotation]}


def _ratings(
    data: Record, annotation: Record
) -> tuple[list[dict[str, str]], list[tuple[str, str]]]:
    """Its rows, and each control that gave no number, with its choice."""
    values: list[tuple[str, str]] = []
    unread: list[tuple[str, str]] = []
    comments: list[str] = []
    for result in listed(annotation.get("result")):
        name, value = as_text(result.get("from_name") or result["type"]), result.get("value") or {}
        if result.get("type") == "textarea":
            comments += map(as_text, listed(value["text"]))
        elif (point := _point(value)) is not None and "start" not in value:
            values.append((name, as_text(point)))
        else:
            choice = (
                "" if "start" in value else ", ".join(map(as_text, listed(value.get("choices"))))
            )
            unread.append((name, choice.strip()))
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
    return [cells | {"criterion": name, "value": value} for name, value in values], unread


def _point(value: Record) -> Any:
    choices = listed(value.get("choices"))
    choice = as_text(choices[0]).strip() if len(choices) == 1 else ""
    if found := _POINT.fullmatch(choice):
        return found[1]
    if found := _POINT_AND_NUMBER.fullmatch(choice):
        return found[1] if found[3] == "%" or int(found[2]) <= int(found[1]) else None
    return first_of(value, "rating", "number")


def _may_name(key: str) -> bool:
    """Whether a field of the data may name the answer. A `score` there is no person's."""
    return not is_column(key, RATINGS) or any(header_means(key, n, RATINGS) for n in _OF_THE_ANSWER)


IMPORTER = Importer("Label Studio", ("ratings",), _matches, _rows)
