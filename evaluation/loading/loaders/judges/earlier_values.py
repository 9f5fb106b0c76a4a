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
        was_lower_better = type_of(old).is_lower_better
        is_turned = was_lower_better != type_of(criterion).is_lower_better
        ends = judge.ends_on(old)
        # Its ones and zeros would come to be words, or its words to be on its own scale.
        is_reread = judge.says_yes_or_no(old) != judge.says_yes_or_no(criterion)
        is_reread &= ends != (0, 1) or judge.is_turned(is_lower_better=was_lower_better)
        is_kept = ends == judge.ends_on(criterion) and criterion.type != "rubric"
        if is_kept and not (is_turned or is_reread):
            continue
        if is_turned and judge.is_scaled_on(old) and not judge.has_fixed_direction:
            cause = _(
                "these would make %(name)s run the other way. First say in the settings of the "
                "judge %(judge)s whether higher or lower is better on its scale"
            )
            raise InputError(cause % {"judge": quoted(judge.name), "name": quoted(old.name)})
        others = Criterion.objects.filter(pk__in=numbers_of(judge).values("criterion"))
        has_one_scale = all(judge.ends_on(other) == ends for other in others)
        if judge.min is not None:
            has_one_scale &= ends == (judge.min, judge.max)
        elif is_turned:
            has_one_scale &= all(type_of(c).is_lower_better == was_lower_better for c in others)
        if criterion.type == "rubric" or judge.endpoint_id or is_reread or not has_one_scale:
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
            direction = "lower" if was_lower_better else "higher"
            judge.min, judge.max = ends
            judge.better = direction if is_turned else Judge.Better.SAME
            judge.save()
    # Saving the change would drop the values, which now mean what they did.
    Criterion.objects.filter(pk=old.pk).update(**{n: getattr(criterion, n) for n in _FIELDS})
