"""Bytes to a sheet of text cells."""

import codecs
from pathlib import PurePath

from evaluation.errors import InputError
from evaluation.tables.delimited import read_delimited
from evaluation.tables.records import read_json
from evaluation.tables.table import Sheet
from evaluation.text import quoted

_READERS = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".txt": read_delimited,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_sheet(data: bytes, *, name: str, encoding: str | None = None) -> Sheet:
    """Read a file in the format that its name says, or else that its first character suggests."""
    if data.startswith(_WORKBOOKS):
        raise InputError("this is a workbook or an archive. Save the sheet as CSV UTF-8")
    text = decode(data, encoding)
    if not text.strip():
        raise InputError("the file is empty")
    guess = read_json if text.lstrip().startswith(("[", "{")) else read_delimited
    return _READERS.get(PurePath(name).suffix.lower(), guess)(text)


def decode(data: bytes, encoding: str | None = None, *, hint: str = "") -> str:
    marked = next((name for mark, name in _MARKS.items() if data.startswith(mark)), "utf-8")
    try:
        text = data.decode(encoding or marked)
    except LookupError:
        raise InputError(f"there is no encoding called {quoted(encoding or '')}") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        hint = hint or (
            "Name the encoding with --encoding: Excel saves as cp949 in Korea, "
            "and as cp1252 in the West"
        )
        raise InputError(f"line {line} is not {(encoding or marked).upper()}. {hint}") from None
    if encoding is None and "\x00" in text[:2]:
        raise InputError("this looks like UTF-16 with no byte-order mark. Save it as UTF-8")
    return text.removeprefix("\ufeff")
