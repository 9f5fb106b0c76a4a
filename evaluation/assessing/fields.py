"""The fields of an item on the desk: their names, their values, and storing them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from django.utils import timezone

from evaluation.assessing.blinding import BlindControl
from evaluation.assessing.wording_editions import ending_of
from evaluation.criteria.base import NONE
from evaluation.criteria.labels import SEPARATOR
from evaluation.db.prepared import insert
from evaluation.models import Assessor, Criterion, Item, RubricItem, Task, Unit, Wording
from evaluation.models.judgments import Judgment

CANNOT_JUDGE = "cannot_judge"
SKIP, FLAG = "skip", "flag"

J = TypeVar("J", bound=Judgment)


@dataclass
class Decision(ABC, Generic[J]):
    """A required field, whose value is stored as a judgment."""

    wording_kind: ClassVar[Wording.Kind]

    item: Item
    #: One for each thing that the item stands for, and None where it isn't judged yet.
    judgments: list[J | None]
    #: The edition of the question's current wording.
    edition: int = 1
    criterion: Criterion | None = None
    rubric_item: RubricItem | None = None

    @property
    def signature(self) -> str:
        """What sets its name apart from the item's other decisions, and from an old page's."""
        return ""

    def name_in(self, edition: int) -> str:
        return f"j-{self.item.token}{self.signature}{ending_of(edition)}"

    @property
    def name(self) -> str:
        return self.name_in(self.edition)

    @property
    def value(self) -> str:
        first = next(iter(self.judgments), None)
        return self.value_of(first) if first and all(self.judgments) else ""

    def normalize(self, value: str) -> str:
        """The form in which `value` would give this value once it is stored."""
        return value

    def store(self, task: Task, value: str, wording: Wording | None, seconds: float | None) -> None:
        """Insert the judgments, or revise those that exist."""
        status = value if value == CANNOT_JUDGE else Judgment.Status.RATED
        given = {"status": status, "given_at": timezone.now(), "wording": wording}
        first = {"assessor_id": task.assessor_id, "comment": self.item.comment, "seconds": seconds}
        for place, stored in enumerate(self.judgments):
            columns = given | self.columns(task, value, place)
            if stored:
                stored.revise(origin=Judgment.Origin.DESK, **columns)
            else:
                self.judgments[place] = insert(self.new_judgment(task, place, **columns, **first))

    @abstractmethod
    def control(self, assessor: Assessor, unit: Unit) -> BlindControl: ...

    @abstractmethod
    def accepts(self, value: str) -> bool: ...

    @abstractmethod
    def value_of(self, judgment: J) -> str:
        """The judgment's value, as the page writes it."""

    @abstractmethod
    def columns(self, task: Task, value: str, place: int) -> dict[str, Any]:
        """The columns in which the judgment at this place in `judgments` holds this value."""

    @abstractmethod
    def new_judgment(self, task: Task, place: int, **columns: Any) -> J:
        """An unsaved judgment for this place in `judgments`."""


@dataclass
class Remark:
    """An item's optional field, which may be filled before its decisions: by default a comment."""

    #: Whether two pages' values are joined. Otherwise they conflict.
    is_joined: ClassVar[bool] = True

    item: Item

    @property
    def name(self) -> str:
        return f"c-{self.item.token}"

    @property
    def value(self) -> str:
        return self.item.comment

    def accepts(self, value: str) -> bool:
        return True

    def store(self, value: str, judgments: list[Judgment]) -> None:
        """Store it in the item and its judgments. A loaded one keeps its file's comment."""
        for judgment in judgments:
            if judgment.origin == Judgment.Origin.DESK or judgment.comment in ("", self.value):
                judgment.revise(origin=judgment.origin, comment=value)
        self.item.comment = value
        self.item.save(update_fields=["comment"])


@dataclass
class ItemForm:
    """An item with its fields."""

    item: Item
    #: The ids of the answers that it shows.
    answers: list[int]
    decisions: list[Decision]
    remark: Remark

    @property
    def is_complete(self) -> bool:
        return all(all(decision.judgments) for decision in self.decisions)

    @property
    def judgments(self) -> list[Judgment]:
        return [j for decision in self.decisions for j in decision.judgments if j]


def posted_value(values: Sequence[str], *, was: str) -> str:
    """One value for all that a plain form sent under a decision's name, such as ticked labels.

    A stored "Cannot judge" or "None of these" that was left ticked gives way to anything new.
    """
    given = [value for value in values if value]
    if len(given) > 1 and was in (CANNOT_JUDGE, NONE):
        given = [value for value in given if value != was]
    return CANNOT_JUDGE if CANNOT_JUDGE in given else SEPARATOR.join(given)


def normalize_value(value: str) -> str:
    """Trim a value and unify its line ends, which a form and a script send differently."""
    return value.replace("\r\n", "\n").replace("\r", "\n").strip()
