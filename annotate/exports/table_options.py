"""The options that a table is read with."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.models import Study
from evaluation.text import quoted


class MainTableOptions(TypedDict, total=False):
    """The options that only the main table takes."""

    intervals: bool
    #: Whether a scale's scores are on its own points, and not on 0-100.
    points: bool
    #: These narrow it to one criterion, or accuracy, and to one setup.
    measure: str
    setup: str


class TableOptions(MainTableOptions, total=False):
    """The options of `read_table`."""

    #: Narrows the prompts.
    systems: Sequence[str]
    #: A tag to split results by.
    split: str
    #: The studies that the reader may open. Without it, `rounds` shows no other round.
    among: QuerySet[Study] | None


def main_table_options(query: Mapping[str, Any]) -> MainTableOptions:
    """Those that an address gives, as in ?intervals=no&scale=points&measure=quality."""
    options = MainTableOptions()
    for key, allowed in {"intervals": ("yes", "no"), "scale": ("100", "points")}.items():
        if (value := query.get(key)) and value not in allowed:
            refusal = _("%(option)s can’t be %(value)s. It is one of: %(allowed)s")
            words = {"option": key, "value": quoted(value), "allowed": ", ".join(allowed)}
            raise InputError(refusal % words)
    if query.get("intervals") == "no":
        options["intervals"] = False
    if query.get("scale") == "points":
        options["points"] = True
    if measure := query.get("measure"):
        options["measure"] = measure
    if setup := query.get("setup"):
        options["setup"] = setup
    return options


def refuse_split(split: str) -> None:
    if split:
        raise InputError(_("Only results can be split by a tag, and not raw tables or the bundle."))
