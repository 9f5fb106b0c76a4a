"""Parameters are published, so they hold no key."""

import io
import json
import zipfile
from hashlib import sha256

import pytest
from django.core.management import CommandError, call_command
from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils import timezone

from annotate.exports.reports import export_report
from annotate.hosting.upgrading import finish_upgrade
from evaluation.credentials import without_secrets
from evaluation.errors import InputError
from evaluation.models import Activity, Answer, Call, Endpoint, System
from evaluation.studies.bundles.importing import load_bundle, open_bundle
from evaluation.studies.design.configure import change_design
from evaluation.studies.lifecycle import copy_study
from tests.support.fuzzing import unzipped
from tests.support.studies import design, export, load, make_study
from tests.support.workbench import Browser, api_client, make_user

pytestmark = pytest.mark.django_db
KEY = "hunter2hunter2"
SECRET = [
    *({name: KEY} for name in ("api_key", "apiKey", "API-KEY", "openai_api_key", "key", "token")),
    *({name: KEY} for name in ("hf_token", "accessToken", "client_secret", "password", "auth")),
    {"extra_headers": {"Authorization": KEY, "X-Title": "t"}},
    {"headers": [["Ocp-Apim-Subscription-Key", KEY]]},
    {"headers": [{"name": "x-goog-api-key", "value": KEY}]},
    {"headers": [f"X-Api-Key: {KEY}"]},
    {"data_sources": [{"parameters": {"authentication": {"key": KEY}}}]},
    {"user": f"Bearer {KEY}"},
    {"note": f"sk-proj-{KEY}"},
    {f"sk-proj-{KEY}": 1},
    {"api_base": f"https://me:{KEY}@example.org/v1"},
    {"api_base": f"https://example.org/v1?key={KEY}"},
    {"config": json.dumps({"api_key": KEY})},
]
ORDINARY = {
    **dict.fromkeys(("max_tokens", "max_completion_tokens", "max_token", "top_k", "seed"), 8000),
    **{"eos_token": "END", "stop_token_ids": [2], "skip_special_tokens": True},
    **{"prompt_cache_key": "round-1", "user": "task-force-on-pragmatics-2", "author": "lab"},
    "thinking": {"type": "enabled", "budget_tokens": 2048},
    "stop": ["Password:", "key", "token"],
    "logit_bias": {"secret": -100},
    "metadata": [{"key": "round", "value": "1"}],
    "headers": {"HTTP-Referer": "https://example.org/?page=1"},
    "response_format": {"schema": {"properties": {"password": {"type": "string"}}}},
}


@pytest.fixture
def study():
    return make_study(units=1, systems="a")


def test_a_secret_is_refused_in_any_spelling_and_not_repeated(study):
    for parameters in SECRET:
        with pytest.raises(InputError, match=r"systems\.a\.parameters: .*key_env") as refusal:
            change_design(study, {"systems": {"a": {"parameters": parameters}}}, by="t")
        assert KEY not in f"{refusal.value} {without_secrets(parameters)}"


def test_ordinary_parameters_are_kept(study):
    change_design(study, {"systems": {"a": {"parameters": ORDINARY}}}, by="t")
    assert study.systems.get().parameters == ORDINARY


@pytest.mark.parametrize("section", ["systems.a", "reader", "drafting"])
def test_an_address_holds_no_secret(section):
    for url in (f"{KEY}@h.example/v1", f"h.example/?key={KEY}", f"h.example/sk-proj-{KEY}/v1"):
        with pytest.raises(InputError, match="base_url") as refusal:
            design(f'[{section}]\nbase_url = "https://{url}"')
        assert KEY not in str(refusal.value)


