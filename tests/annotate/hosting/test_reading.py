"""On SQLite, a page that only reads doesn't wait for the write lock."""

import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.db import connection, connections, transaction
from django.test import Client
from django.urls import resolve

from annotate.accounts.models import Token
from annotate.hosting import reading
from evaluation.db.sqlite_write_queue import processes_turn
from evaluation.models import Activity, Assessor, Study, Unit
from tests.support.desk import link_for
from tests.support.meanwhile import meanwhile
from tests.support.studies import load_ratings, make_study
from tests.support.workbench import Browser, address, api_client, make_user, routes

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL locks one study's row"),
]
RESULTS = "/studies/s/results/"


@contextmanager
def another_process_writes():
    with processes_turn(str(Path(connection.settings_dict["NAME"]).resolve()), wait=True):
        yield


def finish_late_writes():
    for thread in threading.enumerate():
        if thread.name == "write_soon":
            thread.join()


@pytest.fixture
def mina(monkeypatch):
    monkeypatch.setattr(reading, "MOMENT", 0.01)
    make_study()
    rated = {"unit": Unit.objects.first().key, "assessor": "kim"}
    load_ratings([rated | {"system": "a", "value": 5}, rated | {"system": "b", "value": 1}])
    return make_user("mina", "s", admin=True)


def test_every_page_answers_while_the_lock_is_held_and_the_plan_is_stale(mina):
    study, lead, api = Study.objects.get(), Browser(mina).client, api_client(mina)
    lead.get(link_for("lee"), follow=True)
    desk = f"/desk/{Assessor.objects.get(name='lee').token}/"
    paths = [address(route, study) for route in routes()]
    paths += [f"{desk}units/", f"{desk}withdraw/", "/admin/", "/admin/evaluation/study/"]
    paths = [
        p for p in paths if resolve(p.partition("?")[0]).view_name not in reading.WRITING_PAGES
    ]
    study.invalidate_plan()
    study.units.first().answers.update(own_names=None)

    def walk():
        return {p: (api if p.startswith("/api/") else lead).get(p) for p in paths}

    with transaction.atomic():
        replies = meanwhile(walk)
    finish_late_writes()

    for path, reply in replies.items():
        assert reply.status_code < 500 or b"study is being updated" in reply.content, path
    shown = {path for path, reply in replies.items() if reply.status_code == 200}
    assert shown >= {"/", "/studies/s/design/", "/studies/s/units/", f"{desk}units/"}
    assert "/api/v1/studies/" in shown
    assert replies["/studies/s/results/"]["Refresh"] == "2"
    assert replies["/api/v1/studies/s/report.md"].json()["error"]["code"] == "updating"
    assert "/studies/s/tables/units.csv" in shown
    assert Activity.objects.filter(subject="units.csv").count() == 2
    assert Token.objects.get().used_at is None


@pytest.mark.parametrize("holding", [transaction.atomic, another_process_writes])
def test_figures_are_shown_under_the_lock_only_once_they_are_up_to_date(mina, holding):
    lead = Browser(mina)
    with holding():
        assert meanwhile(lambda: lead.get(RESULTS)).status == 503
    shown = lead.get(RESULTS).text
    assert "100" in shown
    with holding():
        assert meanwhile(lambda: lead.get(RESULTS)).text == shown


def test_a_new_link_waits_for_the_lock_and_then_signs_in(mina):
    link, client = link_for("lee"), Client()
    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic():
            opening = pool.submit(client.get, link, follow=True)
            assert not wait([opening], timeout=0.3).done
        assert b"Rate the answers" in opening.result().content
        pool.submit(connections.close_all)
