"""The ways in which real providers reply, acted by a mock endpoint."""

import os

import pytest

from evaluation.errors import InputError
from evaluation.generation import client
from evaluation.generation.coverage import coverage
from evaluation.generation.replies import CallError
from evaluation.models import Answer, Call, Endpoint, Study
from tests.support.endpoint import Endpoint as MockEndpoint
from tests.support.endpoint import completion
from tests.support.generating import KEY, error, generate, prepare
from tests.support.studies import design, load

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    "reply",
    [
        completion("Hm.\n</think>\n\nTea."),
        completion("<thought>Hm.</thought>Tea.", "END_TURN"),
        completion("Tea.", reasoning_content="Hm."),
        completion(
            [
                {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]},
                {"type": "text", "text": "Tea."},
            ]
        ),
        completion([{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "Tea."}]),
    ],
)
def test_reasoning_is_stored_apart(endpoint, reply):
    endpoint.reply = lambda request: reply
    prepare(endpoint)
    generate()
    assert Answer.objects.values_list("text", "thinking").get() == ("Tea.", "Hm.")


@pytest.mark.parametrize("reason", ["length", "model_length", "MAX_TOKENS", "Length"])
def test_the_token_limit_truncates_under_any_name(endpoint, reason):
    endpoint.reply = lambda request: completion("Te", reason)
    prepare(endpoint)
    tally = generate()["a"]
    assert (tally.answers, tally.truncated) == (1, 1)
    assert coverage(Study.objects.get())[0].truncated == 1


