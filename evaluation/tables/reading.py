"""Bytes to a sheet of text cells."""

from collections.abc import Callable, Collection
from functools import partial
from pathlib import PurePath

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.tables.decoding import decode, detect_encoding, encoding_notes, non_ascii_excerpts
from evaluation.tables.delimited import read_delimited
from evaluation.tables.limits import check_file_size
from evaluation.tables.records import read_json
from evaluation.tables.table import IsKnownHeader, Sheet
from evaluation.tables.workbook import is_workbook, read_workbook

_READERS: dict[str, Callable[[Sheet, str, IsKnownHeader], None]] = {
    ".csv": read_delimited,
    ".tsv": partial(read_delimited, separators="\t,;"),
    ".txt": read_delimited,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
}


def read_sheet(
    sheet: Sheet,
    data: bytes,
    *,
    name: str,
    is_known: IsKnownHeader,
    encoding: str | None = None,
    sheet_name: str | None = None,
    usual_names: Collection[str] = (),
) -> None:
    """Fill the sheet from a file in the format that its name says, or else that its start suggests.

    Of a workbook's sheets, `sheet_name` is read, or else one that has one of the `usual_names`.
    """
    check_file_size(len(data))
    if is_workbook(data):
        read_workbook(sheet, data, is_known, wanted=sheet_name, usual_names=usual_names)
        return
    sheet.encoding = encoding or detect_encoding(data)
    hint = _("Mend that line, or choose another encoding")
    text = decode(data, sheet.encoding, hint=hint, flag="--encoding NAME")
    sheet.excerpts = non_ascii_excerpts(text)
    if not text and PurePath(name).suffix.lower() == ".jsonl":
        # That is how JSON Lines writes a table with no rows.
        return
    if not text or text.isspace():
        raise InputError(_("the file is empty"))
    if not encoding:
        sheet.notes += encoding_notes(text, sheet.encoding)
    guess = read_json if text[:1000].lstrip().startswith(("[", "{")) else read_delimited
    _READERS.get(PurePath(name).suffix.lower(), guess)(sheet, text, is_known)
