"""Tasks as an assessor would get them, made on the spot for a lead's preview. None is stored."""

import random
from collections import defaultdict
from collections.abc import Mapping

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evaluation.assessing import blinding
from evaluation.assessing.blinding import BlindField, BlindItem, BlindTask
from evaluation.assessing.items import rated_answers
from evaluation.assessing.planning import ensure_plan
from evaluation.models import Answer, Kind, Pairwise, Study, Survey, Unit


def rehearsed_units(study: Study, kind: str) -> QuerySet[Unit]:
    ensure_plan(study)
    units = study.units.order_by("id")
    if kind == Kind.SURVEY:
        is_survey = Survey.objects.filter(study=study).exists()
        return study.units.survey_questions().order_by("id") if is_survey else units.none()
    if kind == Kind.COMPARE:
        return units.filter(jobs__kind=kind, jobs__seats__gt=0)
    if kind == Kind.REVIEW or not study.assessors_per_unit:
        return units.none()
    roles = [Unit.Role.PRACTICE] if kind == Kind.PRACTICE else [Unit.Role.TEST, Unit.Role.CHECK]
    return units.filter(role__in=roles)


def rehearse(unit: Unit, kind: str) -> BlindTask:
    pairwise = Pairwise.objects.get(study=unit.study) if kind == Kind.COMPARE else None
    if kind == Kind.SURVEY:
        items = [_item(unit.pk, [], [BlindField(f"j-{unit.pk}", "", blinding.opinion_scale())])]
    else:
        items = _pairs(unit) if pairwise else _answers(unit, kind)
    random.shuffle(items)
    return BlindTask(
        token=f"{kind}-{unit.pk}",
        kind=kind,
        finished=False,
        skipped=False,
        flag="",
        added_later=False,
        unit=blinding.blind_unit(unit, unit.study, pairwise, kind=kind),
        asks_understanding=blinding.asks_understanding(unit.study, kind),
        pair_question=pairwise.question if pairwise else "",
        items=tuple(items),
    )


def _item(name: object, texts: list[str], decisions: list[BlindField]) -> BlindItem:
    return BlindItem(tuple(texts), tuple(decisions), BlindField(f"c-{name}", ""), None)


def _answers(unit: Unit, kind: str) -> list[BlindItem]:
    study = unit.study
    alike: dict[str, list[Answer]] = defaultdict(list)
    for answer in rated_answers(kind).filter(unit=unit):
        alike[answer.text.strip()].append(answer)
    texts = {
        same[0].pk: blinding.blind_text(same, mask_names=study.mask_names)
        for same in alike.values()
    }
    scales = {criterion.pk: blinding.blind_scale(criterion) for criterion in study.criteria.all()}
    return [
        _item(pk, [text], [BlindField(f"j-{pk}-{c}", "", scale) for c, scale in scales.items()])
        for pk, text in (texts or {0: _("An answer will stand here.")}).items()
    ]


def _pairs(unit: Unit) -> list[BlindItem]:
    items = []
    for pair in unit.pairs.filter(shelved=False).select_related("answer_a", "answer_b"):
        sides = random.sample([pair.answer_a, pair.answer_b], 2)
        texts = [blinding.blind_side(side, unit.study) for side in sides]
        items.append(_item(pair.pk, texts, [BlindField(f"j-{pair.pk}", "")]))
    return items


def rehearse_feedback(study: Study, name: str, values: Mapping[str, str]) -> BlindItem | None:
    """The practice item that has this field, once `values` holds an attempt at all its fields."""
    for answer in rated_answers(Kind.PRACTICE).filter(unit__study=study):
        if name.startswith(f"j-{answer.pk}-"):
            scales = {
                f"j-{answer.pk}-{c.pk}": blinding.blind_scale(c) for c in study.criteria.all()
            }
            if scales.keys() <= values.keys():
                tried = tuple(BlindField(n, values[n], scale) for n, scale in scales.items())
                feedback = blinding.feedback_on([answer], tried)
                return BlindItem((), tried, BlindField(f"c-{answer.pk}", ""), feedback)
    return None
