"""Ratings, preferences, opinions and settlements. What they refer to can't be deleted."""

from typing import Any, ClassVar

from django.db import models
from django.db.models import Q
from django.utils import timezone

from evaluation.models.answers import Answer
from evaluation.models.design import Criterion, Study
from evaluation.models.units import Unit
from evaluation.models.wordings import Wording
from evaluation.models.work import AnswerPair, Assessor, Side
from evaluation.text import NAME_LENGTH

#: What an answer is given on a criterion: a number, or a list of labels or of spans.
Value = float | list[Any]


class Judgment(models.Model):
    class Origin(models.TextChoices):
        DESK = "desk"
        FILE = "file"

    class Status(models.TextChoices):
        RATED = "rated"
        CANNOT_JUDGE = "cannot_judge"

    #: The fields that say what the assessor decided. A change to them is kept as a Revision.
    VERDICT: ClassVar[tuple[str, ...]]

    assessor = models.ForeignKey(Assessor, models.PROTECT, related_name="%(class)ss")
    status = models.CharField(max_length=12, choices=Status, default=Status.RATED)
    comment = models.TextField(blank=True)
    origin = models.CharField(max_length=4, choices=Origin, default=Origin.DESK)
    # A file may give neither. Seconds are the active time up to the first decision.
    given_at = models.DateTimeField(null=True, blank=True)
    seconds = models.FloatField(null=True, blank=True)
    # Null while the study still asks in the words that the assessor saw.
    wording = models.ForeignKey(
        Wording, models.RESTRICT, null=True, blank=True, related_name="+", db_index=False
    )

    class Meta:
        abstract = True

    def revise(self, *, origin: str, **fields: object) -> None:
        """Store new values, and keep the old ones as a revision."""
        before = {name: getattr(self, name) for name in (*self.VERDICT, "origin")}
        Revision.objects.create(
            before=before, given_at=self.given_at, **{str(self._meta.model_name): self}
        )
        fields["origin"] = origin
        for name, value in fields.items():
            setattr(self, name, value)
        self.save(update_fields=list(fields))


class ValueHolder(models.Model):
    """A row that gives an answer a value on a criterion, or on one item of a rubric."""

    #: The key of the rubric's item.
    part = models.CharField(max_length=NAME_LENGTH, blank=True)
    #: The number, or else the length of `data`. Null only if there is no value.
    value = models.FloatField(null=True)
    data = models.JSONField(null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def given(self) -> Value | None:
        return self.value if self.data is None else list(self.data)

    @staticmethod
    def columns(value: Value | None) -> dict[str, Any]:
        """The fields that hold this value."""
        if isinstance(value, list):
            return {"value": len(value), "data": value}
        return {"value": value, "data": None}


class Rating(Judgment, ValueHolder):
    VERDICT = ("value", "data", "status", "comment")

    answer = models.ForeignKey(Answer, models.PROTECT, related_name="ratings", db_index=False)
    criterion = models.ForeignKey(Criterion, models.PROTECT, related_name="ratings")
    # An assessor's ratings of a unit that share this came from one showing of identical answers.
    item = models.CharField(max_length=NAME_LENGTH, blank=True)
    position = models.PositiveIntegerField(null=True, blank=True)
    # The task's sitting when this was first given. A file may not say.
    sitting = models.PositiveIntegerField(null=True, blank=True)
    # Copied from the assessor's loaded rating of an identical answer, which it follows.
    inherited = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["answer", "assessor", "criterion", "part"], name="one_rating"
            ),
            models.CheckConstraint(
                condition=Q(status="rated", value__isnull=False)
                | Q(status="cannot_judge", value=None),
                name="only_a_rating_has_a_value",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.assessor}'s rating of {self.answer}"

    def heirs(self) -> models.QuerySet["Rating"]:
        """The ratings of identical answers that were copied from this one."""
        return Rating.objects.filter(
            answer__in=Answer.objects.filter(unit=self.answer.unit_id),
            assessor=self.assessor_id,
            criterion=self.criterion_id,
            part=self.part,
            item=self.item,
            inherited=True,
        )


