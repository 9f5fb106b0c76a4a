from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from annotate.accounts.invitations import public_link
from annotate.management.base import NunchiCommand, find_study, read_file
from evaluation.loading.checks.round_offer import is_rated
from evaluation.models import Crowd
from evaluation.studies.design.configure import configure


class Command(NunchiCommand):
    help = "Apply a study file. What the file leaves out stays as it is."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study", help="the study's short name; a new one is created")
        parser.add_argument("file", type=Path, help="a TOML file")
        parser.add_argument(
            "--reword",
            action="store_true",
            help="change the words of a question or a prompt that was answered; it means the same",
        )
        parser.add_argument(
            "--release-drafts",
            action="store_true",
            help="let the drafts go live for which the file's fewer rounds are enough",
        )

    def handle(self, *, study: str, file: Path, **options: Any) -> None:
        answers = {name: options[name] for name in ("reword", "release_drafts")}
        summary = configure(slug=study, data=read_file(file), file_name=str(file), **answers)
        self.say(*summary.lines() or ["The study already says all this."])
        if "systems" in summary.created and is_rated(find_study(study)):
            self.say(
                "The study has been rated. A new round has old and new answers rated side by side: "
                f"nunchi round {study} NEW --keep SYSTEM"
            )
        if crowd := Crowd.objects.filter(study__slug=study).first():
            self.warn_of_own_names(crowd.study)
            self.stdout.write(
                f"public link ({'open' if crowd.open else 'closed'})\t{public_link(crowd)}"
            )
