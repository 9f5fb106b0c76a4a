"""Keeping a unit's key and its options' types with their texts, when the options are edited."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.models.units import Unit
from evaluation.text import quoted

#: The code of the error that asks which option is correct.
KEY_LOST = "key_lost"


def follow_options(stored: Unit, fields: Mapping[str, Any]) -> dict[str, Any]:
    """Return the changes to a unit, with the key and the types that they imply and don't state."""
    changes, old, new = dict(fields), stored.options, fields.get("options", stored.options)
    # Options that are no list of texts are refused by the unit itself.
    if new == old or not isinstance(new, list) or not all(isinstance(t, str) for t in new):
        return changes
    origins = _origins(old, new)
    if stored.correct and "correct" not in changes:
        changes["correct"] = _key(stored, origins) if new else None
    if len(stored.option_types) == len(old) > 0 and "option_types" not in changes:
        # A reworded option takes the type of the one that has gone.
        gone = sorted(set(range(len(old))) - set(origins), reverse=True)
        if origins.count(None) in (0, len(gone)):
            places = (gone.pop() if place is None else place for place in origins)
            changes["option_types"] = [stored.option_types[place] for place in places]
    return changes


def _origins(old: Sequence[str], new: Sequence[str]) -> list[int | None]:
    """The place that each new option had among the old ones, if any."""
    places: dict[str, list[int]] = {}
    for place, text in reversed(list(enumerate(old))):
        places.setdefault(text.strip(), []).append(place)
    return [found.pop() if (found := places.get(text.strip())) else None for text in new]


def _key(stored: Unit, origins: Sequence[int | None]) -> int:
    assert stored.correct
    for number in (stored.correct, *sorted(stored.correct_options)):
        if number - 1 in origins:
            return origins.index(number - 1) + 1
    cause = _(
        "The correct option was %s, and no option says that now. "
        "Give the number of the correct one."
    )
    text = quoted(stored.options[stored.correct - 1])
    raise ValidationError({"correct": ValidationError(cause % text, code=KEY_LOST)})
