"""Units: the questions that systems are asked, with their context."""

from typing import Any
from unicodedata import normalize

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _

from evaluation.models.design import Study
from evaluation.models.messages import STEP_ROLES, check_messages
from evaluation.text import NAME_LENGTH


class UnitManager(models.Manager["Unit"]):
    def get_by_natural_key(self, slug: str, key: str) -> "Unit":
        return self.get(study__slug=slug, key=key)

    def survey_questions(self) -> models.QuerySet["Unit"]:
        """The test units that have no right answer."""
        return self.filter(role=Unit.Role.TEST, correct=None)

    def survey_checks(self) -> models.QuerySet["Unit"]:
        """Attention checks, which have `expected`, and paraphrases, which have a `group`."""
        return self.filter(role=Unit.Role.CHECK).exclude(expected="", group="")

    def retired_survey_checks(self) -> models.QuerySet["Unit"]:
        retired = self.filter(role=Unit.Role.RETIRED, retired_from__in=(Unit.Role.CHECK, ""))
        return retired.exclude(expected="", group="")


class Unit(models.Model):
    class Role(models.TextChoices):
        TEST = "test"
        PRACTICE = "practice"
        CHECK = "check"
        EXAMPLE = "example"
        DRAFT = "draft"
        REJECTED = "rejected"
        RETIRED = "retired"

    #: The texts that a system is given, in order. The reference is not one of them.
    PROMPT = ("context", "statement", "question")
    #: What says which messages come before those texts.
    EARLIER = ("history", "follows")
    #: What a reviewer decides on.
    CONTENT = (*PROMPT, "choice_question", "options", "correct", "reference")
    #: The roles of a unit that review has not let through. No system is asked about it.
    UNRELEASED = (Role.DRAFT, Role.REJECTED)

    study = models.ForeignKey(Study, models.CASCADE, related_name="units")
    key = models.CharField(max_length=NAME_LENGTH, help_text="The unit's id in files.")
    category = models.CharField(max_length=NAME_LENGTH, blank=True)
    history = models.JSONField(
        default=list, blank=True, help_text="Earlier messages, the same for every system."
    )
    follows = models.CharField(
        max_length=NAME_LENGTH, blank=True, help_text="The id of the turn before this one."
    )
    context = models.TextField(blank=True)
    statement = models.TextField(blank=True)
    question = models.TextField(blank=True)
    reference = models.TextField(blank=True, help_text="A model answer. It enters no prompt.")
    choice_question = models.TextField(blank=True)
    options = models.JSONField(default=list, blank=True, help_text='A list, as in ["Yes", "No"].')
    option_types = models.JSONField(default=list, blank=True, help_text="One for each option.")
    correct = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Counted from 1.")
    rationale = models.TextField(blank=True)
    role = models.CharField(
        max_length=10, choices=Role, default=Role.TEST, help_text="Only test units count."
    )
    # The role of a retired unit before. Empty if it was loaded as retired.
    retired_from = models.CharField(max_length=10, blank=True, editable=False)
    expected = models.CharField(max_length=NAME_LENGTH, blank=True)
    group = models.CharField(max_length=NAME_LENGTH, blank=True)
    tags = models.JSONField(default=dict, blank=True, help_text='As in {"source": "interview"}.')

    objects = UnitManager()

    #: Lets the next save reword a unit that has answers, because the lead has called it a typo.
    keeps_answers = False

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "key"], name="one_unit_for_a_key")]
        indexes = [
            models.Index(
                fields=["study", "follows"], condition=models.Q(follows__gt=""), name="later_turns"
            )
        ]

    def __str__(self) -> str:
        return self.key

    @property
    def opening(self) -> str:
        """The text by which a person would most likely know the unit in a list."""
        return self.statement or self.context or self.question or self.choice_question

    @property
    def working_role(self) -> str:
        """Its role, or the one that it takes up again if it is retired."""
        if self.role != self.Role.RETIRED:
            return self.role
        return self.retired_from or self.Role.TEST.value

    @property
    def content(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.CONTENT}

    @property
    def correct_options(self) -> set[int]:
        """The numbers of the options that are right: the key, and any other with its text."""
        if self.correct is None:
            return set()
        texts = dict(enumerate((normalize("NFC", text).strip() for text in self.options), 1))
        return {number for number, text in texts.items() if text == texts.get(self.correct)}

    @property
    def expected_points(self) -> set[int]:
        """The opinions that pass this attention check."""
        parts = [part.strip().removesuffix(".0") for part in self.expected.split("|")]
        return set(map(int, parts)) if set(parts) <= set("12345") else set()

    def natural_key(self) -> tuple[str, str]:
        return (self.study.slug, self.key)

    natural_key.dependencies = ["evaluation.study"]  # type: ignore[attr-defined]

    def check_history(self) -> None:
        self.history = self.history or []
        try:
            check_messages(self.history)
        except ValueError as error:
            raise ValidationError({"history": str(error)}) from None
        if self.follows and any(m["role"] in STEP_ROLES for m in self.history):
            cause = _(
                "can’t hold an assistant’s or a tool’s messages in a turn that follows another, "
                "where each system has its own replies"
            )
            raise ValidationError({"history": cause})

    def clean(self) -> None:
        # An emptied JSON field reaches here from the admin as None.
        self.options, self.option_types = self.options or [], self.option_types or []
        self.tags = self.tags or {}
        self.check_history()
        texts = (self.question, self.choice_question, self.context, self.statement)
        if not any(text.strip() for text in texts):
            raise ValidationError({"question": _("is empty, and so are the context and statement")})
        for field in ("options", "option_types"):
            values = getattr(self, field)
            if not isinstance(values, list) or not all(isinstance(v, str) and v for v in values):
                raise ValidationError({field: _("must be a list of texts, none of them empty")})
        if not isinstance(self.tags, dict) or not all(
            isinstance(value, str) for value in self.tags.values()
        ):
            raise ValidationError({"tags": _("must give a text for each name")})
        if self.role == self.Role.CHECK and self.expected and not self.expected_points:
            raise ValidationError({"expected": _("must be points from 1 to 5, as in 1 or 4|5")})
        count = len(self.options)
        if self.option_types and len(self.option_types) != count:
            cause = _("has %(types)s types for %(count)s options")
            types = len(self.option_types)
            raise ValidationError({"option_types": cause % {"types": types, "count": count}})
        if self.correct is not None and not 1 <= self.correct <= count:
            cause = _("names option %(key)s, but the unit has %(count)s options")
            raise ValidationError({"correct": cause % {"key": self.correct, "count": count}})
