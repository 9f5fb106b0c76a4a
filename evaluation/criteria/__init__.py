"""The types of criterion, by the name that a study file gives as `type`."""

from evaluation.criteria.base import CriterionType
from evaluation.criteria.labels import Labels
from evaluation.criteria.rubric import Rubric
from evaluation.criteria.scale import Scale
from evaluation.criteria.spans import Spans
from evaluation.criteria.yes_no import YesNo
from evaluation.models import Criterion
from evaluation.models.judgments import Value

TYPES: dict[str, type[CriterionType]] = {
    "scale": Scale,
    "yes_no": YesNo,
    "labels": Labels,
    "rubric": Rubric,
    "spans": Spans,
}


def type_of(criterion: Criterion) -> CriterionType:
    return TYPES[criterion.type](criterion)


def written(criterion: Criterion, value: Value | None) -> float | str | None:
    """A stored value as files have it. "Cannot judge" stays None."""
    return None if value is None else type_of(criterion).write(value)
