"""Keeping judges' values whole when the first of people's files says what a criterion takes."""

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.errors import InputError
from evaluation.loading.loaders.judges.value_writer import numbers_of
from evaluation.loading.summary import Summary
from evaluation.models import Criterion, Judge
from evaluation.text import quoted

_FIELDS = ("type", "min", "max", "step")


def keep_judge_values(criterion: Criterion, summary: Summary) -> None:
    """Before a changed criterion is saved, make its old scale each of its judges' own."""
    judges = Judge.objects.filter(versions__ratings__criterion=criterion).distinct()
    if not judges:
        return
    old = Criterion.objects.get(pk=criterion.pk)
    for judge in judges:
        is_turned = type_of(old).is_lower_better != type_of(criterion).is_lower_better
        ends = judge.ends_on(old)
        if ends == judge.ends_on(criterion) and not is_turned and criterion.type != "rubric":
            continue
        others = Criterion.objects.filter(pk__in=numbers_of(judge).values("criterion"))
        has_one_scale = all(judge.ends_on(other) == ends for other in others)
        if criterion.type == "rubric" or judge.endpoint_id or not has_one_scale:
            cause = _(
                "the judge %(judge)s has rated %(name)s as it is now: %(values)s. Change the "
                "criterion in the study’s settings first, or give these another criterion’s name"
            )
            words = {"judge": quoted(judge.name), "name": quoted(old.name)}
            raise InputError(cause % (words | {"values": type_of(old).summary}))
        if judge.min is None:
            note = _("The judge %(name)s keeps the scale of its values: %(values)s.")
            values = type_of(old).summary
            summary.notes.append(note % {"name": quoted(judge.name), "values": values})
        judge.min, judge.max = ends
        if is_turned and not judge.better:
            judge.better = "lower" if type_of(old).is_lower_better else "higher"
        judge.save()
    # Saving the change would drop the values, which now mean what they did.
    Criterion.objects.filter(pk=old.pk).update(**{n: getattr(criterion, n) for n in _FIELDS})
