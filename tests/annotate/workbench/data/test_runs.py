"""Runs in the background, carried out by a real worker."""

import os
import signal
from collections import Counter
from datetime import timedelta

import pytest
from django.db.models import F

from evaluation.errors import InputError
from evaluation.generation.background import start_run
from evaluation.generation.claims import Claims
from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.models import Answer, Call, GenerationRun, Study, Unit
from evaluation.models.runs import LONGEST_SILENCE
from tests.support.endpoint import completion, hold_calls_after
from tests.support.generating import add_answered_system
from tests.support.sites import until
from tests.support.studies import design, load


def reaches(lead, state):
    until(lambda: lead.get(lead.path).all("#state") == [state])
    return lead


def start(lead, **choices):
    return lead.get("/studies/s/generate/").press("Count again", **choices).press("Start")


@pytest.fixture
def worker(nunchi):
    return nunchi.start("worker")


def test_a_run_stops_resumes_and_says_why_calls_failed(worker, lead, endpoint, twenty_calls):
    held, release = hold_calls_after(endpoint, 8, in_flight=4)
    start(lead, concurrency=4)
    assert held.wait(60)
    until(lambda: "8 of 20 answers" in lead.get(lead.path).text)
    with pytest.raises(InputError, match="Stop the run first"):
        design("[setups.open]\ntemperature = 1")
    with pytest.raises(InputError, match="Stop the run first"):
        load("units", [{"id": Unit.objects.last().key, "question": "Reworded"}])
    lead.press("Stop")
    # The worker looks at the row when it reports.
    for _ in range(2):
        heard = GenerationRun.objects.get().heard_at
        until(lambda heard=heard: GenerationRun.objects.get().heard_at > heard)
    release.set()
    assert "12 of 20 answers" in reaches(lead, "Stopped").text

    refusal = (400, {"error": {"message": "too long"}})
    endpoint.reply = lambda request: refusal if request.prompt == "q19" else completion("fine")
    assert "1 × HTTP 400: too long" in reaches(lead.press("Resume"), "Ended with failures").text
    endpoint.reply = lambda request: completion("fine")
    reaches(lead.press("Resume"), "Done")
    assert (Answer.objects.count(), len(endpoint.requests)) == (20, 21)


def test_runs_at_once_never_pay_for_the_same_answer(worker, lead, endpoint, twenty_calls):
    add_answered_system(endpoint)
    held, release = hold_calls_after(endpoint, 0, in_flight=8)
    study = Study.objects.get()
    runs = [start_run(study, systems=systems, concurrency=4, by="t") for systems in ([], ["a"], [])]
    assert runs[0] == runs[2] != runs[1]
    assert held.wait(60)
    release.set()
    until(lambda: {run.state for run in GenerationRun.objects.all()} == {"done"})
    assert Counter(Counter(r.prompt for r in endpoint.requests).values()) == {1: 20}


@pytest.mark.parametrize(("how", "calls"), [(signal.SIGTERM, 20), (signal.SIGKILL, 24)])
def test_a_run_resumes_by_itself_after_its_worker_ends(
    nunchi, worker, lead, endpoint, twenty_calls, how, calls
):
    held, release = hold_calls_after(endpoint, 8, in_flight=4)
    start(lead, concurrency=4)
    assert held.wait(60)
    os.killpg(worker.pid, how)
    release.set()
    worker.wait(60)
    GenerationRun.objects.update(heard_at=F("heard_at") - LONGEST_SILENCE)
    reaches(lead, "Interrupted")
    nunchi.start("worker")
    assert "20 of 20 answers" in reaches(lead, "Done").text
    assert (Answer.objects.count(), len(endpoint.requests)) == (20, calls)


def test_a_run_makes_no_more_calls_than_its_page_showed(lead, endpoint, twenty_calls):
    lead.get("/studies/s/generate/")
    assert ("This makes 20 calls" in lead.text, lead.all(".prompt")) == (True, ["q0"])
    load("units", [{"question": "one more"}])
    lead.press("Start").press("Stop")
    assert [(run.total, run.state) for run in GenerationRun.objects.all()] == [(20, "stopped")]
    assert endpoint.requests == []


def test_a_run_that_was_kept_from_renewing_its_claim_keeps_it(db, twenty_calls):
    answers = AnswerPurpose(Study.objects.get(), limit=1)
    [request] = answers.missing
    first, second = Claims(), Claims()
    assert first.take(answers.claim_row(request))
    Call.objects.update(expires_at=F("expires_at") - timedelta(minutes=1))
    assert not second.take(answers.claim_row(request))