@pytest.mark.parametrize(
    ("reply", "tries"),
    [
        (completion("Te", "insufficient_system_resource"), client.ATTEMPTS),
        (completion("Te", "ABORTED"), client.ATTEMPTS),
        (completion("Te", "abort"), client.ATTEMPTS),
        (completion("Te te te", "repetition"), 1),
        (completion("Te", "content_filter"), 1),
        (completion("Te", "a_reason_of_next_year"), 1),
        (completion("Let me look.", "tool_calls"), 1),
        (completion("Let me look.", tool_calls=[{"type": "function"}]), 1),
        (completion("<think>Hm, or"), 1),
        ({"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}, 1),
        ({"promptFeedback": {"blockReason": "SAFETY"}}, 1),
        (error(403, "Flagged", metadata={"reasons": ["x"], "flagged_input": "invalid API key"}), 1),
        (error(200, "Flagged", code=403, metadata={"reasons": ["x"]}), 1),
    ],
)
def test_a_reply_that_is_not_whole_fails_only_its_own_call(endpoint, reply, tries):
    endpoint.reply = lambda request: reply if request.prompt == "q0" else completion("fine")
    prepare(endpoint, units=3)
    tally = generate()["a"]
    assert [list(units.values()) for units in tally.failed_on.values()] == [["0"]]
    assert (tally.stopped, len(endpoint.requests)) == ("", tries + 2)
    assert list(Answer.objects.values_list("text", flat=True)) == ["fine", "fine"]


def test_cut_reasoning_without_tags_is_known_by_the_systems_other_answers(endpoint):
    cut, whole = completion("Hm, or", "length"), completion("Hm.</think>Tea.")
    endpoint.reply = lambda request: cut if request.prompt == "q3" else whole
    prepare(endpoint, units=4)
    assert generate()["a"].answers == 3
    assert "before the answer began" in Call.objects.get().error


@pytest.mark.parametrize(
    ("bad", "remedy"),
    [
        (error(400, "x/y is not a valid model ID"), "check model"),
        (error(400, "Bad request", code="40080"), "check model"),
        ((400, {"status": {"code": 40080, "message": "No such"}}), "base_url (HTTP 400: No such)"),
        (error(400, "`temperature` is deprecated for this model."), "omit"),
        (error(400, "You have reached your specified API usage limits."), "raise that"),
        (error(403, "Forbidden"), "the key was refused"),
    ],
)
def test_a_request_that_will_never_succeed_stops_the_system(endpoint, bad, remedy):
    endpoint.reply = lambda request: bad
    prepare(endpoint, units=3)
    assert remedy in generate()["a"].stopped
    assert len(endpoint.requests) == 1


def gemini_quota(period):
    details = [{"violations": [{"quotaId": f"RequestsPer{period}"}]}, {"retryDelay": "23s"}]
    return 429, [error(429, "You exceeded your current quota.", details=details)[1]]


def test_a_quota_by_the_minute_is_waited_for_and_one_by_the_day_is_not(endpoint, monkeypatch):
    replies, waits = [gemini_quota("Minute"), completion("fine"), gemini_quota("Day")], []
    endpoint.reply = lambda request: replies[request.number - 1]
    connection = client.Client(Endpoint(base_url=endpoint.url))
    monkeypatch.setattr(connection.stopped, "wait", waits.append)
    assert connection.ask(messages=[], parameters={"model": "a"}).text == "fine"
    with pytest.raises(CallError, match="the quota is used up"):
        connection.ask(messages=[], parameters={"model": "a"})
    assert waits == [24]


@pytest.mark.parametrize("charset", ["ascii", "iso-8859-1", "utf-16", "nonsense"])
def test_json_is_read_whatever_charset_a_gateway_declares(endpoint, charset):
    body = '{"choices": [{"message": {"content": "차 한 잔"}}]}'
    endpoint.reply = lambda request: (200, body, {"Content-Type": f"text/json; charset={charset}"})
    assert client.try_endpoint(Endpoint(base_url=endpoint.url), "a").text == "차 한 잔"


@pytest.mark.parametrize("ending", ["", "/", "/chat/completions"])
def test_azures_api_version_is_sent_with_the_call(endpoint, ending):
    address = f"{endpoint.url}{ending}?api-version=2024-10-21"
    client.try_endpoint(Endpoint(base_url=address, key_env="TEST_KEY"), "a")
    [request] = endpoint.requests
    assert request.path == "/v1/chat/completions?api-version=2024-10-21"
    assert request.headers["api-key"] == KEY


@pytest.fixture
def proxy(monkeypatch):
    """A second mock, which answers what is sent through it and passes nothing on."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with MockEndpoint() as running:
        monkeypatch.setenv("HTTP_PROXY", running.url.removesuffix("/v1"))
        yield running


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_call_to_this_machine_goes_past_any_proxy(endpoint, proxy, monkeypatch, host):
    monkeypatch.setenv("ALL_PROXY", f"socks5://127.0.0.1:{proxy.server_port}")
    client.try_endpoint(Endpoint(base_url=endpoint.url.replace("127.0.0.1", host)), "a")
    assert (len(endpoint.requests), proxy.requests) == (1, [])


def test_another_call_goes_through_the_proxy(proxy):
    client.try_endpoint(Endpoint(base_url="http://provider.invalid/v1"), "a")
    assert proxy.requests[0].path == "http://provider.invalid/v1/chat/completions"


@pytest.mark.parametrize("scheme", ["socks5", "socks4"])
def test_a_socks_proxy_gets_a_message(proxy, monkeypatch, scheme):
    monkeypatch.setenv("ALL_PROXY", f"{scheme}://kim:secret@127.0.0.1:{proxy.server_port}")
    with pytest.raises(CallError, match="is a SOCKS one") as refusal:
        client.Client(Endpoint(base_url="http://provider.invalid/v1"))
    assert "secret" not in str(refusal.value)


def test_an_address_may_hold_an_api_version_and_no_other_query(endpoint):
    design(f'[systems.a]\nbase_url = "{endpoint.url}?api-version=2025-04-01-preview"')
    load("units", [{"question": "q"}])
    generate()
    assert endpoint.requests[0].path.endswith("?api-version=2025-04-01-preview")
    with pytest.raises(InputError, match="a query other than api-version"):
        design(f'[systems.b]\nbase_url = "{endpoint.url}?api-version=1&key=secret"')


@pytest.mark.parametrize(
    ("message", "remedy"),
    [
        ("API key expired. Please renew the API key.", "the key was refused"),
        ("User location is not supported for the API use.", "country or region"),
        ('Invalid JSON payload received. Unknown name "seed".', "rejects a parameter"),
    ],
)
def test_geminis_lasting_400s_stop_the_system(endpoint, message, remedy):
    endpoint.reply = lambda request: (400, [{"error": {"code": 400, "message": message}}])
    prepare(endpoint, units=3)
    assert remedy in generate()["a"].stopped
    assert len(endpoint.requests) == 1


def test_a_text_with_an_error_beside_it_is_no_answer(endpoint):
    choice = {"message": {"content": "Half a"}, "error": {"code": 400, "message": "It died"}}
    endpoint.reply = lambda request: {"choices": [choice]}
    prepare(endpoint)
    tally = generate()["a"]
    assert (tally.answers, tally.failures) == (0, {"HTTP 400: It died": 1})
