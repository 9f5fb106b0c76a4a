"""Whatever a model or its provider sends is read, or counted as a failed call."""

import json
import random

import pytest

from evaluation.asking.choices import read_by_rules
from evaluation.asking.drafts import read_drafts
from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.generation.replies import CallError, read_error, read_reply
from evaluation.generation.runner import Runner
from evaluation.models import Answer, Call, Setup, Study, Unit
from evaluation.text import repair_text
from tests.support.endpoint import completion
from tests.support.fuzzing import SCALE, SEED, TEXTS, damage_bytes, damage_values, fuzz
from tests.support.studies import ROOT, design, exported, load

pytestmark = pytest.mark.django_db

REPLIES = [
    line
    for file in sorted((ROOT / "tests" / "evaluation" / "asking").glob("*replies/*.txt"))
    for line in file.read_text("utf-8").replace("\\n", "\0").splitlines()
    if line.strip()
]
FROM_PROVIDERS = [
    completion("The answer is (2).", reasoning="Hm."),
    completion([{"type": "text", "text": "<think>a</think> Agree"}], "length"),
    completion(None, refusal="No."),
    {"error": {"code": 400, "message": "too long"}},
    [{"error": {"message": "no"}}],
]


def spliced(chance):
    """Pieces of the reader's own test replies, among awkward text."""
    pieces = []
    for _ in range(chance.choice((1, 2, 3, 8))):
        reply = chance.choice(REPLIES).replace("\0", "\n")
        start = chance.randrange(len(reply))
        pieces.append(reply[start : start + chance.choice((3, 12, 200))])
        pieces.append(chance.choice(chance.choice((TEXTS, " \n.,:()*"))))
    return repair_text("".join(pieces))


def malformed(chance):
    body = chance.choice(FROM_PROVIDERS)
    if chance.random() < 0.3:
        return damage_bytes(json.dumps(body).encode(), chance).decode(errors="replace")
    return json.dumps(damage_values(body, chance))


@pytest.mark.parametrize("format", ["choice", "agree"])
def test_any_reply_is_read_as_an_offered_option_or_none(format, tmp_path):
    def make(chance):
        options = [spliced(chance)[:60].strip() or "x" for _ in range(chance.randint(2, 5))]
        reply = chance.choice(("", "", *options)) + spliced(chance)
        return reply, spliced(chance), options, chance.choice(("stop", "length"))

    def use(made):
        reply, question, options, end = made
        unit = Unit(question=question, options=options if format == "choice" else [])
        setup = Setup(format=format, country="Korea")
        read = read_by_rules(unit, setup, reply, option_order="", finish_reason=end)
        offered = range(1, len(unit.options or "12345") + 1)
        assert read["outcome"] in (*map(str, offered), "refrained", "invalid")

    fuzz(make, use, cases=300, folder=tmp_path)


def test_any_reply_gives_drafts_or_a_cause(tmp_path):
    drafts = [{"question": "Why?", "options": ["a", "b"], "correct": 1, "reference": "So."}]

    def make(chance):
        text = json.dumps(damage_values(drafts, chance), ensure_ascii=chance.random() < 0.5)
        data = repair_text(text).encode()
        return repair_text(
            chance.choice((data, damage_bytes(data, chance))).decode(errors="replace")
        )

    def use(reply):
        for number, fields in enumerate(read_drafts(reply)):
            study.units.create(key=str(number), role=Unit.Role.DRAFT, **fields)

    study = Study.objects.create(slug="s")
    assert fuzz(make, use, cases=200, refusal=ValueError, folder=tmp_path)


def test_any_body_from_a_provider_is_stored_or_refused(twenty_calls, tmp_path):
    answers = AnswerPurpose(Study.objects.get(), limit=1)
    [request] = answers.missing
    sent = answers.prompt(request)

    def use(body):
        assert str(read_error(400, body.encode()))
        answers.store(request, sent, read_reply(body.encode()))
        exported("answers", "json")

    assert fuzz(malformed, use, cases=300, refusal=CallError, folder=tmp_path)


def test_a_run_accounts_for_every_malformed_response(endpoint, monkeypatch):
    def reply(request):
        chance = random.Random(f"{SEED} {request.prompt}")
        odd = [{"Content-Encoding": "gzip"}, {"Content-Type": "text/html; charset=x"}]
        odd += [{"Content-Type": "application/json; charset=utf-16"}, {"Content-Length": 10**6}]
        headers = chance.choice([*odd, *[{}] * 8])
        return chance.choice((200, 200, 200, 400, 500)), malformed(chance), headers

    endpoint.reply, calls = reply, 60 * SCALE
    monkeypatch.setattr("evaluation.generation.client.ATTEMPTS", 1)
    monkeypatch.setattr("evaluation.generation.runner.OUTAGE_CALLS", calls + 1)
    design(f'[systems.a]\nbase_url = "{endpoint.url}"')
    load("units", [{"question": f"q{n}"} for n in range(calls)])
    study = Study.objects.get()
    run = Runner(AnswerPurpose(study), concurrency=1)
    run.finish()
    tally = run.tallies["a"]
    assert tally.settled == calls
    assert (Answer.objects.count(), Call.objects.count()) == (tally.answers, tally.failures.total())
    assert tally.answers
    assert [cause for cause in tally.failures if "raised" in cause] == []
