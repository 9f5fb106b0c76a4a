"""The interface of a type of criterion."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Literal, NamedTuple, TypeVar

from django.utils.translation import gettext as _

from evaluation.models import Criterion
from evaluation.text import quoted

if TYPE_CHECKING:
    import pandas as pd
    from django_stubs_ext import StrOrPromise

    from evaluation.stats.estimate import Floats

Numbers = TypeVar("Numbers", float, "Floats", "pd.Series")


class ControlChoice(NamedTuple):
    """A value that the desk offers."""

    #: As `write` gives it.
    value: str
    label: str
    #: The key that chooses it, unless it is typed.
    key: str = ""
    #: Its number on a scale. A choice without one goes by its label.
    point: str = ""


class CriterionType(ABC):
    """How one criterion's ratings are read, written, asked for and scored.

    A rating is stored as one of `values`. Files, pages and the desk's script have it as `write`
    gives it.
    """

    #: What the pages call it.
    title: ClassVar["StrOrPromise"]
    #: The study file's keys that it has, besides `type` and `description`.
    settings: ClassVar[tuple[str, ...]] = ()
    #: The level of measurement, which selects the statistics of agreement.
    level: ClassVar[Literal["ordinal", "nominal"]]

    def __init__(self, criterion: Criterion) -> None:
        self.criterion = criterion

    @property
    @abstractmethod
    def values(self) -> range:
        """The numbers that can be stored. The first scores 0, and the last 100."""

    @property
    @abstractmethod
    def summary(self) -> str:
        """The values in a few words, such as "1 to 5"."""

    @property
    @abstractmethod
    def control(self) -> str:
        """The name of its template in desk/controls/, and of its script in static/controls/."""

    @abstractmethod
    def choices(self) -> Sequence[ControlChoice]:
        """What the control offers, in its order."""

    @abstractmethod
    def read(self, text: str) -> int | None:
        """The number that a person's text stands for, if any. It may be outside `values`."""

    @abstractmethod
    def write(self, value: int) -> int | str:
        """A stored value as files and pages have it."""

    @property
    def signature(self) -> str:
        """Goes into a field's name, so that an old page can't rate once the values have changed."""
        return self.criterion.type

    def clean_settings(self) -> None:
        """Put the criterion's settings in their stored form, or raise ValidationError."""
        return

    def parse(self, text: str) -> int:
        """Read a file's cell, or raise ValueError with what is allowed."""
        if (value := self.read(text)) is None or value not in self.values:
            raise ValueError(self.refusal(text))
        return value

    def refusal(self, text: str) -> str:
        """Say that the text is no value, and what is."""
        cause = _("%(text)s is not on the scale of %(criterion)s, %(values)s")
        name = quoted(self.criterion.name)
        return cause % {"text": quoted(text), "criterion": name, "values": self.summary}

    def parse_entry(self, text: str) -> int | None:
        """Read what a page sent, which must be a value exactly as it is written."""
        value = self.read(text)
        is_valid = value is not None and value in self.values and str(self.write(value)) == text
        return value if is_valid else None

    def score(self, values: Numbers) -> Numbers:
        """Convert stored values, or means of them, to 0-100."""
        return self.score_gap(values - self.values[0])

    def score_gap(self, gaps: Numbers) -> Numbers:
        """Convert differences between stored values to points of 0-100."""
        return 100 * gaps / (self.values[-1] - self.values[0])
