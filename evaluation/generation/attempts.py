"""One process's attempt at a background run. It goes on from where earlier attempts ended."""

import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone, translation

from evaluation.errors import InputError
from evaluation.generation.purposes import PURPOSES
from evaluation.models import GenerationRun

if TYPE_CHECKING:
    from evaluation.generation.runner import Runner

_BEAT_SECONDS = 1
_CAUSES_KEPT = 10
_UNITS_KEPT = 50
#: Failures aren't carried over from an earlier attempt, because those calls are made again.
_CARRIED = ("answers", "elsewhere", "truncated", "empty", "prompt_tokens", "completion_tokens")

State = GenerationRun.State


def attempt_run(run_id: int) -> None:
    try:
        with transaction.atomic():
            queued = GenerationRun.objects.filter(pk=run_id, last_state=State.QUEUED)
            if not queued.update(last_state=State.RUNNING, heard_at=timezone.now()):
                return
            run = GenerationRun.objects.get(pk=run_id)
        with translation.override(run.language):
            _attempt(run, GenerationRun.objects.filter(pk=run_id, attempt=run.attempt))
    except (OperationalError, InterfaceError) as error:
        # The run falls silent, so a worker queues it again once the database takes writes.
        logging.getLogger(__name__).error("The database interrupted run %s: %s", run_id, error)
        connection.close()


def _attempt(run: GenerationRun, stored: QuerySet[GenerationRun]) -> None:
    try:
        with _heartbeat(stored):
            # Imported here, because the openai package would slow every command's start.
            from evaluation.generation.runner import Runner

            purpose = PURPOSES[run.purpose](
                run.study, systems=run.systems, setups=run.setups, limit=run.left
            )
            runner = Runner(purpose, concurrency=run.concurrency)
        stored.update(total=run.answers + len(purpose.missing))
        for earlier in run.tallies:
            vars(runner.tallies[earlier["system"]]).update(
                {name: earlier[name] for name in _CARRIED}
            )
        stored.update(last_state=_watch(runner, run, stored))
    except InputError as error:
        stored.update(last_state=State.FAILED, error=str(error))
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        # Only the type is shown, since nothing has taken a key out of this message.
        stored.update(last_state=State.FAILED, error=f"the worker raised {type(error).__name__}")
        raise


@contextmanager
def _heartbeat(stored: QuerySet[GenerationRun]) -> Iterator[None]:
    """Report that the run is alive, since listing a large study's calls takes long."""
    done = threading.Event()

    def beat() -> None:
        with closing(connection), suppress(OperationalError, InterfaceError):
            while not done.wait(_BEAT_SECONDS):
                stored.update(heard_at=timezone.now())

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _watch(runner: "Runner", run: GenerationRun, stored: QuerySet[GenerationRun]) -> State:
    """Finish the run, keeping its row up to date, and return how it ended."""
    tallies = runner.tallies.values()

    def report(settled: int) -> None:
        # A run calls this in the transaction that stores its answers, so a kill loses no count.
        has_stored = sum(tally.answers + tally.elsewhere for tally in tallies) > run.answers
        stored.update(
            settled=settled - sum(tally.not_tried for tally in tallies),
            tallies=_tallies(runner),
            heard_at=timezone.now(),
            fruitless=0 if has_stored else run.fruitless,
        )
        if not stored.filter(last_state=State.RUNNING).exists():
            runner.stop()

    with _stop_at_shutdown(runner) as shut_down:
        report(runner.settled)
        runner.finish(on_progress=report)
    report(runner.settled)
    if not runner.unfinished:
        return State.DONE
    if stored.filter(last_state=State.STOPPING).exists():
        return State.STOPPED
    return State.INTERRUPTED if shut_down.is_set() else State.FAILED


def _tallies(runner: "Runner") -> list[dict[str, object]]:
    return [
        {
            "system": system,
            "answers": tally.answers,
            "elsewhere": tally.elsewhere,
            "failed": tally.failures.total(),
            "not_tried": tally.not_tried,
            "truncated": tally.truncated,
            "empty": tally.empty,
            "prompt_tokens": tally.prompt_tokens,
            "completion_tokens": tally.completion_tokens,
            "stopped": tally.stopped,
            "in_flight": tally.in_flight,
            "silent_seconds": tally.silent_seconds,
            "failures": [
                {
                    "cause": cause,
                    "count": count,
                    "about": [
                        {"pk": pk, "key": key}
                        for pk, key in islice(tally.failed_on[cause].items(), _UNITS_KEPT)
                    ],
                }
                for cause, count in tally.failures.most_common(_CAUSES_KEPT)
            ],
        }
        for system, tally in runner.tallies.items()
    ]


@contextmanager
def _stop_at_shutdown(runner: "Runner") -> Iterator[threading.Event]:
    """Stop the run on a signal. django-tasks would let it go on to its end."""
    shut_down = threading.Event()

    def stop(*_: object) -> None:
        shut_down.set()
        runner.stop()

    on_main_thread = threading.current_thread() is threading.main_thread()
    signals = (signal.SIGINT, signal.SIGTERM) if on_main_thread else ()
    before = {number: signal.signal(number, stop) for number in signals}
    try:
        yield shut_down
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
