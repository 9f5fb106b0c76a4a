"""Parquet, whose rows are read as JSON's are."""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.tables import limits
from evaluation.tables.records import DECODER, add_records
from evaluation.tables.table import KEY, Fault, Sheet
from evaluation.text import quoted

_PROGRAM = Path(__file__).with_name("parquet_decoder.py")
#: Where pandas keeps an index that has no name.
_INDEX = "__index_level_0__"


def is_parquet(data: bytes) -> bool:
    # Bytes that are no text follow, so a header such as PAR1 isn't taken for it.
    return data.startswith(b"PAR1\x15") or (data.startswith(b"PAR1") and data.endswith(b"\0PAR1"))


def read_parquet(sheet: Sheet, data: bytes, *, rows: str | None) -> None:
    sheet.format = "parquet"
    most = (limits.ROWS, limits.COLUMNS, limits.SHEET_CELLS, limits.UNPACKED_BYTES)
    command = [sys.executable, "-P", str(_PROGRAM), *map(str, most)]
    decoded = subprocess.run(command, input=data, capture_output=True, check=False)
    if decoded.returncode:
        raise InputError(_("the Parquet file is damaged or cut short. Write it again"))
    *lines, ending = decoded.stdout.split(b"\n")
    _check(report := json.loads(ending))
    for header, number in report["binary"].items():
        cause = _("holds bytes that are no text, such as an image. Leave it out")
        sheet.faults.append(Fault(number, header, cause))
    add_records(sheet, enumerate(map(_record, lines), start=1), rows=rows)


def _check(report: dict[str, Any]) -> None:
    limits.check_rows(report["rows"])
    limits.check_columns(len(report["headers"]))
    if report["too_large"]:
        raise InputError(
            _("the file unpacks to more than %(most)s GB or %(cells)s cells. Split it")
            % {"most": limits.UNPACKED_BYTES // 10**9, "cells": f"{limits.SHEET_CELLS:,}"}
        )
    for header, count in Counter(report["headers"]).items():
        if count > 1:
            raise InputError(_("two columns are called %(header)s") % {"header": quoted(header)})


def _record(line: bytes) -> object:
    record = DECODER.decode(line.decode())
    return {KEY: key} | record if isinstance(key := record.pop(_INDEX, None), str) else record
