from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from annotate.management.base import NunchiCommand, find_study
from evaluation.loading.mending import mend_answers
from evaluation.models.activity import BY_COMMAND


class Command(NunchiCommand):
    help = (
        "Move the reasoning in stored answers to `thinking`, and remove replies that were broken "
        "off. An answer that has been judged stays as it is."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--dry-run", action="store_true", help="count, and change nothing")

    def handle(self, *, study: str, dry_run: bool, **_: Any) -> None:
        found = find_study(study)
        with transaction.atomic():
            mended = mend_answers(found, by=BY_COMMAND)
            transaction.set_rollback(dry_run)
        self.stdout.write(f"Reasoning moved to thinking: {mended.moved:,}")
        self.stdout.write(f"Removed, and missing again: {mended.removed:,}")
        self.stdout.write(f"Judged, and left as they are: {mended.judged:,}")
        if dry_run:
            self.say("This was a dry run, so nothing was changed.")