class Preference(Judgment, AnswerPair):
    class Winner(models.TextChoices):
        A = "a"
        B = "b"
        TIE = "tie"
        BOTH_BAD = "both_bad"

    VERDICT = ("winner", "status", "left", "comment")

    answer_a = models.ForeignKey(Answer, models.PROTECT, related_name="+", db_index=False)
    answer_b = models.ForeignKey(Answer, models.PROTECT, related_name="+")
    winner = models.CharField(max_length=8, choices=Winner, blank=True)
    left = models.CharField(max_length=1, choices=Side, blank=True)

    class Meta:
        constraints = [
            *AnswerPair.Meta.constraints,
            models.UniqueConstraint(
                fields=["answer_a", "answer_b", "assessor"], name="one_preference"
            ),
            models.CheckConstraint(
                condition=Q(status="rated", winner__in=["a", "b", "tie", "both_bad"])
                | Q(status="cannot_judge", winner=""),
                name="only_a_choice_has_a_winner",
            ),
        ]
        indexes = [models.Index(fields=["assessor", "answer_a"], name="own_preferences")]

    def __str__(self) -> str:
        return f"{self.assessor}'s choice between {self.answer_a} and {self.answer_b.system}"

    @staticmethod
    def mirrored(value: str) -> str:
        """What a winner or a side is called when the two answers change places."""
        return {"a": "b", "b": "a"}.get(value, value)


class Opinion(Judgment):
    VERDICT = ("value", "understood")
    #: Not at all, partly, fully.
    UNDERSTANDING = range(1, 4)

    unit = models.ForeignKey(Unit, models.PROTECT, related_name="opinions", db_index=False)
    value = models.PositiveSmallIntegerField()
    understood = models.PositiveSmallIntegerField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["unit", "assessor"], name="one_opinion"),
            models.CheckConstraint(condition=Q(value__range=(1, 5)), name="opinion_is_on_scale"),
        ]

    def __str__(self) -> str:
        return f"{self.assessor}'s opinion on unit {self.unit}"


class Revision(models.Model):
    """What a judgment said before it was changed."""

    rating = models.ForeignKey(Rating, models.PROTECT, null=True, related_name="revisions")
    preference = models.ForeignKey(Preference, models.PROTECT, null=True, related_name="revisions")
    opinion = models.ForeignKey(Opinion, models.PROTECT, null=True, related_name="revisions")
    before = models.JSONField()
    given_at = models.DateTimeField(null=True)
    replaced_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(rating__isnull=False, preference=None, opinion=None)
                | Q(rating=None, preference__isnull=False, opinion=None)
                | Q(rating=None, preference=None, opinion__isnull=False),
                name="revises_one_judgment",
            )
        ]


class Settlement(ValueHolder):
    """A lead's rating of an answer that assessors split on.

    Of several, the last stands. One with no value takes an earlier one back.
    """

    answer = models.ForeignKey(Answer, models.PROTECT, related_name="settlements")
    criterion = models.ForeignKey(Criterion, models.PROTECT, related_name="settlements")
    comment = models.TextField(blank=True)
    lead = models.CharField(max_length=NAME_LENGTH, blank=True)
    origin = models.CharField(max_length=4, choices=Judgment.Origin, default=Judgment.Origin.DESK)
    given_at = models.DateTimeField(default=timezone.now)

    @classmethod
    def in_force(cls, study: Study) -> dict[tuple[int, int, str], "Settlement"]:
        """The settlements in force, by answer id, criterion id and part."""
        rows = cls.objects.filter(criterion__study=study).order_by("id")
        last = {(row.answer_id, row.criterion_id, row.part): row for row in rows}
        return {key: row for key, row in last.items() if row.value is not None}


def delete_evidence(*judgments: models.QuerySet) -> None:
    """Delete judgments or settlements for good, with their history."""
    for rows in judgments:
        if issubclass(rows.model, Judgment):
            Revision.objects.filter(**{f"{rows.model._meta.model_name}__in": rows}).delete()
        rows.delete()
