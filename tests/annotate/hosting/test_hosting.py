"""Mistakes in setting a server up, and failures beneath it."""

import errno
import logging
import os
import runpy
import shutil
import signal
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import httpx2
import psycopg
import pytest
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.test import Client

from annotate.hosting import environment
from annotate.hosting.logs import HideSecrets
from annotate.hosting.outages import find_outage
from tests.support.desk import Visitor, entries_for
from tests.support.nginx import free_ports
from tests.support.sites import until
from tests.support.studies import ROOT, export, make_study
from tests.support.workbench import upload

PROXIED = {"Host": "example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": "8.8.4.4"}


@pytest.fixture
def at(settings, monkeypatch, db):
    """Take on the settings that follow from a NUNCHI_URL, and return a client."""

    def configure(url, **options):
        monkeypatch.setenv("NUNCHI_URL", url)
        for name, value in runpy.run_path(str(ROOT / "annotate" / "settings.py")).items():
            if name.startswith(("NUNCHI_URL", "ALLOWED", "SECURE_", "CSRF_", "SESSION_")):
                setattr(settings, name, value)
        return Client(enforce_csrf_checks=True, **options)

    return configure


@pytest.mark.parametrize(
    ("url", "headers", "hint"),
    [
        ("", {"Host": "example.org"}, "answer to this host name"),
        ("https://example.org", PROXIED | {"Host": "other.example"}, "answer to this host name"),
        ("https://example.org", {"Host": "example.org"}, "send the header X-Forwarded-Proto"),
        ("https://example.org", {"Host": "127.0.0.1:8000"}, "send the header X-Forwarded-Proto"),
        ("https://example.org", PROXIED | {"X-Forwarded-Proto": "http"}, "came by HTTPS. Open"),
        ("http://example.org", PROXIED, "starting with https"),
        ("", PROXIED | {"Host": "127.0.0.1:8000"}, "starting with https"),
    ],
)
def test_a_request_that_does_not_fit_the_address_gets_a_hint(at, url, headers, hint):
    client = at(url, headers=headers)
    for reply in (client.get("/"), client.post("/sign-in/")):
        assert (reply.status_code, hint in reply.text, url in reply.text) == (400, True, True)
    assert hint in client.get("/api/v1/studies/").json()["error"]["message"]
    assert client.get("/static/base.css").status_code == 200
    assert client.get("/health/").json() == {"status": "ok"}


def test_a_form_from_another_address_gets_a_hint(at):
    client = at("http://example.org", headers={"Host": "example.org"})
    reply = client.post("/sign-in/", headers={"Origin": "https://example.org"})
    assert (reply.status_code, "NUNCHI_URL must have the scheme" in reply.text) == (403, True)
    assert "has gone stale" in client.post("/sign-in/").text


def test_a_sub_path_may_be_left_on_or_taken_off_and_a_wrong_one_gets_a_hint(at):
    client = at("https://example.org/lab", headers=PROXIED, SCRIPT_NAME="/lab")
    assert [client.get(path).status_code for path in ("/lab/sign-in/", "/sign-in/")] == [200, 200]
    assert client.get("/lab")["Location"] == "/lab/"
    assert "expects its pages under <code>/lab/</code>" in client.get("/other/sign-in/").text
    assert "expects its pages" not in client.get("/lab/account/").text


@pytest.mark.parametrize(
    ("url", "peer", "is_believed"),
    [
        ("", "127.0.0.1", False),
        ("http://localhost:8000", "127.0.0.1", False),
        ("http://localhost", "192.168.0.7", False),
        ("http://localhost", "127.0.0.1", True),
        ("https://localhost", "172.17.0.1", True),
        ("https://localhost", "1.1.1.1", False),
    ],
)
def test_only_a_proxy_is_believed_about_the_client(at, url, peer, is_believed):
    headers = {"Host": "localhost", "X-Forwarded-For": "9.9.9.9, 8.8.4.4"}
    headers["X-Forwarded-Proto"] = url.partition(":")[0] or "http"
    # The client's get() would put its own port in place of this one.
    reply = at(url, headers=headers).request(PATH_INFO="/", REMOTE_ADDR=peer, SERVER_PORT="8000")
    assert reply.status_code == 200
    assert reply.wsgi_request.META["REMOTE_ADDR"] == ("8.8.4.4" if is_believed else peer)


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("HTTPS://Example.org:443/Lab/", "https://example.org/Lab"),
        ("http://[::1]:8000", "http://[::1]:8000"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
    ],
)
def test_the_address_is_written_as_a_browser_writes_it(monkeypatch, given, meant):
    monkeypatch.setenv("NUNCHI_URL", given)
    assert environment.public_url().geturl() == meant


