"""What a fixture's criteria, rubrics and ratings must keep to, like those from elsewhere."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Model
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.errors import InputError
from evaluation.loading.updates.stored_rows import assign
from evaluation.models import Answer, Criterion, Rating, RubricItem, Settlement
from evaluation.studies.design.criterion_settings import with_section
from evaluation.studies.design.section_settings import refusals_at
from evaluation.studies.design.study_file import CriterionSection, read_design
from evaluation.studies.rubrics import check_owner, check_rubric, rubric_of
from evaluation.text import excerpt, quoted

#: The models whose rows can be checked only once the whole fixture is stored.
CHECKED_LAST = (RubricItem, Rating, Settlement)
_BATCH = 500


def clean_criterion(row: Criterion) -> None:
    """Check its settings as a study file's, and put them in their stored form."""
    usual = CriterionSection().model_dump()
    given = {key: getattr(row, key) for key in usual if getattr(row, key) != usual[key]}
    (section,) = read_design({"criteria": {row.name: given}}).criteria.values()
    with refusals_at(f"criteria.{row.name}."):
        cleaned = with_section(Criterion(name=row.name), section)
    assign(row, {key: getattr(cleaned, key) for key in usual})


def check_stored(rows: Sequence[Model]) -> None:
    """Raise InputError unless the fixture's rows fit what they refer to."""
    items = [row for row in rows if isinstance(row, RubricItem)]
    for item in {(item.unit_id, item.criterion_id): item for item in items}.values():
        with refusals_at(_("The rubric of unit %s, field ") % quoted(item.unit.key)):
            check_owner(item)
            check_rubric(rubric_of(item))
    holders = [row for row in rows if isinstance(row, Rating | Settlement)]
    criteria = Criterion.objects.in_bulk({row.criterion_id for row in holders})
    for start in range(0, len(holders), _BATCH):
        _check_values(holders[start : start + _BATCH], criteria)


def _check_values(rows: Sequence[Rating | Settlement], criteria: dict[int, Criterion]) -> None:
    ids = {row.answer_id for row in rows}
    answers = Answer.objects.select_related("unit").in_bulk(ids)
    parts = defaultdict(set)
    items = RubricItem.objects.filter(unit__in={answer.unit_id for answer in answers.values()})
    for unit, owner, key in items.values_list("unit", "criterion", "key"):
        parts[unit, owner].add(key)
    for row in rows:
        answer, criterion = answers[row.answer_id], criteria[row.criterion_id]
        if fault := _fault(row, answer, criterion, parts[answer.unit_id, criterion.pk]):
            what = (
                _("A rating of %(answer)s on %(criterion)s")
                if isinstance(row, Rating)
                else _("A settlement of %(answer)s on %(criterion)s")
            ) % {"answer": answer.label, "criterion": quoted(criterion.name)}
            raise InputError(f"{what}, " + _("field %s") % fault)


def _fault(row: Rating | Settlement, answer: Answer, criterion: Criterion, parts: set[str]) -> str:
    """The field that doesn't fit, and why."""
    its_type = type_of(criterion)
    if criterion.study_id != answer.unit.study_id:
        return _("criterion: belongs to another study")
    if its_type.has_parts and row.part not in parts:
        return _("part: the unit's rubric has no item %s") % quoted(row.part)
    if row.part and not its_type.has_parts:
        return _("part: must be empty, because the criterion is no rubric")
    if row.value is None and row.data is None:
        return ""
    if not its_type.has_lists:
        if row.data is not None:
            return _("data: must be null, because the criterion's values are numbers")
        if row.value not in its_type.values:
            low, high = its_type.values[0], its_type.values[-1]
            return _(
                "value: %(value)s doesn't fit. The criterion takes %(values)s, "
                "stored as a number from %(low)s to %(high)s"
            ) % {"value": f"{row.value:g}", "values": its_type.summary, "low": low, "high": high}
        return ""
    if not _is_stored_form(row.data, criterion):
        return _(
            "data: %(data)s doesn't fit. The criterion takes %(values)s, stored as a sorted list"
        ) % {"data": excerpt(repr(row.data)), "values": its_type.summary}
    if row.value != len(row.data):
        return _("value: must be %s, the length of data") % len(row.data)
    if any(isinstance(span, dict) and (span["end"] or 0) > len(answer.text) for span in row.data):
        return _("data: a span ends past the answer's %s characters") % len(answer.text)
    return ""


def _is_stored_form(data: Any, criterion: Criterion) -> bool:
    """Whether the list comes back the same from the desk's field, which holds no comments."""
    its_type = type_of(criterion)
    try:
        bare = [dict(entry) if isinstance(entry, dict) else entry for entry in data]
        comments = [entry.pop("comment", "") for entry in bare if isinstance(entry, dict)]
        is_same = its_type.read(its_type.entry(bare)) == bare
    except (TypeError, KeyError):
        return False
    return is_same and isinstance(data, list) and all(isinstance(text, str) for text in comments)
