"""A real server whose database goes away, or whose code fails."""

import contextlib
import socket
import threading
from urllib.parse import urlsplit

import pytest
from django.db import connection
from playwright.sync_api import expect

from annotate.accounts.tokens import issue_token
from annotate.hosting.server import site_address
from evaluation.models import Assessor
from tests.support.browser import current_answer, saved, values
from tests.support.crowd import make_survey, public_path
from tests.support.desk import link_for
from tests.support.sites import http_client, until
from tests.support.studies import make_study
from tests.support.workbench import make_user


class Cable:
    """A relay to the test's PostgreSQL, which can be cut."""

    def __init__(self, url):
        self._target = (url.hostname, url.port or 5432)
        self._listener = socket.create_server(("127.0.0.1", 0))
        user = "".join(url.netloc.rpartition("@")[:2])
        self.url = url._replace(netloc=f"{user}127.0.0.1:{self._listener.getsockname()[1]}")
        self.is_cut, self._ends = False, []
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        while True:
            near = self._listener.accept()[0]
            if self.is_cut:
                near.close()
                continue
            far = socket.create_connection(self._target)
            self._ends += [near, far]
            for ends in ((near, far), (far, near)):
                threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, sink):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)

    def cut(self):
        self.is_cut = True
        for end in self._ends:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def cable(nunchi):
    url = urlsplit(nunchi.env.get("DATABASE_URL", ""))
    if not url.hostname:
        pytest.skip("needs PostgreSQL over TCP")
    return Cable(url)


@pytest.fixture
def server(nunchi, cable):
    return nunchi.serve(DATABASE_URL=cable.url.geturl())


@pytest.mark.postgresql
def test_ratings_wait_out_a_database_that_is_down(server, visit, cable):
    make_study(systems="abc")
    page = visit(link := link_for("kim"))
    rated = current_answer(page)
    cable.cut()
    with page.expect_response("**/save/") as refusal:
        page.keyboard.press("4")
    assert refusal.value.status == 503
    expect(page.locator("#saving")).to_have_text("Waiting: 1")
    expect(visit(link).locator("h1")).to_have_text("The server is unavailable for now")
    with http_client(site_address()) as probe:
        assert probe.get("/health/").status_code == 503
        cable.is_cut = False
        until(lambda: probe.get("/health/").status_code == 200)
    saved(page)
    assert values() == {rated: 4}


@contextlib.contextmanager
def tables_missing(*tables):
    def rename(old, new):
        with connection.cursor() as cursor:
            for table in tables:
                cursor.execute(f"ALTER TABLE {table}{old} RENAME TO {table}{new}")

    rename("", "_away")
    try:
        yield
    finally:
        rename("_away", "")


def test_the_log_of_a_500_has_the_traceback_and_no_credential(nunchi):
    make_survey()
    link, token = urlsplit(link_for("kim")).path, issue_token(make_user("mina"), "script")
    desk, join = Assessor.objects.get().token, public_path()
    server = nunchi.serve()
    welcome = urlsplit(server.stdout.readline().strip()).path
    tables = ("accounts_link", "accounts_invitation", "accounts_token", "evaluation_crowd")
    paths = (link, welcome, f"{join}?PROLIFIC_PID=5f3a", f"/desk/{desk}/", "/api/v1/studies/")
    headers = {"Authorization": f"Bearer {token}"}
    with http_client(site_address(), headers=headers) as client, tables_missing(*tables):
        assert [client.get(path).status_code for path in paths] == [500] * 5
    # gunicorn quotes a request line that it can't read.
    with socket.create_connection(("127.0.0.1", urlsplit(site_address()).port)) as raw:
        raw.sendall(f"GET {join}?PROLIFIC_PID=5f3a\r\n\r\n".encode())
        assert b" 400 " in raw.recv(100)
    server.terminate()
    log = server.communicate(timeout=60)[1]
    assert log.count("Internal Server Error: ") == 5
    assert all(told in log for told in ("desk/joining.py", "accounts_link", "Invalid request"))
    secrets = [token, desk, "5f3a", *(path.split("/")[2] for path in (link, welcome, join))]
    assert [secret for secret in secrets if secret in log] == []
