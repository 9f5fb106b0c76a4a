"""Judges: models and metrics that rate. Their values are kept apart from the assessors'."""

import math
from typing import Any

from django.db import models, transaction
from django.db.models import Q
from django.utils import timezone

from evaluation.models.answers import Answer
from evaluation.models.design import Criterion, Endpoint, NamedModel, Study
from evaluation.models.judgments import Preference, ValueHolder
from evaluation.models.number_field import NumberField
from evaluation.models.work import AnswerPair, Side
from evaluation.seeded_random import DRAWS, draw
from evaluation.text import NAME_LENGTH

#: What a judge's `criteria` call the votes on pairs.
PREFERENCE = "preference"
#: Stands between a judge's name and the number of an earlier version.
VERSION_MARK = "@"


class Judge(NamedModel):
    class Better(models.TextChoices):
        HIGHER = "higher"
        LOWER = "lower"
        #: As on each criterion.
        SAME = "same"

    study = models.ForeignKey(Study, models.CASCADE, related_name="judges")
    model = models.CharField(max_length=NAME_LENGTH, blank=True)
    #: Without one, its values are loaded.
    endpoint = models.ForeignKey(Endpoint, models.PROTECT, null=True, blank=True)
    parameters = models.JSONField(default=dict, blank=True)
    omit = models.JSONField(default=list, blank=True)
    instructions = models.TextField(blank=True)
    #: The names of what it is asked. Empty for all.
    criteria = models.JSONField(default=list, blank=True)
    margin = models.FloatField(default=0.2)
    # A metric's own scale and direction. With no scale, its numbers are on each criterion's.
    min = NumberField(null=True, blank=True)
    max = NumberField(null=True, blank=True)
    better = models.CharField(max_length=6, choices=Better, blank=True)

    @property
    def model_id(self) -> str:
        return self.model or self.name

    @property
    def version(self) -> "JudgeVersion":
        return self.versions.get(is_current=True)

    @property
    def value_count(self) -> int:
        """How many ratings and verdicts its versions have together."""
        tables = (JudgeRating, JudgePreference)
        return sum(model.objects.filter(version__judge=self).count() for model in tables)

    @property
    def is_running(self) -> bool:
        """Whether a run of it is queued or under way, from a page or from the command line."""
        is_ordered = any(run.is_active and run.needs(self) for run in self.study.runs.unended())
        claims = JudgeCall.objects.filter(version__judge=self, expires_at__gt=timezone.now())
        return is_ordered or claims.exclude(run="").exists()

    @property
    def has_fixed_direction(self) -> bool:
        return self.better in Criterion.Better.values

    def says_yes_or_no(self, criterion: Criterion) -> bool:
        """Whether it has values there, and all are 1 or 0, as the words yes and no are stored."""
        if criterion.type != "yes_no":
            return False
        values = JudgeRating.objects.filter(version__judge=self, criterion=criterion.pk)
        values = values.exclude(value=None)
        return values.exists() and not values.exclude(value__in=(0, 1)).exists()

    def is_scaled_on(self, criterion: Criterion) -> bool:
        """Whether it has a scale of its own that holds there. None holds for words."""
        has_numbers = criterion.type not in ("labels", "rubric")
        return self.min is not None and has_numbers and not self.says_yes_or_no(criterion)

    def is_turned(self, *, is_lower_better: bool) -> bool:
        """Whether its own scale runs against a criterion of this direction."""
        return self.has_fixed_direction and (self.better == self.Better.LOWER) != is_lower_better

    def ends_on(self, criterion: Criterion) -> tuple[float, float]:
        """The lowest and the highest number that it can give on a criterion that has numbers."""
        if self.min is not None and self.max is not None and self.is_scaled_on(criterion):
            return self.min, self.max
        ends = {"scale": (criterion.min, criterion.max), "spans": (0, math.inf)}
        return ends.get(criterion.type, (0, 1))

    def save(self, **options: Any) -> None:
        was_loaded = Judge.objects.filter(pk=self.pk, endpoint=None).exists()
        with transaction.atomic():
            super().save(**options)
            self.choose_version(is_newly_asked=was_loaded and bool(self.endpoint_id))

    def choose_version(self, *, is_newly_asked: bool = False) -> None:
        """Make current the version that has its settings, so that no value changes its meaning."""
        told: dict[str, Any] = {n: getattr(self, n) for n in ("parameters", "instructions")}
        told["model"] = self.model_id
        versions = list(self.versions.all())
        current = next((v for v in versions if v.is_current), None)
        # What a file gave is never joined by what an endpoint says: they may be two judges.
        same = [
            v
            for v in sorted(versions, key=lambda v: (not v.has_values, not v.is_current))
            if v.is_told(**told)
            and not (self.endpoint_id and (is_newly_asked or v != current) and v.has_loaded_values)
        ]
        if same:
            chosen = same[0]
        elif current and not self.endpoint_id and current.is_described_by(**told):
            chosen = current
        elif versions and not versions[-1].has_values:
            chosen = versions[-1]
            chosen.calls.all().delete()
        else:
            earlier = versions[-1].number if versions else int(self._has_predecessor())
            chosen = JudgeVersion(judge=self, number=earlier + 1)
        self.versions.exclude(pk=chosen.pk).update(is_current=False)
        vars(chosen).update(told, is_current=True)
        chosen.save()

    def _has_predecessor(self) -> bool:
        """Whether a judge of this name was removed with values, which makes this a changed one."""
        removals = self.study.activities.filter(action="remove", details__kind="judge")
        return removals.filter(subject__iexact=self.name, details__judge_values__gt=0).exists()


