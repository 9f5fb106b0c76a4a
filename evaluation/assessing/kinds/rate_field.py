"""The field in which an answer is rated."""

from dataclasses import dataclass, field
from typing import Any

from evaluation.assessing.blinding import BlindControl, blind_control
from evaluation.assessing.fields import CANNOT_JUDGE, Decision
from evaluation.criteria import type_of
from evaluation.criteria.base import digest
from evaluation.models import Assessor, Criterion, Rating, Task, Unit, Wording
from evaluation.models.judgments import Value


@dataclass(kw_only=True)
class RatingField(Decision[Rating]):
    """The rating of some identical answers on one criterion, or on one item of its rubric."""

    wording_kind = Wording.Kind.RATING

    criterion: Criterion = field()
    answers: list[int]

    @property
    def part(self) -> str:
        return self.rubric_item.key if self.rubric_item else ""

    @property
    def signature(self) -> str:
        part = f"-{digest(item.key, item.text)}" if (item := self.rubric_item) else ""
        return f"-{self.criterion.pk}-{type_of(self.criterion).signature}{part}"

    def control(self, assessor: Assessor, unit: Unit) -> BlindControl:
        return blind_control(self.criterion)

    def given(self, value: str, place: int = 0) -> Value | None:
        """What the page's value is for the answer at this place, unless it is none."""
        return type_of(self.criterion).parse_entry(value)

    def accepts(self, value: str) -> bool:
        return value == CANNOT_JUDGE or self.given(value) is not None

    def normalize(self, value: str) -> str:
        given = self.given(value)
        return value if given is None else type_of(self.criterion).entry(given)

    def value_of(self, judgment: Rating) -> str:
        given = judgment.given
        return CANNOT_JUDGE if given is None else type_of(self.criterion).entry(given)

    def columns(self, task: Task, value: str, place: int) -> dict[str, Any]:
        stored = self.judgments[place]
        return Rating.columns(self.given(value, place)) | {
            "item": self.item.token,
            "position": self.item.position,
            "sitting": (stored and stored.sitting) or task.sitting,
            "inherited": False,
        }

    def new_judgment(self, task: Task, place: int, **columns: Any) -> Rating:
        answer, criterion = self.answers[place], self.criterion.pk
        return Rating(answer_id=answer, criterion_id=criterion, part=self.part, **columns)
