"""The types of criterion, by the name that a study file gives as `type`."""

from evaluation.criteria.base import CriterionType
from evaluation.criteria.scale import Scale
from evaluation.models import Criterion

TYPES: dict[str, type[CriterionType]] = {
    "scale": Scale,
}


def type_of(criterion: Criterion) -> CriterionType:
    return TYPES[criterion.type](criterion)


def written(criterion: Criterion, value: int | None) -> int | str | None:
    """A stored value as files and pages have it. "Cannot judge" stays None."""
    return None if value is None else type_of(criterion).write(value)
