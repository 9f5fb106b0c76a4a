"""Writing a backup."""

import io
import os
import re
import resource
import shutil
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, transaction
from django.utils import timezone

from annotate.accounts.models import SecretKey
from annotate.backups.restoring import check_backup, restore
from annotate.backups.writing import back_up, write_backup
from annotate.hosting.database import database_name
from evaluation.errors import InputError
from evaluation.models import Activity, Rating, Study, Upload
from evaluation.studies.lifecycle import delete_study
from tests.support.backups import SAMPLE, rows_in
from tests.support.desk import Visitor
from tests.support.studies import ROOT, design, make_study

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups" / "nunchi.zip"


@contextmanager
def before_each_table(action):
    def run(execute, sql, *rest):
        if 'FROM "evaluation_' in sql:
            action()
        return execute(sql, *rest)

    with connection.execute_wrapper(run):
        yield


def test_it_holds_every_table_and_only_its_owner_can_read_it(path):
    make_study()
    call_command("backup", path, stderr=(said := io.StringIO()))
    tables = rows_in(path)
    assert {*tables, "django_migrations"} == set(connection.introspection.table_names())
    assert said.getvalue() == f"Wrote 1 study and 0 judgments from {database_name()} to {path}\n"
    assert (stat.S_IMODE(path.stat().st_mode), list(path.parent.iterdir())) == (0o600, [path])


def test_it_is_one_moment_and_holds_no_assessor_up(path):
    make_study(units=20)
    people = [Visitor(name).finish_unit() for name in ("kim", "lee", "park")]
    back_up(path)
    before, turns = rows_in(path), []

    def rate():
        try:
            people[len(turns) % 3].finish_unit()
        finally:
            connection.close()

    # The backup stands still until each save is through, so a save that waited would never end.
    with (
        ThreadPoolExecutor(1) as pool,
        before_each_table(lambda: turns.append(pool.submit(rate).result(100))),
    ):
        back_up(path)
    assert len(turns) > 30
    assert Rating.objects.count() == len(before["evaluation_rating"]) + 2 * len(turns)
    assert rows_in(path) == before


def test_a_disk_that_fills_up_leaves_the_earlier_backup(nunchi, path):
    make_study()
    back_up(path)
    earlier = path.read_bytes()
    Upload.objects.create(study=Study.objects.get(), compressed=os.urandom(2**20))
    done = subprocess.run(
        [sys.executable, ROOT / "manage.py", "backup", path],
        env=nunchi.env,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**19, 2**19)),
    )
    assert (done.returncode, done.stderr) == (1, f"Error: Can't write {path}: File too large.\n")
    assert (path.read_bytes(), list(path.parent.iterdir())) == (earlier, [path])


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_backup_leaves_nothing(path, number):
    with (
        pytest.raises((KeyboardInterrupt, SystemExit)),
        before_each_table(lambda: signal.raise_signal(number)),
    ):
        back_up(path)
    assert list(path.parent.iterdir()) == []
    assert back_up(path) == check_backup(path)


def test_it_replaces_nothing_but_a_backup(path):
    path.write_text("a thesis")
    for target in (path, path.parent):
        with pytest.raises(InputError, match="exists and is not a backup"):
            back_up(target)
    assert path.read_text() == "a thesis"
    with pytest.raises(InputError, match=r"Can't write .*: No such file"):
        back_up(path.parent / "missing" / "nunchi.zip")


@pytest.mark.parametrize("command", [("report", "s"), ("export", "s", "bundle")])
def test_no_export_replaces_a_backup(path, command):
    make_study()
    back_up(path)
    with pytest.raises(CommandError, match="is a backup"):
        call_command(*command, output=path)
    assert check_backup(path).studies == 1


def test_a_job_with_the_wrong_variables_keeps_the_good_backup(nunchi, elsewhere, path, tmp_path):
    make_study()
    back_up(path)
    earlier = path.read_bytes()
    assert "nothing to back up" in nunchi("backup", path, status=1, **elsewhere).stderr
    (tmp_path / "study.toml").touch()
    nunchi("configure", "s", tmp_path / "study.toml", **elsewhere)
    said = nunchi("backup", path, status=1, **elsewhere).stderr
    assert re.search("holds 1 study and 0 judgments from .* is another installation", said)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (earlier, [path])


def test_an_installation_that_lost_its_studies_keeps_its_backup(path):
    SecretKey.objects.get_or_create(pk=1)
    make_study()
    back_up(path)
    delete_study(Study.objects.get(), confirmation="s", by="mina")
    with pytest.raises(InputError, match="has no studies"):
        back_up(path)
    design("", "next")
    back_up(path)
    assert [row["slug"] for row in rows_in(path)["evaluation_study"]] == ["next"]


def test_the_daily_job_goes_on_after_an_upgrade_and_a_move(path):
    shutil.copy(SAMPLE, path)
    make_study()
    with pytest.raises(InputError, match="is another installation"):
        back_up(path)
    restore(path, overwrite=True)
    for _ in range(2):
        assert back_up(path) == check_backup(path)


def test_a_backup_with_no_secret_key_is_known_by_its_log(path):
    SecretKey.objects.all().delete()
    make_study()
    back_up(path)
    SecretKey.objects.create(pk=1, value="made by the upgrade")
    with transaction.atomic():
        Activity.objects.update(at=timezone.now())
        with pytest.raises(InputError, match="is another installation"):
            write_backup(path)
        transaction.set_rollback(True)
    assert back_up(path).rows_of("accounts_secretkey") == 1


def test_a_backup_whose_owner_is_unknown_is_kept(path):
    path.write_bytes(cut := SAMPLE.read_bytes()[:-100])
    with pytest.raises(InputError, match="may be another installation's"):
        back_up(path)
    assert path.read_bytes() == cut


def test_a_backup_that_arrives_meanwhile_is_kept(path):
    make_study()
    with (
        before_each_table(lambda: shutil.copy(SAMPLE, path)),
        pytest.raises(InputError, match="is another installation"),
    ):
        back_up(path)
    assert path.read_bytes() == SAMPLE.read_bytes()
