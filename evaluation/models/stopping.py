"""The one question that a study stops at, and the looks that have been taken to answer it."""

from django.db import models
from django.db.models import QuerySet
from django.utils import timezone

from evaluation.models.answers import Answer
from evaluation.models.crowd import Crowd
from evaluation.models.design import Criterion, Pairwise, Setup, Study, System
from evaluation.models.number_field import NumberField
from evaluation.models.units import Unit
from evaluation.models.work import Assessor, Kind

#: What the study file calls the votes, and what it does if a criterion has taken that name.
VOTES, VOTES_APART = "preference", "preference (votes)"


class Stopping(models.Model):
    """The plan for stopping early. A study without this row rates everything."""

    class Question(models.TextChoices):
        BEST = "best"
        BASELINE = "baseline"

    study = models.OneToOneField(Study, models.CASCADE)
    question = models.CharField(max_length=10, choices=Question, default=Question.BEST)
    baseline = models.ForeignKey(System, models.RESTRICT, null=True, blank=True, related_name="+")
    # These three may be left to the defaults, until the first look writes them down.
    criterion = models.ForeignKey(
        Criterion, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    on_votes = models.BooleanField(default=False)
    setup = models.ForeignKey(Setup, models.SET_NULL, null=True, blank=True, related_name="+")
    margin = NumberField(default=0)
    #: The lead has gone on to have all rated. The looks and their verdicts stand.
    rate_everything = models.BooleanField(default=False)
    #: The keys of the planned units in their seeded order, a conversation by its first turn.
    units = models.JSONField(default=list, editable=False)

    @classmethod
    def of(cls, study: Study) -> "Stopping | None":
        found = cls.objects.filter(study=study).first()
        if found:
            found.study = study
        return found

    @property
    def is_fixed(self) -> bool:
        """Whether the plan can no longer change. Looks at identical answers alone don't fix it."""
        return self.looks.filter(assessors__isnull=False).exists()

    @property
    def kind(self) -> str:
        """The kind of task whose judgments answer the question."""
        if self.on_votes or self.criterion_id:
            return Kind.COMPARE.value if self.on_votes else Kind.RATE.value
        only_votes = self._pairwise() and not self.asks_for_ratings()
        return Kind.COMPARE.value if only_votes else Kind.RATE.value

    def asks_for_ratings(self) -> bool:
        """Whether the study does. It doesn't if its only assessors are a crowd that compares."""
        crowd = Crowd.objects.filter(study=self.study, task=Kind.COMPARE)
        has_raters = not crowd.exists() or self.study.assessors.team().exists()
        return has_raters and self.study.assessors_per_unit > 0

    def criterion_in_use(self) -> Criterion | None:
        """None for the votes."""
        return self.criterion or self.study.criteria.first() if self.kind == Kind.RATE else None

    def setup_in_use(self) -> Setup | None:
        setups = self.study.setups.filter(format=Setup.Format.OPEN)
        if self.kind == Kind.RATE:
            return self.setup or setups.filter(rated=True).first()
        pairwise = self._pairwise()
        return self.setup or (pairwise and pairwise.setup) or setups.first()

    def answers(self) -> QuerySet[Answer]:
        """The answers that the question is about."""
        answers = Answer.objects.filter(
            unit__study=self.study, unit__role=Unit.Role.TEST, setup=self.setup_in_use()
        )
        pairwise = self._pairwise() if self.kind == Kind.COMPARE else None
        if pairwise and (systems := list(pairwise.systems.all())):
            return answers.filter(system__in=systems)
        return answers

    def planned_systems(self) -> set[System]:
        """Those that the looks compare. Empty before the first."""
        findings = LookFinding.objects.filter(look__stopping=self, look__number=1)
        pairs = findings.select_related("system_a", "system_b")
        return {system for pair in pairs for system in (pair.system_a, pair.system_b)}

    def _pairwise(self) -> Pairwise | None:
        return Pairwise.objects.filter(study=self.study).first()


class Look(models.Model):
    """One reading of the first units. It is taken once, and never changes."""

    stopping = models.ForeignKey(Stopping, models.CASCADE, related_name="looks")
    number = models.PositiveSmallIntegerField()
    #: How many of the planned units it used: those that were due, less the retired ones.
    units = models.PositiveIntegerField()
    #: The chance of a wrong verdict that it allowed each pair.
    level = models.FloatField()
    taken_at = models.DateTimeField(default=timezone.now)
    #: Whose judgments it counted, and the keys of the due units that were retired by then.
    assessors = models.ManyToManyField(Assessor, related_name="+")
    retired = models.JSONField(default=list)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["stopping", "number"], name="one_look")]


class LookFinding(models.Model):
    """What a look found of a pair that was open until then. A baseline is always system b."""

    look = models.ForeignKey(Look, models.CASCADE, related_name="findings")
    system_a = models.ForeignKey(System, models.RESTRICT, related_name="+")
    system_b = models.ForeignKey(System, models.RESTRICT, related_name="+")
    #: How many of the look's units have a score for both.
    shared_units = models.PositiveIntegerField()
    #: a less b, in points of the score, whichever way is better.
    difference = models.FloatField(null=True)
    low = models.FloatField(null=True)
    high = models.FloatField(null=True)
    #: One of `stats.look_plan.Verdict`.
    verdict = models.CharField(max_length=10)

    class Meta:
        ordering = ["id"]
