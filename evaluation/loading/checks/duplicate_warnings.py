"""Warnings of units and categories that a load has probably doubled."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from evaluation.loading.columns import squeezed
from evaluation.models import Study, Unit
from evaluation.text import listed, quoted


def duplicate_warnings(study: Study, *, added: int) -> Iterator[str]:
    """Compare the last `added` units with the older. One file may repeat a question on purpose."""
    columns = ("key", "category", "role", *Unit.EARLIER, *Unit.PROMPT, "choice_question")
    units = list(study.units.order_by("id").values_list(*columns))
    old = {repr(content): key for key, _category, *content in units[: len(units) - added]}
    new = units[len(units) - added :]
    if doubles := [f"{key} = {old[same]}" for key, _c, *c in new if (same := repr(c)) in old]:
        warning = _("Warning: these new units have the same text as one with another id: %(units)s")
        yield warning % {"units": listed(doubles)}
    spellings: dict[str, str] = {}
    for category in dict.fromkeys(unit[1] for unit in units if squeezed(unit[1])):
        if (other := spellings.setdefault(squeezed(category), category)) != category:
            warning = _("Warning: %(name)s and %(other)s are kept as two categories.")
            yield warning % {"name": quoted(category), "other": quoted(other)}
