"""One process's attempt at a background run. It goes on from where earlier attempts ended."""

import logging
import signal
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

from django.db import InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.generation.missing_answers import find_missing
from evaluation.generation.missing_drafts import find_drafter, undrafted
from evaluation.generation.reread_choices import find_reader, undecided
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
            order = GenerationRun.objects.get(pk=run_id)
        with translation.override(order.language):
            _attempt(order, GenerationRun.objects.filter(pk=run_id, attempt=order.attempt))
    except (OperationalError, InterfaceError) as error:
        # The run falls silent, so a worker queues it again once the database takes writes.
        logging.getLogger(__name__).error("The database interrupted run %s: %s", run_id, error)
        connection.close()


def _attempt(order: GenerationRun, stored: QuerySet[GenerationRun]) -> None:
    try:
        with _beating(stored):
            run, calls = _prepare(order)
        stored.update(total=order.answers + calls)
        for earlier in order.tallies:
            vars(run.tallies[earlier["system"]]).update({name: earlier[name] for name in _CARRIED})
        stored.update(last_state=_watch(run, order, stored))
    except InputError as error:
        stored.update(last_state=State.FAILED, error=str(error))
    except (OperationalError, InterfaceError):
        raise
    except Exception as error:
        # Only the type is shown, since nothing has taken a key out of this message.
        stored.update(last_state=State.FAILED, error=f"the worker raised {type(error).__name__}")
        raise


@contextmanager
def _beating(stored: QuerySet[GenerationRun]) -> Iterator[None]:
    """Listing a large study's calls takes longer than a run may be silent."""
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


def _prepare(order: GenerationRun) -> tuple["Runner[Any]", int]:
    # Imported here, because the openai package would slow every command's start.
    from evaluation.generation.purposes.answers import Run
    from evaluation.generation.purposes.choice_reading import ReadingRun
    from evaluation.generation.purposes.drafts import DraftingRun

    study = order.study
    if order.drafts:
        drafting = find_drafter(study)
        sources = list(undrafted(drafting)[: order.left])
        return DraftingRun(drafting, sources, concurrency=order.concurrency), len(sources)
    if not order.reads:
        missing = find_missing(study, systems=order.systems, setups=order.setups, limit=order.left)
        return Run(study, missing.requests, concurrency=order.concurrency), len(missing.requests)
    if not (reader := find_reader(study)):
        raise InputError(_("The study has no model to read replies with. Name one first."))
    answers = list(undecided(study)[: order.left])
    return ReadingRun(reader, answers, concurrency=order.concurrency), len(answers)


def _watch(run: "Runner[Any]", order: GenerationRun, stored: QuerySet[GenerationRun]) -> State:
    """Finish the run, keeping its row up to date, and return how it ended."""
    tallies = run.tallies.values()

    def report(settled: int) -> None:
        # A run calls this in the transaction that stores its answers, so a kill loses no count.
        has_stored = sum(tally.answers + tally.elsewhere for tally in tallies) > order.answers
        stored.update(
            settled=settled - sum(tally.not_tried for tally in tallies),
            tallies=_tallies(run),
            heard_at=timezone.now(),
            fruitless=0 if has_stored else order.fruitless,
        )
        if not stored.filter(last_state=State.RUNNING).exists():
            run.stop()

    with _stop_at_shutdown(run) as shut_down:
        report(sum(tally.settled for tally in tallies))
        run.finish(on_progress=report)
    report(sum(tally.settled for tally in tallies))
    if not any(tally.failures or tally.not_tried for tally in tallies):
        return State.DONE
    if stored.filter(last_state=State.STOPPING).exists():
        return State.STOPPED
    return State.INTERRUPTED if shut_down.is_set() else State.FAILED


def _tallies(run: "Runner[Any]") -> list[dict[str, object]]:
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
        for system, tally in run.tallies.items()
    ]


@contextmanager
def _stop_at_shutdown(run: "Runner[Any]") -> Iterator[threading.Event]:
    """Left alone, a worker that is told to shut down would go on to the run's end."""
    shut_down = threading.Event()

    def stop(*_: object) -> None:
        shut_down.set()
        run.stop()

    on_main_thread = threading.current_thread() is threading.main_thread()
    signals = (signal.SIGINT, signal.SIGTERM) if on_main_thread else ()
    before = {number: signal.signal(number, stop) for number in signals}
    try:
        yield shut_down
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
