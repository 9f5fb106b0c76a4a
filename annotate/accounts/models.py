from django.contrib.auth.models import AbstractUser
from django.db import models
from django.db.models import Q
from django.utils import timezone

from evaluation.models import Assessor, Study
from evaluation.models.design import Named


class User(AbstractUser):
    """Someone who signs in with a password. Assessors never do."""


class Lead(Named):
    study = models.ForeignKey(Study, models.CASCADE, related_name="leads")


class Link(models.Model):
    """A private link. Only its hash is stored, so a copy of the database opens no desk."""

    digest = models.CharField(max_length=64, unique=True)
    assessor = models.ForeignKey(Assessor, models.CASCADE, null=True, related_name="links")
    lead = models.ForeignKey(Lead, models.CASCADE, null=True, related_name="links")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(assessor=None) ^ Q(lead=None), name="link_has_a_role"
            ),
        ]

    def __str__(self) -> str:
        return f"link of {self.assessor or self.lead}"
