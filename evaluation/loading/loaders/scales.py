"""Which scale a file's ratings are on, where nobody has set one."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.questions import Offer
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.models import Criterion
from evaluation.models.design import MOST_SCALE_STEPS
from evaluation.text import listed, quoted, whole_number

_ENDS = re.compile(r"(-?[0-9]{1,3})\s*(?:[-–~]|\.\.|to)\s*\+?(-?[0-9]{1,3})")
#: The key of a scale that is given without a criterion's name.
_ALL = ""

Ends = tuple[float, float]


def set_scales(
    source: SourceFile,
    cells: Mapping[Criterion, Sequence[Row]],
    unset: Collection[Criterion],
    summary: Summary,
) -> None:
    """Give each unset criterion the scale that the lead named, or ask if it may not be 1 to 5.

    `cells` has, for each of the file's criteria, a row for each different value.
    """
    if not cells:
        return
    given = _given_scales(source.scales, cells, unset)
    source.unset_scales = [criterion.name for criterion in cells if criterion in unset]
    for criterion, rows in cells.items():
        if criterion not in unset:
            continue
        if ends := given.get(criterion.name, given.get(_ALL)):
            (criterion.min, criterion.max), criterion.is_default = ends, False
            criterion.save()
        else:
            _ask_unless_usual(source, criterion, rows, is_alone=len(cells) == 1)
        note = _("%(name)s is scored on the scale %(low)s to %(high)s.")
        summary.notes.append(note % _words(criterion, (criterion.min, criterion.max)))


def _given_scales(
    texts: Sequence[str], criteria: Collection[Criterion], unset: Collection[Criterion]
) -> dict[str, Ends]:
    given: dict[str, Ends] = {}
    for text in texts:
        name, _equals, scale = (part.strip() for part in text.rpartition("="))
        ends = _parse_ends(scale)
        if given.setdefault(name, ends) != ends:
            raise InputError(_("two scales are given for the same ratings. Give one"))
        meant = [criterion for criterion in criteria if name in (_ALL, criterion.name)]
        if not meant:
            cause = _("a scale is given for %(name)s, but the file rates %(names)s")
            raise InputError(
                cause % {"name": quoted(name), "names": listed([c.name for c in criteria])}
            )
        if not any(c in unset or (c.type, c.min, c.max) == (c.USUAL_TYPE, *ends) for c in meant):
            cause = _(
                "%(name)s has the scale %(values)s already. "
                "If that is wrong, correct it in the study's settings"
            )
            raise InputError(
                cause % {"name": quoted(meant[0].name), "values": type_of(meant[0]).summary}
            )
    return given


def _parse_ends(text: str) -> Ends:
    found = _ENDS.fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-"))
    if not found or not _is_scale(ends := (int(found[1]), int(found[2]))):
        cause = _(
            "%(text)s is no scale. Give its lowest and its highest point, as in 1-7, "
            "at most %(most)s apart"
        )
        raise InputError(cause % {"text": quoted(text), "most": MOST_SCALE_STEPS})
    return ends


def _is_scale(ends: Ends) -> bool:
    return 0 < ends[1] - ends[0] <= MOST_SCALE_STEPS


def _ask_unless_usual(
    source: SourceFile, criterion: Criterion, rows: Sequence[Row], *, is_alone: bool
) -> None:
    filled = [(text, row) for row in rows if (text := (row.raw("value") or "").strip())]
    values = [(n, row) for text, row in filled if (n := whole_number(text)) is not None]
    numbers = {number for number, _row in values}
    outside = [row for number, row in values if number not in criterion.points]
    # A value just past an end suggests a longer scale. One far off is its row's problem.
    if criterion.max in numbers and not numbers & {criterion.min - 1, criterion.max + 1}:
        return
    # Cells that hold no numbers have problems of their own, and the default stays unset.
    if not numbers and (filled or criterion.is_default):
        return
    usual = (criterion.min, criterion.max)
    seen = (min(numbers), max(numbers)) if numbers else usual
    first = min(outside, key=lambda row: row.at, default=None)
    if first:
        cause = _(
            "%(text)s is not a whole number from 1 to 5, and %(name)s has no scale yet. "
            "Say which scale it is rated on"
        )
    elif len(numbers) > 1:
        cause = _(
            "%(name)s has no scale yet, and its values run from %(low)s to %(high)s. "
            "Say which scale they were given on"
        )
    else:
        cause = _("%(name)s has no scale yet. Say which scale it is rated on")
    cause %= _words(criterion, seen) | {"text": quoted(first.text("value")) if first else ""}
    likely, prefix = _likely_scales(seen, usual), "" if is_alone else f"{criterion.name}="
    scales = [f"{low}-{high}" for low, high in likely] or ["LOW-HIGH"]
    flag = ", or ".join(_flag(prefix + scale) for scale in scales)
    error = first.error("value", cause, flag=flag) if first else InputError(cause, flag=flag)
    source.ask(error, [_offer(criterion, ends) for ends in likely])
    # Never saved. It keeps each of these values from being reported as a problem too.
    criterion.min, criterion.max = min(seen[0], usual[0]), max(seen[1], usual[1])


def _likely_scales(seen: Ends, usual: Ends) -> list[Ends]:
    low, high = seen
    spanned = (0, 1) if low >= 0 and high <= 1 else (min(low, 1), high)
    scales = dict.fromkeys([spanned, usual])
    return [ends for ends in scales if _is_scale(ends) and ends[0] <= low and high <= ends[1]]


def _offer(criterion: Criterion, ends: Ends) -> Offer:
    words = _("From %(low)s to %(high)s") % _words(criterion, ends)
    return Offer(words, "scale", f"{criterion.name}={ends[0]}-{ends[1]}")


def _flag(value: str) -> str:
    if "=" in value:
        return f"--scale {quoted(value, limit=300)}"
    # After a space, a command would take -3-3 for another flag.
    return f"--scale={value}" if value.startswith("-") else f"--scale {value}"


def _words(criterion: Criterion, ends: Ends) -> dict[str, object]:
    return {"name": quoted(criterion.name), "low": ends[0], "high": ends[1]}
