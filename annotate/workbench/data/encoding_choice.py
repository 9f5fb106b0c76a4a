"""The upload preview's choice of encoding."""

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


def encoding_choice(preview: Preview) -> dict[str, object]:
    """The plain name of the file's encoding, and each option's code and plain name."""
    name = _NAMES.get(preview.encoding, preview.encoding.upper())
    return {"name": name, "options": _NAMES.items()}
