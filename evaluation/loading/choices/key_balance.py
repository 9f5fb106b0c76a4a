"""The warning that a file's keys are nearly all in one place."""

from collections import Counter
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _

from evaluation.models import Unit

_FEWEST_UNITS, _NEARLY_ALWAYS = 5, 0.8


def key_balance_warnings(units: Iterable[Unit]) -> Iterator[str]:
    places = Counter(unit.correct for unit in units if unit.correct and unit.role == Unit.Role.TEST)
    if (total := places.total()) < _FEWEST_UNITS:
        return
    [(place, count)] = places.most_common(1)
    if count / total >= _NEARLY_ALWAYS:
        warning = _(
            "Warning: the key is option %(place)s in %(count)s of %(total)s units (%(share)s). "
            "Shuffling takes care of this for generated answers, but answers collected in the "
            "file's order favour a system that tends to pick that place."
        )
        counts = {"count": f"{count:,}", "total": f"{total:,}"}
        yield warning % {"place": place, "share": f"{100 * count // total}%", **counts}
