"""A criterion that gives an answer one of its `choices`, or with `multiple` any of them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, repeat

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evaluation.criteria.base import (
    DIGITS,
    LETTERS,
    NONE,
    ControlChoice,
    CriterionType,
    Expectation,
    digest,
    folded,
    is_none,
)
from evaluation.models import Rating
from evaluation.tables import nested
from evaluation.text import listed, quoted

MOST_CHOICES = 100
SEPARATOR = "|"
_OTHER_SEPARATORS = re.compile(r"[;,\n]")
_ZEROS = re.compile(r"(?<=\d)\.0+$")


class Labels(CriterionType):
    """A value is a sorted list of labels. It has no score."""

    title = gettext_lazy("Labels")
    settings = ("choices", "multiple")
    level = "nominal"
    has_lists = True
    has_score = False

    @property
    def summary(self) -> str:
        words = _("any of %s") if self.criterion.multiple else _("one of %s")
        return words % listed(self.criterion.choices)

    @property
    def signature(self) -> str:
        return digest(self.criterion.multiple, *sorted(self.criterion.choices))

    @property
    def control(self) -> str:
        return "toggles" if self.criterion.multiple else "buttons"

    def choices(self) -> list[ControlChoice]:
        keys = chain(DIGITS, LETTERS, repeat(""))
        return [ControlChoice(label, label, next(keys)) for label in self.criterion.choices]

    def read(self, text: str) -> list[str] | None:
        known = by_spelling(tuple(self.criterion.choices))

        def find(word: str) -> str:
            # pandas writes 1 as 1.0 in a column with gaps.
            return known.get(folded(word)) or known.get(folded(_ZEROS.sub("", word)), "")

        if label := find(text):
            return [label]
        if self.criterion.multiple and (is_none(text) or nested.parse(text) == []):
            return []
        labels = {find(word) for word in _words(text) if word.strip()}
        is_allowed = len(labels) == 1 or (labels and self.criterion.multiple)
        return sorted(labels) if is_allowed and all(labels) else None

    def write(self, value: list[str]) -> str:
        return SEPARATOR.join(self._in_order(value)) or NONE

    def say(self, value: list[str]) -> str:
        return ", ".join(self._in_order(value)) or _("None of these")

    def _in_order(self, labels: list[str]) -> list[str]:
        return [label for label in self.criterion.choices if label in labels]

    def parse_entry(self, text: str) -> list[str] | None:
        """The labels may come in any order, since the study's may have changed."""
        value = self.read(text)
        is_exact = value is not None and sorted(text.split(SEPARATOR)) == (value or [NONE])
        return value if is_exact else None

    def expectation(self, words: Sequence[str], part: str) -> Expectation | None:
        """With `multiple`, the words are all the labels that apply, and not alternatives."""
        together = [SEPARATOR.join(words)] if self.criterion.multiple else words
        return super().expectation(together, part)

    def clean_settings(self) -> None:
        check_choices(choices := self.criterion.choices)
        if len(choices) < (1 if self.criterion.multiple else 2):
            raise ValidationError({"choices": _("needs the labels to choose from")})


def _words(text: str) -> list[str]:
    if isinstance(entries := nested.parse(text), list):
        return [str(entry) for entry in entries]
    return text.split(SEPARATOR) if SEPARATOR in text else _OTHER_SEPARATORS.split(text)


@lru_cache
def by_spelling(labels: Iterable[str]) -> dict[str, str]:
    return {folded(label): label for label in labels}


def check_choices(labels: Sequence[str], field: str = "choices") -> None:
    """Raise ValidationError unless files and pages can tell these labels apart."""
    if len(labels) > MOST_CHOICES:
        raise ValidationError({field: _("has more than %s labels") % MOST_CHOICES})
    seen = set()
    for label in labels:
        if SEPARATOR in label:
            cause = _("%s holds a |, which separates labels")
        elif label in (NONE, Rating.Status.CANNOT_JUDGE) or not folded(label):
            cause = _("%s can’t be a label. Choose another word")
        elif folded(label) in seen:
            cause = _("has %s twice")
        else:
            seen.add(folded(label))
            continue
        raise ValidationError({field: cause % quoted(label)})
