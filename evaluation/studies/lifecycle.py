"""Creating, copying and deleting whole studies."""

from itertools import count
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.text import slugify
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.loaders.source_texts import copy_sources
from evaluation.loading.transaction import check_slug
from evaluation.models import (
    Activity,
    Answer,
    Call,
    GenerationRun,
    Opinion,
    Preference,
    Rating,
    RubricItem,
    Settlement,
    Study,
)
from evaluation.models.guards.active_runs import refuse_while_judging
from evaluation.models.judgments import delete_evidence
from evaluation.studies.design.configure import change_design
from evaluation.studies.design.current_design import design_of
from evaluation.studies.judge_copy import copy_judge_values
from evaluation.text import quoted

_BATCH = 1000


def free_slug(title: str) -> str:
    stem = slugify(title, allow_unicode=True)[:80] or "study"
    taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    return next(s for n in count(1) if (s := stem if n == 1 else f"{stem}-{n}") not in taken)


@transaction.atomic
def create_study(slug: str, *, title: str = "", by: str) -> Study:
    study = new_study(slug)
    Activity.log(study, Activity.Action.CREATE, by=by)
    change_design(study, {"title": title}, by=by)
    return study


def new_study(slug: str) -> Study:
    check_slug(slug)
    try:
        with transaction.atomic():
            study = Study.objects.create(slug=slug)
    except IntegrityError:
        raise InputError(_("The short name %s is taken.") % quoted(slug)) from None
    study.ensure_defaults()
    return study


def copy_study(
    study: Study, slug: str, *, title: str, units: bool, answers: bool, by: str
) -> Study:
    """A new, open study with the same design. People and their judgments are never copied."""
    with study.locked():
        copy = new_study(slug)
        Activity.log(copy, Activity.Action.COPY, study.slug, by=by)
        apply_copied_design(study, copy, copied_design(study, title=title), by=by)
        if units or answers:
            copy_units(study, copy)
        if answers:
            new_answers = copy_answers(study, copy, Answer.objects.filter(unit__study=study))
            criteria = _new_ids(study, copy, "criteria")
            copy_judge_values(study, copy, answers=new_answers, criteria=criteria)
    return copy


def copied_design(study: Study, *, title: str) -> dict[str, Any]:
    """The study's design, for one in which no work has begun."""
    design = design_of(study)
    design |= {"title": title, "paused": False, "closed": False}
    design["crowd"] = design["crowd"] and design["crowd"] | {"open": False}
    design["stopping"] = design["stopping"] and design["stopping"] | {"rate_everything": False}
    return design


def apply_copied_design(study: Study, copy: Study, design: dict[str, Any], *, by: str) -> None:
    change_design(copy, design, by=by)
    for share in study.population.all():
        copy.population.create(attribute=share.attribute, level=share.level, share=share.share)
    for old, new in ((study.criteria, copy.criteria), (study.setups, copy.setups)):
        new.filter(name__in=old.filter(is_default=True).values("name")).update(is_default=True)


def copy_units(study: Study, copy: Study) -> None:
    rows = list(study.units.order_by("id"))
    for unit in rows:
        unit.pk, unit.study = None, copy
    copy.units.bulk_create(rows, batch_size=_BATCH)
    _copy_rubrics(study, copy)
    copy_sources(study, copy)


def _new_ids(study: Study, copy: Study, rows: str, name: str = "name") -> dict[int, int]:
    new = dict(getattr(copy, rows).values_list(name, "id"))
    old = getattr(study, rows).values_list(name, "id")
    return {pk: new[key] for key, pk in old if key in new}


def _copy_rubrics(study: Study, copy: Study) -> None:
    units, criteria = _new_ids(study, copy, "units", "key"), _new_ids(study, copy, "criteria")
    items = list(RubricItem.objects.filter(criterion__study=study))
    for item in items:
        item.pk, item.unit_id = None, units[item.unit_id]
        item.criterion_id = criteria[item.criterion_id]
    RubricItem.objects.bulk_create(items, batch_size=_BATCH)


def copy_answers(study: Study, copy: Study, which: QuerySet[Answer]) -> dict[int, int]:
    """Returns each answer's id in the copy."""
    units = _new_ids(study, copy, "units", "key")
    systems, setups = _new_ids(study, copy, "systems"), _new_ids(study, copy, "setups")
    answers = list(which.order_by("id"))
    old = [answer.pk for answer in answers]
    for answer in answers:
        answer.pk, answer.unit_id = None, units[answer.unit_id]
        answer.system_id, answer.setup_id = systems[answer.system_id], setups[answer.setup_id]
    Answer.objects.bulk_create(answers, batch_size=_BATCH)
    return {pk: answer.pk for pk, answer in zip(old, answers, strict=True)}


def count_judgments(study: Study) -> int:
    models = (Rating, Preference, Opinion)
    return sum(model.objects.filter(assessor__study=study).count() for model in models)


def delete_study(study: Study, *, confirmation: str, by: str) -> None:
    """Delete all of it, for good. One line stays, in the admin's list of activities."""
    with study.locked():
        if confirmation != study.slug:
            raise InputError(_("To delete the study, confirm its short name: %s") % study.slug)
        if (judgments := count_judgments(study)) and not study.closed:
            raise InputError(_("The study holds judgments. Close it before you delete it."))
        Call.refuse_while_live(study)
        refuse_while_judging(study.judges.all())
        GenerationRun.refuse_while_active(study)
        Activity.log(None, Activity.Action.DELETE, study.slug, by=by, judgments=judgments)
        delete_evidence(
            Rating.objects.filter(criterion__study=study),
            Preference.objects.filter(assessor__study=study),
            Settlement.objects.filter(criterion__study=study),
            Opinion.objects.filter(unit__study=study),
        )
        _join_rounds_around(study)
        study.delete()


def _join_rounds_around(study: Study) -> None:
    """Have the later rounds follow the one before this, or else the first of themselves."""
    later = study.next_rounds.order_by("id")
    if first := study.previous_round or later.first():
        later.exclude(pk=first.pk).update(previous_round=first)
