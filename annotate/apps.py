"""The Django app, which connects its signals and registers its system checks."""

from django.apps import AppConfig


class AnnotateConfig(AppConfig):
    name = "annotate"

    def ready(self) -> None:
        from annotate.accounts import revoking  # noqa: F401 (it connects a signal)
        from annotate.hosting.checks import register_checks

        register_checks()
