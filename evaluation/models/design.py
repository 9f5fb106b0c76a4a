"""A study and all that its study file says."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import ClassVar

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models, transaction
from django.db.models import F, Q

from evaluation.db.prepared import Prepared
from evaluation.models.number_field import NumberField
from evaluation.models.usual_texts import (
    USUAL_CRITERION,
    USUAL_SETUP,
    captions,
    criterion_caption,
    setup_caption,
)
from evaluation.text import NAME_LENGTH, plain_number

MOST_SCALE_STEPS = 100


class StudyManager(models.Manager["Study"]):
    def get_by_natural_key(self, slug: str) -> "Study":
        return self.get(slug=slug)

    def after_outside_change(self) -> None:
        """Catch up after the admin or a fixture, which may have touched any study."""
        for study in self.all():
            study.ensure_defaults()
            study.invalidate_plan()


class Study(models.Model):
    slug = models.SlugField(max_length=100, unique=True, allow_unicode=True)
    title = models.CharField(max_length=NAME_LENGTH, blank=True, help_text="Assessors see this.")
    language = models.CharField(max_length=35, blank=True, help_text="Of the units, such as ko.")
    seed = models.PositiveBigIntegerField(default=1)
    guidelines = models.TextField(blank=True, help_text="Markdown that assessors can always open.")
    assessors_per_unit = models.PositiveSmallIntegerField(default=3)
    overlap = models.FloatField(
        default=1.0,
        validators=[MinValueValidator(0), MaxValueValidator(1)],
        help_text="The share of units that get that many assessors. The rest get one.",
    )
    units_to_rate = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1)],
        help_text="A budget: only so many units are judged, the first of the seeded order.",
    )
    show_reference = models.BooleanField(default=False)
    show_tags = models.JSONField(default=list, blank=True)
    show_thinking = models.BooleanField(default=False)
    headings = models.JSONField(default=dict, blank=True)
    plain_text = models.BooleanField(default=False)
    claim_minutes = models.PositiveSmallIntegerField(
        default=60,
        validators=[MinValueValidator(1)],
        help_text="How long an idle assessor keeps a unit from the others.",
    )
    mask_names = models.BooleanField(
        default=True, help_text="Hide the name where an answer names its own model or maker."
    )
    use_settled = models.BooleanField(
        default=False, help_text="In scores, a settled rating stands in for the assessors' own."
    )
    release_background = models.BooleanField(
        default=False, help_text="The release bundle holds the respondents' attributes."
    )
    paused = models.BooleanField(default=False, help_text="Assessors get no further units.")
    closed = models.BooleanField(default=False, help_text="Assessors can look, but not judge.")
    sample = models.BooleanField(default=False, help_text="Pages say that the data is made up.")
    # Rises with every change, so that a page can tell that a unit it keeps ready is out of date.
    edition = models.PositiveBigIntegerField(default=0, editable=False)
    plan_is_stale = models.BooleanField(default=True, editable=False)
    # Whether loaded ratings have been passed on to identical answers since the plan went stale.
    has_inherited = models.BooleanField(default=False, editable=False)
    # The plan keeps these two for dealing: the rank of the last job that the next look waits for,
    # and whether the looks have ended the work.
    look_rank = models.BigIntegerField(null=True, editable=False)
    is_answered = models.BooleanField(default=False, editable=False)
    previous_round = models.ForeignKey(
        "self", models.SET_NULL, null=True, editable=False, related_name="next_rounds"
    )
    round_number = models.PositiveIntegerField(default=1, editable=False)
    # The first round's title, which the later ones are named after.
    series_title = models.CharField(max_length=NAME_LENGTH, blank=True, editable=False)

    objects = StudyManager()

    class Meta:
        verbose_name_plural = "studies"
        constraints = [
            models.CheckConstraint(condition=Q(overlap__range=(0, 1)), name="overlap_is_a_share")
        ]

    def __str__(self) -> str:
        return self.slug

    def natural_key(self) -> tuple[str]:
        return (self.slug,)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Open a transaction that no other writer to this study overlaps, and reread the study.

        SQLite has no row locks, but there every transaction begins by taking the write lock.
        """
        with transaction.atomic():
            if (stored := _locked_study.first(self.pk)) is None:
                raise Study.DoesNotExist
            vars(self).update(vars(stored))
            yield

    def invalidate_plan(self) -> None:
        """Have assessors' work planned again before the next task is handed out."""
        self.plan_is_stale, self.has_inherited = True, False
        Study.objects.filter(pk=self.pk).update(
            plan_is_stale=True, has_inherited=False, edition=F("edition") + 1
        )

    def ensure_defaults(self) -> None:
        """Give a bare study its criterion and setup, and drop them, if unused, once it has more."""
        self.drop_unused_defaults(
            criterion=self.criteria.filter(is_default=False).exists(),
            setup=self.setups.filter(is_default=False).exists(),
        )
        if not self.criteria.exists():
            self.criteria.create(name=USUAL_CRITERION, is_default=True)
        if not self.setups.exists():
            self.setups.create(name=USUAL_SETUP, is_default=True)

    def drop_unused_defaults(self, *, criterion: bool, setup: bool) -> None:
        if criterion:
            criteria = self.criteria.filter(is_default=True)
            for default in (each for each in criteria if not each.ratings.exists()):
                is_asked = any(default.name in judge.criteria for judge in self.judges.all())
                is_ordered = any(judge.is_running for judge in self.judges.all())
                if not (is_asked or is_ordered or default.judge_ratings.exists()):
                    default.delete()
        if setup:
            setups = self.setups.filter(is_default=True, pairwise=None)
            for unused in (each for each in setups if not each.answers.exists()):
                # A run has no answer to show before its first reply.
                is_ordered = any(run.needs(unused) for run in self.runs.unended())
                if not is_ordered and not unused.calls.exclude(run="").exists():
                    unused.delete()


