import socket
import threading

import pytest

from evaluation.errors import InputError
from evaluation.generation import client
from evaluation.generation.runner import OUTAGE_CALLS
from evaluation.models import Answer, Call, Study
from tests.support.desk import Visitor
from tests.support.endpoint import completion
from tests.support.generating import KEY, error, generate, prepare
from tests.support.studies import design, export, load

pytestmark = pytest.mark.django_db


def test_an_answer_keeps_its_provenance_and_the_reference_stays_out(endpoint):
    prepare(endpoint, '[setups.open]\ntrials = 3\ntemperature = 0.7\ninstructions = ["A", "B"]')
    hidden = dict.fromkeys(("reference", "rationale", "category", "note"), "HIDDEN")
    load("units", [{"id": 0, "context": "c", "statement": "s", "question": "q", **hidden}])
    tally = generate()["a"]

    messages = [[{"role": "user", "content": f"{first}\n\nc\n\ns\n\nq"}] for first in "ABA"]
    parameters = {"model": "a", "temperature": 0.7}
    assert [r.body for r in endpoint.requests] == [{"messages": m, **parameters} for m in messages]
    assert [
        (row["messages"], row["parameters"], row["returned_model"], row["finish_reason"])
        for row in export("answers")
    ] == [(m, parameters, "served-model", "stop") for m in messages]
    assert (tally.answers, tally.prompt_tokens, tally.completion_tokens) == (3, 21, 9)
    assert (generate(), Call.objects.count()) == ({}, 0)


def test_a_system_can_replace_a_parameter(endpoint):
    own = 'omit = ["max_tokens"]\nparameters = { max_completion_tokens = 9 }\n'
    prepare(endpoint, own + "[setups.open]\nmax_tokens = 5")
    generate()
    assert endpoint.requests[0].body.keys() == {"model", "messages", "max_completion_tokens"}


def test_calls_run_side_by_side(endpoint):
    together = threading.Barrier(4, timeout=20)
    endpoint.reply = lambda request: completion(str(together.wait()))
    prepare(endpoint, units=8)
    assert generate(concurrency=4)["a"].answers == len(endpoint.requests) == 8


@pytest.mark.parametrize(
    "bad",
    [
        error(429, "slow down"),
        (503, "<html>busy</html>"),
        (200, "<html>a proxy</html>", {"Content-Type": "text/html"}),
        (200, '{"choices": ['),
        (200, "{}", {"Content-Length": 99}),
        {"choices": None},
        {"choices": []},
        {"choices": [{"message": None}]},
        {"error": {"message": "upstream failed", "code": 502}},
        completion(None),
        completion("half", "error"),
        [1],
    ],
)
def test_a_passing_fault_is_retried(endpoint, bad):
    endpoint.reply = lambda request: bad if request.number < 3 else completion("fine")
    prepare(endpoint)
    generate()
    assert (len(endpoint.requests), Answer.objects.get().text) == (3, "fine")


def test_waits_grow_and_honour_retry_after(endpoint, monkeypatch):
    waits = []
    replies = [error(500, "x")] * 3 + [(429, "", {"Retry-After": "7"}), completion("fine")]
    endpoint.reply = lambda request: replies[request.number - 1]
    prepare(endpoint)
    connection = client.Client(Study.objects.get().systems.get().endpoint)
    monkeypatch.setattr(connection.stopped, "wait", waits.append)
    connection.ask(messages=[], parameters={"model": "a"})
    assert waits[0] < waits[1] < waits[2] < waits[3] == 7


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (error(401, "Incorrect key"), "the key was refused (HTTP 401: Incorrect key)"),
        ((400, [{"error": {"message": "API key not valid."}}]), "the key was refused"),
        (error(429, "You exceeded it", code="insufficient_quota"), "the quota is used up"),
        (error(400, "Your credit balance is too low"), "the quota is used up"),
        (error(404, "no such model"), "check model and base_url"),
        (error(400, "Unsupported parameter: 'max_tokens'"), "omit"),
    ],
)
def test_a_lasting_fault_stops_that_system_at_once(endpoint, bad, cause):
    endpoint.reply = lambda request: bad if request.body["model"] == "a" else completion("fine")
    prepare(endpoint, units=5, systems="ab")
    tallies = generate()
    assert cause in tallies["a"].stopped
    assert (tallies["a"].not_tried, tallies["b"].answers, len(endpoint.requests)) == (4, 5, 6)


