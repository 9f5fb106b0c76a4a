"""The interface of a type of criterion."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from hashlib import sha256
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeVar

from django.utils.translation import gettext as _

from evaluation.criteria.fault_names import names_a_fault
from evaluation.models import Criterion
from evaluation.models.judgments import Value
from evaluation.text import quoted

if TYPE_CHECKING:
    import pandas as pd
    from django_stubs_ext import StrOrPromise

    from evaluation.stats.estimate import Floats

Numbers = TypeVar("Numbers", float, "Floats", "pd.Series")

#: The keys that the desk leaves to its controls.
DIGITS, LETTERS = "1234567890", "abhilmnopqvyz"
#: How files and pages write an empty list: no label, no item met, or no error.
NONE = "(none)"
_NONE_WORDS = (NONE, "none", "noneofthese", "(없음)", "없음", "해당없음")


class ControlChoice(NamedTuple):
    """A value that the desk offers."""

    #: As `entry` gives it.
    value: str
    label: str
    #: The key that chooses it, unless it is typed.
    key: str = ""
    #: Its number on a scale. A choice without one goes by its label.
    point: str = ""


class PlacedError(str):
    """The name of an intended error, with its place in the stored text."""

    start: int
    end: int


class Expectation(NamedTuple):
    """What a lead intends for a practice or check answer."""

    #: The alternatives, as a page says them.
    words: tuple[str, ...]
    is_met: Callable[[Value], bool]


class CriterionType(ABC):
    """How one criterion's ratings are read, written, asked for and scored.

    A value is a number among `values`, or else a list. Files have it as `write` gives it, pages as
    `say` does, and the desk's script as `entry` does.
    """

    #: What the pages call it.
    title: ClassVar["StrOrPromise"]
    #: The study file's keys that it has, besides those of every type.
    settings: ClassVar[tuple[str, ...]] = ()
    #: The level of measurement, which selects the statistics of agreement.
    level: ClassVar[Literal["ordinal", "nominal", "interval"]]
    #: What holds unless the criterion says `better`.
    usually_better: ClassVar[str] = Criterion.Better.HIGHER
    #: Whether it is asked once for each item of a unit's rubric.
    has_parts: ClassVar[bool] = False
    #: Whether a value is a list, which is stored as `data`.
    has_lists: ClassVar[bool] = False
    has_score: ClassVar[bool] = True
    #: What no score can pass, unless there is no such number. No system's score is below 0.
    highest_score: ClassVar[float | None] = 100

    def __init__(self, criterion: Criterion) -> None:
        self.criterion = criterion

    @property
    def values(self) -> Sequence[float]:
        """The numbers that can be stored, if any. The first scores 0, and the last 100."""
        return ()

    @property
    def is_lower_better(self) -> bool:
        return (self.criterion.better or self.usually_better) == Criterion.Better.LOWER

    @property
    def lacks_direction(self) -> bool:
        """Whether higher counts as better only by default, and against what its name suggests."""
        criterion = self.criterion
        is_assumed = self.has_score and not criterion.better and not self.is_lower_better
        return is_assumed and any(map(names_a_fault, (criterion.name, criterion.title)))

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
    def read(self, text: str) -> Value | None:
        """The value that a person's text stands for, if it is one of this criterion's."""

    @abstractmethod
    def write(self, value: Any) -> float | str:
        """A stored value as files have it, the same in every language."""

    def say(self, value: Any) -> str:
        """A stored value in the page's language."""
        return str(self.write(value))

    def entry(self, value: Any) -> str:
        """A stored value as the desk's field holds it."""
        return str(self.write(value))

    @property
    def signature(self) -> str:
        """Goes into a field's name, so that an old page can't rate once the values have changed."""
        return self.criterion.type

    def clean_settings(self) -> None:
        """Put the criterion's settings in their stored form, or raise ValidationError."""
        return

    def parse(self, text: str) -> Value:
        """Read a file's cell, or raise ValueError with what is allowed."""
        if (value := self.read(text)) is None:
            raise ValueError(self.refusal(text))
        return value

    def refusal(self, text: str) -> str:
        """Say that the text is no value, and what is."""
        cause = _("%(text)s is not a value of %(criterion)s, which takes %(values)s")
        name = quoted(self.criterion.name)
        return cause % {"text": quoted(text), "criterion": name, "values": self.summary}

    def parse_entry(self, text: str) -> Value | None:
        """Read what a page sent, which must be a value exactly as `entry` gives it."""
        value = self.read(text)
        return value if value is not None and self.entry(value) == text else None

    def expectation(self, words: Sequence[str], part: str) -> Expectation | None:
        """What these words of an `expected` intend, or None if they are not this criterion's."""
        if not (values := [v for word in words if (v := self.read(word)) is not None]):
            return None
        return Expectation(tuple(dict.fromkeys(map(self.say, sorted(values)))), values.__contains__)

    def fits(self, word: str) -> bool:
        """Whether it can be one of the words of an `expected`."""
        return self.expectation([word], "") is not None

    def number(self, value: Any) -> float:
        """The number that `score` takes for a stored value."""
        return float(value)

    def score(self, values: Numbers) -> Numbers:
        """Convert stored numbers, or means of them, to scores."""
        return self.score_gap(values - self.values[0])

    def score_gap(self, gaps: Numbers) -> Numbers:
        """Convert differences between stored numbers to differences between scores."""
        return 100 * gaps / (self.values[-1] - self.values[0])


def folded(word: str) -> str:
    """A label without what people vary as they type it: letter case, spaces and underscores."""
    return "".join(word.casefold().replace("_", " ").split())


def is_none(word: str) -> bool:
    return folded(word) in _NONE_WORDS


def digest(*texts: object) -> str:
    """A short name for these texts, for a field that must not outlive them."""
    return sha256(repr(texts).encode()).hexdigest()[:8]
