"""Cleaning text before it is stored, and quoting it in messages."""

import re
import unicodedata
from collections.abc import Collection

from evaluation.i18n import gettext as _

# PostgreSQL refuses NUL, and a lone surrogate can't be written as UTF-8.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_DECOMPOSED_HANGUL = re.compile("[\uac00-\ud7a3]?[\u1100-\u11ff]+")
_JAMO_OR_UNSTORABLE = re.compile("[\x00\u1100-\u11ff\ud800-\udfff]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_WHOLE_NUMBER = re.compile(r"([+-]?[0-9]{1,18})(?:[.,]0{1,2})?")
# As a spreadsheet or NumPy writes one.
_SCIENTIFIC = re.compile(r"-?[0-9]\.[0-9]{1,20}[eE]\+0[0-9]")
# After a comma, three digits would be thousands.
_DECIMAL = re.compile(r"[+-]?(?:[0-9]{0,9}\.[0-9]{1,20}(?:[eE][+-]0[0-9])?|[0-9]{1,9},[0-9]{1,2})")
_DECIMALS = 6

NAME_LENGTH = 200


def check_storable(text: str) -> None:
    if found := _UNSTORABLE.search(text):
        message = (
            _("holds a NUL character (%(code)s) at character %(at)s, which can't be stored")
            if found[0] == "\x00"
            else _(
                "holds half of a surrogate pair (%(code)s) at character %(at)s, "
                "which can't be stored"
            )
        )
        raise ValueError(message % {"code": f"U+{ord(found[0]):04X}", "at": found.start() + 1})


def clean_text(text: str) -> str:
    """Compose Hangul, which macOS may split into jamo, and leave the rest as written.

    Full NFC would also rewrite the compatibility ideographs that Korean uses for Hanja.
    """
    if not _JAMO_OR_UNSTORABLE.search(text):
        return text
    check_storable(text)
    return _DECOMPOSED_HANGUL.sub(lambda run: unicodedata.normalize("NFC", run[0]), text)


def repair_text(text: str) -> str:
    """Make text storable when its source can't be asked to mend it, as with a model's reply."""
    return clean_text(_UNSTORABLE.sub("\ufffd", text))


def clean_name(text: str) -> str:
    """Normalise something that rows are matched by, such as a unit's id or a system's name."""
    name = unicodedata.normalize("NFC", text).strip()
    if name.isprintable() and len(name) <= NAME_LENGTH:
        return name
    check_storable(text)
    if _CONTROL.search(name):
        raise ValueError(
            _("%(name)s holds a line break, a tab or another control character")
            % {"name": quoted(name)}
        )
    if len(name) > NAME_LENGTH:
        raise ValueError(
            _("%(name)s is longer than %(most)s characters")
            % {"name": quoted(name), "most": NAME_LENGTH}
        )
    return name


def whole_number(text: str) -> int | None:
    if len(text) < 10 and text.isdecimal() and text.isascii():
        return int(text)
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if _SCIENTIFIC.fullmatch(text) and float(text).is_integer():
        return int(float(text))
    found = _WHOLE_NUMBER.fullmatch(text)
    return int(found[1]) if found else None


def decimal_number(text: str) -> float | None:
    """A number as people type it, with a point or a comma."""
    if (whole := whole_number(text)) is not None:
        return whole
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    return plain_number(float(text.replace(",", "."))) if _DECIMAL.fullmatch(text) else None


def plain_number(number: float) -> float:
    """The number without the noise of binary fractions, and as an int if it is whole."""
    number = round(number, _DECIMALS)
    return int(number) if number == int(number) else number


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    escaped = _CONTROL.sub(lambda found: repr(found[0])[1:-1], text)
    return escaped.encode(errors="backslashreplace").decode()


def quoted(text: str, limit: int = 60) -> str:
    return f'"{printable(text if len(text) <= limit else text[:limit] + "…")}"'


def excerpt(text: str, limit: int = 120) -> str:
    """The start of a file's text, on one line."""
    start = printable(" ".join(repair_text(text[:limit]).split()))
    return f"{start}…" if len(text) > limit else start


def listed(names: Collection[str], most: int = 20) -> str:
    shown = ", ".join(quoted(name) for name in list(names)[:most])
    if len(names) <= most:
        return shown
    return _("%(names)s and %(count)s more") % {"names": shown, "count": len(names) - most}


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def gettext_noop(message: str) -> str:
    """Mark a sentence that exports carry in English, and that pages translate."""
    return message
