"""Prompt templates: text with {names} in it, which are replaced and never run."""

import re
from collections.abc import Collection, Mapping

from django.utils.translation import gettext as _

NAMES = ("instruction", "examples", "context", "statement", "question", "options", "reasoning")
DEFAULT = "\n\n".join(f"{{{name}}}" for name in NAMES)
_NAME = re.compile(r"(?<!\{)\{([A-Za-z_]\w*)\}")
_NAME_OR_ESCAPE = re.compile(r"\{(\{[A-Za-z_]\w*\})\}|" + _NAME.pattern)


def check_template(template: str, *, needed: Collection[str]) -> None:
    """Raise ValueError for an unknown name, or if what the setup asks for would be left out."""
    found = _NAME.findall(template or DEFAULT)
    if unknown := [name for name in found if name not in NAMES]:
        cause = _("%(name)s is not one of %(names)s. To send it as it is, double its braces")
        raise ValueError(cause % {"name": f"{{{unknown[0]}}}", "names": " ".join(DEFAULT.split())})
    if missing := [name for name in needed if name not in found]:
        raise ValueError(_("needs %s, or that part would never be sent") % f"{{{missing[0]}}}")


def fill(template: str, values: Mapping[str, str]) -> str:
    """A line whose names are all empty is left out, label and all."""
    lines = [
        line
        for line in template.split("\n")
        if not (names := _NAME.findall(line)) or any(values.get(name) for name in names)
    ]
    kept = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
    # In one pass, so that braces in a unit's own text stay as they are.
    return _NAME_OR_ESCAPE.sub(lambda found: found[1] or values.get(found[2], ""), kept)
