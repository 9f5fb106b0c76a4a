from typing import Any

from django.core.management.base import CommandError, CommandParser

from annotate.management.base import NunchiCommand, find_study, number_from
from annotate.management.runs import stops, watch
from evaluation.generation.background import DEFAULT_CONCURRENCY, MOST_CONCURRENCY
from evaluation.generation.purposes.choice_reading import ReadingRun
from evaluation.generation.reread_choices import find_reader, read_again, undecided
from evaluation.models import Activity
from evaluation.models.activity import BY_COMMAND


class Command(NunchiCommand):
    help = (
        "Read the replies to multiple-choice questions again by the rules, then ask the study's "
        "[reader] about those that are undecided. What a person decided stays."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--rules-only", action="store_true", help="ask no model")
        parser.add_argument(
            "--undo-model", action="store_true", help="first drop what a model read before"
        )
        parser.add_argument(
            "--concurrency",
            type=number_from(1, MOST_CONCURRENCY),
            default=DEFAULT_CONCURRENCY,
            help="calls at once; %(default)s by default",
        )

    def handle(self, *, rules_only: bool, undo_model: bool, **options: Any) -> None:
        study = find_study(options["study"])
        changed = read_again(study, undo_model=undo_model, by=BY_COMMAND)
        self.stdout.write(f"Readings that the rules changed: {changed:,}")
        answers, reader, run = list(undecided(study)), find_reader(study), None
        if answers and reader and not rules_only:
            Activity.log(
                study, Activity.Action.READ, reader.model, by=BY_COMMAND, calls=len(answers)
            )
            run = ReadingRun(reader, answers, concurrency=options["concurrency"])
            self.stdout.write(watch(run, "Reading", total=len(answers)))
        left = undecided(study).count()
        self.stdout.write(f"Undecided: {left:,}")
        if left and run:
            advice = "The reader left some undecided. A lead can read them under Answers."
            raise CommandError("\n".join([*stops(run), advice]))
        if left and not reader:
            self.say("Name a model under [reader], or have a lead read them under Answers.")
