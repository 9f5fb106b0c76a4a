"""From sources to drafts, by command, page and API."""

import io
import json
import time
import zipfile
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from annotate.exports.reports import export_report
from evaluation.asking.drafts import read_drafts
from evaluation.errors import InputError
from evaluation.models import SourceText, Study
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from evaluation.studies.lifecycle import copy_study, delete_study
from evaluation.studies.removing import remove
from evaluation.tables.bundle import write_bundle
from tests.support.desk import link_for
from tests.support.endpoint import completion
from tests.support.studies import design, export, load
from tests.support.workbench import Browser, api_client, make_user

SOURCES = "번호,키워드,본문,분류,출처\n" + "".join(
    f"{n},topic {n},passage {n},society,paper {n}\n" for n in (1, 2, 3)
)


def two_questions(request):
    return completion(json.dumps([{"question": f"Claim {request.number}{x}."} for x in "ab"]))


@pytest.fixture
def study(db, endpoint):
    design(f'[drafting]\nmodel = "writer"\nbase_url = "{endpoint.url}"\nper_source = 2')
    load("sources", SOURCES)
    endpoint.reply = two_questions
    return Study.objects.get()


def draft(*arguments):
    call_command("draft", "s", *arguments, stdout=(out := io.StringIO()))
    return out.getvalue()


@pytest.mark.parametrize(
    "reply",
    [
        '["Q"]',
        'Here [1] you are:\n```json\n[{"question": " Q "}]\n```',
        '{"questions": [{"question": "Q", "options": null}]}',
        '{"question": "Q"}',
        'From the part ["History"] I wrote:\n[{"question": "Q"}]',
        '["History"]\n```\n[{"question": "Q"}]\n```\nSee also ["Notes"].',
        'You asked for [{"question": "..."}], on ["History", 2. So:\n[{"question": "Q"}]',
        '{"topics": ["History"], "items": [{"question": "Q"}]}',
        '{"topic": "History"}\n```json\n["Q"]\n```\nEnjoy!',
    ],
)
def test_replies_are_read_however_they_are_wrapped(reply):
    assert read_drafts(reply) == [{"question": "Q", "options": [], "correct": None}]


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "I can't help with that.",
        '[{"question": "Q"}, {"quest',
        '[{"question": "..."}]',
        '{"error": "no"}',
        '{"error": ["overloaded"]}',
        '{"detail": ["overloaded"]}',
        '{"error": {"message": "no"}, "question": "Q"}',
        '[{"error": {"code": 429}}]',
        'I read ["History"]. My question: why?',
        '["History"]\n1. Why?',
        'The source has only the heading ["History"]',
        '[{"question": "Q"}] or better [{"question": "R"}]',
        '["History"] [{"question": "Q"}, {"question": "R"}, {"quest',
        '[{"question": "Q", "options": ["a", "b"], "correct": 3}]',
        '[{"question": "Q", "options": ["a", "b"], "correct": true}]',
    ],
)
def test_a_malformed_reply_is_no_draft(reply):
    with pytest.raises(ValueError, match="no list of questions"):
        read_drafts(reply)


def test_drafting_resumes_and_keeps_the_origin(study, endpoint):
    assert "passage 1" in draft("--dry-run")
    assert "New drafts: 2" in draft("--limit", "1")
    draft()
    draft()
    assert len(endpoint.requests) == 3
    units = export("units")
    assert sorted(u["id"] for u in units) == ["1-1", "1-2", "2-1", "2-2", "3-1", "3-2"]
    assert {(u["role"], u["category"]) for u in units} == {("draft", "society")}
    [first] = export("drafts", unit="1-1")
    assert (first["source"], first["returned_model"]) == ("1", "served-model")
    assert first["messages"] == endpoint.requests[0].body["messages"]

    kim = Browser().get(urlsplit(link_for("kim")).path)
    assert all(words in kim.text for words in ("topic", "passage", "paper", "Word it neutrally"))
    assert not any(name in kim.content for name in (b"writer", b"served-model"))


