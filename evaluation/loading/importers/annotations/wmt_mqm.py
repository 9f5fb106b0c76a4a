"""The WMT's MQM files: a row for each error, marked with <v> and </v> in its translation."""

import re

from django.utils.translation import gettext as _

from evaluation.loading.checks.reply_filter import with_places
from evaluation.loading.columns import squeezed
from evaluation.loading.importers.base import Importer, InputFile
from evaluation.loading.importers.built_sheet import BuiltSheet
from evaluation.loading.importers.records import Record, has, records
from evaluation.tables.table import Sheet
from evaluation.text import clean_text

_MARK = re.compile("(</?v>)")
_IDS = ("seg_id", "globalSegId")
#: The severity of a row that records an attention check.
_CHECK = "hotwtest"


def _matches(file: InputFile) -> bool:
    sheet = file.sheet()
    is_mqm = has(sheet, "system", "rater", "source", "target", "category", "severity")
    return is_mqm and any(header in sheet.headers for header in _IDS)


def _rows(file: InputFile) -> Sheet:
    sheet = BuiltSheet(file, source := file.sheet())
    unit = next(header for header in _IDS if header in source.headers)
    answers: set[tuple[str, ...]] = set()
    checks: list[str] = []
    unplaced: list[str] = []
    for place, record in records(source):
        with sheet.reading(place):
            slot = {"unit": record[unit], "system": record["system"]}
            if squeezed(record["severity"]) == _CHECK:
                checks.append(place)
            elif file.table == "spans":
                where = _place(record["target"])
                unplaced += [place] if "<v>" in record["target"] and not where else []
                sheet.add_row(place, slot | _error(record) | where)
            else:
                texts = {"question": _bare(record["source"]), "text": _bare(record["target"])}
                if (answer := (*slot.values(), *texts.values())) not in answers:
                    answers.add(answer)
                    sheet.add_row(place, slot | texts | {"doc": record.get("doc", "")})
    _add_notes(sheet, checks, unplaced)
    return sheet.finish("assessor" if file.table == "spans" else "system")


def _bare(text: str) -> str:
    return _MARK.sub("", text).strip()


def _error(record: Record) -> dict[str, str]:
    cells = {"assessor": record["rater"], "start": "", "end": "", "text": ""}
    cells |= {"label": record["category"], "severity": record["severity"]}
    return cells | ({"comment": record["comment"]} if "comment" in record else {})


def _place(target: str) -> dict[str, str]:
    """Where the marks stand in the translation as it is stored. An omission is marked elsewhere."""
    match _MARK.split(clean_text(target)):
        case [before, "<v>", marked, "</v>", after]:
            text = (before + marked + after).strip()
            end = min(len((before + marked).lstrip()), len(text))
            if (start := len(before.lstrip())) < end:
                return {"start": str(start), "end": str(end), "text": text[start:end]}
    return {}


def _add_notes(sheet: BuiltSheet, checks: list[str], unplaced: list[str]) -> None:
    notes = sheet.sheet.notes
    if sheet.file.table == "spans":
        notes.append(
            _(
                "The WMT’s own scores give minor punctuation errors 0.1, and a non-translation 25. "
                "The criterion’s exceptions can do the same."
            )
        )
    else:
        notes.append(_("For its errors, load the file again as spans."))
    if checks:
        note = _("Attention checks, which were left out: %(count)s (%(places)s)")
        notes.append(with_places(note, checks))
    if unplaced:
        note = _("Errors that count, but whose marks give no one place: %(count)s (%(places)s)")
        notes.append(with_places(note, unplaced))


IMPORTER = Importer("WMT MQM", ("answers", "spans"), _matches, _rows)
