"""Watching a run of calls from a terminal."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from evaluation.generation.drafting import DraftingRun
from evaluation.generation.model_reading import ReadingRun
from evaluation.generation.run import Run, Tally
from evaluation.text import counted

_CAUSES_SHOWN = 3


def watch(
    run: Run | ReadingRun | DraftingRun, title: str, *, total: int, noun: str = "answer"
) -> str:
    """Finish the run behind a progress bar, and return its summary."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True)) as bar, _stop_on_interrupt(run, bar):
        job = bar.add_task(title, total=total)
        run.finish(on_progress=lambda settled: bar.update(job, completed=settled))
    return "\n".join(line for name, t in run.tallies.items() for line in _summary(name, t, noun))


def stops(run: Run | ReadingRun | DraftingRun) -> list[str]:
    return [f"{name} was stopped: {t.stopped}" for name, t in run.tallies.items() if t.stopped]


@contextmanager
def _stop_on_interrupt(run: Run | ReadingRun | DraftingRun, bar: Progress) -> Iterator[None]:
    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        bar.console.print("Waiting for the calls in flight. Press Ctrl-C again to abandon them.")
        run.stop()

    before = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def _summary(system: str, tally: Tally, noun: str) -> Iterator[str]:
    parts = [counted(tally.answers, noun), f"{tally.failures.total():,} failed"]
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
