"""A column for numbers that are usually whole."""

from typing import Any

from django.db import models

from evaluation.text import plain_number


class NumberField(models.FloatField):
    """Gives a whole number as an int, so that files and pages say 5 and not 5.0."""

    def from_db_value(self, value: float | None, *_: object) -> float | None:
        return None if value is None else plain_number(value)

    def deconstruct(self) -> Any:
        # A migration imports none of Nunchi's code.
        name, _path, arguments, options = super().deconstruct()
        return name, "django.db.models.FloatField", arguments, options
