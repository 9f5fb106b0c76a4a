"""A file is parsed, and its columns are checked, before anything waits for it."""

import traceback
from contextlib import contextmanager
from io import StringIO

import pytest
from django.contrib.sessions.backends import db as sessions
from django.core.management import CommandError, call_command
from django.db import connection, transaction

from evaluation.loading import file_reader
from evaluation.loading.load import Load
from evaluation.models import Study
from evaluation.tables.bundle import write_bundle
from tests.support.studies import design, export, load, make_study
from tests.support.workbench import Browser, api_client, make_user, upload

pytestmark = pytest.mark.django_db

BAD_TABLES = [
    ("units", "t.json", b'[{"question": ', "not valid JSON"),
    ("units", "t.jsonl", b"{x\n{y\n", "not valid JSON"),
    ("units", "t.xlsx", b"PK\x03\x04", "damaged"),
    ("units", "t.csv", b'id,question\n1,a\n2,"b\n', "never closed"),
    ("units", "t.csv", b"id,question\n", "no rows of data"),
    ("units", "t.csv", b"id,prompt,query\n1,a,b\n", "could each be question"),
    ("answers", "t.csv", b"unit,system\n1,a\n", "no column for text"),
    ("ratings", "t.csv", b"unit,system,value\n1,a,5\n", "which assessor gave"),
]


@contextmanager
def no_transaction():
    """On SQLite any transaction takes the write lock. Saving a browser's session may open one."""
    opened, enter = [], transaction.Atomic.__enter__

    def watched(atomic):
        stack = traceback.extract_stack()
        if not any(frame.filename == sessions.__file__ for frame in stack):
            opened.append([frame.name for frame in stack[-5:]])
        enter(atomic)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(transaction.Atomic, "__enter__", watched)
        yield
    assert opened == []


def refused_by_command(path, data, cause, *arguments):
    path.write_bytes(data)
    with no_transaction(), pytest.raises(CommandError, match=f"(?s){cause}.*Nothing was changed"):
        call_command(*arguments, path, stdout=StringIO())


@pytest.mark.parametrize(("table", "name", "data", "cause"), BAD_TABLES)
def test_a_bad_table_takes_no_lock_on_any_route(tmp_path, table, name, data, cause):
    make_study()
    user = make_user("mina", "s")
    api, lead = api_client(user), Browser(user)
    refused_by_command(tmp_path / name, data, cause, "load", "s", table)
    with no_transaction():
        sent = api.post(f"/api/v1/studies/s/tables/{table}/", {"file": upload(name, data)})
    assert cause in sent.json()["error"]["message"]

    sent = lead.client.post("/studies/s/upload/", {"table": table, "file": upload(name, data)})
    with no_transaction():
        assert cause in lead.get(sent.url).text
        fields = lead.fields(lead.page.select_one("#preview")) | {"action": "load"}
        # With its token, a form is first noted against being sent twice, which is a write too.
        del fields["csrfmiddlewaretoken"]
        shown = lead.client.post(sent.url, fields)
    assert "Nothing was changed" in shown.text


def test_a_bad_study_file_takes_no_lock_on_any_route(tmp_path):
    design("")
    user = make_user("mina", "s")
    api, lead = api_client(user), Browser(user)
    refused_by_command(tmp_path / "s.toml", b"title = ", "not valid TOML", "configure", "s")
    with no_transaction():
        sent = api.patch("/api/v1/studies/s/design/", "titel = 'x'", "application/toml")
        lead.client.post("/studies/s/design/", {"file": upload("s.toml", "title = ")})
    assert "not valid TOML" in lead.get("/studies/s/design/").text
    assert "Did you mean title" in sent.json()["error"]["message"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("study.toml", b"title = ", "not valid TOML"),
        ("raw/wordings.jsonl", b"{", "Invalid JSON"),
        ("raw/answers.jsonl", b"{x", "not valid JSON"),
        ("raw/ratings.jsonl", b'{"unit": 1, "system": "a", "value": 5}', "no column for assessor"),
    ],
)
def test_a_bad_bundle_takes_no_lock_on_any_route(tmp_path, name, data, cause):
    design("")
    user = make_user("mina", "s")
    api, lead = api_client(user), Browser(user)
    files = {"study.toml": b"", "raw/units.jsonl": b'{"question": "q"}', name: data}
    bundle = write_bundle(files, nunchi="0")
    refused_by_command(tmp_path / "b.zip", bundle, f"{name}: .*{cause}", "load", "s", "bundle")
    with no_transaction():
        sent = api.post("/api/v1/studies/s/bundle/", {"file": upload("b.zip", bundle)})
        shown = lead.client.post("/new-study/", {"file": upload("b.zip", bundle)})
    assert cause in sent.json()["error"]["message"]
    assert cause in shown.text


def test_a_good_upload_is_parsed_outside_its_transaction(lead, monkeypatch):
    outside, depths, read = len(connection.atomic_blocks), [], file_reader.read_sheet

    def read_sheet(*arguments, **options):
        depths.append(len(connection.atomic_blocks))
        read(*arguments, **options)

    monkeypatch.setattr(file_reader, "read_sheet", read_sheet)
    file = upload("t.csv", "question\nq\n")
    lead.get(lead.client.post("/studies/s/upload/", {"table": "units", "file": file}).url)
    lead.press("Load the file")
    assert (depths, Study.objects.get().units.count()) == ([outside, outside], 1)


def test_a_system_that_is_added_meanwhile_changes_what_its_header_means():
    load("units", "id,question\n1,q\n")
    waiting = Load("answers", b"unit,gpt-4o,gold\n1,x,y\n", "t.csv")
    waiting.read("s")
    design("[systems.gold]")
    waiting.store("s")
    assert {row["system"]: row["text"] for row in export("answers")} == {"gpt-4o": "x", "gold": "y"}
