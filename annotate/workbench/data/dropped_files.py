"""What a dropped file is taken for, and keeping it for its preview."""

import re

from django.http import HttpRequest
from django.utils.translation import gettext as _

from annotate.pages import asked, posted
from evaluation.errors import InputError
from evaluation.loading.loaders import LOADERS
from evaluation.loading.table_finder import find_readings
from evaluation.loading.uploads import keep_upload, uploaded_data
from evaluation.models import Study, Upload
from evaluation.table_titles import table_title

#: Between the tables of a file that holds several, in `Upload.table`.
AND = "+"
_USUAL = ["units", "answers", "ratings"]
_NEED_NO_UNITS = ("units", "answers", "sources", "respondents", "population")
_FIXTURE = re.compile(rb'\W{0,3}\s*\[\s*\{.{0,2000}?"model"\s*:\s*"evaluation\.\w+"', re.DOTALL)


def posted_file(request: HttpRequest) -> tuple[str, bytes]:
    if (file := request.FILES.get("file")) is None:
        raise InputError(_("Choose a file."))
    return file.name or "", file.read()


def whole_study_kind(name: str, data: bytes) -> str:
    """bundle, study_file or fixture, for a file that is no table."""
    if name.lower().endswith(".toml"):
        return "study_file"
    if name.lower().endswith(".zip"):
        return "bundle"
    return "fixture" if _FIXTURE.match(data) else ""


def keep_table(request: HttpRequest, study: Study | None, name: str, data: bytes) -> Upload:
    """Keep the file as the table that the lead says or that it plainly is. Else it has none yet."""
    if (table := posted(request, "table")) not in LOADERS:
        found, expected = _readings(study, name, data), asked(request, "table")
        table = found[0] if len(found) == 1 else expected if expected in found else ""
    return keep_upload(study, table=table, name=name, data=data)


def readings_to_offer(kept: Upload) -> list[str]:
    return _readings(kept.study, kept.name, uploaded_data(kept))


def _readings(study: Study | None, name: str, data: bytes) -> list[str]:
    try:
        found = find_readings(data, name, study)
    except InputError:
        # Its preview says what is wrong, and offers other ways to read it.
        found = []
    if not found:
        return _USUAL if study and study.units.exists() else _USUAL[:1]
    usable = [reading for reading in found if study or reading[0] in _NEED_NO_UNITS]
    if not usable:
        cause = _(
            "This file holds “%s”, which need a study’s units first. "
            "Start with the file that has the questions, and upload this one afterwards."
        )
        raise InputError(cause % table_title(found[0][0]))
    return [_joined(reading) for reading in usable]


def _joined(tables: tuple[str, ...]) -> str:
    """As many of the tables as `Upload.table` has room for. The others can be uploaded again."""
    fits = len(AND.join(tables)) <= (Upload._meta.get_field("table").max_length or 0)
    return AND.join(tables) if fits else _joined(tables[:-1])


def reading_title(tables: str) -> str:
    return " + ".join(map(table_title, tables.split(AND)))
