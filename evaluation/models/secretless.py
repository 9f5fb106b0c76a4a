"""Keeps keys out of the database, and out of what is read from rows that already hold one."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models.signals import pre_save
from django.dispatch import receiver

from evaluation.credentials import HIDDEN, refuse_secret_address, refuse_secrets, without_secrets


class ParametersField(models.JSONField):
    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        parameters = super().from_db_value(value, expression, connection)
        is_known_clean = isinstance(value, str) and self._is_clean(value)
        return parameters if is_known_clean else without_secrets(parameters)

    @staticmethod
    @lru_cache(256)
    def _is_clean(stored: str) -> bool:
        """A system's answers share their parameters, so few need a search."""
        parameters = models.JSONField().from_db_value(stored, None, None)  # type: ignore[arg-type]
        return bool(without_secrets(parameters) == parameters)


class LogDetailsField(models.JSONField):
    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        details = super().from_db_value(value, expression, connection)
        if isinstance(details, dict) and "changes" in details:
            details["changes"] = [
                [path, _hidden(path, old), _hidden(path, new)]
                for path, old, new in details["changes"]
            ]
        return details


def _hidden(path: str, value: Any) -> Any:
    """A changed value, where `path` is like systems.a.parameters.api_key."""
    names = path.split(".")
    if "parameters" not in names:
        return value
    nested = value
    for name in reversed(names[names.index("parameters") + 1 :]):
        nested = {name: nested}
    return value if without_secrets(nested) == nested else HIDDEN


def _check(row: models.Model, field: str, refuse: Callable[[Any], None]) -> None:
    try:
        refuse(getattr(row, field))
    except ValueError as error:
        raise ValidationError({field: str(error)}) from None


@receiver(pre_save, sender="evaluation.System")
def _check_system(instance: models.Model, **_: object) -> None:
    _check(instance, "parameters", refuse_secrets)


@receiver(pre_save, sender="evaluation.Endpoint")
def _check_endpoint(instance: models.Model, **_: object) -> None:
    _check(instance, "base_url", refuse_secret_address)


@receiver(pre_save, sender="evaluation.Answer")
def _clean_answer(instance: Any, **_: object) -> None:
    """Its parameters record a request that was made elsewhere, so the rest of them is kept."""
    if "parameters" not in instance.get_deferred_fields():
        instance.parameters = without_secrets(instance.parameters)