_locked_study = Prepared(lambda pk: Study.objects.select_for_update(no_key=True).filter(pk=pk))


class NamedModel(models.Model):
    """Something that a study knows by its name."""

    name = models.CharField(max_length=NAME_LENGTH)

    class Meta:
        abstract = True
        ordering = ["id"]
        constraints: ClassVar[list[models.BaseConstraint]] = [
            models.UniqueConstraint(fields=["study", "name"], name="one_%(class)s_for_a_name")
        ]

    def __str__(self) -> str:
        return self.name


class CriterionManager(models.Manager["Criterion"]):
    def get_by_natural_key(self, slug: str, name: str) -> "Criterion":
        return self.get(study__slug=slug, name=name)


class Criterion(NamedModel):
    """What answers are rated on. `evaluation.criteria` knows what its type means."""

    class Better(models.TextChoices):
        HIGHER = "higher"
        LOWER = "lower"

    USUAL_TYPE = "scale"

    study = models.ForeignKey(Study, models.CASCADE, related_name="criteria")
    type = models.CharField(max_length=20, default=USUAL_TYPE)
    title = models.CharField(max_length=NAME_LENGTH, blank=True)
    description = models.TextField(blank=True)
    # Empty until somebody says, and then its type knows which is usual.
    better = models.CharField(max_length=6, choices=Better, blank=True)
    # Each of the rest is for some types only.
    min = NumberField(default=1)
    max = NumberField(default=5)
    step = NumberField(default=1)
    labels = models.JSONField(default=dict, blank=True)
    choices = models.JSONField(default=list, blank=True)
    multiple = models.BooleanField(default=False)
    severities = models.JSONField(default=dict, blank=True)
    exceptions = models.JSONField(default=list, blank=True)
    is_default = models.BooleanField(default=False, editable=False)

    objects = CriterionManager()

    class Meta(NamedModel.Meta):
        verbose_name_plural = "criteria"
        constraints = [
            *NamedModel.Meta.constraints,
            models.CheckConstraint(
                # Half a step more, since binary fractions don't add up exactly.
                condition=Q(
                    max__gt=F("min"), max__lt=F("min") + F("step") * (MOST_SCALE_STEPS + 0.5)
                ),
                name="scale_rises",
                violation_error_message=(
                    f"max must be above min, by at most {MOST_SCALE_STEPS} steps"
                ),
            ),
        ]

    def natural_key(self) -> tuple[str, str]:
        return (self.study.slug, self.name)

    natural_key.dependencies = ["evaluation.study"]  # type: ignore[attr-defined]

    @property
    def caption(self) -> str:
        """What pages call it. Files go by its name."""
        if self.title or self.type != self.USUAL_TYPE:
            return self.title or self.name
        return criterion_caption(self.name)

    @property
    def captions(self) -> tuple[str, ...]:
        """Its caption in every language."""
        is_own = self.title or self.type != self.USUAL_TYPE
        return (self.caption,) if is_own else captions(criterion_caption, self.name)

    @property
    def points(self) -> tuple[float, ...]:
        return _points(self.min, self.max, self.step)


