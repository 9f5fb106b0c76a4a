"""Formatting figures, ranges and lists of names for a reader."""

import re
from collections.abc import Collection, Sequence
from decimal import ROUND_HALF_UP, Decimal

from django.utils.translation import gettext as _

_NAMES_LISTED = 6


def figure(value: float, places: int = 2) -> str:
    """Round half up, as a spreadsheet does, after dropping the noise of floating point."""
    rounded = Decimal(f"{value:.10f}").quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    return str(rounded + 0).replace("-", "−")


def points_figure(points: float) -> str:
    """A rubric item's points, as they were given."""
    return str(points).replace("-", "−", points < 0)


def percent(share: float, places: int = 2) -> str:
    return f"{figure(100 * share, places)}%"


def share_of_resamples(share: float) -> str:
    """A share in whole percent, but never rounded to all or to none."""
    if 0 < share < 0.005 or 0.995 <= share < 1:
        return percent(share, 1)
    return percent(share, 0)


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else figure(p, 3)


def span(low: str, high: str) -> str:
    return _("%(low)s to %(high)s") % {"low": low, "high": high}


def count_range(counts: Collection[int]) -> str:
    low, high = int(min(counts)), int(max(counts))
    return str(low) if low == high else span(str(low), str(high))


def short_list(names: Sequence[str]) -> str:
    """The names, or the first few of them and a count of the rest."""
    if len(names) <= _NAMES_LISTED:
        return ", ".join(names)
    first, rest = names[: _NAMES_LISTED - 1], names[_NAMES_LISTED - 1 :]
    return _("%(names)s and %(count)s more") % {"names": ", ".join(first), "count": len(rest)}


def translated(note: str) -> str:
    """A row's note, which is one or more of the sentences marked with gettext_noop."""
    return " ".join(_(sentence) for sentence in re.split(r"(?<=\.) ", note) if sentence)