def test_only_what_a_bad_reply_left_missing_is_asked_for_again(study, endpoint):
    replies = [(400, "{}"), completion("No."), completion('["Same.", "Same."]')]
    endpoint.reply = lambda request: replies[request.number - 1]
    with pytest.raises(CommandError, match="3 sources still lack"):
        draft("--concurrency", "1")
    assert [unit["id"] for unit in export("units")] == ["3-1"]
    endpoint.reply = two_questions
    assert "New drafts: 5" in draft("--concurrency", "1")
    assert "- Same.\n\nWrite one item" in endpoint.requests[-1].prompt


def test_a_dead_runs_claim_is_taken_over(study):
    SourceText.objects.update(run="dead", expires_at=timezone.now() - timedelta(seconds=1))
    assert "New drafts: 6" in draft()


def test_two_runs_pay_once(nunchi, study, endpoint):
    endpoint.reply = lambda request: time.sleep(1.5) or two_questions(request)
    runs = [nunchi.start("draft", "s", "--concurrency", 1) for _ in range(2)]
    assert [run.wait(90) for run in runs] == [0, 0]
    assert (len(endpoint.requests), study.units.count()) == (3, 6)
    assert "In round 1: 6" in nunchi("review", "s").stdout


def test_a_lead_needs_no_terminal(nunchi, study, endpoint):
    nunchi.start("worker")
    lead = Browser(make_user("mina", "s")).get("/studies/s/units/").follow("Draft and review")
    lead.press("Remove").follow("Model, guideline").press("Preview", guideline="Be brief.")
    assert lead.all(".prompt")[0].startswith("Be brief. Keyword: topic 2")
    lead.press("Save").press("Start drafting")
    deadline = time.monotonic() + 90
    while lead.get(lead.path).all("#state") != ["Done"]:
        assert time.monotonic() < deadline
        time.sleep(0.2)
    assert "2 of 2 sources have their drafts." in lead.text
    assert lead.all(".tabs [aria-current]") == ["Units"]
    assert "4 drafts are in review" in lead.follow("Drafting and review").text
    assert endpoint.requests[0].prompt.startswith("Be brief.")
    assert "Started drafting" in lead.follow("Log").text


def test_the_api_does_the_same(study):
    client, at = api_client(make_user("mina", "s")), "/api/v1/studies/s/drafting/"
    runs = [client.post(f"{at}runs/", {"limit": 2}, "application/json").json() for _ in range(2)]
    assert (runs[0], runs[0]["drafts"], runs[0]["total"]) == (runs[1], True, 2)
    load("units", "id,question\nu,Mine\n")
    assert client.post(f"{at}submissions/", {"units": ["x"]}, "application/json").status_code == 400
    assert client.post(f"{at}submissions/", {}, "application/json").json() == {"moved": 1}
    standing = client.get(at).json()
    assert (standing["undrafted"], standing["review"]["waiting"]) == (3, [1, 0])


def test_a_source_with_drafts_is_fixed(study):
    draft("--limit", "1")
    assert load("sources", SOURCES).tallies["sources"].unchanged == 3
    with pytest.raises(InputError, match=r"row 2.*has drafts"):
        load("sources", SOURCES.replace("passage", "story"))
    with pytest.raises(InputError, match="has drafts"):
        remove(study, kind="source", name="1", with_judgments=False)


def test_a_copy_keeps_origins_and_outlives_the_study(study):
    draft()
    before = export("drafts")
    copy_study(study, "copy", title="", units=True, answers=False, by="mina")
    delete_study(study, confirmation="s", by="mina")
    assert export("drafts", "copy") == before


def test_a_bundle_holds_the_sources_and_no_endpoint(study):
    draft()
    data = export_report(study, "zip", by="mina").data
    assert b"base_url" not in zipfile.ZipFile(io.BytesIO(data)).read("study.toml")
    load_bundle(open_bundle(data, "b.zip"), slug="again")
    assert export("sources", "again") == export("sources")
    files = {"study.toml": b'[drafting]\nbase_url = "http://127.0.0.1/v1"'}
    with pytest.raises(InputError, match="names an endpoint"):
        open_bundle(write_bundle(files, nunchi="0"), "b.zip")
