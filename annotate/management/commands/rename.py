from typing import Any

from django.core.management.base import CommandParser

from annotate.management.base import NunchiCommand, find_study
from evaluation.studies.renaming import RENAMABLE, rename
from evaluation.text import repair_text


class Command(NunchiCommand):
    help = "Give a system or a criterion another name. Its answers and judgments stay."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("kind", choices=list(RENAMABLE))
        parser.add_argument("name", type=repair_text, help="its name now")
        parser.add_argument("to", type=repair_text, metavar="new", help="its new name")

    def handle(self, *, study: str, kind: str, name: str, to: str, **_: Any) -> None:
        self.say(rename(find_study(study), kind=kind, name=name, to=to))
