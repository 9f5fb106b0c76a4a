"""What a judge's settings must be, and what a study must keep for its judges' sake."""

import math
import re
from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.db.models.signals import pre_delete, pre_save
from django.dispatch import receiver
from django.utils.translation import gettext as _

from evaluation.models.design import Criterion, Study
from evaluation.models.guards.judge_values import misfit, values_in
from evaluation.models.judges import PREFERENCE, VERSION_MARK, Judge, JudgeRating
from evaluation.models.judgments import Preference, Rating
from evaluation.models.usual_texts import criterion_caption
from evaluation.text import listed, quoted


def check_judge(judge: Judge) -> None:
    """Raise ValidationError, by field, unless the judge fits its study and its stored values."""
    if re.search(rf"{VERSION_MARK}\d+$", judge.name):
        cause = _("can’t end in @ and a number, which names an earlier version")
        raise ValidationError({"name": cause})
    criteria = {criterion.name: criterion for criterion in judge.study.criteria.all()}
    for name in judge.criteria:
        if name not in (known := [*criteria, PREFERENCE]):
            cause = _("%(text)s is not one of %(words)s")
            cause %= {"text": quoted(name), "words": listed(known)}
            raise ValidationError({"criteria": cause})
        if judge.endpoint_id and name in criteria and criteria[name].type == "spans":
            cause = _("a judge can’t be asked to mark errors in the text, as %s does")
            raise ValidationError({"criteria": cause % quoted(name)})
    check_stored_scale(judge)


def check_stored_scale(judge: Judge) -> None:
    """Raise ValidationError unless its own scale, or its lack of one, suits its stored values."""
    _check_scale(judge)
    stored = Judge.objects.filter(pk=judge.pk).first()
    if stored and judge.endpoint_id and stored.min is not None and stored.value_count:
        cause = _("its stored values are on a scale of its own. Add a judge with another name")
        raise ValidationError({"endpoint": cause})
    if stored and (judge.min, judge.max) != (stored.min, stored.max):
        check_stored_values(judge)


def _check_scale(judge: Judge) -> None:
    if judge.min is None and judge.max is None and not judge.better:
        return
    if judge.endpoint_id:
        cause = _(
            "is only for values that come from a file. A judge that is asked uses the criterion’s"
        )
        name = next(n for n in ("min", "max", "better") if getattr(judge, n) not in (None, ""))
        raise ValidationError({name: cause})
    if judge.min is None or judge.max is None:
        cause = _("is needed, since a scale of its own has two ends")
        raise ValidationError({"min" if judge.min is None else "max": cause})
    if not 0 < judge.max - judge.min < math.inf:
        raise ValidationError({"max": _("must be above the lowest value, %s") % judge.min})


def check_stored_values(judge: Judge) -> None:
    """Raise ValidationError if one of its ratings is none that it could give."""
    values = JudgeRating.objects.filter(version__judge=judge)
    for criterion in judge.study.criteria.all():
        if value := misfit(judge, criterion, values.filter(criterion=criterion)):
            cause = _("the stored value %(value)s on %(criterion)s would be off the scale")
            cause %= {"value": value, "criterion": quoted(criterion_caption(criterion.name))}
            is_low = criterion.type != "labels" and float(value) < judge.ends_on(criterion)[0]
            raise ValidationError({"min" if is_low else "max": cause})


def is_seed_fixed(study: Study) -> bool:
    """Whether a page may have shown where a judge and the assessors differ."""
    if not study.judges.exists():
        return False
    # A copy of a study has its changed judges, but not the ratings that they were fitted to.
    if study.judges.filter(versions__number__gt=1).exists():
        return True
    judgments = (model.objects.filter(assessor__study=study) for model in (Rating, Preference))
    return all(any(rows.exists() for rows in kind) for kind in (values_in(study), judgments))


def check_seed(study: Study) -> None:
    if Study.objects.filter(pk=study.pk).exclude(seed=study.seed).exists() and is_seed_fixed(study):
        cause = _(
            "can’t change, because it fixes which units are set aside to test a changed judge, "
            "and a judge’s disagreements may have been shown on the others"
        )
        raise ValidationError({"seed": cause})


@receiver(pre_save, sender=Study)
def _guard_seed(instance: Study, update_fields: Collection[str] | None, **_: object) -> None:
    if instance.pk and (update_fields is None or "seed" in update_fields):
        check_seed(instance)


def asked_about(criterion: Criterion) -> list[Judge]:
    """The judges whose `criteria` name it."""
    judges = Judge.objects.filter(study=criterion.study_id)
    return [judge for judge in judges if criterion.name in judge.criteria]


def check_not_sole(criterion: Criterion) -> None:
    """Raise ValidationError if a judge would be left with no `criteria`, which means all."""
    if sole := [judge.name for judge in asked_about(criterion) if len(judge.criteria) == 1]:
        cause = _("The judge %(judge)s is asked only about %(criterion)s. Change that first.")
        raise ValidationError(
            cause
            % {"judge": quoted(sole[0]), "criterion": quoted(criterion_caption(criterion.name))}
        )


@receiver(pre_delete, sender=Criterion)
def _guard_removal(instance: Criterion, origin: object, **_: object) -> None:
    if getattr(origin, "model", type(origin)) is Criterion:
        check_not_sole(instance)
        for judge in asked_about(instance):
            judge.criteria.remove(instance.name)
            Judge.objects.filter(pk=judge.pk).update(criteria=judge.criteria)
