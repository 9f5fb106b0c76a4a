"""One installation, and two versions of Nunchi."""

import re
import shutil
import sqlite3
import stat
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import pytest
from django.core.management import get_commands
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from annotate.cli import main
from annotate.hosting.database import applied_migrations
from evaluation.models import Study
from tests.support.backups import SAMPLE, altered, rows_in
from tests.support.studies import ROOT

pytestmark = pytest.mark.django_db(transaction=True)
OWN_COMMANDS = sorted(name for name, app in get_commands().items() if app == "annotate")


@contextmanager
def database(env):
    url, file = env["DATABASE_URL"], Path(env["NUNCHI_HOME"], "nunchi.sqlite3")
    with closing(psycopg.connect(url, autocommit=True) if url else sqlite3.connect(file)) as opened:
        yield opened


def query(env, sql):
    with database(env) as opened:
        return opened.execute(sql).fetchall()


def copies(env):
    return sorted(Path(env["NUNCHI_HOME"]).glob("before-migration-*"))


def check_migrated(env):
    ratings = rows_in(SAMPLE)["evaluation_rating"]
    assert query(env, "SELECT doubled, remark FROM evaluation_rating ORDER BY id") == [
        (row["value"] and 2 * row["value"], row["comment"]) for row in ratings
    ]
    assert query(env, "SELECT text FROM evaluation_note") == [("kept",)]


def test_a_later_version_restores_todays_backup(later, elsewhere):
    later("restore", SAMPLE, **elsewhere)
    check_migrated(elsewhere)
    # Over the later tables, which must go first, and come back if the last step fails.
    later("restore", SAMPLE, "--overwrite", status=1, LATER_FAILS="1", **elsewhere)
    check_migrated(elsewhere)


def test_an_upgrade_from_start_to_end(nunchi, later, elsewhere, tmp_path):
    on_sqlite = not elsewhere["DATABASE_URL"]
    nunchi("restore", SAMPLE, **elsewhere)
    later("backup", tmp_path / "before.zip", **elsewhere)
    assert rows_in(tmp_path / "before.zip").keys() == set(
        connection.introspection.table_names()
    ) - {"django_migrations"}
    failed = later("migrate", status=1, LATER_FAILS="1", **elsewhere)
    assert "no_such_table" in failed.stderr
    assert query(elsewhere, "SELECT name FROM django_migrations WHERE name LIKE '9%'") == []
    assert copies(elsewhere) == []

    if on_sqlite:
        # While this connection is open, its commit is only in the write-ahead log.
        with database(elsewhere) as server:
            server.execute("UPDATE evaluation_study SET title = 'latest'").connection.commit()
            said = later("shell", "-c", "pass", **elsewhere).stderr
        [copy] = copies(elsewhere)
        assert (str(copy) in said, stat.S_IMODE(copy.stat().st_mode)) == (True, 0o600)
    else:
        assert "from an older Nunchi" in later("serve", "--port", 0, status=1, **elsewhere).stderr
        later("migrate", **elsewhere)
    check_migrated(elsewhere)

    assert "from a newer Nunchi" in nunchi("serve", "--port", 0, status=1, **elsewhere).stderr
    later("backup", tmp_path / "after.zip", **elsewhere)
    assert "from a newer Nunchi" in nunchi("restore", tmp_path / "after.zip", status=1).stderr
    if on_sqlite:
        shutil.move(copy, copy.with_name("nunchi.sqlite3"))
        assert query(elsewhere, "SELECT DISTINCT title FROM evaluation_study") == [("latest",)]
        said = later("migrate", **elsewhere).stderr
        assert [str(copy) in said for copy in copies(elsewhere)] == [True]


@pytest.fixture
def newer_database():
    recorder = MigrationRecorder(connection)
    recorder.record_applied("evaluation", "9001_later")
    yield
    recorder.record_unapplied("evaluation", "9001_later")


