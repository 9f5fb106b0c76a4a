"""Answers that stand side by side, each beside a column that names its system."""

import re
from collections.abc import Collection
from dataclasses import replace

from django.utils.translation import gettext as _

from evaluation.loading.columns import header_means, squeezed
from evaluation.loading.headers import ANSWERS
from evaluation.loading.layouts.column_contents import is_judgment, is_prose
from evaluation.tables import limits
from evaluation.tables.table import Sheet
from evaluation.text import listed, quoted

_SIDE = r"(?P<side>\d{1,2}|[a-h]|left|right|chosen|rejected)"
_SYSTEM, _TEXT = f"(?:system|{ANSWERS['system']})", f"(?:text|{ANSWERS['text']})"
_NAMES = (f"{_SYSTEM}(?:id)?{_SIDE}(?:name|id|명|이름)?", f"{_SIDE}{_SYSTEM}")
_REPLIES = (f"{_TEXT}{_SYSTEM}?{_SIDE}", f"{_SYSTEM}?{_SIDE}의?{_TEXT}", _SIDE)


def stack_pairs(sheet: Sheet, chosen: Collection[str]) -> Sheet:
    """The sheet with a row for each pair such as model_a and response_a, if it has any.

    It stays as it is if the lead has `chosen` a meaning for one of those headers.
    """
    pairs = find_pairs(sheet)
    paired = [header for pair in pairs for header in pair]
    told = {squeezed(part) for header in chosen for part in (header, header.partition(".")[0])}
    if not pairs or told.intersection(map(squeezed, paired)):
        return sheet
    limits.check_rows(len(sheet.rows) * len(pairs))
    judgments = [h for h in sheet.headers if is_judgment(h) and squeezed(h) not in told]
    kept = [header for header in sheet.headers if header not in (*paired, *judgments)]
    stack = replace(sheet, headers=[*kept, "system", "text"], rows=[], places={}, stacked=paired)
    note = _("Read %(reply)s as the answers of the systems that %(name)s names")
    stack.notes = sheet.notes + [note % {"reply": quoted(r), "name": quoted(n)} for n, r in pairs]
    if judgments:
        stack.notes.append(_("Ignored columns: %(headers)s") % {"headers": listed(judgments)})
    stack.faults = [fault._replace(number=fault.number * len(pairs)) for fault in sheet.faults]
    stack.places = {fault.number * len(pairs): sheet.place(fault.number) for fault in sheet.faults}
    for number, cells in sheet.rows:
        for at, (name, reply) in enumerate(pairs, start=number * len(pairs)):
            own = {new: cells[h] for new, h in (("system", name), ("text", reply)) if h in cells}
            if any(cell.strip() for cell in own.values()):
                stack.rows.append((at, {**cells, **own}))
                stack.places.setdefault(at, f"{sheet.place(number)} ({quoted(reply)})")
    return stack


def find_pairs(sheet: Sheet) -> list[tuple[str, str]]:
    """Each header of names, with the header of their replies."""
    if any(header_means(h, name, ANSWERS) for h in sheet.headers for name in ("system", "text")):
        return []
    names, replies = _sides(sheet, _NAMES), _sides(sheet, _REPLIES)
    return [
        (name, replies[side])
        for side, name in names.items()
        if side in replies and not is_prose([row.get(name, "") for _number, row in sheet.rows])
    ]


def _sides(sheet: Sheet, patterns: tuple[str, ...]) -> dict[str, str]:
    """The header of each side. An earlier pattern goes first, and a bare A may be an option."""
    sides: dict[str, str] = {}
    for pattern in patterns:
        for header in sheet.headers:
            if len(key := squeezed(header)) > 2 and (found := re.fullmatch(pattern, key)):
                sides.setdefault(found["side"], header)
    return sides