def test_an_endpoint_that_is_down_is_given_up_on(endpoint):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        endpoint.url = f"http://127.0.0.1:{closed.getsockname()[1]}/v1"
        prepare(endpoint, units=20)
        tally = generate()["a"]
    assert "no reply from" in tally.stopped
    assert tally.not_tried == 20 - OUTAGE_CALLS


@pytest.mark.parametrize(
    "bad",
    [
        error(500, "x"),
        error(400, "too long"),
        completion("", "length"),
        completion("<think>hm", "length"),
        completion(None, "content_filter"),
    ],
)
def test_a_failed_call_is_never_shown_and_is_tried_again_later(endpoint, bad):
    endpoint.reply = lambda request: bad if request.body["model"] == "a" else completion("fine")
    prepare(endpoint, systems="ab")
    assert generate()["a"].failures.total() == 1
    assert Visitor("kim").texts == ["fine"]
    endpoint.reply = lambda request: completion("late")
    generate()
    assert sorted(Visitor("kim").texts) == ["fine", "late"]


@pytest.mark.parametrize(
    ("reply", "text", "truncated"),
    [
        (completion("cut", "length"), "cut", 1),
        (completion(None, refusal="I won't"), "I won't", 0),
        (completion(""), "", 0),
        (completion("<think>\nhm\n</think>\n\nso"), "so", 0),
        (completion("a\x00b\ud83d") | {"usage": None}, "a\ufffdb\ufffd", 0),
        (completion([{"type": "thinking", "text": "hm"}, {"type": "text", "text": "so"}]), "so", 0),
    ],
)
def test_what_the_model_said_is_the_answer(endpoint, reply, text, truncated):
    endpoint.reply = lambda request: reply
    prepare(endpoint)
    assert (generate()["a"].truncated, Answer.objects.get().text) == (truncated, text)


def test_a_key_that_is_echoed_is_not_stored(endpoint):
    def echo(request):
        said = request.headers["authorization"]
        return completion(said) if request.number == 1 else error(401, f"{said} or sk-te***789")

    endpoint.reply = echo
    prepare(endpoint, units=2)
    generate()
    assert endpoint.requests[0].headers["authorization"] == f"Bearer {KEY}"
    assert Answer.objects.get().text == "Bearer [key]"
    assert Call.objects.get().error == "the key was refused (HTTP 401: Bearer [key] or [key])"


def test_openais_own_variables_are_not_sent_elsewhere(endpoint, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "AMBIENT")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Key: AMBIENT")
    prepare(endpoint, key="")
    assert generate()["a"].answers == 1
    assert "AMBIENT" not in str(endpoint.requests[0].headers)
    assert "authorization" not in endpoint.requests[0].headers


def test_a_missing_key_stops_the_system_before_any_call(endpoint, monkeypatch):
    monkeypatch.delenv("TEST_KEY")
    prepare(endpoint)
    assert "TEST_KEY is not set" in generate()["a"].stopped
    assert endpoint.requests == []


def test_a_run_can_be_narrowed(endpoint):
    prepare(endpoint, "[systems.pasted]", units=3, systems="ab")
    assert {name: t.answers for name, t in generate(systems=["b"], limit=2).items()} == {"b": 2}
    with pytest.raises(InputError, match='"pasted" lacks 3 answers and has no base_url'):
        generate(systems=["pasted"])


def test_one_name_never_holds_two_models_answers(endpoint):
    prepare(endpoint)
    generate()
    with pytest.raises(InputError, match=r"systems\.a\.model: can't change"):
        design("[systems.a]\nmodel = 'other'")
    assert "Warning: 1 answer came from" in design("[setups.open]\ntemperature = 1").lines()[-1]
