from typing import Any

from django.core.management.base import CommandParser

from annotate.management.base import NunchiCommand, find_study
from evaluation.studies.removing import KINDS, remove
from evaluation.text import repair_text


class Command(NunchiCommand):
    help = "Remove what was added by mistake, with its answers, unless assessors have judged it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("kind", choices=list(KINDS))
        parser.add_argument(
            "name",
            nargs="?",
            default="",
            type=repair_text,
            help="its name, or a unit's id, or for trials the setup; stopping has none",
        )
        parser.add_argument(
            "--with-judgments",
            action="store_true",
            help="remove judgments from files with it, or a judge with its values",
        )
        parser.add_argument(
            "--with-trial-ratings",
            action="store_true",
            help="remove the criterion that the study began with, though it was rated at the desk",
        )

    def handle(self, *, study: str, kind: str, name: str, **options: Any) -> None:
        wholly = {flag: options[flag] for flag in ("with_judgments", "with_trial_ratings")}
        self.say(remove(find_study(study), kind=kind, name=name, **wholly))
