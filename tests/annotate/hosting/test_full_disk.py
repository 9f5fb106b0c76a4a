"""Writes that fail part of the way. A limit on the size of files stands in for a full disk."""

import stat
from pathlib import Path

import pytest
from django.db import connection

from annotate.management.base import write_output
from evaluation.models import Answer, Rating, Unit
from tests.support.desk import Visitor, entries_for
from tests.support.endpoint import completion
from tests.support.studies import load, make_study

on_sqlite = pytest.mark.skipif(
    connection.vendor != "sqlite", reason="benchmarks/survive fills PostgreSQL's disk"
)
#: Half a megabyte or a whole one, depending on the shell.
LITTLE_ROOM = ("sh", "-c", 'ulimit -f 1024 && exec "$@"', "sh")
LONG_UNITS = [{"question": f"{n} {'words ' * 2000}"} for n in range(200)]


def empty_the_log():
    """Or SQLite's next write, however small, would be beyond the limit."""
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA wal_checkpoint(TRUNCATE)")


@pytest.mark.parametrize("name", ["units.csv", "units.xlsx"])
def test_a_failed_export_leaves_the_earlier_file(nunchi, tmp_path, name):
    load("units", LONG_UNITS)
    empty_the_log()
    (earlier := tmp_path / name).write_text("earlier")
    said = nunchi("export", "s", "units", "--output", earlier, under=LITTLE_ROOM, status=1).stderr
    assert "File too large" in said
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [(name, "earlier")]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="this system has no /dev/full")
def test_standard_output_on_a_full_disk_is_an_error(nunchi):
    make_study()
    under = ("sh", "-c", 'exec "$@" > /dev/full', "sh")
    said = nunchi("export", "s", "units", under=under, status=1).stderr
    assert said == "Error: [Errno 28] No space left on device\n"


def test_an_export_keeps_the_earlier_files_privacy_and_a_link_to_it(tmp_path):
    (earlier := tmp_path / "earlier").touch(mode=0o600)
    (link := tmp_path / "link").symlink_to(earlier)
    write_output(link, [b"new"])
    assert (earlier.read_text(), stat.S_IMODE(earlier.stat().st_mode)) == ("new", 0o600)
    assert link.is_symlink()


@on_sqlite
def test_a_load_stores_nothing_and_can_be_repeated(nunchi, tmp_path):
    make_study()
    (file := tmp_path / "u.csv").write_text(
        "\n".join(["question", *(u["question"] for u in LONG_UNITS)])
    )
    empty_the_log()
    said = nunchi("load", "s", "units", file, under=LITTLE_ROOM, status=1).stderr
    assert ("disk" in said, Unit.objects.count()) == (True, 2)
    nunchi("load", "s", "units", file)
    assert Unit.objects.count() == 202


@on_sqlite
def test_generate_keeps_what_it_stored_and_goes_on_later(nunchi, endpoint, twenty_calls):
    endpoint.reply = lambda request: completion("words " * 15_000)
    empty_the_log()
    said = nunchi("generate", "s", "--concurrency", 1, under=LITTLE_ROOM, status=1).stderr
    assert "disk" in said
    assert 0 < Answer.objects.count() == len(endpoint.requests) - 1 < 19
    nunchi("generate", "s")
    assert (Answer.objects.count(), len(endpoint.requests)) == (20, 21)


@on_sqlite
def test_a_save_that_does_not_fit_is_not_acknowledged_and_can_be_repeated(transactional_db):
    make_study()
    kim = Visitor("kim")
    kim.save({kim.fields[0]: 2})
    entries = entries_for(kim.path, {kim.fields[1]: 4, kim.comments[1]: "words " * 800})
    kim.client.raise_request_exception = False
    connection.cursor().execute("VACUUM")
    # This limits the connection to the database's present size.
    connection.cursor().execute("PRAGMA max_page_count = 1")
    status = kim.send(entries).status_code
    connection.close()
    assert (status >= 500, [rating.value for rating in Rating.objects.all()]) == (True, [2])
    assert [outcome["problem"] for outcome in kim.send(entries).json()["outcomes"]] == ["", ""]
    assert sorted(rating.value for rating in Rating.objects.all()) == [2, 4]