@pytest.mark.parametrize(
    "url",
    [
        *("example.org", "ftp://a", "https://a:x", "https://a b", "https://u:p@a", "https://*"),
        *("https://a/b c", "https://a//b", "https://a/../b", "https://a/?b", "https://a/#b"),
    ],
)
def test_an_unusable_address_is_refused(monkeypatch, url):
    monkeypatch.setenv("NUNCHI_URL", url)
    with pytest.raises(ImproperlyConfigured, match="NUNCHI_URL must be like"):
        environment.public_url()


@pytest.mark.parametrize("url", ["postgres://u:secret@host", "postgres://u:secret/x@host/name"])
def test_an_unusable_database_url_is_refused_without_quoting_it(monkeypatch, tmp_path, url):
    monkeypatch.setenv("DATABASE_URL", url)
    with pytest.raises(ImproperlyConfigured, match="DATABASE_URL must be like") as refusal:
        environment.database(tmp_path)
    assert "secret" not in str(refusal.value)


def test_check_deploy_is_clean_with_https_and_gives_hints_otherwise(nunchi):
    check, https = ("check", "--deploy", "--fail-level=WARNING"), "https://example.org/nunchi"
    assert "no issues" in nunchi(*check, NUNCHI_URL=https).stdout
    assert "HINT: Put an HTTPS proxy" in nunchi(*check, status=1, NUNCHI_URL="http://a").stderr
    nowhere = f"postgres://nunchi@127.0.0.1:{free_ports(1)[0]}/nunchi"
    for command in (check, ("serve", "--port=0")):
        told = nunchi(*command, status=1, NUNCHI_URL=https, DATABASE_URL=nowhere).stderr
        assert "Check that PostgreSQL is running" in told
    if url := nunchi.env.get("DATABASE_URL"):
        lossy = {"DATABASE_URL": url, "PGOPTIONS": "-c synchronous_commit=off"}
        assert "nunchi.W004" in nunchi(*check, status=1, NUNCHI_URL=https, **lossy).stderr


def refuse_writes(execute, sql, params, many, context):
    if sql.startswith(("INSERT", "UPDATE")):
        with connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                raise psycopg.errors.DiskFull("could not extend file")
            full = sqlite3.connect(":memory:")
            full.executescript("PRAGMA max_page_count=1; CREATE TABLE t (c)")
    return execute(sql, params, many, context)


def test_a_full_database_gives_503_and_the_retry_is_stored(transactional_db, caplog):
    make_study()
    kim = Visitor("kim")
    kim.client.raise_request_exception = False
    entries = entries_for(kim.path, {kim.fields[0]: 4})
    with connection.execute_wrapper(refuse_writes):
        reply = kim.send(entries)
        assert (reply.status_code, reply.json()["error"]["code"]) == (503, "unavailable")
        # In another browser, this stores only the session.
        page = Client(raise_request_exception=False).get(kim.link)
        assert (page.status_code, "its disk is full" in page.text) == (503, True)
    assert (kim.send(entries).status_code, len(export("ratings"))) == (200, 1)
    assert "Service Unavailable: /desk/[hidden]/save/ (" in caplog.text
    assert "Traceback" not in caplog.text


def test_an_upload_with_no_room_gives_503(lead, monkeypatch):
    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(tempfile._TemporaryFileWrapper, "write", no_room, raising=False)
    lead.client.raise_request_exception = False
    lead.get("/studies/s/upload/").press("Show", file=upload("a.csv", "x" * 3_000_000))
    assert lead.status == 503


