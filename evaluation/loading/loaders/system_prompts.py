"""Asking whether a column headed `system` holds system prompts, and not systems' names."""

import re
from collections.abc import Iterable

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.columns import IGNORE, column_flag
from evaluation.loading.questions import Offer
from evaluation.loading.source import SourceFile
from evaluation.text import printable, quoted

_PROMPT = re.compile(r"you(?: are|'re) |당신은 |너는 |(?:\S+\s+){3}.*[.!?。]$", re.I | re.DOTALL)


def ask_if_system_prompts(source: SourceFile, known: Iterable[str]) -> None:
    """Ask whether `system` holds names, if it reads like the system prompts of chat data."""
    if not source.has("system") or "system" in source.match.chosen or source.in_bundle:
        return
    header = source.headers["system"]
    if prompt := min(filter(_PROMPT.match, set(source.filled(header)) - set(known)), default=""):
        cause = _(
            "%(text)s reads like a system prompt, not a system's name. Leave the column out and "
            "say whose the answers are, or match it to system"
        ) % {"text": quoted(prompt)}
        flag = f"{column_flag(IGNORE, header)}, or {column_flag('system', header)}"
        offers = [
            Offer(_("Leave it out"), "column", f"{IGNORE}={header}"),
            Offer(_("They are systems' names"), "column", f"system={header}"),
        ]
        source.ask(InputError.at("", printable(header), cause, flag=flag), offers)
