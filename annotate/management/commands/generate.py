import json
from collections import Counter
from typing import Any

from django.core.management.base import CommandError, CommandParser

from annotate.management.base import NunchiCommand, find_study, number_from
from annotate.management.runs import stops, watch
from evaluation.generation.background import DEFAULT_CONCURRENCY, MOST_CONCURRENCY, log_generation
from evaluation.generation.missing_answers import Request, find_missing
from evaluation.generation.purposes.answers import Run
from evaluation.models.activity import BY_COMMAND
from evaluation.text import counted, printable


class Command(NunchiCommand):
    help = "Fill in the missing answers from the systems' endpoints. Run it again to resume."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument("--system", action="append", default=[], help="only this; repeatable")
        parser.add_argument("--setup", action="append", default=[], help="only this; repeatable")
        parser.add_argument(
            "--concurrency",
            type=number_from(1, MOST_CONCURRENCY),
            default=DEFAULT_CONCURRENCY,
            help="calls at once; %(default)s by default",
        )
        parser.add_argument("--limit", type=number_from(0, 10**9), help="at most this many answers")
        parser.add_argument(
            "--dry-run", action="store_true", help="show a prompt and the number of calls"
        )

    def handle(self, *, study: str, concurrency: int, dry_run: bool, **options: Any) -> None:
        found = find_study(study)
        missing = find_missing(
            found, systems=options["system"], setups=options["setup"], limit=options["limit"]
        )
        self.say(*missing.notes)
        if dry_run:
            self._preview(missing.requests)
            return
        if not missing.requests:
            self.say("There is nothing to generate.")
            return

        log_generation(found, missing.requests, by=BY_COMMAND)
        run = Run(found, missing.requests, concurrency=concurrency)
        self.stdout.write(watch(run, "Generating", total=len(missing.requests)))
        self.warn_of_own_names(found)
        self.warn_of_undecided(found)
        if left := sum(t.failures.total() + t.not_tried for t in run.tallies.values()):
            advice = (
                f"{counted(left, 'answer is', 'answers are')} still missing. "
                "Once the cause is mended, the same command goes on from here."
            )
            raise CommandError("\n".join([*stops(run), advice]))

    def _preview(self, requests: list[Request]) -> None:
        self.stdout.write(f"{counted(len(requests), 'call')} would be made.")
        for system, count in Counter(request.system for request in requests).items():
            assert system.endpoint is not None
            self.stdout.write(f"  {system.name}: {count:,} to {system.endpoint.base_url}")
        for request in requests[:1]:
            self.stdout.write(f"\nThe first, for unit {request.unit.key}:")
            self.stdout.write(json.dumps(request.parameters, ensure_ascii=False))
            for message in request.messages:
                lines = map(printable, message["content"].splitlines())
                self.stdout.write("\n".join([f"\n[{message['role']}]", *lines]))
