"""Where a unit came from, and what its reviewers made of it."""

from typing import Any

from django.db import models
from django.db.models import Count, F, Max, Q
from django.utils import timezone

from evaluation.models.design import Endpoint, Study
from evaluation.models.units import Unit
from evaluation.models.usual_texts import USUAL_GUIDELINE
from evaluation.models.work import Assessor
from evaluation.text import NAME_LENGTH

MOST_PER_SOURCE = 20
MOST_ROUNDS = 10
#: The tag that holds the id of a unit's source.
SOURCE_TAG = "source_id"


class Drafting(models.Model):
    """How questions are drafted and reviewed. A study without this row has the defaults."""

    study = models.OneToOneField(Study, models.CASCADE)
    model = models.CharField(max_length=NAME_LENGTH, blank=True)
    endpoint = models.ForeignKey(Endpoint, models.PROTECT, null=True, blank=True)
    guideline = models.TextField(blank=True)
    per_source = models.PositiveSmallIntegerField(default=1)
    rounds = models.PositiveSmallIntegerField(default=2)

    @classmethod
    def of(cls, study: Study) -> "Drafting":
        return cls.objects.filter(study=study).first() or cls(study=study)

    @property
    def wording(self) -> str:
        return self.guideline.strip() or USUAL_GUIDELINE

    @property
    def has_model(self) -> bool:
        return bool(self.model and self.endpoint_id)

    def passed_drafts(self) -> models.QuerySet[Unit]:
        """The drafts that have enough acceptances, as after the rounds were lowered.

        What an excluded reviewer rewrote must have been read by someone who counts.
        """
        counts = Q(reviews__assessor__excluded="")
        unread = Q(reviews__assessor__excluded__gt="", reviews__verdict=Review.Verdict.EDITED)
        drafts = self.study.units.filter(role=Unit.Role.DRAFT).alias(
            passed=Count("reviews", filter=counts),
            last_read=Max("reviews__round", filter=counts),
            last_unread=Max("reviews__round", filter=unread, default=0),
        )
        found = drafts.filter(passed__gte=self.rounds, last_read__gt=F("last_unread"))
        return self.study.units.filter(pk__in=found.values("pk"))


class SourceText(models.Model):
    """A keyword and a text to draft from. It also holds a run's claim on drafting from it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="sources")
    key = models.CharField(max_length=NAME_LENGTH)
    keyword = models.CharField(max_length=NAME_LENGTH)
    text = models.TextField()
    category = models.CharField(max_length=NAME_LENGTH, blank=True)
    #: A citation or an address.
    origin = models.TextField(blank=True)

    run = models.CharField(max_length=32, blank=True, db_index=True)
    expires_at = models.DateTimeField(null=True)
    #: Why the last call gave no draft.
    error = models.TextField(blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["study", "key"], name="one_source_for_a_key")
        ]

    @classmethod
    def of(cls, unit: Unit) -> "SourceText | None":
        sources = cls.objects.filter(study=unit.study_id)
        tagged = sources.filter(key=unit.tags.get(SOURCE_TAG, ""))
        return sources.filter(drafts__unit=unit).first() or tagged.first()

    @property
    def is_claimed(self) -> bool:
        return bool(self.run and self.expires_at and self.expires_at > timezone.now())

    @property
    def is_in_use(self) -> bool:
        return self.is_claimed or self.drafts.exists()


class Draft(models.Model):
    """The call in which a model wrote a unit. One call may have written several."""

    unit = models.OneToOneField(Unit, models.CASCADE, related_name="draft")
    source = models.ForeignKey(SourceText, models.RESTRICT, related_name="drafts")
    #: The unit's fields as the model wrote them.
    written = models.JSONField()
    model = models.CharField(max_length=NAME_LENGTH)
    returned_model = models.TextField(blank=True)
    messages = models.JSONField()
    reply = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)


class ReviewQuerySet(models.QuerySet["Review"]):
    def counted(self) -> "ReviewQuerySet":
        """Those that count towards a draft's rounds."""
        return self.filter(assessor__excluded="")


class Review(models.Model):
    """One person's decision on a draft. It is never changed, since the next round builds on it."""

    class Verdict(models.TextChoices):
        ACCEPTED = "accepted"
        EDITED = "edited"
        REJECTED = "rejected"

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="reviews", db_index=False)
    assessor = models.ForeignKey(Assessor, models.RESTRICT, related_name="reviews")
    #: Its place among all the unit's reviews, an excluded reviewer's too.
    round = models.PositiveSmallIntegerField()
    verdict = models.CharField(max_length=8, choices=Verdict)
    #: The unit's `content`.
    before = models.JSONField()
    after = models.JSONField()
    comment = models.TextField(blank=True)
    given_at = models.DateTimeField(default=timezone.now)

    objects = ReviewQuerySet.as_manager()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["unit", "round"], name="one_review_for_a_round"),
            models.UniqueConstraint(fields=["unit", "assessor"], name="one_round_for_a_person"),
        ]

    @property
    def edits(self) -> dict[str, Any]:
        return {name: new for name, new in self.after.items() if new != self.before[name]}
