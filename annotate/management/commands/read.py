from typing import Any

from django.core.management.base import CommandParser

from annotate.management.base import find_study
from annotate.management.runs import RunCommand, unfinished_error
from evaluation.generation.purposes.choice_reading import ChoiceReadingPurpose
from evaluation.generation.reread_choices import find_reader, read_again, undecided
from evaluation.models.activity import BY_COMMAND


class Command(RunCommand):
    help = (
        "Read the replies to multiple-choice questions again by the rules, then ask the study's "
        "[reader] about those that are undecided. What a person decided stays."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--rules-only", action="store_true", help="ask no model")
        parser.add_argument(
            "--undo-model", action="store_true", help="first drop what a model read before"
        )

    def handle(self, *, rules_only: bool, undo_model: bool, **options: Any) -> None:
        study = find_study(options["study"])
        changed = read_again(study, undo_model=undo_model, by=BY_COMMAND)
        self.stdout.write(f"Readings that the rules changed: {changed:,}")
        reader, run = find_reader(study), None
        if reader and not rules_only and (reading := ChoiceReadingPurpose(study)).missing:
            run = self.make_calls(reading, options["concurrency"])
        left = undecided(study).count()
        self.stdout.write(f"Undecided: {left:,}")
        if left and run:
            advice = "The reader left some undecided. A lead can read them under Answers."
            raise unfinished_error(run, advice)
        if left and not reader:
            self.say("Name a model under [reader], or have a lead read them under Answers.")
