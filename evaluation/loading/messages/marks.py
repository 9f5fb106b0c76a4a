"""The marks that stand for images, sounds and files."""

import hashlib
import re

from django.utils.translation import gettext as _

from evaluation.tables.table import Sheet

MEDIA = re.compile("image|audio|video|file|document")
_NOT_SHOWN = re.compile(r"\[\w+ [0-9a-f]{6}, not shown\]")


def not_shown(kind: str, part: object) -> str:
    """What stands for an image or the like. Its digest keeps two images' questions apart."""
    found = MEDIA.search(kind)
    digest = hashlib.sha256(ascii(part).encode()).hexdigest()[:6]
    return f"[{found[0] if found else 'attachment'} {digest}, not shown]"


def warn_of_media(sheet: Sheet, place: str, text: str) -> None:
    """Warn, once in a file, if the text has a mark in the place of an image or the like."""
    if ", not shown]" in text and (mark := _NOT_SHOWN.search(text)):
        warning = _("Warning: images, sounds and attached files can’t be shown to assessors.")
        if not any(known.startswith(warning) for known in sheet.warnings):
            more = _("A mark such as %(mark)s stands for each. The first is in %(place)s.")
            sheet.warnings.append(f"{warning} {more % {'mark': mark[0], 'place': place}}")
