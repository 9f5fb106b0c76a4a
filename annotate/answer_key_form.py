"""The base of the forms that edit a unit's options and its correct option."""

from collections.abc import Collection
from typing import Any

from django.core.exceptions import ValidationError

from annotate.forms import EditForm
from evaluation.models.answer_key import KEY_LOST

_OPTIONS = ("options", "correct", "option_types")
#: Stands for the key that the page showed, once it has asked for one. Any number differs from it.
_ASKED = "?"


class KeyedForm(EditForm):
    """Asks for the key anew when the correct option has been deleted or reworded."""

    @property
    def _has_asked(self) -> bool:
        return self.data.get(self.add_initial_prefix("correct")) == _ASKED

    def at_stake(self) -> Collection[str]:
        """The changed fields, and with any of them the options that a key's number refers to."""
        names = set(self.changed_data)
        if names.intersection(_OPTIONS):
            names |= self.fields.keys() & _OPTIONS
        return names - {"correct"} if self._has_asked else names

    def changes(self) -> dict[str, Any]:
        changes = super().changes()
        if self._has_asked and changes.get("correct") is None:
            changes.pop("correct", None)
        return changes

    def refuse(self, error: ValidationError) -> None:
        super().refuse(error)
        if self.has_error("correct", KEY_LOST):
            data: Any = self.data
            self.data = data = data.copy()
            data["correct"], data[self.add_initial_prefix("correct")] = "", _ASKED
