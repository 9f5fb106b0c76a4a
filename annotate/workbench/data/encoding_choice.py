"""The upload preview's choice of encoding."""

from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _

from evaluation.loading.preview import Preview

_NAMES = {
    "utf-8": _("Any language (UTF-8)"),
    "utf-16": _("Any language (UTF-16)"),
    "cp949": _("Korean (CP949, EUC-KR)"),
    "cp932": _("Japanese (Shift JIS)"),
    "euc_jis_2004": _("Japanese (EUC-JP)"),
    "gb18030": _("Simplified Chinese (GBK)"),
    "big5hkscs": _("Traditional Chinese (Big5)"),
    "cp1252": _("Western European (Windows)"),
    "mac-roman": _("Western European (Mac)"),
    "cp1250": _("Central European (Windows)"),
    "iso8859-2": _("Central European (ISO)"),
    "cp1257": _("Baltic (Windows)"),
    "cp1251": _("Cyrillic (Windows)"),
    "koi8-r": _("Cyrillic (KOI8-R)"),
    "cp1253": _("Greek (Windows)"),
    "cp1254": _("Turkish (Windows)"),
    "cp1255": _("Hebrew (Windows)"),
    "cp1256": _("Arabic (Windows)"),
    "cp874": _("Thai (Windows)"),
    "cp1258": _("Vietnamese (Windows)"),
}


@dataclass(frozen=True)
class EncodingChoice:
    #: The plain name of the encoding that the file was read in.
    name: str
    #: Each encoding's code and plain name.
    options: list[tuple[str, str]]


def encoding_choice(preview: Preview) -> EncodingChoice:
    names = {code: str(name) for code, name in _NAMES.items()}
    return EncodingChoice(names.get(preview.encoding, preview.encoding.upper()), [*names.items()])
