"""Has the reasoning searched for own names once it is shown, on every route."""

from collections.abc import Collection

from django.db.models.signals import pre_save
from django.dispatch import receiver

from evaluation.models.answers import Answer
from evaluation.models.design import Study


@receiver(pre_save, sender=Study)
def _guard(instance: Study, update_fields: Collection[str] | None, **_: object) -> None:
    if update_fields is not None and "show_thinking" not in update_fields:
        return
    if Study.objects.filter(pk=instance.pk, show_thinking=not instance.show_thinking).exists():
        answers = Answer.objects.filter(unit__study=instance)
        answers.exclude(thinking="", steps=[]).update(own_names=None)
