"""Label Studio's exports: JSON, with a task's annotations in it, and the flat JSON-MIN and CSV."""

import re
from collections import defaultdict
from collections.abc import Collection
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from evaluation.criteria.base import folded
from evaluation.criteria.yes_no import PLAIN_WORDS
from evaluation.errors import InputError
from evaluation.loading.checks.reply_filter import with_places
from evaluation.loading.columns import header_means, is_column
from evaluation.loading.headers import RATINGS, SPANS, Columns
from evaluation.loading.importers.annotations.label_studio_regions import region_rows
from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.built_sheet import BuiltSheet
from evaluation.loading.importers.records import Record, first_value, has, listed, meaning, records
from evaluation.loading.messages.parts import as_text, first_of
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
    sheet = BuiltSheet(file, file.sheet())
    annotations = _annotations(sheet)
    (_add_spans if file.table == "spans" else _add_ratings)(sheet, annotations)
    return sheet.finish("assessor")


class _Annotation(NamedTuple):
    place: str
    data: Record
    fields: Record


def _annotations(sheet: BuiltSheet) -> list[_Annotation]:
    """Those that weren't cancelled."""
    controls = _flat_controls(source := sheet.file.sheet())
    found, cancelled = [], []
    for place, task in records(source, "data", "annotations", "completions", *controls):
        with sheet.reading(place):
            task = _unflattened(task, controls) if controls else task
            annotations = listed(first_of(task, "annotations", "completions"))
            for number, annotation in enumerate(annotations, start=1):
                label = _("%(place)s, annotation %(number)s") % {"place": place, "number": number}
                where = label if annotations[1:] else place
                if annotation.get("was_cancelled") or annotation.get("skipped"):
                    cancelled.append(where)
                else:
                    found.append(_Annotation(where, task["data"], annotation))
    if cancelled:
        note = _("Cancelled annotations, which were left out: %(count)s (%(places)s)")
        sheet.sheet.notes.append(with_places(note, cancelled))
    return found


def _add_spans(sheet: BuiltSheet, annotations: list[_Annotation]) -> None:
    severities = {name for *_others, names in sheet.file.stored_criteria() for name in names}
    has_regions = False
    for place, data, annotation in annotations:
        with sheet.reading(place):
            regions = region_rows(annotation, severities)
            has_regions |= bool(regions)
            for region in regions or [{"start": "", "end": "", "severity": ""}]:
                sheet.add_row(place, _shared_cells(data, annotation, SPANS) | region)
    if not (has_regions or sheet.sheet.faults):
        # It would say that nobody found an error, though nobody may have been asked to.
        raise InputError(_("no annotation marks a region. Export as JSON, or load it as ratings"))


def _add_ratings(sheet: BuiltSheet, annotations: list[_Annotation]) -> None:
    criteria = sheet.file.stored_criteria()
    in_words = {
        folded(name) for name, type, _severities in criteria if type in ("yes_no", "labels")
    }
    read: list[tuple[str, dict[str, str], bool]] = []
    for place, data, annotation in annotations:
        with sheet.reading(place):
            read += [(place, *rating) for rating in _ratings(data, annotation, in_words)]
    values, numbered = defaultdict(set), set()
    for _place, cells, is_number in read:
        if cells["value"] and not _NO_RATING.fullmatch(cells["value"]):
            values[cells["criterion"]].add(folded(cells["value"]))
        numbered |= {cells["criterion"]} if is_number else set()
    in_words |= {folded(name) for name, words in values.items() if words <= PLAIN_WORDS.keys()}
    unread: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for place, cells, is_number in read:
        if is_number or folded(cells["criterion"]) in in_words:
            sheet.add_row(place, cells)
        else:
            unread[cells["criterion"]].append((place, cells["value"]))
    for name in sorted(numbered):
        _refuse_unread(sheet, name, unread.pop(name, []))
    if unread:
        warning = _(
            "Warning: these controls gave no number for a whole answer, and are left out: %s. "
            "Choices load once the study has a criterion of the type “Labels” with the control’s "
            "name, and regions load as spans."
        )
        sheet.sheet.warnings.append(warning % listed_names(unread))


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
    data: Record, annotation: Record, in_words: Collection[str]
) -> list[tuple[dict[str, str], bool]]:
    """A row for each control, and whether it gave a number. Those `in_words` give their choices."""
    values: list[tuple[str, str, bool]] = []
    comments: list[str] = []
    for result in listed(annotation.get("result")):
        name, value = as_text(result.get("from_name") or result["type"]), result.get("value") or {}
        choices = "|".join(map(as_text, listed(value.get("choices")))).strip()
        if result.get("type") == "textarea":
            comments += map(as_text, listed(value["text"]))
        elif "start" in value:
            values.append((name, "", False))
        elif (point := _point(value)) is not None and not (choices and folded(name) in in_words):
            values.append((name, as_text(point), True))
        else:
            values.append((name, choices, False))
    names = {name for name, _value, _is_number in values}
    cells = _shared_cells({k: v for k, v in data.items() if k not in names}, annotation, RATINGS)
    cells |= {"comment": "\n".join(comments)} if any(comments) else {}
    return [(cells | {"criterion": n, "value": value}, is_number) for n, value, is_number in values]


def _shared_cells(data: Record, annotation: Record, columns: Columns) -> dict[str, str]:
    """What names the answer and the assessor, and when they worked."""
    person, time = annotation.get("completed_by"), annotation.get("created_at")
    shared = {
        "assessor": first_of(person, "email", "id") if isinstance(person, dict) else person,
        "given_at": time if isinstance(time, str) else "",
        "seconds": annotation.get("lead_time"),
    }
    cells = {key: as_text(value) for key, value in data.items() if _may_name(key, columns)}
    return cells | {name: as_text(v) for name, v in shared.items() if v not in (None, "")}


def _point(value: Record) -> Any:
    choices = listed(value.get("choices"))
    choice = as_text(choices[0]).strip() if len(choices) == 1 else ""
    if found := _POINT.fullmatch(choice):
        return found[1]
    if found := _POINT_AND_NUMBER.fullmatch(choice):
        return found[1] if found[3] == "%" or int(found[2]) <= int(found[1]) else None
    return first_of(value, "rating", "number")


def _may_name(key: str, columns: Columns) -> bool:
    """Whether a field of the data may name the answer. A `score` there is no person's."""
    return not is_column(key, columns) or any(header_means(key, n, columns) for n in _OF_THE_ANSWER)


IMPORTER = Importer("Label Studio", ("ratings", "spans"), _matches, _rows)
