"""What a run needs stays, and a reply is stored only under the prompt that it answers."""

import json

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from evaluation.errors import InputError
from evaluation.generation.background import start_run, stop_run
from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.generation.runner import Runner
from evaluation.models import Activity, Answer, Call, Setup, Study, System
from evaluation.studies.lifecycle import delete_study
from evaluation.studies.removing import remove
from tests.support.endpoint import completion
from tests.support.generating import prepare
from tests.support.studies import design

pytestmark = pytest.mark.django_db


@pytest.fixture
def study(endpoint):
    prepare(endpoint, units=2, key="")
    endpoint.reply = lambda request: completion("paid for")
    return Study.objects.get()


def run_with(study, change):
    """Generate, and make the change once the first call is in flight."""
    changes = [change]
    run = Runner(AnswerPurpose(study), concurrency=1)
    run.finish(on_progress=lambda settled: changes and changes.pop()())
    return run.tallies["a"]


def test_adding_a_setup_before_the_first_reply_keeps_the_runs_setup(study):
    assert run_with(study, lambda: design("[setups.other]")).answers == 2
    assert Answer.objects.filter(setup__name="open").count() == 2


def test_a_queued_run_keeps_what_it_needs_and_spends_on_nothing_else(study, tmp_path):
    run = start_run(study, by="mina")
    design("[setups.other]")
    assert (run.setups, Setup.objects.count()) == (["open"], 2)
    for kind, name in (("setup", "open"), ("system", "a")):
        with pytest.raises(InputError, match="Stop the run first"):
            remove(study, kind=kind, name=name, with_judgments=False)
    with pytest.raises(InputError, match="Stop the run first"):
        delete_study(study, confirmation="s", by="mina")
    remove(study, kind="setup", name="other", with_judgments=False)
    stop_run(run)
    remove(study, kind="system", name="a", with_judgments=False)
    assert not System.objects.exists()


def test_a_fixture_cannot_change_the_prompt_of_a_call_in_flight(study, tmp_path):
    entry = {"model": "evaluation.setup", "pk": Setup.objects.get().pk, "fields": {"shots": 1}}
    (file := tmp_path / "setup.json").write_text(json.dumps([entry]))

    def change():
        with pytest.raises(CommandError, match="Stop the run first"):
            call_command("loaddata", file, "--reword")

    assert (run_with(study, change).answers, Setup.objects.get().shots) == (2, 0)


@pytest.mark.parametrize(
    "change",
    [
        lambda study: design('[setups.open]\nsystem_prompt = "Lie."'),
        lambda study: remove(study, kind="system", name="a", with_judgments=False),
    ],
)
def test_a_run_that_was_held_up_sets_its_reply_aside_and_pays_for_no_more(study, endpoint, change):
    def change_while_held_up():
        Call.objects.update(expires_at=timezone.now())
        change(study)

    tally = run_with(study, change_while_held_up)
    assert (tally.failures.total(), len(endpoint.requests), Answer.objects.count()) == (2, 1, 0)
    assert study.activities.get(action=Activity.Action.SET_ASIDE).details["notes"] == ["paid for"]
