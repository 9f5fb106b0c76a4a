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
            help="its name, or a unit's id; stopping has none",
        )
        parser.add_argument(
            "--with-judgments",
            action="store_true",
            help="remove judgments from files with it, or a judge with its values",
        )

    def handle(self, *, study: str, kind: str, name: str, with_judgments: bool, **_: Any) -> None:
        self.say(remove(find_study(study), kind=kind, name=name, with_judgments=with_judgments))
