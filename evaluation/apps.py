"""The Django app, which hands its translator to the modules that can't import Django."""

from django.apps import AppConfig
from django.utils import translation

from evaluation import i18n


class EvaluationConfig(AppConfig):
    name = "evaluation"

    def ready(self) -> None:
        i18n.translate_with(translation)
