import json
import signal
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import CommandError, CommandParser
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from annotate.management.base import NunchiCommand, find_study, number_from
from evaluation.generation.background import DEFAULT_CONCURRENCY, MOST_CONCURRENCY, log_generation
from evaluation.generation.missing import Request, find_missing
from evaluation.generation.run import Run, Tally
from evaluation.models.activity import BY_COMMAND
from evaluation.text import counted, printable

_CAUSES_SHOWN = 3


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
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=Console(stderr=True)) as bar, _stop_on_interrupt(run, bar):
            job = bar.add_task("Generating", total=len(missing.requests))
            run.finish(on_progress=lambda settled: bar.update(job, completed=settled))
        for system, tally in run.tallies.items():
            self.stdout.write("\n".join(_summary(system, tally)))
        self.warn_of_own_names(found)
        if left := sum(t.failures.total() + t.not_tried for t in run.tallies.values()):
            stops = [
                f"{name} was stopped: {t.stopped}" for name, t in run.tallies.items() if t.stopped
            ]
            advice = (
                f"{counted(left, 'answer is', 'answers are')} still missing. "
                "Once the cause is mended, the same command goes on from here."
            )
            raise CommandError("\n".join([*stops, advice]))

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


@contextmanager
def _stop_on_interrupt(run: Run, bar: Progress) -> Iterator[None]:
    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        bar.console.print("Waiting for the calls in flight. Press Ctrl-C again to abandon them.")
        run.stop()

    before = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _summary(system: str, tally: Tally) -> Iterator[str]:
    parts = [counted(tally.answers, "answer"), f"{tally.failures.total():,} failed"]
    parts.append(f"{tally.truncated:,} truncated")
    others = {
        "empty": tally.empty,
        "not tried": tally.not_tried,
        "stored elsewhere": tally.elsewhere,
    }
    parts += [f"{count:,} {what}" for what, count in others.items() if count]
    tokens = f"{tally.prompt_tokens:,} prompt and {tally.completion_tokens:,} completion tokens"
    yield f"{system}: {', '.join(parts)}; {tokens}"
    for cause, count in tally.failures.most_common(_CAUSES_SHOWN):
        yield f"  {count:,} × {cause}"
