"""What holds for every purpose of a model's call."""

import pytest
from django.core.management import call_command

from annotate.backups.restoring import restore
from evaluation.generation.background import resume_run, start_run, stop_run
from evaluation.generation.purposes import PURPOSES
from evaluation.generation.runner import Runner
from evaluation.models import Answer, Endpoint, GenerationRun, Study
from tests.support.backups import SAMPLE, altered
from tests.support.endpoint import completion
from tests.support.studies import design, load

#: The model that each purpose asks, and a reply that it can store.
CASES = {
    "answers": ("a", "fine"),
    "choice_reading": ("r", "1"),
    "drafts": ("writer", '["New."]'),
    "judging": ("j", "quality: 4"),
}


def leave_work(endpoint, purpose):
    """Give the study `s` calls to make for every purpose, and have the endpoint serve this one."""
    url = f'base_url = "{endpoint.url}"'
    design(
        f'[systems.a]\n{url}\n[setups.mc]\nformat = "choice"\n[reader]\nmodel = "r"\n{url}\n'
        f'[drafting]\nmodel = "writer"\nper_source = 1\n{url}'
    )
    options = {"question": "q", "option_1": "x", "option_2": "y", "correct": 1}
    load("units", [{"id": key, **options} for key in "uv"])
    load("answers", [{"unit": key, "system": "z", "setup": "mc", "text": "Hm."} for key in "uv"])
    load("sources", [{"id": key, "keyword": "k", "text": key} for key in "uv"])
    Answer.objects.filter(system__name="z").update(undecided=True)
    if purpose == "judging":
        design(f"[judges.j]\n{url}\n[setups.open]")
        load("answers", [{"unit": k, "system": "z", "setup": "open", "text": "Hm."} for k in "uv"])
    endpoint.reply = lambda request: completion(CASES[purpose][1])
    return Study.objects.get(slug="s")


def work():
    call_command("db_worker", "--batch", "--no-startup-delay", "--no-reload", verbosity=0)


@pytest.mark.parametrize("purpose", PURPOSES)
def test_a_resumed_run_keeps_its_purpose_and_its_limit(transactional_db, endpoint, purpose):
    study = leave_work(endpoint, purpose)
    first = start_run(study, purpose, limit=1, by="t")
    assert start_run(study, purpose, by="t") == first
    stop_run(first)
    resumed = resume_run(first, by="t")
    work()
    resumed.refresh_from_db()
    assert (resumed.purpose, resumed.state, resumed.answers) == (purpose, "done", 1)
    assert [request.body["model"] for request in endpoint.requests] == [CASES[purpose][0]]


@pytest.mark.parametrize("purpose", PURPOSES)
def test_what_another_run_has_stored_is_not_paid_for_again(db, endpoint, purpose):
    study = leave_work(endpoint, purpose)
    runs = [Runner(PURPOSES[purpose](study), concurrency=2) for _ in range(2)]
    for run in runs:
        run.finish()
    first, second = (run.tallies[CASES[purpose][0]] for run in runs)
    assert (first.answers, second.answers, second.elsewhere, len(endpoint.requests)) == (2, 0, 2, 2)


@pytest.mark.parametrize(
    ("purpose", "flags"),
    [("answers", b"false,false"), ("choice_reading", b"true,false"), ("drafts", b"false,true")],
)
def test_a_run_that_0_1_0_queued_is_carried_out(
    transactional_db, endpoint, tmp_path, purpose, flags
):
    backup = SAMPLE
    for table, old, new in [
        ("evaluation_generationrun", b"false,false", flags),
        ("evaluation_generationrun", b'"failed",', b'"queued",'),
        ("django_tasks_database_dbtaskresult", b"SUCCESSFUL", b"READY"),
    ]:
        member = f"tables/{table}.jsonl"
        backup = altered(backup, tmp_path / "old.zip", member, old, new, reseal=True)
    restore(backup)
    Endpoint.objects.update(base_url=endpoint.url)
    leave_work(endpoint, purpose)
    work()
    # The run had stored one of its two calls before it was queued again.
    run = GenerationRun.objects.get()
    assert (run.purpose, run.state, run.answers, run.total) == (purpose, "done", 2, 2)
    assert [request.body["model"] for request in endpoint.requests] == [CASES[purpose][0]]
