"""A survey's design, and what it is weighted to."""

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext as _

from evaluation.models.design import NamedModel, Study
from evaluation.models.units import Unit
from evaluation.text import NAME_LENGTH

#: From strongly disagree to strongly agree.
POINTS = range(1, 6)


def point_names() -> list[str]:
    return [_("Strongly disagree"), _("Disagree"), _("Neutral"), _("Agree"), _("Strongly agree")]


class Weighting(models.TextChoices):
    NONE = "none"
    STRATA = "strata"
    FULL = "full"


class Survey(models.Model):
    """How opinions are gathered and screened. Without this row, loaded ones get the defaults."""

    study = models.OneToOneField(Study, models.CASCADE)
    #: The attributes that are crossed, as in age+gender.
    strata = models.CharField(max_length=NAME_LENGTH, blank=True)
    per_stratum = models.PositiveIntegerField(default=20)
    check_rate = models.FloatField(default=0.15)
    ask_understanding = models.BooleanField(default=True)
    failed_from = models.PositiveSmallIntegerField(default=1)
    inconsistent_from = models.PositiveSmallIntegerField(default=3)
    least_attention = models.PositiveSmallIntegerField(default=1)
    least_paraphrases = models.PositiveSmallIntegerField(default=3)

    @classmethod
    def of(cls, study: Study) -> "Survey":
        return cls.objects.filter(study=study).first() or cls(study=study)


class Background(NamedModel):
    """A question about the participant. Its answer becomes the attribute of this name."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="background")
    question = models.TextField(blank=True)
    levels = models.JSONField(default=list, blank=True)
    #: What participants read for a level, where that differs from it.
    labels = models.JSONField(default=dict, blank=True)


class PopulationShare(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="population")
    attribute = models.CharField(max_length=NAME_LENGTH)
    level = models.CharField(max_length=NAME_LENGTH)
    share = models.FloatField()

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["study", "attribute", "level"], name="one_share"),
            models.CheckConstraint(condition=Q(share__range=(0, 1)), name="share_is_a_share"),
        ]


class Distribution(models.Model):
    """A question's result in a survey that was run elsewhere."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="distributions", db_index=False)
    weighting = models.CharField(max_length=6, choices=Weighting, default=Weighting.NONE)
    #: One for each point. They add up to 1.
    shares = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["unit", "weighting"], name="one_distribution")
        ]
