from typing import Any

from django.core.management.base import CommandParser

from annotate.management.base import NunchiCommand, find_study
from evaluation.models.activity import BY_COMMAND
from evaluation.studies.design.setup_grid import add_grid
from evaluation.text import repair_text


class Command(NunchiCommand):
    help = "Add the setups with 0, 1 and 4 examples, with and without reasoning."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--base",
            default="",
            metavar="SETUP",
            help="the setup that they are otherwise like; the first choice setup by default",
        )

    def handle(self, *, study: str, base: str, **_: Any) -> None:
        summary = add_grid(find_study(study), repair_text(base), by=BY_COMMAND)
        added = summary.created.get("setups", [])
        self.stdout.write(f"Added: {', '.join(added)}" if added else "The grid is there already.")
        self.say(*summary.warnings)
