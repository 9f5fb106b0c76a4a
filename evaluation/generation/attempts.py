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
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.generation.purposes import PURPOSES
from evaluation.models import GenerationRun

if TYPE_CHECKING:
    from evaluation.generation.runner import Runner, RunTally

_BEAT_SECONDS = 1
_CAUSES_KEPT = 10
_UNITS_KEPT = 50
#: Failures aren't carried over from an earlier attempt, because those calls are made again.
_CARRIED = ("answers", "elsewhere", "truncated", "empty", "prompt_tokens", "completion_tokens")
_STORED = (*_CARRIED, "not_tried", "after_failure", "stopped", "in_flight", "silent_seconds")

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
        for tally in runner.tallies.values():
            # Before any call, only this process's variables can have stopped a model.
            tally.stopped = tally.stopped and _in_this_worker(tally.stopped)
        stored.update(total=run.answers + len(purpose.missing))
        for earlier in run.tallies:
            for name in _CARRIED:
                setattr(runner.tallies[earlier["system"]], name, earlier[name])
        stored.update(last_state=_watch(runner, run, stored))
    except InputError as error:
        stored.update(last_state=State.FAILED, error=str(error))
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        # Only the type is shown, since nothing has taken a key out of this message.
        cause = _("the worker raised %s") % type(error).__name__
        stored.update(last_state=State.FAILED, error=cause)
        raise


def _in_this_worker(cause: str) -> str:
    said = _(
        "in the environment of the worker that took this run, %s. Any running nunchi serve, demo "
        "or worker of this installation may take a run, so restart each with the right value, or "
        "stop it"
    )
    return said % cause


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
            tallies=[_as_json(name, tally) for name, tally in runner.tallies.items()],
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


def _as_json(system: str, tally: "RunTally") -> dict[str, object]:
    """Return an entry of `GenerationRun.tallies`. Its names are stored, so never change one."""
    failures = []
    for cause, count in tally.failures.most_common(_CAUSES_KEPT):
        rows = islice(tally.failed_on[cause].items(), _UNITS_KEPT)
        about = [{"pk": pk, "key": key} for pk, key in rows]
        failures.append({"cause": cause, "count": count, "about": about})
    counts = {name: getattr(tally, name) for name in _STORED}
    return {"system": system, **counts, "failed": tally.failures.total(), "failures": failures}


@contextmanager
def _stop_at_shutdown(runner: "Runner") -> Iterator[threading.Event]:
    """Stop the run on a signal. django-tasks would let it go on to its end."""
    shut_down = threading.Event()

    def stop(*_: object) -> None:
        shut_down.set()
        runner.stop()

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield shut_down
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
