"""What the site's forms share."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from annotate.prose.direction import direction
from evaluation.text import NAME_LENGTH, clean_name, repair_text


class EditForm(forms.Form):
    """Gives only what was changed on its own page, so that an old tab undoes nobody's work."""

    def __getitem__(self, name: str) -> forms.BoundField:
        self.fields[name].show_hidden_initial = True
        return super().__getitem__(name)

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
        for name, messages in error.message_dict.items():
            self.add_error(name if name in self.fields else None, messages[0])


def checked_by(check: Callable[[Any], object]) -> Callable[[Any], None]:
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
        checked_by(clean_name)(text)
        return clean_name(text)


class DirectedTextarea(forms.Textarea):
    """Runs right to left if most of its stored text does, and otherwise follows what is typed."""

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        way = "rtl" if direction(str(value or "")) == "rtl" else "auto"
        return super().get_context(name, value, {**(attrs or {}), "dir": way})


class ExactText(forms.CharField):
    """A browser rewrites line ends, which must not count as an edit of a rated unit."""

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
