"""Keeps API keys and passwords out of the database."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.signals import pre_save
from django.dispatch import receiver

from evaluation.credentials import refuse_secret_address, refuse_secrets, without_secrets


def _check(row: models.Model, field: str, refuse: Callable[[Any], None]) -> None:
    try:
        refuse(getattr(row, field))
    except ValueError as error:
        raise ValidationError({field: str(error)}) from None


@receiver(pre_save, sender="evaluation.Judge")
@receiver(pre_save, sender="evaluation.JudgeVersion")
@receiver(pre_save, sender="evaluation.System")
def _check_parameters(instance: models.Model, **_: object) -> None:
    _check(instance, "parameters", refuse_secrets)


@receiver(pre_save, sender="evaluation.Endpoint")
def _check_endpoint(instance: models.Model, **_: object) -> None:
    _check(instance, "base_url", refuse_secret_address)


@receiver(pre_save, sender="evaluation.Answer")
def _clean_answer(instance: Any, **_: object) -> None:
    """Drop secrets from an answer's parameters. The rest record a request, and are kept."""
    if "parameters" not in instance.get_deferred_fields():
        instance.parameters = without_secrets(instance.parameters)
