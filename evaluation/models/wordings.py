"""The words in which people were asked, where a study has since changed them."""

from django.db import models
from django.db.models import Max

from evaluation.models.design import Criterion, Study
from evaluation.models.survey import Background
from evaluation.text import gettext_noop

#: What a study asks of a pair if it has no question of its own.
USUAL_QUESTION = gettext_noop("Which answer is better?")


class Wording(models.Model):
    """An earlier wording of a question. The current one is in the design, and is never stored."""

    class Kind(models.TextChoices):
        RATING = "rating"
        PREFERENCE = "preference"
        OPINION = "opinion"
        REVIEW = "review"
        BACKGROUND = "background"

    study = models.ForeignKey(Study, models.CASCADE, related_name="wordings")
    kind = models.CharField(max_length=10, choices=Kind)
    criterion = models.ForeignKey(Criterion, models.CASCADE, null=True, related_name="wordings")
    background = models.ForeignKey(Background, models.CASCADE, null=True, related_name="wordings")
    #: Its place among the question's wordings that were answered. Null while nobody has.
    number = models.PositiveIntegerField(null=True)
    #: Its place among those that a page may still show, as the page's field names give it.
    edition = models.PositiveIntegerField(null=True)
    question = models.TextField(blank=True)
    labels = models.JSONField(default=dict, blank=True)
    guidelines = models.TextField(blank=True)
    #: A bundle doesn't say.
    replaced_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.name or self.kind} {self.number or ''}".strip()

    @property
    def name(self) -> str:
        return str(self.criterion or self.background or "")

    def earlier(self) -> models.QuerySet["Wording"]:
        """The stored wordings of the same question."""
        return Wording.objects.filter(
            study=self.study_id,
            kind=self.kind,
            criterion=self.criterion_id,
            background=self.background_id,
        )

    def next(self, counter: str) -> int:
        """The `number` or the `edition` of the question's current wording."""
        return (self.earlier().aggregate(last=Max(counter))["last"] or 0) + 1

    def asks_the_same(self, other: "Wording") -> bool:
        """Whether they differ at most in their guidelines, and in white space."""
        return self.question.split() == other.question.split() and _words(self) == _words(other)

    def reads_the_same(self, other: "Wording") -> bool:
        return self.asks_the_same(other) and self.guidelines.split() == other.guidelines.split()


def _words(wording: Wording) -> dict[str, list[str]]:
    return {point: label.split() for point, label in wording.labels.items() if label.strip()}