def test_a_fault_in_a_query_is_no_outage():
    with pytest.raises(sqlite3.OperationalError) as fault:
        sqlite3.connect(":memory:").execute("SELECT * FROM missing")
    faults = (fault.value, psycopg.errors.ProgramLimitExceeded(), FileNotFoundError())
    assert [find_outage(error) for error in faults] == [None] * 3


@pytest.mark.parametrize(
    ("said", "logged"),
    [
        ("GET /lab/join/abc/?PID=5f3a HTTP/1.1", "GET /lab/join/[hidden]/?[hidden] HTTP/1.1"),
        ("/link/link/ab12/", "/link/[hidden]/[hidden]/"),
        ("/desk/desk/ab12/save/", "/desk/[hidden]/[hidden]/save/"),
        ("KeyError: 'nunchi_" + "a1" * 20 + "'", "KeyError: 'nunchi_[hidden]'"),
        ("DETAIL:  Key (panel_id)=(5f3a) exists.", "DETAIL:  [hidden]"),
        ('File "annotate/desk/views.py", line 3', 'File "annotate/desk/views.py", line 3'),
    ],
)
def test_what_a_log_hides(said, logged):
    record = logging.makeLogRecord({"msg": "%s", "args": (said,)})
    HideSecrets().filter(record)
    assert record.getMessage() == logged


def test_the_servers_variables_are_taken_literally(tmp_path):
    lines = ["# A comment", "", "A=postgres://u:p$w@h/d?a=1&b=2;c", "B='in quotes'", 'C="a\\b"']
    (tmp_path / "env").write_text("\n".join(lines))
    script = (ROOT / "deploy" / "nunchi").read_text().replace("/etc/nunchi.env", "env")
    script = script.replace("/opt/nunchi/.venv/bin/nunchi", "printenv")
    printed = subprocess.check_output(["sh", "-c", script, "-", *"ABC"], cwd=tmp_path, text=True)
    assert printed.splitlines() == ["postgres://u:p$w@h/d?a=1&b=2;c", "in quotes", "a\\b"]


def test_a_stopped_sqlite_installation_is_one_private_file(nunchi, tmp_path):
    (home := tmp_path / "home").mkdir(mode=0o755)
    own = {"NUNCHI_HOME": str(home), "DATABASE_URL": ""}

    def count_in_a_copy(table):
        copy = shutil.copy(home / "nunchi.sqlite3", tmp_path / table)
        with closing(sqlite3.connect(copy)) as database:
            return database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]

    (tmp_path / "units.csv").write_text("question\nWhy?")
    nunchi("load", "s", "units", tmp_path / "units.csv", **own)
    assert count_in_a_copy("evaluation_unit") == 1
    server = nunchi.serve(**own)
    httpx2.get(nunchi("invite", "s", "kim", **own).stdout.split()[1], timeout=60)
    assert {file.stat().st_mode & 0o777 for file in home.glob("*.sqlite3-[ws]*")} == {0o600}
    server.send_signal(signal.SIGINT)
    server.wait(60)
    assert count_in_a_copy("django_session") == 1


@pytest.mark.skipif(not Path("/proc/self/task").exists(), reason="needs Linux's /proc")
def test_serve_replaces_a_worker_that_dies(nunchi):
    server = nunchi.serve()

    def workers():
        children = Path(f"/proc/{server.pid}/task/{server.pid}/children").read_text().split()
        return [int(c) for c in children if "--parent" in Path(f"/proc/{c}/cmdline").read_text()]

    until(workers)
    [first] = workers()
    os.kill(first, signal.SIGKILL)
    assert any("Starting another" in line for line in server.stderr)
    until(lambda: workers() not in ([], [first]))


def test_check_deploy_refuses_a_newer_database(nunchi):
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO django_migrations (app, name, applied) "
            "VALUES ('evaluation', '9001_later', '2030-01-01')"
        )
        try:
            told = nunchi("check", "--deploy", status=1, NUNCHI_URL="https://example.org").stderr
        finally:
            cursor.execute("DELETE FROM django_migrations WHERE name = '9001_later'")
    assert "from a newer Nunchi" in told
