"""The types of error that a lead marks in answers."""

from django.db import models

from evaluation.models.answers import Answer
from evaluation.text import NAME_LENGTH


class ErrorTag(models.Model):
    """A lead's note that an answer shows a type of error. No assessor sees it, and no score."""

    answer = models.ForeignKey(Answer, models.CASCADE, related_name="error_tags", db_index=False)
    name = models.CharField(max_length=NAME_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["answer", "name"], name="one_error_tag")]
