"""Bytes to a sheet of text cells."""

from collections.abc import Callable, Collection
from pathlib import PurePath

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.tables import limits
from evaluation.tables.decoding import decode, detect_encoding, encoding_notes, non_ascii_excerpts
from evaluation.tables.delimited import read_delimited
from evaluation.tables.parquet import is_parquet, read_parquet
from evaluation.tables.records import read_json
from evaluation.tables.table import LINE, LINE_NUMBER, Fault, IsKnownHeader, Sheet
from evaluation.tables.xlsx.workbook import is_workbook, read_workbook

_JSON_LINES = (".jsonl", ".ndjson")
#: The endings of text files that are surely tables.
TABLE_ENDINGS = (".csv", ".tsv", ".json", *_JSON_LINES)


def read_sheet(
    sheet: Sheet,
    data: bytes,
    *,
    name: str,
    is_known: IsKnownHeader,
    encoding: str | None = None,
    sheet_name: str | None = None,
    usual_names: Collection[str] = (),
    is_summary: Callable[[str], bool] = lambda name: False,
    rows: str | None = None,
    lines: bool = False,
) -> None:
    """Fill the sheet from a file in the format that its name says, or else that its start suggests.

    Of a workbook's sheets, `sheet_name` is read, or else one that has one of the `usual_names`.
    Where every sheet is read, one whose name `is_summary` is left out.
    `rows` is the path to a nested file's rows, and `lines` says that each line is one cell.
    """
    limits.check_file_size(len(data))
    if is_workbook(data):
        read_workbook(
            sheet, data, is_known, wanted=sheet_name, usual_names=usual_names, is_summary=is_summary
        )
    elif is_parquet(data):
        read_parquet(sheet, data, rows=rows)
    else:
        ending = PurePath(name).suffix.lower()
        text = _text(sheet, data, encoding, may_be_empty=ending == ".jsonl")
        like_json = ending != ".txt" and text[:1000].lstrip().startswith(("[", "{"))
        if not text:
            # That is how JSON Lines writes a table with no rows.
            return
        if lines:
            _read_lines(sheet, text)
        elif ending in (".json", *_JSON_LINES) or (like_json and ending not in TABLE_ENDINGS):
            read_json(sheet, text, is_known, rows=rows, named_lines=ending in _JSON_LINES)
        else:
            read_delimited(sheet, text, is_known, separators="\t,;" if ending == ".tsv" else ",;\t")
    if rows and sheet.format not in ("json", "jsonl", "parquet"):
        raise InputError(_("only JSON and Parquet have rows at the end of a path"))
    if lines and sheet.format != "text":
        raise InputError(_("only a text file can be read line by line"))


def _text(sheet: Sheet, data: bytes, encoding: str | None, *, may_be_empty: bool) -> str:
    sheet.encoding = encoding or detect_encoding(data)
    hint = _("Mend that line, or choose another encoding")
    text = decode(data, sheet.encoding, hint=hint, flag="--encoding NAME")
    sheet.excerpts = non_ascii_excerpts(text)
    if text.isspace() or not (text or may_be_empty):
        raise InputError(_("the file is empty"))
    if text and not encoding:
        sheet.notes += encoding_notes(text, sheet.encoding)
    return text


def _read_lines(sheet: Sheet, text: str) -> None:
    """Make a row of each line, empty or not, so that files whose lines match keep in step."""
    sheet.format, sheet.headers = "text", [LINE_NUMBER, LINE]
    end = "\n" if "\n" in text else "\r"
    limits.check_rows(text.count(end))
    for number, line in enumerate(text.removesuffix(end).split(end), start=1):
        if len(line) > limits.CELL_CHARACTERS:
            sheet.faults.append(Fault(number, "", limits.cell_too_long()))
        sheet.rows.append((number, {LINE_NUMBER: str(number), LINE: line.rstrip("\r")}))
