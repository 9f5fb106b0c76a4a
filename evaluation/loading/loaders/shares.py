"""Shares of a whole, which a file may give from 0 to 1 or in percent."""

import math
from collections.abc import Sequence

from django.utils.translation import gettext as _

from evaluation.loading.cells import Row

#: What rounding each share may leave of the whole.
_SLACK = 0.011


def read_share(row: Row, column: str) -> float:
    text = row.text(column).strip()
    bare = Row(row.sheet, row.at, {row.headers[column]: text.removesuffix("%")}, row.headers)
    if (number := bare.number(column)) is None:
        raise row.error(column, _("is empty"))
    return number / 100 if text.endswith("%") else number


def as_shares(numbers: Sequence[float]) -> list[float]:
    """Raise ValueError unless they add up to 1 or to 100."""
    total = sum(numbers)
    if not any(abs(total / whole - 1) <= _SLACK for whole in (1, 100)):
        raise ValueError(_("the shares add up to %s, and not to 1 or 100") % f"{total:.6g}")
    is_exact = math.isclose(total, 1, abs_tol=1e-12) and max(numbers) <= 1
    return [number if is_exact else number / total for number in numbers]
