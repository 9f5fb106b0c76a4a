"""Bytes to text."""

import codecs

from evaluation.errors import InputError
from evaluation.tables.plausible import is_damaged_utf8, is_korean, is_western, utf16_order
from evaluation.text import quoted
from evaluation.wording import gettext as _

_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_LEGACY = {"cp949": is_korean, "cp1252": is_western}


def decode(data: bytes, *, hint: str = "") -> str:
    """Read UTF-8, or what a byte-order mark names, and guess nothing."""
    if not _marked(data) and b"\x00" in data[:2]:
        raise InputError(_("this looks like UTF-16 with no byte-order mark. Save it as UTF-8"))
    return _strictly(data, _marked(data) or "utf-8", hint=hint or _("Save it as UTF-8"))


def decode_table(data: bytes, encoding: str | None) -> tuple[str, str, bool]:
    """The text, its encoding, and whether that was a guess."""
    damaged = _("The file is damaged there, or joins parts in different encodings")
    if marked := _marked(data):
        return _strictly(data, marked, hint=damaged), marked, False
    if encoding:
        return _strictly(data, encoding, hint=_("Choose another encoding")), encoding, False
    if order := utf16_order(data):
        return _strictly(data, order, hint=damaged), order, True
    if (text := _attempt(data, "utf-8")) is not None:
        return text, "utf-8", False
    if is_damaged_utf8(data):
        return _strictly(data, "utf-8", hint=damaged), "utf-8", False
    # A line may be valid UTF-8 by chance, or because it was pasted in from another file.
    lines = (line for line in data.splitlines() if not line.isascii())
    suspects = b"\n".join(line for line in lines if _attempt(line, "utf-8"))
    for name, is_plausible in _LEGACY.items():
        text = _attempt(data, name)
        if text and is_plausible(text) and is_plausible(suspects.decode(name)):
            return text, name, True
    hint = _(
        "Nor does the file read as Korean (CP949) or Western (Windows-1252) text. "
        "Save it as CSV UTF-8 or as a workbook, or name its encoding"
    )
    return _strictly(data, "utf-8", hint=hint, flag="--encoding NAME"), "utf-8", False


def _marked(data: bytes) -> str:
    return next((name for mark, name in _MARKS.items() if data.startswith(mark)), "")


def _attempt(data: bytes, encoding: str) -> str | None:
    try:
        return data.decode(encoding)
    except UnicodeError:
        return None


def _strictly(data: bytes, encoding: str, *, hint: str, flag: str = "") -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, errors="replace")
        line = max(before.count("\n"), before.count("\r")) + 1
        message = _("line %(line)s is not %(encoding)s. %(hint)s")
        values = {"line": line, "encoding": encoding.upper(), "hint": hint}
        raise InputError(message % values, flag=flag) from None
    except (LookupError, ValueError):
        message = _("there is no encoding called %(name)s")
        raise InputError(message % {"name": quoted(encoding)}) from None
