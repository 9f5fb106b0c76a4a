"""Keeps the systems and setups that a run needs from changing under it, on every route."""

from django.core.exceptions import ValidationError
from django.db.models.signals import pre_save
from django.dispatch import receiver

from evaluation.errors import InputError
from evaluation.models.answers import Call
from evaluation.models.design import Setup, System
from evaluation.models.runs import GenerationRun


@receiver(pre_save, sender=Setup)
@receiver(pre_save, sender=System)
def _guard(instance: Setup | System, **_: object) -> None:
    if not instance.pk or not (stored := type(instance).objects.filter(pk=instance.pk).first()):
        return
    changed = [
        field.name
        for field in instance._meta.concrete_fields
        if field.editable and field.value_from_object(instance) != field.value_from_object(stored)
    ]
    try:
        if changed:
            Call.refuse_while_live(stored.study)
        if {"name", "study"}.intersection(changed):
            GenerationRun.refuse_while_active(stored.study, needing=stored)
    except InputError as error:
        raise ValidationError({changed[0]: str(error)}) from None
