"""A run whose process has gone is queued again, and no other run is."""

from datetime import timedelta

import pytest
from django.db import OperationalError
from django.db.models import F
from django_tasks_db.models import DBTaskResult

from evaluation.generation import requeue
from evaluation.generation.attempts import attempt_run
from evaluation.generation.background import resume_run, start_run, stop_run
from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.models import Answer, Call, GenerationRun, Study


@pytest.fixture
def run(transactional_db, twenty_calls, monkeypatch):
    monkeypatch.setattr(requeue, "GRACE_SECONDS", 0)
    return start_run(Study.objects.get(), limit=12, concurrency=1, by="t")


def silence(length=timedelta(minutes=1), **fields):
    DBTaskResult.objects.all().delete()
    GenerationRun.objects.update(heard_at=F("heard_at") - length, **fields)


def is_revived():
    requeue.Requeuer().requeue_silent_runs()
    return DBTaskResult.objects.ready().exists()


def test_a_run_that_the_database_interrupts_goes_on_and_keeps_to_its_limit(
    run, endpoint, monkeypatch
):
    store = AnswerPurpose.store

    def fail_once(*arguments, **options):
        stored = store(*arguments, **options)
        if len(endpoint.requests) == 6:
            raise OperationalError("database or disk is full")
        return stored

    monkeypatch.setattr(AnswerPurpose, "store", fail_once)
    attempt_run(run.pk)
    silence()
    run.refresh_from_db()
    assert (run.state, run.answers, Answer.objects.count()) == ("interrupted", 5, 5)

    Call.objects.all().delete()
    assert is_revived()
    attempt_run(run.pk)
    run.refresh_from_db()
    assert (run.state, run.answers, run.total, run.settled) == ("done", 12, 12, 12)
    assert (Answer.objects.count(), len(endpoint.requests), run.fruitless) == (12, 13, 0)
    assert run.tallies[0]["prompt_tokens"] == 12 * 7


@pytest.mark.parametrize("state", GenerationRun.State.values)
def test_only_a_run_that_was_meant_to_go_on_is_revived(run, state):
    silence(last_state=state)
    assert is_revived() == (state in ("queued", "running", "interrupted"))


@pytest.mark.parametrize("state", ["running", "interrupted"])
def test_a_lead_can_stop_or_resume_it_first(run, state):
    silence(last_state=state)
    stop_run(run)
    assert not is_revived()

    silence(last_state=state)
    stop_run(resume_run(run, by="t"))
    silence()
    assert not is_revived()


def test_an_old_run_spends_nothing_unasked(run):
    silence(requeue.OLDEST, last_state="running")
    assert not is_revived()


def test_a_run_that_never_stores_anything_is_given_up(run):
    revivals = 0
    for _ in range(requeue.MOST_FRUITLESS + 3):
        silence()
        revivals += is_revived()
    assert (revivals, GenerationRun.objects.get().state) == (requeue.MOST_FRUITLESS, "interrupted")


def test_a_run_that_a_load_held_up_gets_time_to_report(run, monkeypatch):
    monkeypatch.setattr(requeue, "GRACE_SECONDS", 3600)
    silence(last_state="running")
    assert not is_revived()


def test_a_process_that_was_taken_for_dead_lets_go(run, endpoint, monkeypatch):
    store = AnswerPurpose.store

    def be_replaced(*arguments, **options):
        GenerationRun.objects.update(attempt=1)
        return store(*arguments, **options)

    monkeypatch.setattr(AnswerPurpose, "store", be_replaced)
    attempt_run(run.pk)
    # The second call was claimed with the first answer's commit, and is stored too.
    assert (len(endpoint.requests), Answer.objects.count()) == (2, 2)
    assert GenerationRun.objects.get().state == "running"
