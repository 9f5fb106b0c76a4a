"""The base form that detects concurrent edits, and the fields of the site's forms."""

import re
from collections.abc import Callable, Collection
from typing import Any, cast

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from django.utils.translation import gettext as _

from annotate.prose.direction import direction
from evaluation.text import NAME_LENGTH, clean_name, plain_number, repair_text


class EditForm(forms.Form):
    """A form that undoes nobody's work when it is sent from an old page.

    Each field carries what its page showed. Only what was changed there is stored, and nothing is
    if that would replace a newer value. The form then comes back up to date, with what was typed.
    `initial` must be what is stored now.
    """

    def __getitem__(self, name: str) -> forms.BoundField:
        self.fields[name].show_hidden_initial = True
        return super().__getitem__(name)

    def full_clean(self) -> None:
        super().full_clean()
        if self.is_bound and (
            overtaken := [name for name in self.at_stake() if self._is_overtaken(name)]
        ):
            for name in overtaken:
                cause = _(
                    "Someone changed this after you opened the page, so nothing was saved. "
                    "Send it again to store what is here. They made it: %s"
                )
                self.add_error(name, cause % _in_words(self[name]))
            self._catch_up()

    def at_stake(self) -> Collection[str]:
        """The fields whose stored values the sender must have seen."""
        return self.changed_data

    def _is_overtaken(self, name: str) -> bool:
        field = self[name]
        # An empty list leaves no hidden input.
        is_list = isinstance(field.field, forms.MultipleChoiceField)
        if field.html_initial_name not in self.data and not is_list:
            return False
        shown = field.field.hidden_widget().value_from_datadict(
            self.data, self.files, field.html_initial_name
        )
        is_newer = _as_sent(shown) != _as_sent(field.field.prepare_value(field.initial))
        return is_newer and field.field.has_changed(field.initial, field.data)

    def _catch_up(self) -> None:
        """Make it the form that a page opened now would send, with the same typed into it."""
        data = MultiValueDict(dict(cast(QueryDict, self.data).lists()))
        for field in self:
            stored = _as_sent(field.field.prepare_value(field.initial))
            data.setlist(field.html_initial_name, stored)
            if field.name not in self.changed_data:
                data.setlist(field.html_name, stored)
        self.data = data

    def clean(self) -> dict[str, Any] | None:
        for field in self:
            # It was open when the page was made, and has been fixed since.
            sent, shown = self.data.get(field.html_name), self.data.get(field.html_initial_name)
            if field.field.disabled and sent not in (None, shown):
                self.add_error(
                    field.name, _("This can no longer be changed, so nothing was saved.")
                )
        return None

    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}

    def refuse(self, error: ValidationError) -> None:
        """Show a model's complaints, each at its field if the form has that field."""
        for name, errors in error.error_dict.items():
            self.add_error(name if name in self.fields else None, errors[0])


def _as_sent(value: object) -> list[str]:
    """A field's value as the texts that a browser sends for it."""
    values = value if isinstance(value, list | tuple) else [value]
    return sorted(re.sub("\r\n?", "\n", str(one)) for one in values if one not in (None, ""))


def _in_words(field: forms.BoundField) -> str:
    """What is stored in a field, as its page would show it."""
    if isinstance(field.field, forms.BooleanField):
        return _("Yes") if field.initial else _("No")
    labels = {str(value): str(label) for value, label in getattr(field.field, "choices", ())}
    texts = _as_sent(field.field.prepare_value(field.initial))
    return ", ".join(labels.get(text, text) for text in texts) or "—"


def validator_from(check: Callable[[Any], object]) -> Callable[[Any], None]:
    """A validator from a function that raises ValueError."""

    def validate(value: object) -> None:
        try:
            check(value)
        except ValueError as error:
            raise ValidationError("%(cause)s", params={"cause": str(error)}) from None

    return validate


class Line(forms.CharField):
    """A name, or another short text that rows are matched by."""

    def __init__(self, **options: Any) -> None:
        options.setdefault("widget", forms.TextInput({"dir": "auto"}))
        options.setdefault("max_length", NAME_LENGTH)
        super().__init__(**options)

    def clean(self, value: Any) -> str:
        text = super().clean(value)
        validator_from(clean_name)(text)
        return clean_name(text)


class Number(forms.FloatField):
    """A number that is usually whole, and may be fractional."""

    def clean(self, value: Any) -> float:
        return plain_number(super().clean(value))


class DirectedTextarea(forms.Textarea):
    """Runs right to left if most of its stored text does, and otherwise follows what is typed."""

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        way = "rtl" if direction(str(value or "")) == "rtl" else "auto"
        return super().get_context(name, value, {**(attrs or {}), "dir": way})


class ExactText(forms.CharField):
    """Text as typed. A browser rewrites line ends, which must not count as an edit."""

    def __init__(self, *, rows: int = 3, **options: Any) -> None:
        options.setdefault("widget", DirectedTextarea({"rows": rows}))
        options.setdefault("required", False)
        super().__init__(strip=False, **options)

    def to_python(self, value: Any) -> str:
        text = super().to_python(value) or ""
        return repair_text(text.replace("\r\n", "\n").replace("\r", "\n"))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return not self.disabled and self.to_python(initial) != self.to_python(data)


class Lines(ExactText):
    """A list, with an entry on each line."""

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> list[str]:
        lines = super().clean(self.prepare_value(value)).split("\n")
        return [line.strip() for line in lines if line.strip()]
