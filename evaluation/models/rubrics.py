"""The items of each unit's rubric."""

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext as _

from evaluation.models.design import Criterion
from evaluation.models.number_field import NumberField
from evaluation.models.units import Unit
from evaluation.text import NAME_LENGTH, clean_name, clean_text, plain_number


class RubricItemManager(models.Manager["RubricItem"]):
    def get_by_natural_key(self, slug: str, unit: str, criterion: str, key: str) -> "RubricItem":
        return self.get(unit__study__slug=slug, unit__key=unit, criterion__name=criterion, key=key)


class RubricItem(models.Model):
    """Something that an answer to the unit does or doesn't do. Assessors never see its points."""

    MOST_FOR_A_UNIT = 100
    MOST_POINTS = 10**9

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="rubric_items", db_index=False)
    criterion = models.ForeignKey(Criterion, models.CASCADE, related_name="rubric_items")
    key = models.CharField(max_length=NAME_LENGTH, help_text="Its id in files, within its unit.")
    text = models.TextField()
    points = NumberField(help_text="Negative for something that an answer shouldn't do.")

    objects = RubricItemManager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["unit", "criterion", "key"], name="one_rubric_item"),
            models.CheckConstraint(condition=~Q(key=""), name="rubric_item_has_a_key"),
        ]

    def __str__(self) -> str:
        return f"{self.key} of unit {self.unit}"

    def natural_key(self) -> tuple[str, str, str, str]:
        return (*self.unit.natural_key(), self.criterion.name, self.key)

    natural_key.dependencies = ["evaluation.unit", "evaluation.criterion"]  # type: ignore[attr-defined]

    def clean(self) -> None:
        for name, clean in (("key", clean_name), ("text", clean_text)):
            try:
                setattr(self, name, clean(getattr(self, name) or ""))
            except ValueError as error:
                raise ValidationError({name: str(error)}) from None
            if not getattr(self, name).strip():
                raise ValidationError({name: _("is empty")})
        if self.points is None or not abs(self.points) <= self.MOST_POINTS:
            cause = _("must be a number from %(low)s to %(high)s")
            ends = {"low": -self.MOST_POINTS, "high": self.MOST_POINTS}
            raise ValidationError({"points": cause % ends})
        self.points = plain_number(self.points)