class JudgeVersion(models.Model):
    """A judge as it was told to work. Each has its own values and figures."""

    judge = models.ForeignKey(Judge, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    is_current = models.BooleanField(default=False)
    model = models.CharField(max_length=NAME_LENGTH)
    parameters = models.JSONField(default=dict, blank=True)
    instructions = models.TextField(blank=True)

    class Meta:
        ordering = ["judge_id", "number"]
        constraints = [
            models.UniqueConstraint(fields=["judge", "number"], name="one_judge_version"),
            models.UniqueConstraint(
                fields=["judge"], condition=Q(is_current=True), name="one_current_version"
            ),
        ]

    def __str__(self) -> str:
        """What result tables call it: the judge's name, with the number unless it is current."""
        return self.judge.name + ("" if self.is_current else f"{VERSION_MARK}{self.number}")

    @property
    def is_changed(self) -> bool:
        """Whether it may have been fitted to the disagreements of an earlier one."""
        return self.number > 1

    def is_told(self, *, model: str, parameters: dict[str, Any], instructions: str) -> bool:
        is_same_model = (self.model, self.parameters) == (model, parameters)
        return is_same_model and self.instructions.split() == instructions.split()

    def is_described_by(self, *, model: str, parameters: dict[str, Any], instructions: str) -> bool:
        """Whether these only write down, for the first time, how its loaded values were made."""
        return (
            self.has_loaded_values
            and not self.calls.exists()
            and self.model in (self.judge.name, model)
            and self.parameters in ({}, parameters)
            and self.instructions.split() in ([], instructions.split())
        )

    @property
    def has_values(self) -> bool:
        return self.ratings.exists() or self.preferences.exists()

    @property
    def has_loaded_values(self) -> bool:
        return any(rows.filter(call=None).exists() for rows in (self.ratings, self.preferences))


class JudgeCall(models.Model):
    """A run's claim on one answer or pair, and then what was sent, and why it failed if it did."""

    version = models.ForeignKey(JudgeVersion, models.CASCADE, related_name="calls")
    answer = models.ForeignKey(Answer, models.CASCADE, related_name="judge_calls")
    #: For a pair, the answer that is shown second.
    second = models.ForeignKey(Answer, models.CASCADE, null=True, related_name="+")
    run = models.CharField(max_length=32, db_index=True)
    expires_at = models.DateTimeField(default=timezone.now)
    error = models.TextField(blank=True)
    messages = models.JSONField(null=True)
    #: The last one, whether or not it held a verdict.
    reply = models.TextField(blank=True)
    returned_model = models.TextField(blank=True)
    prompt_tokens = models.PositiveIntegerField(null=True)
    completion_tokens = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["version", "answer"],
                condition=Q(second=None),
                name="one_call_for_an_answer",
            ),
            models.UniqueConstraint(
                fields=["version", "answer", "second"], name="one_call_for_a_pair"
            ),
        ]


class JudgeValue(models.Model):
    #: Null if it came from a file.
    call = models.ForeignKey(JudgeCall, models.CASCADE, null=True, related_name="+")
    reason = models.TextField(blank=True)

    class Meta:
        abstract = True


class JudgeRating(JudgeValue, ValueHolder):
    """As a `Rating`, but a number may be fractional, or on the judge's own scale.

    On a criterion of spans it is a number, and has no `data`. No value means "cannot judge".
    """

    version = models.ForeignKey(
        JudgeVersion, models.CASCADE, related_name="ratings", db_index=False
    )
    answer = models.ForeignKey(Answer, models.CASCADE, related_name="judge_ratings")
    criterion = models.ForeignKey(Criterion, models.CASCADE, related_name="judge_ratings")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["version", "answer", "criterion", "part"], name="one_judge_rating"
            )
        ]


class JudgePreference(JudgeValue, AnswerPair):
    """A verdict on a pair in one order. No winner means "cannot judge"."""

    version = models.ForeignKey(
        JudgeVersion, models.CASCADE, related_name="preferences", db_index=False
    )
    winner = models.CharField(max_length=8, choices=Preference.Winner, blank=True)
    #: The answer that was shown first.
    left = models.CharField(max_length=1, choices=Side)

    class Meta:
        constraints = [
            *AnswerPair.Meta.constraints,
            models.UniqueConstraint(
                fields=["version", "answer_a", "answer_b", "left"], name="one_judge_preference"
            ),
        ]


def is_set_aside(seed: int, first_turn: str) -> bool:
    """Whether a conversation, or a lone unit, is in the half that tests a changed judge.

    Each is drawn by itself, so that adding units moves none to the other half.
    """
    return draw(seed, "set aside", first_turn) < DRAWS // 2
