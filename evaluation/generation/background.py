"""Starting, stopping and resuming the background runs that a worker carries out."""

from collections.abc import Sequence

from django.utils import translation
from django.utils.translation import gettext as _
from django_tasks import task

from evaluation.errors import InputError
from evaluation.generation.attempts import attempt_run
from evaluation.generation.purposes import PURPOSES
from evaluation.models import GenerationRun, Study

DEFAULT_CONCURRENCY = 8
MOST_CONCURRENCY = 256

State = GenerationRun.State


def start_run(
    study: Study,
    purpose: str = "answers",
    *,
    systems: Sequence[str] = (),
    setups: Sequence[str] = (),
    limit: int | None = None,
    concurrency: int = DEFAULT_CONCURRENCY,
    by: str,
) -> GenerationRun:
    """Queue a run. If the same one is under way already, as after a double click, return that."""
    calls = PURPOSES[purpose](study, systems=systems, setups=setups, limit=limit)
    scope = {"purpose": purpose, "systems": calls.systems, "setups": calls.setups}
    with study.locked():
        for run in study.runs.filter(last_state__in=(State.QUEUED, State.RUNNING)):
            if run.is_active and {name: getattr(run, name) for name in scope} == scope:
                return run
        if not calls.missing:
            raise InputError(_(calls.nothing_missing))
        run = study.runs.create(
            **scope,
            total=len(calls.missing),
            concurrency=concurrency,
            by=by,
            language=translation.get_language() or "en",
        )
        calls.log_start(by=by)
        carry_out.enqueue(run.pk)
    return run


def stop_run(run: GenerationRun) -> None:
    """Have the run start no more calls, and abandon those that don't arrive soon."""
    stored = GenerationRun.objects.filter(pk=run.pk)
    stored.filter(last_state__in=(State.QUEUED, State.INTERRUPTED)).update(last_state=State.STOPPED)
    stored.filter(last_state=State.RUNNING).update(last_state=State.STOPPING)
    run.refresh_from_db()


def resume_run(run: GenerationRun, *, by: str) -> GenerationRun:
    """Queue what the run left undone, as a new run."""
    return start_run(
        run.study,
        run.purpose,
        systems=run.systems,
        setups=run.setups,
        limit=run.left,
        concurrency=run.concurrency,
        by=by,
    )


@task()
def carry_out(run_id: int) -> None:
    """The worker's task. Queued tasks store its path, so it must not move."""
    attempt_run(run_id)
