"""Servers and workers that share nothing but the database, and a server without fork."""

import os
import re
import socket
from collections import Counter

import pytest
from django.db import connection

from annotate.accounts.models import SecretKey
from annotate.hosting.server import site_address
from evaluation.generation.background import start_run
from evaluation.models import Answer, GenerationRun, Study
from tests.support.desk import link_for
from tests.support.endpoint import hold_calls_after
from tests.support.generating import add_answered_system
from tests.support.nginx import free_ports
from tests.support.sites import http_client, post, saver, set_password, until
from tests.support.studies import export, load, make_study
from tests.support.workbench import PASSWORD


@pytest.fixture
def machines(nunchi, tmp_path, settings):
    """Two servers, each with its own folder and its own worker. Returns their addresses."""
    ports, servers = free_ports(2), []
    settings.NUNCHI_URL = f"http://127.0.0.1:{ports[0]}"
    for port in ports:
        (home := tmp_path / str(port)).mkdir()
        if connection.vendor == "sqlite":
            (home / "nunchi.sqlite3").symlink_to(connection.settings_dict["NAME"])
        servers.append(nunchi.serve(port, NUNCHI_HOME=str(home), NUNCHI_URL=settings.NUNCHI_URL))
        first_admin = servers[-1].stdout.readline().strip()
    return *(f"http://127.0.0.1:{port}" for port in ports), first_admin


def test_two_machines_serve_as_one(machines):
    one, other, first_admin = machines
    make_study()
    load("ratings", [{"unit": 1, "system": "a", "assessor": v, "value": v} for v in (1, 5)])
    with http_client() as admin, http_client() as kim, http_client() as guesser:
        set_password(admin, first_admin)
        # The new token travels in a signed cookie, from the one's redirect to the other's page.
        admin.follow_redirects = False
        post(admin, f"{one}/account/", action="token", name="script")
        [token] = set(re.findall(r"nunchi_[0-9a-f]{40}", admin.get(f"{other}/account/").text))
        studies = admin.get(f"{one}/api/v1/studies/", headers={"Authorization": f"Bearer {token}"})
        assert studies.status_code == 200
        pages = [admin.get(f"{site}/studies/s/disagreements/").text for site in (one, other)]
        here, there = (set(re.findall(r"\b[0-9a-f]{24}\b", page)) for page in pages)
        assert here == there != set()

        page = kim.get(kim.get(link_for("kim")).url.copy_with(port=int(other.split(":")[2])))
        assert saver(kim, page)().status_code == 200
        assert len(export("ratings", assessor="kim")) == 2

        guesser.get(f"{one}/sign-in/")
        for site in (one, other, one, other, one):
            post(guesser, f"{site}/sign-in/", username="root", password="wrong")
        refused = post(guesser, f"{other}/sign-in/", username="root", password=PASSWORD)
        assert "too many tries" in refused.text

        # As a restore does.
        SecretKey.objects.update(value="another installation's")
        for site in (one, other):
            until(lambda site=site: admin.get(f"{site}/account/").status_code == 404)


def test_their_workers_carry_out_each_run_and_call_once(machines, endpoint, twenty_calls):
    add_answered_system(endpoint)
    held, release = hold_calls_after(endpoint, 0, in_flight=8)
    for systems in ([], ["a"]):
        start_run(Study.objects.get(), systems=systems, concurrency=4, by="t")
    assert held.wait(60)
    release.set()
    until(lambda: {run.state for run in GenerationRun.objects.all()} == {"done"})
    assert Counter(Counter(r.prompt for r in endpoint.requests).values()) == {1: 20}


def test_without_what_windows_lacks_waitress_serves(nunchi, tmp_path, endpoint, twenty_calls):
    (tmp_path / "sitecustomize.py").write_text(
        "import os, signal, subprocess, sys\n"
        "subprocess.Popen.kill = subprocess.Popen.terminate\n"
        "sys.modules.update(dict.fromkeys(['gunicorn', 'pwd', 'grp', 'resource', 'termios']))\n"
        "del os.fork, os.killpg, os.setsid, signal.SIGKILL, signal.SIGHUP, signal.SIGQUIT\n"
    )
    paths = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
    server = nunchi.serve(PYTHONPATH=paths)
    start_run(Study.objects.get(), by="t")
    until(lambda: Answer.objects.count() == 20)
    with http_client(site_address()) as kim:
        page = kim.get(link_for("kim"))
        assert page.headers["Server"] == "waitress"
        assert saver(kim, page)().status_code == 200
        assert kim.get("/static/desk.js").status_code == 200
        assert kim.get("/", headers={"X-Forwarded-Proto": "https"}).status_code == 400
    with socket.create_connection(("127.0.0.1", page.url.port)) as connected:
        connected.sendall(b"HEAD /sign-in/ HTTP/1.0\r\nHost: localhost\r\n\r\n")
        headers, _, body = connected.makefile("rb").read().partition(b"\r\n\r\n")
    assert (headers.split()[1], body) == (b"200", b"")
    server.terminate()
    assert (server.wait(60), len(export("ratings"))) == (0, 1)