@lru_cache
def _points(low: float, high: float, step: float) -> tuple[float, ...]:
    return tuple(plain_number(low + n * step) for n in range(round((high - low) / step) + 1))


class Endpoint(models.Model):
    """An address and the name of the variable that holds its key. Never the key itself."""

    name = models.CharField(max_length=NAME_LENGTH, blank=True)
    base_url = models.CharField(max_length=500)
    key_env = models.CharField(max_length=NAME_LENGTH, blank=True)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["base_url", "key_env"], name="one_endpoint")]

    def __str__(self) -> str:
        place = f"{self.base_url} ({self.key_env})" if self.key_env else self.base_url
        return self.name or place


class System(NamedModel):
    study = models.ForeignKey(Study, models.CASCADE, related_name="systems")
    model = models.CharField(max_length=NAME_LENGTH, blank=True)
    endpoint = models.ForeignKey(Endpoint, models.PROTECT, null=True, blank=True)
    parameters = models.JSONField(default=dict, blank=True)
    omit = models.JSONField(default=list, blank=True)
    aliases = models.JSONField(default=list, blank=True)
    # The plan turns it off once the looks need no more judgments of this system.
    is_dealt = models.BooleanField(default=True, editable=False)
    # Whether its answers came from the round before.
    is_kept = models.BooleanField(default=False, editable=False)

    @property
    def model_id(self) -> str:
        return self.model or self.name


class Setup(NamedModel):
    class Format(models.TextChoices):
        OPEN = "open"
        CHOICE = "choice"
        AGREE = "agree"

    #: The fields that shape its prompts.
    PROMPT = (
        *("instructions", "system_prompt", "template"),
        *("shots", "reasoning", "shuffle", "country"),
    )

    study = models.ForeignKey(Study, models.CASCADE, related_name="setups")
    format = models.CharField(max_length=10, choices=Format, default=Format.OPEN)
    trials = models.PositiveSmallIntegerField(default=1)
    temperature = models.FloatField(null=True, blank=True)
    max_tokens = models.PositiveIntegerField(null=True, blank=True)
    instructions = models.JSONField(default=list, blank=True)
    system_prompt = models.TextField(blank=True)
    template = models.TextField(blank=True)
    shots = models.PositiveSmallIntegerField(default=0)
    reasoning = models.BooleanField(default=False)
    # For an open setup.
    rated = models.BooleanField(default=True)
    # For a choice setup.
    shuffle = models.BooleanField(default=True)
    pass_mark = models.FloatField(null=True, blank=True)
    # For an agree setup: ask how someone from this country would answer.
    country = models.CharField(max_length=NAME_LENGTH, blank=True)
    # Whether it came from the round before.
    is_kept = models.BooleanField(default=False, editable=False)
    is_default = models.BooleanField(default=False, editable=False)

    @property
    def caption(self) -> str:
        """What pages call it. Files go by its name."""
        return setup_caption(self.name)

    @property
    def is_choice(self) -> bool:
        return self.format == self.Format.CHOICE


class Reader(models.Model):
    """The model that reads the choices which the rules can't."""

    study = models.OneToOneField(Study, models.CASCADE)
    model = models.CharField(max_length=NAME_LENGTH, blank=True)
    endpoint = models.ForeignKey(Endpoint, models.PROTECT, null=True, blank=True)


class Pairwise(models.Model):
    """How answers are compared. A study without this row asks for no comparisons."""

    study = models.OneToOneField(Study, models.CASCADE)
    assessors_per_pair = models.PositiveSmallIntegerField(default=3)
    pairs_per_unit = models.PositiveSmallIntegerField(null=True, blank=True)
    setup = models.ForeignKey(Setup, models.RESTRICT, null=True, blank=True)
    systems = models.ManyToManyField(System, blank=True)
    question = models.TextField(blank=True)
