"""A provider that takes calls and never replies."""

import threading

import pytest

from annotate.management.runs import watch
from evaluation.generation import client, runner
from evaluation.generation.attempts import attempt_run
from evaluation.generation.background import start_run
from evaluation.generation.claims import Claims
from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.generation.purposes.choice_reading import ChoiceReadingPurpose
from evaluation.generation.purposes.drafts import DraftPurpose
from evaluation.generation.runner import Runner
from evaluation.models import Answer, Call, GenerationRun, SourceText, Study, Unit
from tests.support.endpoint import Endpoint, completion
from tests.support.generating import error, generate, prepare
from tests.support.studies import design, load
from tests.support.workbench import api_client, make_user

pytestmark = pytest.mark.django_db


@pytest.fixture
def hanging(monkeypatch):
    monkeypatch.setattr(runner, "LAST_SECONDS", 0)
    release = threading.Event()
    with Endpoint() as running:
        running.reply = lambda request: release.wait(60) and completion("late")
        yield running
        release.set()


def answering(hanging):
    prepare(hanging, units=3)
    study = Study.objects.get()
    return Runner(AnswerPurpose(study), concurrency=2)


def drafting(hanging):
    design(f'[drafting]\nmodel = "a"\nbase_url = "{hanging.url}"')
    load("sources", [{"keyword": "k", "text": f"passage {n}"} for n in range(3)])
    return Runner(DraftPurpose(Study.objects.get()), concurrency=2)


def reading(hanging):
    design(f'[setups.mc]\nformat = "choice"\n[reader]\nmodel = "a"\nbase_url = "{hanging.url}"')
    load("units", [{"id": 1, "question": "q", "option_1": "x", "option_2": "y", "correct": 1}])
    load("answers", [{"unit": 1, "system": system, "text": "Hm."} for system in "stu"])
    Answer.objects.update(undecided=True)
    study = Study.objects.get()
    return Runner(ChoiceReadingPurpose(study), concurrency=2)


@pytest.mark.parametrize("start", [answering, drafting, reading])
def test_stopping_abandons_the_calls_that_hang(hanging, start):
    run = start(hanging)
    run.finish(on_progress=lambda settled: len(hanging.requests) == 2 and run.stop())
    tally = run.tallies["a"]
    assert tally.failures == {"the run was stopped before the reply came": 2}
    assert tally.not_tried == 1
    assert not Call.objects.exclude(run="")
    assert not SourceText.objects.exclude(run="")


@pytest.mark.parametrize("models", ["a", "abcdefghi"])
def test_a_healthy_provider_is_not_starved(hanging, endpoint, models):
    prepare(hanging, f'[systems.z]\nbase_url = "{endpoint.url}"', units=20, systems=models)
    study = Study.objects.get()
    run = Runner(AnswerPurpose(study), concurrency=8)
    run.finish(on_progress=lambda settled: settled >= 20 and run.stop())
    assert set(Answer.objects.values_list("system__name", flat=True)) == {"z"}
    assert run.tallies["z"].answers == 20


def test_a_silent_provider_that_holds_the_only_slot_lets_another_go_on(
    hanging, endpoint, monkeypatch
):
    monkeypatch.setattr(runner, "SILENT_SECONDS", 1)
    prepare(hanging, f'[systems.z]\nbase_url = "{endpoint.url}"', units=5, systems="ab")
    study = Study.objects.get()
    run = Runner(AnswerPurpose(study), concurrency=1)
    run.finish(on_progress=lambda settled: settled >= 5 and run.stop())
    assert run.tallies["z"].answers == len(endpoint.requests) == 5
    assert len(hanging.requests) == 1


def test_a_call_that_timed_out_is_not_repeated(hanging, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", 0.2)
    prepare(hanging)
    assert generate()["a"].failures.total() == 1
    assert len(hanging.requests) <= 1


def test_the_command_says_that_it_hangs(hanging, monkeypatch, capsys):
    monkeypatch.setattr(runner, "SILENT_SECONDS", 1)
    run = answering(hanging)
    said = []

    def listen(_claims):
        said.append(capsys.readouterr().err)
        if "No reply" in said[-1]:
            run.stop()

    monkeypatch.setattr(Claims, "renew", listen)
    watch(run, noun="answer")
    assert "s. 2 calls are waiting." in "".join(said)


def test_the_page_says_that_it_hangs(lead, hanging, monkeypatch):
    monkeypatch.setattr(runner, "SILENT_SECONDS", 1)
    prepare(hanging, units=2)
    order, notices = start_run(Study.objects.get(), by="t"), []

    def look(_claims):
        notices.extend(lead.get(f"/studies/s/runs/{order.pk}/").all(".silent"))
        if notices:
            lead.press("Stop")

    monkeypatch.setattr(Claims, "renew", look)
    attempt_run(order.pk)
    assert "Calls that are waiting: 2" in notices[0]
    assert lead.get(lead.path).all("#state, .silent") == ["Stopped"]


def test_failed_calls_link_to_their_units_and_older_runs_still_open(lead, endpoint):
    endpoint.reply = lambda r: error(400, "too long") if r.prompt == "q1" else completion("fine")
    prepare(endpoint, units=3)
    order, api = start_run(Study.objects.get(), by="t"), api_client(make_user("jo", "s"))
    attempt_run(order.pk)
    page, address = f"/studies/s/runs/{order.pk}/", f"/api/v1/studies/s/runs/{order.pk}/"
    links = [link["href"] for link in lead.get(page).page.select(".causes a")]
    assert links == [f"/studies/s/units/{Unit.objects.get(key='1').pk}/"]
    assert api.get(address).json()["tallies"][0]["failures"][0]["about"] == [{"id": "1"}]

    [tally] = GenerationRun.objects.get().tallies
    del tally["in_flight"], tally["silent_seconds"], tally["failures"][0]["about"]
    GenerationRun.objects.update(tallies=[tally])
    assert "1 × HTTP 400: too long" in lead.get(page).text
    assert api.get(address).json()["tallies"][0]["failures"][0]["about"] == []
