"""The evidence. It protects what it refers to from deletion."""

from typing import ClassVar

from django.db import models
from django.db.models import Q
from django.utils import timezone

from evaluation.models.answers import Answer
from evaluation.models.design import Criterion
from evaluation.models.work import AnswerPair, Assessor, Side
from evaluation.text import NAME_LENGTH


class Judgment(models.Model):
    class Origin(models.TextChoices):
        DESK = "desk"
        FILE = "file"

    #: The fields that say what the assessor decided. A change to them is kept as a Revision.
    VERDICT: ClassVar[tuple[str, ...]]

    assessor = models.ForeignKey(Assessor, models.PROTECT, related_name="%(class)ss")
    comment = models.TextField(blank=True)
    origin = models.CharField(max_length=4, choices=Origin, default=Origin.DESK)
    given_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def revise(self, *, origin: str, **fields: object) -> None:
        """Store new values, and keep the old ones as a revision."""
        before = {name: getattr(self, name) for name in (*self.VERDICT, "origin")}
        Revision.objects.create(
            before=before, given_at=self.given_at, **{str(self._meta.model_name): self}
        )
        fields |= {"origin": origin, "given_at": timezone.now()}
        for name, value in fields.items():
            setattr(self, name, value)
        self.save(update_fields=list(fields))


class Rating(Judgment):
    class Status(models.TextChoices):
        RATED = "rated"
        CANNOT_JUDGE = "cannot_judge"

    VERDICT = ("value", "status", "comment")

    answer = models.ForeignKey(Answer, models.PROTECT, related_name="ratings", db_index=False)
    criterion = models.ForeignKey(Criterion, models.PROTECT, related_name="ratings")
    value = models.SmallIntegerField(null=True)
    status = models.CharField(max_length=12, choices=Status, default=Status.RATED)
    # An assessor's ratings of a unit that share this came from one showing of identical answers.
    item = models.CharField(max_length=NAME_LENGTH, blank=True)
    position = models.PositiveIntegerField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["answer", "assessor", "criterion"], name="one_rating"),
            models.CheckConstraint(
                condition=Q(status="rated", value__isnull=False)
                | Q(status="cannot_judge", value=None),
                name="only_a_rating_has_a_value",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.assessor}'s rating of {self.answer}"


class Preference(Judgment, AnswerPair):
    class Winner(models.TextChoices):
        A = "a"
        B = "b"
        TIE = "tie"
        BOTH_BAD = "both_bad"

    VERDICT = ("winner", "left", "comment")

    answer_a = models.ForeignKey(Answer, models.PROTECT, related_name="+", db_index=False)
    answer_b = models.ForeignKey(Answer, models.PROTECT, related_name="+")
    winner = models.CharField(max_length=8, choices=Winner)
    left = models.CharField(max_length=1, choices=Side, blank=True)

    class Meta:
        constraints = [
            *AnswerPair.Meta.constraints,
            models.UniqueConstraint(
                fields=["answer_a", "answer_b", "assessor"], name="one_preference"
            ),
            models.CheckConstraint(
                condition=Q(winner__in=["a", "b", "tie", "both_bad"]), name="winner_is_known"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.assessor}'s choice between {self.answer_a} and {self.answer_b.system}"

    @staticmethod
    def mirrored(value: str) -> str:
        """What a winner or a side is called when the two answers change places."""
        return {"a": "b", "b": "a"}.get(value, value)


class Revision(models.Model):
    """What a judgment said before it was changed."""

    rating = models.ForeignKey(Rating, models.PROTECT, null=True, related_name="revisions")
    preference = models.ForeignKey(Preference, models.PROTECT, null=True, related_name="revisions")
    before = models.JSONField()
    given_at = models.DateTimeField()
    replaced_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(rating=None) ^ Q(preference=None), name="revises_one_judgment"
            ),
        ]
