"""What is asked of each of a unit's answers: every criterion, and a rubric once for each item."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from evaluation.criteria import TYPES
from evaluation.db.prepared import Prepared
from evaluation.models import Criterion, RubricItem, Study

criteria_of = Prepared(lambda study: Criterion.objects.filter(study=study))
_items = Prepared(lambda unit: RubricItem.objects.filter(unit=unit))


class Question(NamedTuple):
    criterion: Criterion
    rubric_item: RubricItem | None = None

    @property
    def part(self) -> str:
        """As a rating stores it."""
        return self.rubric_item.key if self.rubric_item else ""


def questions_of(study: int, unit: int) -> list[Question]:
    """In the order in which the desk asks them. A unit without a rubric isn't rated on one."""
    questions = []
    for criterion in criteria_of(study):
        if TYPES[criterion.type].has_parts:
            own = (item for item in _items(unit) if item.criterion_id == criterion.pk)
            questions += [Question(criterion, item) for item in own]
        else:
            questions.append(Question(criterion))
    return questions


def question_counts(study: Study) -> Mapping[int, int]:
    """How many there are for any unit, by its id."""
    whole = sum(not TYPES[criterion.type].has_parts for criterion in criteria_of(study.pk))
    items = RubricItem.objects.filter(criterion__study=study).values_list("unit", flat=True)
    return defaultdict(lambda: whole, {unit: whole + n for unit, n in Counter(items).items()})
