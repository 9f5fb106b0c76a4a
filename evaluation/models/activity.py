"""A study's log of who did what."""

from django.db import models
from django.utils import timezone

from evaluation.models.design import Study
from evaluation.text import NAME_LENGTH

#: Who did it, where nobody was signed in.
BY_COMMAND = "command line"
BY_UPGRADE = "upgrade"


class Activity(models.Model):
    """A line in a study's log. It is written in the same transaction as what it records."""

    class Action(models.TextChoices):
        CREATE = "create"
        COPY = "copy"
        ROUND = "round"
        DELETE = "delete"
        DESIGN = "design"
        LOAD = "load"
        EDIT = "edit"
        PASTE = "paste"
        READ = "read"
        REMOVE = "remove"
        GENERATE = "generate"
        SET_ASIDE = "set_aside"
        DRAFT = "draft"
        JUDGE = "judge"
        INVITE = "invite"
        REVOKE = "revoke"
        RELEASE = "release"
        EXCLUDE = "exclude"
        INCLUDE = "include"
        EXPORT = "export"
        WITHDRAW = "withdraw"

    # Null for the one line that a deleted study leaves behind.
    study = models.ForeignKey(Study, models.CASCADE, null=True, related_name="activities")
    at = models.DateTimeField(default=timezone.now)
    by = models.CharField(max_length=NAME_LENGTH)
    action = models.CharField(max_length=20, choices=Action)
    subject = models.TextField(blank=True)
    details = models.JSONField(default=dict, blank=True)

    class Meta:
        verbose_name_plural = "activities"

    @classmethod
    def log(
        cls, study: Study | None, action: Action, subject: str = "", *, by: str, **details: object
    ) -> None:
        cls.objects.create(study=study, action=action, subject=subject, by=by, details=details)
