"""Systems' answers, and the calls that are under way or have failed."""

from collections.abc import Callable
from functools import partial

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.models.design import Setup, Study, System
from evaluation.models.finish_reasons import WHOLE, is_truncated
from evaluation.models.messages import STEP_ROLES, check_documents, check_messages
from evaluation.models.units import Unit
from evaluation.models.usual_texts import setup_caption

MOST_TRIALS = 10_000
REFRAINED, INVALID = "refrained", "invalid"
_ENOUGH_TO_TELL = 3

#: What assessors read with an answer's text, and what checks each.
ATTACHED: dict[str, Callable[[object], None]] = {
    "steps": partial(check_messages, roles=STEP_ROLES),
    "documents": check_documents,
}
#: How an answer came about. One that was made elsewhere may have none of it.
PROVENANCE = (
    "returned_model",
    "finish_reason",
    "prompt_tokens",
    "completion_tokens",
    "seconds",
    "created_at",
    "thinking",
    "messages",
    "parameters",
)


class Slot(models.Model):
    """The place of one answer: a unit, a system, a setup and a trial."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="%(class)ss", db_index=False)
    system = models.ForeignKey(System, models.CASCADE, related_name="%(class)ss")
    setup = models.ForeignKey(Setup, models.CASCADE, related_name="%(class)ss")
    trial = models.PositiveSmallIntegerField(default=1)

    class Meta:
        abstract = True
        constraints = [
            models.UniqueConstraint(
                fields=["unit", "system", "setup", "trial"], name="one_%(class)s_for_a_slot"
            ),
            models.CheckConstraint(condition=Q(trial__gte=1), name="%(class)s_trials_start_at_1"),
        ]

    @property
    def slot(self) -> tuple[int, int, int, int]:
        return (self.unit_id, self.system_id, self.setup_id, self.trial)

    @property
    def label(self) -> str:
        return f"{self.unit} · {self.system} · {self.setup} · {self.trial}"

    @property
    def caption(self) -> str:
        return slot_caption(self.label)


def slot_caption(label: str) -> str:
    """A slot's label, as the log stores it, with its setup in the reader's words."""
    parts = label.split(" · ")
    if len(parts) > 3:
        parts[-2] = setup_caption(parts[-2])
    return " · ".join(parts)


class Answer(Slot):
    class Method(models.TextChoices):
        RULES = "rules"
        MODEL = "model"
        PERSON = "person"
        #: A file gave the outcome, and didn't say who read it.
        FILE = "file"

    text = models.TextField(blank=True)
    # The tool calls and results that came before the text, and what the system retrieved.
    steps = models.JSONField(default=list, blank=True)
    documents = models.JSONField(default=list, blank=True)

    # For a choice: the unit's own option numbers in the order shown, as 3|1|2, if that differed.
    option_order = models.TextField(blank=True)
    # The option's number in the unit's own order, never the place where it was shown.
    outcome = models.CharField(max_length=10, blank=True)
    method = models.CharField(max_length=6, choices=Method, blank=True)
    # The rules couldn't tell. It counts as invalid until a model or a person reads it.
    undecided = models.BooleanField(default=False)

    # For practice and checks: the ratings that the lead intends, and why.
    expected = models.TextField(blank=True)
    explanation = models.TextField(blank=True)

    # The names by which the text gives its own model away. Null until it has been searched.
    own_names = models.JSONField(null=True, blank=True)
    # Whether assessors see those names. Null follows the study's mask_names.
    masked = models.BooleanField(null=True, blank=True)

    # The digest of the unit's wording that the lead kept it for, though it was asked in another.
    kept_for = models.CharField(max_length=16, blank=True)

    thinking = models.TextField(blank=True)
    messages = models.JSONField(null=True, blank=True)
    parameters = models.JSONField(null=True, blank=True)
    returned_model = models.TextField(blank=True)
    finish_reason = models.TextField(blank=True)
    prompt_tokens = models.PositiveIntegerField(null=True, blank=True)
    completion_tokens = models.PositiveIntegerField(null=True, blank=True)
    seconds = models.FloatField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta(Slot.Meta):
        # Every page of a lead's asks whether there are any of these.
        indexes = [
            models.Index(fields=["system"], condition=Q(own_names__isnull=True), name="unsearched"),
            models.Index(fields=["system"], condition=Q(undecided=True), name="undecided"),
        ]

    def __str__(self) -> str:
        return f"{self.system} on unit {self.unit}, {self.setup}, trial {self.trial}"

    def clean(self) -> None:
        self.steps, self.documents = self.steps or [], self.documents or []
        for name, check in ATTACHED.items():
            try:
                check(getattr(self, name))
            except ValueError as error:
                raise ValidationError({name: str(error)}) from None

    @property
    def is_truncated(self) -> bool:
        return is_truncated(self.finish_reason)

    @property
    def is_kept(self) -> bool:
        """Whether it came from the previous round, for the new answers to be compared with."""
        return self.system.is_kept and self.setup.is_kept and self.unit.role == Unit.Role.TEST

    def is_masked(self, *, by_default: bool) -> bool:
        return bool(self.own_names) and (by_default if self.masked is None else self.masked)


def always_reasons(system: int, setup: int) -> bool:
    """Whether each of the system's whole answers in the setup came after reasoning.

    A truncated reply that shows none is then reasoning itself, which had no opening tag.
    """
    whole = Answer.objects.filter(WHOLE, system=system, setup=setup)
    return not whole.filter(thinking="").exists() and whole.count() >= _ENOUGH_TO_TELL


class Call(Slot):
    """A run's claim on a missing answer, or the reason why the last try failed.

    Failures live here and never in Answer, so no query can show one to an assessor.
    """

    run = models.CharField(max_length=32, db_index=True)
    expires_at = models.DateTimeField()
    error = models.TextField(blank=True)

    @classmethod
    def live(cls, study: Study) -> models.QuerySet["Call"]:
        calls = cls.objects.filter(system__study=study, expires_at__gt=timezone.now())
        return calls.exclude(run="")

    @classmethod
    def refuse_while_live(cls, study: Study) -> None:
        """Raise InputError while calls are under way: a run reads the units and design once."""
        if cls.live(study).exists():
            raise InputError(_("Answers are being generated. Stop the run first, or let it end."))
