from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from annotate.management.base import NunchiCommand, find_study
from annotate.management.confirmations import add_confirmations
from evaluation.db.rehearsal import undone
from evaluation.loading.questions import Confirmations
from evaluation.models import Study
from evaluation.models.activity import BY_COMMAND
from evaluation.models.guards.judge_values import telling_of_dropped
from evaluation.studies.outdated_answers import resolve_outdated
from evaluation.studies.repair_answers import mend_answers


class Command(NunchiCommand):
    help = (
        "Move the reasoning in stored answers to `thinking`, and remove replies that were broken "
        "off. An answer that has been judged stays as it is."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        add_confirmations(parser, "reword", "drop_answers")
        parser.add_argument("--dry-run", action="store_true", help="count, and change nothing")

    def handle(self, *, study: str, dry_run: bool, **options: Any) -> None:
        found = find_study(study)
        decided = Confirmations(reword=options["reword"], drop_answers=options["drop_answers"])
        warnings: list[str] = []
        with (
            undone(Study.objects.filter(pk=found.pk)) if dry_run else transaction.atomic(),
            telling_of_dropped(warnings.append, found, by=BY_COMMAND),
        ):
            outdated = resolve_outdated(found, decided)
            mended = mend_answers(found, by=BY_COMMAND)
        self.stdout.write(f"Reasoning moved to thinking: {mended.moved:,}")
        self.stdout.write(f"Removed, and missing again: {mended.removed:,}")
        self.stdout.write(f"Judged, and left as they are: {mended.judged:,}")
        if decided.reword or decided.drop_answers:
            fate = "kept" if decided.reword else "dropped"
            self.stdout.write(f"Given to another wording, and {fate}: {outdated:,}")
        for warning in warnings:
            self.stdout.write(warning)
        if dry_run:
            self.say("This was a dry run, so nothing was changed.")
