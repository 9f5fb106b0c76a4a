"""Bytes to text."""

import re

import chardet

from evaluation.errors import InputError
from evaluation.i18n import gettext as _
from evaluation.text import quoted

#: What spreadsheets and editors save in. Left to itself, chardet also finds UTF-7 and code pages
#: of DOS in ordinary text.
_CANDIDATES = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp949", "cp932", "euc_jp", "gb18030", "big5", "cp874", "iso8859-2", "koi8-r", "mac-roman"),
    *(f"cp{number}" for number in range(1250, 1259)),
]
# UTF-16 writes Latin letters with NULs.
_NOT_ASCII = re.compile(rb"[^\x01-\x7f]")
_LONG_ASCII = re.compile(rb"([\s -~]{24})[\s -~]+([\s -~]{24})")
_WEIGHED_BYTES = 2**14
_EXCERPT_CONTEXT = 40
#: One word in the right encoding gets more. Korean UTF-8 with a damaged byte gets less in any.
_LEAST_CONFIDENCE = 0.01


def detect_encoding(data: bytes) -> str:
    """The encoding that chardet finds, or UTF-8 if it finds none that makes words."""
    found = chardet.detect(
        _sample(data),
        max_bytes=_WEIGHED_BYTES,
        include_encodings=_CANDIDATES,
        prefer_superset=True,
        compat_names=False,
    )
    encoding = found["encoding"] if found["confidence"] >= _LEAST_CONFIDENCE else None
    return (encoding or "utf-8").removesuffix("-sig")


def _sample(data: bytes) -> bytes:
    """The bytes outside ASCII with the words around them.

    chardet weighs only the start of what it is given, where rows of English would outweigh them.
    """
    if not (first := _NOT_ASCII.search(data)):
        return b""
    start = max(first.start() - 24, 0)
    # Each cut leaves 48 bytes, so this many fill the part that is weighed.
    return _LONG_ASCII.sub(rb"\1\2", data[start : start + 2**20], count=_WEIGHED_BYTES // 48 + 1)


def decode(data: bytes, encoding: str | None = None, *, hint: str, flag: str = "") -> str:
    """Read a user's file in the encoding named or detected. An error ends with the `hint`."""
    encoding = encoding or detect_encoding(data)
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
        raise InputError(message % {"name": quoted(encoding)}, flag=flag) from None


def encoding_notes(text: str, encoding: str) -> list[str]:
    """What a summary says of a detected encoding: nothing of UTF-8."""
    if encoding == "utf-8":
        return []
    note = _("The file is not UTF-8, and was read as %(encoding)s. Check its text: %(text)s")
    [excerpt] = non_ascii_excerpts(text, 1) or [text]
    excerpt = re.sub("[\t\r\n]+", " ", excerpt).strip(" ")
    return [note % {"encoding": encoding.upper(), "text": quoted(excerpt, 80)}]


def non_ascii_excerpts(text: str, most: int = 4) -> list[str]:
    """Parts of lines that a wrong encoding would garble, each with a character new to them."""
    excerpts: list[str] = []
    end = 0
    while len(excerpts) < most and not text.isascii():
        unseen = re.compile(f"[^\\x00-\\x7f{re.escape(''.join(excerpts))}]")
        if not (found := unseen.search(text, end)):
            break
        at = found.start()
        before = re.split("[\r\n]", text[max(at - _EXCERPT_CONTEXT, end) : at])[-1]
        after = re.split("[\r\n]", text[at : at + 2 * _EXCERPT_CONTEXT])[0]
        excerpts.append(before + after)
        end = at + len(after)
    return excerpts
