"""What an answers file is asked about its cells: prompts as names, and numbers as replies."""

import re
from collections.abc import Iterable

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.choices.answer_keys import KEY_BASE_FLAG
from evaluation.loading.choices.reply_column import FindUnit
from evaluation.loading.columns import IGNORE, column_flag
from evaluation.loading.questions import Offer, Question
from evaluation.loading.source import Source
from evaluation.text import printable, quoted, whole_number

_PROMPT = re.compile(r"you(?: are|'re) |당신은 |너는 |(?:\S+\s+){3}.*[.!?。]$", re.I | re.DOTALL)


def ask_if_system_prompts(source: Source, known: Iterable[str]) -> None:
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
        source.ask(Question(InputError.at("", printable(header), cause, flag=flag), offers))


def may_count_from_zero(source: Source, headers: Iterable[str], find_unit: FindUnit) -> bool:
    """Whether every reply under the headers is an index into the options, and one of them is 0."""
    has_zero = False
    for header in headers:
        for row in source.rows:
            reply = row.cells.get(header, "").strip()
            if not reply or not (unit := find_unit(row)) or not unit.options:
                continue
            # Classifiers write -1 where they chose nothing.
            if (index := whole_number(reply)) not in range(-1, len(unit.options)):
                return False
            has_zero |= index == 0 and 0 not in map(whole_number, unit.options)
    return has_zero


def has_stray_letters(source: Source, headers: Iterable[str]) -> bool:
    """Whether more replies are a bare number than a small letter, which is then a stray key."""
    replies = [row.cells.get(header, "").strip() for header in headers for row in source.rows]
    return sum(map(str.isdecimal, replies)) > sum(map(is_small_letter, replies))


def is_small_letter(reply: str) -> bool:
    return re.fullmatch("[a-z]", reply.strip()) is not None


def unknown_base() -> InputError:
    cause = _(
        "every reply is a number, and some are 0. Say whether they count the options from 0 or 1"
    )
    return InputError(cause, flag=KEY_BASE_FLAG)
