from typing import Any

from django.core.management.base import CommandParser

from annotate.management.base import find_study, number_from
from annotate.management.runs import RunCommand, unfinished_error
from evaluation.generation.purposes.drafts import DraftPurpose
from evaluation.text import counted, printable


class Command(RunCommand):
    help = "Have the [drafting] model draft units from the sources. Run it again to resume."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--limit", type=number_from(0, 10**9), help="at most this many sources")
        parser.add_argument(
            "--dry-run", action="store_true", help="show a prompt and the number of calls"
        )

    def handle(self, *, limit: int | None, concurrency: int, dry_run: bool, **options: Any) -> None:
        drafts = DraftPurpose(find_study(options["study"]), limit=limit)
        if dry_run:
            self._preview(drafts)
            return
        if not drafts.missing:
            self.say(drafts.nothing_missing)
            return

        run = self.make_calls(drafts, concurrency, noun="source")
        self.stdout.write(f"New drafts: {drafts.new_drafts:,}")
        if left := run.unfinished:
            advice = (
                f"{counted(left, 'source still lacks', 'sources still lack')} drafts. "
                "Once the cause is mended, the same command goes on from here."
            )
            raise unfinished_error(run, advice)

    def _preview(self, drafts: DraftPurpose) -> None:
        assert drafts.drafting.endpoint is not None
        where = f"{drafts.drafting.model} at {drafts.drafting.endpoint.base_url}"
        self.stdout.write(f"{counted(len(drafts.missing), 'call')} would be made to {where}.")
        if drafts.missing and (first := drafts.prompt(drafts.missing[0])):
            self.stdout.write(f"\nThe first, for source {first.about.key}:\n\n")
            for message in first.messages:
                self.stdout.write("\n".join(map(printable, message["content"].splitlines())))
