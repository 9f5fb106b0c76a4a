"""On SQLite, a save or a deal is synced after its turn to write, and before its reply."""

import errno
import os
from pathlib import Path

import pytest
from django.db import connection

from evaluation.db import sqlite_write_queue
from evaluation.models import Rating, Task
from tests.support.desk import Visitor, entries_for
from tests.support.meanwhile import meanwhile
from tests.support.studies import make_study

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL syncs for itself"),
]
FULL = 2


def synchronous():
    return connection.connection.execute("PRAGMA synchronous").fetchone()[0]


def test_the_log_is_synced_once_the_work_is_committed_and_others_can_write(monkeypatch):
    study, seen = make_study(), []
    kim = Visitor("kim")

    def sync(descriptor):
        assert os.path.sameopenfile(descriptor, log.fileno())
        meanwhile(lambda: study.save(update_fields=["title"]))
        seen.append(meanwhile(lambda: (Rating.objects.count(), Task.objects.count())))

    monkeypatch.setattr(sqlite_write_queue, "_sync", sync)
    entries = entries_for(kim.path, {kim.fields[0]: 4})
    with Path(f"{connection.connection.file}-wal").open("rb") as log:
        kim.send(entries)
        # A repeat writes nothing, but the first may not have been synced yet.
        kim.send(entries)
        kim.client.get(f"{kim.desk}rate/ahead/", {"besides": entries[0]["task"]})
    assert seen == [(1, 1), (1, 1), (1, 2)]
    assert synchronous() == FULL


def test_a_save_that_can_not_be_synced_is_not_acknowledged(monkeypatch):
    make_study()
    kim = Visitor("kim")

    def sync(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(sqlite_write_queue, "_sync", sync)
    kim.client.raise_request_exception = False
    assert kim.send(entries_for(kim.path, {kim.fields[0]: 4})).status_code == 503
    assert synchronous() == FULL
