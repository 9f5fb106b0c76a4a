"""What the commands that call models share: their options, the progress bar and the summary."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management.base import CommandError, CommandParser
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from annotate.management.base import NunchiCommand, number_from
from evaluation.asking.turns import message_parts
from evaluation.generation.background import DEFAULT_CONCURRENCY, MOST_CONCURRENCY
from evaluation.generation.purposes.base import Purpose
from evaluation.generation.runner import LAST_SECONDS, Runner
from evaluation.models.activity import BY_COMMAND
from evaluation.models.messages import Message
from evaluation.text import counted, listed, printable

_CAUSES_SHOWN = 3
_UNITS_SHOWN = 5


class RunCommand(NunchiCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("study")
        parser.add_argument(
            "--concurrency",
            type=number_from(1, MOST_CONCURRENCY),
            default=DEFAULT_CONCURRENCY,
            help="calls at once; %(default)s by default",
        )

    def make_calls(
        self, purpose: Purpose[Any], concurrency: int, *, noun: str = "answer"
    ) -> Runner:
        purpose.log_start(by=BY_COMMAND)
        run = Runner(purpose, concurrency=concurrency)
        self.stdout.write(watch(run, noun=noun))
        return run

    def show_messages(self, messages: list[Message]) -> None:
        for message in messages:
            lines = map(printable, "\n".join(message_parts(message)).splitlines())
            self.stdout.write("\n".join([f"\n[{message['role']}]", *lines]))


def watch(run: Runner, *, noun: str) -> str:
    """Finish the run behind a progress bar, and return its summary."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    told: dict[str, int] = {}

    def show(settled: int) -> None:
        bar.update(job, completed=settled)
        for name, tally in run.tallies.items():
            # Only a silence that is far longer than the last one told is news.
            if (seconds := tally.silent_seconds) > 3 * told.get(name, 0):
                told[name], calls = seconds, counted(tally.in_flight, "call is", "calls are")
                bar.console.out(f"No reply from {name} for {seconds} s. {calls} waiting.")

    console = Console(stderr=True, highlight=False)
    with Progress(*columns, console=console) as bar, _stop_on_interrupt(run, bar):
        job = bar.add_task(run.purpose.title, total=len(run.purpose.missing))
        run.finish(on_progress=show)
    return "\n".join(line for name in run.tallies for line in _summary(run, name, noun))


def unfinished_error(run: Runner, advice: str) -> CommandError:
    stops = [f"{name} was stopped: {t.stopped}" for name, t in run.tallies.items() if t.stopped]
    return CommandError("\n".join([*stops, advice]))


@contextmanager
def _stop_on_interrupt(run: Runner, bar: Progress) -> Iterator[None]:
    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        bar.console.out(
            f"Waiting for the calls in flight for up to {LAST_SECONDS} seconds. "
            "Press Ctrl-C again to abandon them now."
        )
        run.stop()

    before = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _summary(run: Runner, system: str, noun: str) -> Iterator[str]:
    tally = run.tallies[system]
    parts = [counted(tally.answers, noun), f"{tally.failures.total():,} failed"]
    if run.purpose.keeps_truncated:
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
        if keys := tally.failed_on[cause].values():
            yield f"    for {listed(keys, _UNITS_SHOWN)}"
    if tally.after_failure:
        turns = counted(tally.after_failure, "later turn was", "later turns were")
        yield f"  {turns} not tried, because an earlier turn failed"
