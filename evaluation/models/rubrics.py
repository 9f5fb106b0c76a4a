"""The items of each unit's rubric."""

from django.db import models
from django.db.models import Q

from evaluation.models.design import Criterion
from evaluation.models.number_field import NumberField
from evaluation.models.units import Unit
from evaluation.text import NAME_LENGTH


class RubricItem(models.Model):
    """Something that an answer to the unit does or doesn't do. Assessors never see its points."""

    MOST_FOR_A_UNIT = 100

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="rubric_items", db_index=False)
    criterion = models.ForeignKey(Criterion, models.CASCADE, related_name="rubric_items")
    key = models.CharField(max_length=NAME_LENGTH, help_text="Its id in files, within its unit.")
    text = models.TextField()
    points = NumberField(help_text="Negative for something that an answer shouldn't do.")

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["unit", "criterion", "key"], name="one_rubric_item"),
            models.CheckConstraint(condition=~Q(key=""), name="rubric_item_has_a_key"),
        ]

    def __str__(self) -> str:
        return f"{self.key} of unit {self.unit}"