@pytest.mark.parametrize("command", [*OWN_COMMANDS, "db_worker", "flush", "createsuperuser"])
def test_every_command_refuses_a_newer_database(
    newer_database, command, monkeypatch, tmp_path, capsys
):
    file = {"backup": [tmp_path / "backup.zip"], "restore": [SAMPLE, "--overwrite"]}
    monkeypatch.setattr(sys, "argv", ["nunchi", command, *map(str, file.get(command, []))])
    for setting in ("gc.set_threshold", "gc.freeze", "gc.disable", "atexit.register"):
        monkeypatch.setattr(setting, lambda *_: None)
    with pytest.raises(SystemExit) as stop:
        main()
    said = f"{stop.value.code}{capsys.readouterr().err}"
    assert "from a newer Nunchi: this one lacks the migration evaluation.9001_later" in said
    assert (Study.objects.exists(), list(tmp_path.iterdir())) == (False, [])


def test_two_that_start_together_on_an_empty_database_take_turns(nunchi, elsewhere, tmp_path):
    (tmp_path / "study.toml").touch()
    # With PostgreSQL they are two machines, which share no folder.
    homes = [str(tmp_path / name) for name in "ab"] if elsewhere["DATABASE_URL"] else []
    started = [
        nunchi.start(
            "configure", slug, tmp_path / "study.toml", **elsewhere | {"NUNCHI_HOME": home}
        )
        for slug, home in zip("ab", homes or [elsewhere["NUNCHI_HOME"]] * 2, strict=True)
    ]
    said = [process.communicate(timeout=300)[1] for process in started]
    assert [process.returncode for process in started] == [0, 0], said
    assert sorted(query(elsewhere, "SELECT slug FROM evaluation_study")) == [("a",), ("b",)]
    applied = query(elsewhere, "SELECT app, name FROM django_migrations")
    assert (sorted(applied), copies(elsewhere)) == (sorted(applied_migrations()), [])


def test_no_migration_imports_code_that_may_change():
    files = [file for app in ("annotate", "evaluation") for file in (ROOT / app).rglob("0*.py")]
    imports = {
        (file.name, module)
        for file in files
        for module in re.findall(r"(?:from|import) ((?:annotate|evaluation)\S*)", file.read_text())
    }
    assert imports == {("0001_initial.py", "evaluation.models.work")}


@pytest.mark.parametrize("route", ["restore", "migrate"])
def test_an_upgrade_ends_with_todays_rules(nunchi, elsewhere, tmp_path, route):
    backup = tmp_path / "old.zip"
    key = rb"\"api_key\": \"hunter2hunter2\", \"top_p"
    altered(SAMPLE, backup, "tables/evaluation_system.jsonl", rb"\"top_p", key, reseal=True)
    nunchi("restore", backup, **elsewhere)
    if route == "migrate":
        nunchi("migrate", "evaluation", "0003", **elsewhere)
        with database(elsewhere) as opened:
            opened.execute("""UPDATE evaluation_system SET parameters = '{"api_key": "hunter2"}'""")
            opened.commit()
        nunchi("migrate", **elsewhere)
    assert "hunter2" not in str(query(elsewhere, "SELECT parameters FROM evaluation_system"))
    searched = "SELECT COUNT(own_names) FROM evaluation_answer"
    assert any(row["own_names"] is not None for row in rows_in(SAMPLE)["evaluation_answer"])
    assert query(elsewhere, searched) == [(0,)]
    outcomes = [(row["outcome"],) for row in rows_in(SAMPLE)["evaluation_answer"]]
    assert query(elsewhere, "SELECT outcome FROM evaluation_answer ORDER BY id") == outcomes


def test_a_current_database_costs_no_import_of_migrations(nunchi):
    script = "import sys; print([name for name in sys.modules if '.migrations.0' in name])"
    assert nunchi("shell", "-v0", "-c", script).stdout == "[]\n"


def test_the_usage_names_every_command(nunchi):
    listed = re.findall(r"^  (\w+)", nunchi().stdout, re.MULTILINE)
    assert sorted([*listed, "loaddata"]) == OWN_COMMANDS
