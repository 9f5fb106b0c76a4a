from typing import Any

from django.core.management.base import CommandError, CommandParser

from annotate.management.base import NunchiCommand, find_study, number_from
from annotate.management.runs import stops, watch
from evaluation.generation.background import DEFAULT_CONCURRENCY, MOST_CONCURRENCY
from evaluation.generation.missing_drafts import find_drafter, next_messages, undrafted
from evaluation.generation.purposes.drafts import DraftingRun
from evaluation.models import Activity, Drafting, SourceText
from evaluation.models.activity import BY_COMMAND
from evaluation.text import counted, printable


class Command(NunchiCommand):
    help = "Have the [drafting] model draft units from the sources. Run it again to resume."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--limit", type=number_from(0, 10**9), help="at most this many sources")
        parser.add_argument(
            "--concurrency",
            type=number_from(1, MOST_CONCURRENCY),
            default=DEFAULT_CONCURRENCY,
            help="calls at once; %(default)s by default",
        )
        parser.add_argument(
            "--dry-run", action="store_true", help="show a prompt and the number of calls"
        )

    def handle(self, *, limit: int | None, concurrency: int, dry_run: bool, **options: Any) -> None:
        study = find_study(options["study"])
        drafting = find_drafter(study)
        sources = list(undrafted(drafting)[:limit])
        if dry_run:
            self._preview(drafting, sources)
            return
        if not sources:
            self.say("There is nothing to draft.")
            return

        calls = len(sources)
        Activity.log(study, Activity.Action.DRAFT, drafting.model, by=BY_COMMAND, calls=calls)
        run = DraftingRun(drafting, sources, concurrency=concurrency)
        self.stdout.write(watch(run, "Drafting", total=calls, noun="source"))
        self.stdout.write(f"New drafts: {run.drafts:,}")
        if left := sum(t.failures.total() + t.not_tried for t in run.tallies.values()):
            advice = (
                f"{counted(left, 'source still lacks', 'sources still lack')} drafts. "
                "Once the cause is mended, the same command goes on from here."
            )
            raise CommandError("\n".join([*stops(run), advice]))

    def _preview(self, drafting: Drafting, sources: list[SourceText]) -> None:
        assert drafting.endpoint is not None
        where = f"{drafting.model} at {drafting.endpoint.base_url}"
        self.stdout.write(f"{counted(len(sources), 'call')} would be made to {where}.")
        for source in sources[:1]:
            self.stdout.write(f"\nThe first, for source {source.key}:\n\n")
            for message in next_messages(drafting, source):
                self.stdout.write("\n".join(map(printable, message["content"].splitlines())))
