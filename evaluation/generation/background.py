"""Runs that a worker carries out. A page or a client starts, watches, stops and resumes them."""

import signal
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django_tasks import task

from evaluation.errors import InputError
from evaluation.generation.deciding import find_reader, undecided
from evaluation.generation.missing import Request, find_missing
from evaluation.generation.undrafted import find_drafter, undrafted
from evaluation.models import Activity, GenerationRun, Study

if TYPE_CHECKING:
    from evaluation.generation.drafting import DraftingRun
    from evaluation.generation.model_reading import ReadingRun
    from evaluation.generation.run import Run

DEFAULT_CONCURRENCY = 8
MOST_CONCURRENCY = 256
_REPORT_EVERY = 0.5
_CAUSES_KEPT = 10

State = GenerationRun.State


def log_generation(study: Study, requests: Sequence[Request], *, by: str) -> None:
    systems = ", ".join(dict.fromkeys(request.system.name for request in requests))
    Activity.log(study, Activity.Action.GENERATE, systems, by=by, calls=len(requests))


def start_run(
    study: Study,
    *,
    systems: Sequence[str] = (),
    setups: Sequence[str] = (),
    limit: int | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    by: str,
) -> GenerationRun:
    """Queue a run. If the same one is under way already, as after a double click, return that."""
    requests = find_missing(study, systems=systems, setups=setups, limit=limit).requests
    order = {"systems": list(systems), "setups": list(setups), "reads": False, "drafts": False}
    with study.locked():
        for run in study.runs.filter(last_state__in=(State.QUEUED, State.RUNNING)):
            if run.is_active and {name: getattr(run, name) for name in order} == order:
                return run
        if not requests:
            raise InputError(_("There is nothing to generate."))
        run = study.runs.create(**order, total=len(requests), concurrency=concurrency, by=by)
        log_generation(study, requests, by=by)
        carry_out.enqueue(run.pk, translation.get_language())
    return run


def start_reading(study: Study, *, by: str) -> GenerationRun:
    """Queue a run in which the study's reader reads the undecided replies."""
    with study.locked():
        if active := [run for run in study.runs.filter(reads=True) if run.is_active]:
            return active[0]
        if not (reader := find_reader(study)):
            raise InputError(_("The study has no model to read replies with. Name one first."))
        if not (total := undecided(study).count()):
            raise InputError(_("No reply is undecided."))
        run = study.runs.create(reads=True, total=total, concurrency=DEFAULT_CONCURRENCY, by=by)
        Activity.log(study, Activity.Action.READ, reader.model, by=by, calls=total)
        carry_out.enqueue(run.pk, translation.get_language())
    return run


def start_drafting(
    study: Study, *, limit: int | None = None, concurrency: int = DEFAULT_CONCURRENCY, by: str
) -> GenerationRun:
    """Queue a run that drafts units from sources, or return the one that is under way."""
    with study.locked():
        if active := [run for run in study.runs.filter(drafts=True) if run.is_active]:
            return active[0]
        drafting = find_drafter(study)
        if not (total := undrafted(drafting)[:limit].count()):
            raise InputError(_("There is nothing to draft."))
        run = study.runs.create(drafts=True, total=total, concurrency=concurrency, by=by)
        Activity.log(study, Activity.Action.DRAFT, drafting.model, by=by, calls=total)
        carry_out.enqueue(run.pk, translation.get_language())
    return run


def stop_run(run: GenerationRun) -> None:
    """Start no more calls. Those in flight are paid for, so they are still stored."""
    stored = GenerationRun.objects.filter(pk=run.pk)
    stored.filter(last_state=State.QUEUED).update(last_state=State.STOPPED)
    stored.filter(last_state=State.RUNNING).update(last_state=State.STOPPING)
    run.refresh_from_db()


def resume_run(run: GenerationRun, *, by: str) -> GenerationRun:
    """Queue what the run left undone, as a new run."""
    if run.drafts:
        return start_drafting(run.study, limit=run.left, concurrency=run.concurrency, by=by)
    if run.reads:
        return start_reading(run.study, by=by)
    return start_run(
        run.study,
        systems=run.systems,
        setups=run.setups,
        limit=run.left,
        concurrency=run.concurrency,
        by=by,
    )


@task()
def carry_out(run_id: int, language: str | None) -> None:
    """The causes of failures are worded in the language of whoever started the run."""
    with translation.override(language):
        _carry_out(run_id)


def _prepare(order: GenerationRun) -> tuple["Run | ReadingRun | DraftingRun", int]:
    # Imported here, because the openai package would slow every command's start.
    from evaluation.generation.drafting import DraftingRun
    from evaluation.generation.model_reading import ReadingRun
    from evaluation.generation.run import Run

    study = order.study
    if order.drafts:
        drafting = find_drafter(study)
        sources = list(undrafted(drafting)[: order.total])
        return DraftingRun(drafting, sources, concurrency=order.concurrency), len(sources)
    if not order.reads:
        missing = find_missing(study, systems=order.systems, setups=order.setups, limit=order.total)
        return Run(study, missing.requests, concurrency=order.concurrency), len(missing.requests)
    if not (reader := find_reader(study)):
        raise InputError(_("The study has no model to read replies with. Name one first."))
    answers = list(undecided(study)[: order.total])
    return ReadingRun(reader, answers, concurrency=order.concurrency), len(answers)


def _carry_out(run_id: int) -> None:
    stored = GenerationRun.objects.filter(pk=run_id)
    queued = stored.filter(last_state=State.QUEUED)
    if not queued.update(last_state=State.RUNNING, heard_at=timezone.now()):
        return
    try:
        run, total = _prepare(stored.get())
        stored.update(total=total)
        stored.update(last_state=_watch(run, run_id))
    except InputError as error:
        stored.update(last_state=State.FAILED, error=str(error))
    except Exception as error:
        # Only the type is shown, since nothing has taken a key out of this message.
        stored.update(last_state=State.FAILED, error=f"the worker raised {type(error).__name__}")
        raise


def _watch(run: "Run | ReadingRun | DraftingRun", run_id: int) -> State:
    """Finish the run, keeping its row up to date, and return how it ended."""
    stored = GenerationRun.objects.filter(pk=run_id)
    reported_at = 0.0

    def report(settled: int, *, now: bool = False) -> None:
        nonlocal reported_at
        if now or time.monotonic() - reported_at >= _REPORT_EVERY:
            tried = settled - sum(tally.not_tried for tally in run.tallies.values())
            stored.update(settled=tried, tallies=_tallies(run), heard_at=timezone.now())
            reported_at = time.monotonic()
            if not stored.filter(last_state=State.RUNNING).exists():
                run.stop()

    with _stop_at_shutdown(run) as shut_down:
        report(0)
        run.finish(on_progress=report)
    tallies = run.tallies.values()
    report(sum(tally.settled for tally in tallies), now=True)
    if not any(tally.failures or tally.not_tried for tally in tallies):
        return State.DONE
    if stored.filter(last_state=State.STOPPING).exists():
        return State.STOPPED
    return State.INTERRUPTED if shut_down.is_set() else State.FAILED


def _tallies(run: "Run | ReadingRun | DraftingRun") -> list[dict[str, object]]:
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
            "failures": [
                {"cause": cause, "count": count}
                for cause, count in tally.failures.most_common(_CAUSES_KEPT)
            ],
        }
        for system, tally in run.tallies.items()
    ]


@contextmanager
def _stop_at_shutdown(run: "Run | ReadingRun | DraftingRun") -> Iterator[threading.Event]:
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
