"""A study's public link, and the participants who come by it."""

from typing import Any

from django.db import models
from django.utils import timezone

from evaluation.models.design import Study
from evaluation.models.work import Assessor, Kind, new_token
from evaluation.text import NAME_LENGTH


class Crowd(models.Model):
    study = models.OneToOneField(Study, models.CASCADE)
    #: Names the public link. It is no secret, so it is stored as it is.
    token = models.CharField(max_length=24, default=new_token, unique=True, editable=False)
    open = models.BooleanField(default=False)
    task = models.CharField(max_length=10, choices=Kind, default=Kind.SURVEY)
    per_person = models.PositiveIntegerField(default=50)
    consent = models.TextField(blank=True)
    id_parameter = models.CharField(max_length=NAME_LENGTH, default="PROLIFIC_PID")
    require_id = models.BooleanField(default=False)
    completion_code = models.CharField(max_length=NAME_LENGTH, blank=True)
    completion_url = models.CharField(max_length=1000, blank=True)
    full_url = models.CharField(max_length=1000, blank=True)
    declined_url = models.CharField(max_length=1000, blank=True)
    joins_per_address = models.PositiveIntegerField(default=300)


class Participant(models.Model):
    """An assessor who came by the public link, and consented."""

    assessor = models.OneToOneField(Assessor, models.CASCADE, related_name="participant")
    crowd = models.ForeignKey(Crowd, models.CASCADE, related_name="participants")
    panel_id = models.CharField(max_length=NAME_LENGTH, blank=True)
    task = models.CharField(max_length=10, choices=Kind)
    consented_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)
    #: When they last asked for a question. Null once they have been screened since.
    active_at = models.DateTimeField(null=True)
    #: Their opinions fill no quota, because they were screened out.
    released = models.BooleanField(default=False)
    #: For each field that was filled in a browser which came by the id alone, that browser's key.
    guest_entries = models.JSONField(default=dict, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["crowd", "panel_id"], condition=~models.Q(panel_id=""), name="one_panel_id"
            )
        ]
        indexes = [models.Index(fields=["crowd", "active_at"], name="to_screen")]

    @property
    def erasure_code(self) -> str:
        """What someone without an id can quote to have their answers erased."""
        return "" if self.panel_id else self.assessor.name

    @staticmethod
    def of(assessor: Assessor) -> "Participant | None":
        return getattr(assessor, "participant", None)

    @staticmethod
    def attach(assessor: Assessor, participant: "Participant | None") -> None:
        """Cache the assessor's participant, so that `of` needs no query."""
        relation: Any = Assessor._meta.get_field("participant")
        relation.set_cached_value(assessor, participant)
        if participant:
            participant.assessor = assessor
