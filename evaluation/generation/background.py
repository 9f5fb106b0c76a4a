"""Runs that a worker carries out. A page or a client starts, watches, stops and resumes them."""

from collections.abc import Sequence

from django.utils import translation
from django.utils.translation import gettext as _
from django_tasks import task

from evaluation.errors import InputError
from evaluation.generation.attempts import attempt_run
from evaluation.generation.missing_answers import Request, find_missing
from evaluation.generation.missing_drafts import find_drafter, undrafted
from evaluation.generation.reread_choices import find_reader, undecided
from evaluation.models import Activity, GenerationRun, Study

DEFAULT_CONCURRENCY = 8
MOST_CONCURRENCY = 256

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
    # By name, so that the calls agreed to aren't spent on a system or a setup that is added later.
    order = {
        "systems": list(systems) or [s.name for s in study.systems.exclude(endpoint=None)],
        "setups": list(setups) or [setup.name for setup in study.setups.all()],
        "reads": False,
        "drafts": False,
    }
    with study.locked():
        for run in study.runs.filter(last_state__in=(State.QUEUED, State.RUNNING)):
            if run.is_active and {name: getattr(run, name) for name in order} == order:
                return run
        if not requests:
            raise InputError(_("There is nothing to generate."))
        run = study.runs.create(**order, total=len(requests), concurrency=concurrency, by=by)
        log_generation(study, requests, by=by)
        _enqueue(run)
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
        _enqueue(run)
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
        _enqueue(run)
    return run


def stop_run(run: GenerationRun) -> None:
    """Have the run start no more calls, and abandon those that don't arrive soon."""
    stored = GenerationRun.objects.filter(pk=run.pk)
    stored.filter(last_state__in=(State.QUEUED, State.INTERRUPTED)).update(last_state=State.STOPPED)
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


def _enqueue(run: GenerationRun) -> None:
    run.language = translation.get_language() or run.language
    run.save(update_fields=["language"])
    carry_out.enqueue(run.pk)


@task()
def carry_out(run_id: int) -> None:
    attempt_run(run_id)
