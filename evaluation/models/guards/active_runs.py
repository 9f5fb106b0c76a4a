"""Keeps the systems, setups and judges that a run needs from changing under it, on every route."""

from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db.models.signals import pre_save
from django.dispatch import receiver
from django.utils.translation import gettext

from evaluation.errors import InputError
from evaluation.models.answers import Call
from evaluation.models.design import Setup, System
from evaluation.models.judges import Judge
from evaluation.models.runs import GenerationRun
from evaluation.text import quoted


def refuse_while_judging(judges: Iterable[Judge]) -> None:
    """Raise InputError while a run of one of these judges is queued or under way."""
    if running := next((judge for judge in judges if judge.is_running), None):
        cause = gettext("The judge %s is at work. Stop the run first, or let it end.")
        raise InputError(cause % quoted(running.name))


@receiver(pre_save, sender=Judge)
@receiver(pre_save, sender=Setup)
@receiver(pre_save, sender=System)
def check_not_running(instance: Setup | System | Judge, **_: object) -> None:
    if not instance.pk or not (stored := type(instance).objects.filter(pk=instance.pk).first()):
        return
    changed = [
        field.name
        for field in instance._meta.concrete_fields
        if field.editable and field.value_from_object(instance) != field.value_from_object(stored)
    ]
    try:
        if isinstance(stored, Judge):
            # No call depends on the margin.
            if set(changed) - {"margin"}:
                refuse_while_judging([stored])
        elif changed:
            Call.refuse_while_live(stored.study)
            if {"name", "study"}.intersection(changed):
                GenerationRun.refuse_while_active(stored.study, needing=stored)
    except InputError as error:
        raise ValidationError({changed[0]: str(error)}) from None