def test_the_page_and_fixtures_refuse_too(study, tmp_path):
    lead = Browser(make_user("mina", "s")).get(
        f"/studies/s/design/systems/{System.objects.get().pk}/"
    )
    assert "seems to hold a key" in lead.press("Save", parameters=json.dumps(SECRET[0])).text
    for model, fields in {
        "system": {"study": study.pk, "name": "b", "parameters": SECRET[0]},
        "endpoint": {"base_url": f"https://me:{KEY}@h.example/v1"},
    }.items():
        entry = {"model": f"evaluation.{model}", "fields": fields}
        (file := tmp_path / "f.json").write_text(json.dumps([entry]))
        with pytest.raises(CommandError, match="key_env"):
            call_command("loaddata", file)


def stored(model, field):
    return str(list(model.objects.values_list(Cast(field, TextField()))))


def test_loaded_answers_lose_their_secrets(study):
    load("answers", [{"unit": 1, "system": "b", "text": "x", "parameters": SECRET[0] | {"n": 1}}])
    assert KEY not in stored(Answer, "parameters")
    assert export("answers", system="b")[0]["parameters"] == {"n": 1}


@pytest.fixture
def old(study):
    """A study as version 0.1.0 stored it."""
    System.objects.update(parameters={"api_key": KEY, "top_p": 0.9})
    Answer.objects.update(parameters={"model": "a", "api_key": KEY, "top_p": 0.9})
    Answer.objects.update(messages=[{"role": "user", "content": "Why?"}])
    changes = [["systems.a.parameters.api_key", None, KEY], ["systems.a.parameters.top_p", 1, 0.9]]
    Activity.log(study, Activity.Action.DESIGN, by="t", changes=changes)
    load("ratings", [{"unit": 1, "system": "a", "assessor": "Kim", "value": 5}])
    return study


def test_a_stored_secret_is_in_no_page_reply_export_or_copy(old):
    finish_upgrade()
    user = make_user("mina", "s")
    lead, api = Browser(user), api_client(user)
    pages = [f"design/systems/{System.objects.get().pk}/", f"answers/{Answer.objects.get().pk}/"]
    pages += ["activity/", "results/methods/", "report.md"]
    pages += ["tables/answers.csv", "tables/activity.json"]
    shown = [lead.get(f"/studies/s/{page}").content for page in pages]
    shown += [api.get("/api/v1/studies/s/design/").content]
    files = unzipped(export_report(old, "zip", by="t").data)
    shown += [files["study.toml"], files["raw/answers.jsonl"]]
    assert [(KEY.encode() in text, b"top_p" in text) for text in shown] == [(False, True)] * 10
    copy_study(old, "copy", title="c", units=True, answers=True, by="t")
    assert KEY not in stored(System, "parameters") + stored(Answer, "parameters")


def test_upgrading_erases_stored_secrets(old):
    slot = Answer.objects.values("unit_id", "system_id", "setup_id").get()
    Call.objects.create(**slot, trial=2, expires_at=timezone.now(), error=f"bad api_key {KEY}")
    Endpoint.objects.bulk_create([Endpoint(base_url=f"https://me:{KEY}@h.example/v1?key={KEY}")])
    finish_upgrade()
    places = [(System, "parameters"), (Answer, "parameters"), (Activity, "details")]
    assert [(KEY in stored(*p), "top_p" in stored(*p)) for p in places] == [(False, True)] * 3
    assert Call.objects.get().error == "bad api_key [key]"
    assert Endpoint.objects.get().base_url == "https://h.example/v1"


def test_an_old_bundle_with_a_secret_loads_without_it(old):
    finish_upgrade()
    files = unzipped(export_report(old, "zip", by="t").data)
    del files["SHA256SUMS"]
    files["study.toml"] = files["study.toml"].replace(
        b"top_p", f'api_key = "{KEY}"\ntop_p'.encode()
    )
    sums = "".join(f"{sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, data in (files | {"SHA256SUMS": sums}).items():
            archive.writestr(name, data)
    load_bundle(open_bundle(file.getvalue(), "b.zip"), slug="copy")
    assert System.objects.get(study__slug="copy").parameters == {"top_p": 0.9}
