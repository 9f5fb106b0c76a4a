"""Who is asked to judge what. Rating, comparing and surveying share these tables."""

import secrets
from typing import ClassVar

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from evaluation.models.answers import Answer
from evaluation.models.design import NamedModel, Study
from evaluation.models.units import Unit


def new_token() -> str:
    """A name for the browser to use. An id would reveal the order in which rows were loaded."""
    return secrets.token_hex(12)


class Kind(models.TextChoices):
    PRACTICE = "practice"
    RATE = "rate"
    COMPARE = "compare"
    SURVEY = "survey"
    REVIEW = "review"


class Side(models.TextChoices):
    A = "a"
    B = "b"


class AssessorManager(models.Manager["Assessor"]):
    def team(self) -> models.QuerySet["Assessor"]:
        """All but the crowd and a survey's respondents."""
        return self.filter(participant=None, opinions=None)


class Assessor(NamedModel):
    study = models.ForeignKey(Study, models.CASCADE, related_name="assessors")
    token = models.CharField(max_length=24, default=new_token, unique=True, editable=False)
    # The reason, if their judgments are left out of the results.
    excluded = models.TextField(blank=True)
    # Set when a lead releases their units. Until they come back, they hold none.
    away = models.BooleanField(default=False)
    # A lead can see which system gave which answer, so the report says that one judged.
    is_lead = models.BooleanField(default=False)
    attributes = models.JSONField(default=dict, blank=True)
    practised_earlier = models.BooleanField(default=False, editable=False)

    objects = AssessorManager()


class AnswerPair(models.Model):
    """Two answers, the lower id first, so that a pair has one form."""

    answer_a = models.ForeignKey(Answer, models.CASCADE, related_name="+")
    answer_b = models.ForeignKey(Answer, models.CASCADE, related_name="+")

    class Meta:
        abstract = True
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.CheckConstraint(
                condition=Q(answer_a__lt=F("answer_b")), name="%(class)s_is_in_id_order"
            )
        ]


class PlannedPairs(models.Manager["Pair"]):
    def get_queryset(self) -> models.QuerySet["Pair"]:
        return super().get_queryset().filter(shelved=False)


class Pair(AnswerPair):
    """Two answers that every assessor of the unit compares."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="pairs")
    # It has left the plan, and stays only for an assessor's comment on it.
    shelved = models.BooleanField(default=False)

    with_shelved = models.Manager()
    objects = PlannedPairs()

    class Meta(AnswerPair.Meta):
        constraints = [
            *AnswerPair.Meta.constraints,
            models.UniqueConstraint(fields=["answer_a", "answer_b"], name="one_pair"),
        ]


class Job(models.Model):
    """A unit to be judged in one way, with a number of seats for assessors."""

    #: The seats of a practice or check unit, which every assessor gets.
    EVERYONE = 10**9

    study = models.ForeignKey(Study, models.CASCADE, related_name="jobs", db_index=False)
    unit = models.ForeignKey(Unit, models.CASCADE, related_name="jobs", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    rank = models.BigIntegerField()
    #: For a turn of a conversation, the id of its first unit. The turns' ranks give their order.
    conversation = models.BigIntegerField(null=True)
    #: A survey question has a job for each stratum.
    stratum = models.TextField(blank=True)
    seats = models.PositiveIntegerField()
    taken = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["unit", "kind", "stratum"], name="one_job")]
        indexes = [
            models.Index(
                fields=["study", "kind", "rank"],
                condition=Q(taken__lt=F("seats")),
                name="open_jobs",
            ),
            models.Index(
                fields=["study", "kind", "stratum", "taken", "rank"],
                condition=Q(taken__lt=F("seats")),
                name="emptiest_jobs",
            ),
            models.Index(fields=["study", "kind", "seats"], name="jobs_by_seats"),
            models.Index(
                fields=["conversation"], condition=Q(conversation__isnull=False), name="turns"
            ),
        ]


class Task(models.Model):
    """One assessor's claim on a job.

    A task that lost its seat still takes judgments, which then count as a surplus.
    """

    job = models.ForeignKey(Job, models.CASCADE, related_name="tasks", db_index=False)
    assessor = models.ForeignKey(Assessor, models.CASCADE, related_name="tasks", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    token = models.CharField(max_length=24, default=new_token, unique=True)
    seated = models.BooleanField(default=False)
    started = models.BooleanField(default=False)
    finished = models.BooleanField(default=False)
    skipped = models.BooleanField(default=False)
    active_seconds = models.FloatField(default=0)
    # Null once the task has been finished: what is added later waits for this assessor.
    expires_at = models.DateTimeField(null=True)
    # Items before this position were done before the task was reopened.
    shown_from = models.PositiveIntegerField(default=1)
    # Goes up each time that a finished task is reopened.
    sitting = models.PositiveIntegerField(default=1)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["job", "assessor"], name="one_task")]
        indexes = [
            models.Index(fields=["assessor", "kind", "id"], name="tasks_in_order"),
            models.Index(
                fields=["assessor", "kind"], condition=Q(finished=False), name="to_resume"
            ),
            models.Index(fields=["assessor", "kind", "finished"], name="to_count"),
            models.Index(
                fields=["assessor", "kind", "id"], condition=Q(active_seconds__gt=0), name="timed"
            ),
            models.Index(fields=["assessor", "kind"], condition=Q(seated=False), name="unseated"),
            models.Index(
                fields=["expires_at"], condition=Q(finished=False, seated=True), name="to_take_over"
            ),
        ]

    @property
    def may_be_seated(self) -> bool:
        absent = self.assessor.away and not self.finished
        return not (self.skipped or self.assessor.excluded or absent)


class Item(models.Model):
    """One thing shown in a task: identical answers, a pair with its sides, or a question."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="items", db_index=False)
    position = models.PositiveIntegerField()
    token = models.CharField(max_length=24, default=new_token)
    answers = models.ManyToManyField(Answer, related_name="items")
    pair = models.ForeignKey(Pair, models.CASCADE, null=True, related_name="items")
    left = models.CharField(max_length=1, choices=Side, blank=True)
    # Copied to the item's judgments, but it may be written before there are any.
    comment = models.TextField(blank=True)
    understood = models.PositiveSmallIntegerField(null=True)

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(fields=["task", "position"], name="one_item_for_a_position"),
            models.CheckConstraint(
                condition=Q(pair=None, left="") | Q(pair__isnull=False, left__in=Side.values),
                name="only_pairs_have_sides",
            ),
        ]


class Receipt(models.Model):
    """Says that an entry from a browser was stored, so that sending it again does nothing."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="receipts", db_index=False)
    key = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task", "key"], name="one_receipt")]


class Flag(models.Model):
    """An assessor's word to the lead that a unit is faulty."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="flags")
    assessor = models.ForeignKey(Assessor, models.CASCADE, related_name="flags")
    reason = models.TextField(blank=True)
    raised_at = models.DateTimeField(default=timezone.now)
    resolved = models.BooleanField(default=False)
