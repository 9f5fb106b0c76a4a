from django.apps import AppConfig
from django.utils import translation

from evaluation import wording


class EvaluationConfig(AppConfig):
    name = "evaluation"

    def ready(self) -> None:
        wording.translate_with(translation)
