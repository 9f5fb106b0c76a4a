"""Every write and every checkpoint holds the queue."""

import fcntl
import gc
from contextlib import contextmanager
from pathlib import Path

import pytest
from django.db import IntegrityError, connection, transaction

from annotate.accounts.models import Attempt
from annotate.hosting.database import empty_write_ahead_log
from evaluation.db.prepared import insert
from evaluation.models import Study, Upload
from tests.support.studies import make_study

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has a queue of its own"),
]


def beside(ending):
    return Path(f"{connection.settings_dict['NAME']}{ending}")


@contextmanager
def another_process_in_turn():
    with beside("-turn").open("a") as file:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield


def is_taken():
    try:
        with another_process_in_turn():
            return False
    except BlockingIOError:
        return True


def test_another_process_queues_until_the_commit_and_a_callback_may_write_again():
    study, seen = make_study(), []

    def write_again():
        with study.locked():
            seen.append(is_taken())

    with study.locked():
        seen.append(is_taken())
        transaction.on_commit(write_again)
    assert (seen, is_taken()) == ([True, True], False)


@pytest.mark.parametrize(
    "write",
    [
        lambda: Attempt.objects.create(),
        lambda: Attempt.objects.update(digest="d"),
        lambda: Attempt.objects.all().delete(),
        lambda: insert(Attempt()),
        lambda: connection.cursor().executemany("DELETE FROM accounts_attempt WHERE id=%s", [[1]]),
        transaction.atomic(lambda: Attempt.objects.create()),
        empty_write_ahead_log,
    ],
)
def test_every_kind_of_write_holds_the_turn(write):
    connection.ensure_connection()
    seen = []
    connection.connection.set_trace_callback(lambda sql: seen.append(is_taken()))
    write()
    assert (set(seen), is_taken()) == ({True}, False)
    connection.close()


def test_a_write_that_returns_rows_holds_the_turn_until_it_commits():
    Attempt.objects.create()
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM accounts_attempt RETURNING id")
        assert is_taken()
    assert not is_taken()


def test_a_failed_write_gives_the_turn_back_and_a_read_needs_none():
    make_study()
    create = Study.objects.create
    for write in (create, transaction.atomic(create)):
        with pytest.raises(IntegrityError):
            write(slug="s")
    with transaction.atomic():
        connection.close()
    with another_process_in_turn():
        assert Study.objects.count() == 1


@pytest.mark.parametrize("close", [connection.close, lambda: None], ids=["closed", "dropped"])
def test_closing_checkpoints_only_if_the_turn_is_free(close):
    gc.collect()
    make_study()
    before = beside("").stat().st_mtime_ns
    with another_process_in_turn():
        close()
        connection.connection = None
        gc.collect()
    assert (beside("").stat().st_mtime_ns, beside("-wal").exists()) == (before, True)
    assert Study.objects.count() == 1
    connection.close()
    assert not beside("-wal").exists()


def test_the_log_stays_small():
    study = make_study()
    connection.close()
    for _ in range(30):
        Upload.objects.create(study=study, compressed=bytes(2**20))
    assert beside("-wal").stat().st_size < 8 * 2**20
