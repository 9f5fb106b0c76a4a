"""Restoring a backup: today's, an earlier version's, or a spoiled one."""

import errno
import io
import json
import math
import random
import subprocess
import sys
import zipfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.models import JSONField, Value
from django.test import Client

from annotate.accounts.models import User
from annotate.accounts.passwords import password_link
from annotate.backups.archive import Archive
from annotate.backups.restoring import restore
from annotate.backups.writing import back_up
from evaluation.errors import InputError
from evaluation.models import Answer, Endpoint, Rating, Study, Upload
from evaluation.models.activity import BY_UPGRADE
from tests.support.backups import KEPT, SAMPLE, altered, expected, rows_in, stored
from tests.support.desk import Visitor
from tests.support.installation import ODD_TEXT, exports
from tests.support.studies import ROOT, design, make_study
from tests.support.workbench import Browser, make_user

pytestmark = pytest.mark.django_db(transaction=True)


def check_installation(wanted):
    """The tables are as they were, the credentials hold, and work goes on."""
    found = exports({name.partition("/")[2] for name in wanted["tables"]}, "json")
    for name, rows in wanted["tables"].items():
        if name.endswith("/activity"):
            # An upgrade logs the replies that it reads again.
            found[name] = [row for row in found[name] if row["by"] != BY_UPGRADE]
        # A later version may export more columns.
        now = [{key: row[key] for key in rows[0]} for row in found[name]] if rows else found[name]
        assert now == ([pytest.approx(row) for row in rows] if "scores" in name else rows), name

    assert Client().login(username="mina", password=wanted["password"])
    script = Client(headers={"Authorization": f"Bearer {wanted['token']}"})
    assert script.get("/api/v1/studies/sample/").status_code == 200
    units = sum(row["role"] == "test" for row in wanted["tables"]["sample/units"])
    assert f"Rated 1 of {units}" in Browser().get(wanted["link"]).text
    last, count = Rating.objects.latest("id").pk, Rating.objects.count()
    Visitor("김 선생", slug="sample").finish_unit()
    assert Rating.objects.filter(pk__gt=last).count() == Rating.objects.count() - count > 0


@pytest.mark.parametrize("folder", KEPT, ids=lambda folder: folder.name)
def test_every_kept_backup_restores(folder):
    restore(folder / "backup.zip")
    check_installation(expected(folder))
    assert Rating.objects.filter(comment__startswith=ODD_TEXT[:12]).exists()


def test_rows_of_every_table_come_back_as_they_were(tmp_path):
    command = [sys.executable, "-m", "tests.annotate.backups", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    restore(tmp_path / "backup.zip")
    back_up(tmp_path / "again.zip")
    assert comparable(tmp_path / "again.zip") == comparable(tmp_path / "backup.zip")
    check_installation(expected(tmp_path))


def comparable(path):
    """A backup's rows, without each database's own way to write JSON."""
    tables = rows_in(path)
    for model in apps.get_models():
        for field in (field for field in model._meta.fields if isinstance(field, JSONField)):
            for row in tables[model._meta.db_table]:
                row[field.column] = row[field.column] and [json.loads(row[field.column])]
    return tables


def test_values_are_exact(tmp_path):
    make_study(units=4)
    cases = {
        "text": ["", ODD_TEXT, "NULL", "\\N", " 1.0 ", "x" * 200_000],
        "seconds": [None, 0.0, 0.1 + 0.2, 5e-324, sys.float_info.max, math.inf, -1 / 3],
        "masked": [None, False, True],
        "created_at": [
            datetime(2026, 1, 2, 3, 4, 5, 1, UTC),
            datetime(1969, 12, 31, tzinfo=UTC),
            datetime.max.replace(tzinfo=UTC),
        ],
        "messages": [None, Value(None, JSONField()), "", "null", [], {ODD_TEXT: [1.0, 2**70]}],
    }
    answers = list(Answer.objects.order_by("id"))
    for field, values in cases.items():
        for answer, value in zip(answers, values, strict=False):
            Answer.objects.filter(pk=answer.pk).update(**{field: value})
    Study.objects.update(seed=2**63 - 1)
    for data in (b"", bytes(range(256))):
        Upload.objects.create(study=Study.objects.get(), compressed=data)
    before = stored()
    back_up(tmp_path / "backup.zip")
    Answer.objects.all().delete()
    design("", "made-since")
    restore(tmp_path / "backup.zip", overwrite=True)
    assert repr(stored()) == repr(before)
    assert list(Answer.objects.filter(messages=Value(None, JSONField()))) == [answers[1]]


def test_an_installation_moves_to_postgresql_and_back(nunchi, tmp_path):
    if connection.vendor != "postgresql":
        pytest.skip("DATABASE_URL is not set")
    sqlite = {"NUNCHI_HOME": str(tmp_path / "home"), "DATABASE_URL": ""}
    # As JSON, because PostgreSQL keeps the keys of an object in an order of its own.
    script = "from tests.support.installation import *; print(json.dumps(exports(format='json')))"

    def sqlite_exports():
        return json.loads(nunchi("shell", "-v0", "-c", script, **sqlite).stdout)

    nunchi("restore", SAMPLE, **sqlite)
    nunchi("backup", there := tmp_path / "there.zip", **sqlite)
    nunchi("restore", there)
    assert exports(format="json") == sqlite_exports()
    check_installation(wanted := expected(SAMPLE.parent))

    nunchi("backup", back := tmp_path / "back.zip")
    nunchi("restore", back, "--overwrite", **sqlite)
    nunchi("backup", there, **sqlite)
    assert comparable(there) == comparable(back)
    assert sqlite_exports() == exports(format="json")
    new_link = urlsplit(nunchi("invite", "sample", "park", **sqlite).stdout.split()[1]).path
    script = (
        "from django.test import Client; client = Client(SERVER_NAME='localhost')\n"
        f"print(client.login(username='mina', password={wanted['password']!r}))\n"
        f"for link in {wanted['link'], new_link}: print(client.get(link, follow=True).status_code)"
    )
    assert nunchi("shell", "-v0", "-c", script, **sqlite).stdout.split() == ["True", "200", "200"]


@pytest.mark.parametrize(
    "make", [make_study, lambda: make_user("root"), lambda: Endpoint.objects.create(base_url="u")]
)
def test_data_is_not_overwritten_unasked(make):
    make()
    before = stored()
    with pytest.raises(CommandError, match=r"(?s)already holds .*Try: --overwrite"):
        call_command("restore", SAMPLE)
    call_command("restore", SAMPLE, "--dry-run", "--overwrite", stderr=(said := io.StringIO()))
    assert ("is whole" in said.getvalue(), stored()) == (True, before)


def test_overwriting_keeps_a_copy_that_brings_all_back():
    make_study()
    Visitor("kim").finish_unit()
    before, rows = stored(), rows_in(SAMPLE)
    count = sum(len(rows[f"evaluation_{kind}"]) for kind in ("rating", "preference", "opinion"))
    call_command("restore", SAMPLE, "--overwrite", stderr=(said := io.StringIO()))
    restored, replaced = said.getvalue().splitlines()
    assert restored.startswith(f"Restored 3 studies and {count:,} judgments from ")
    assert replaced.startswith("That replaced 1 study and 2 judgments. ")
    restore(Path(replaced.split(" is ")[1]), overwrite=True)
    assert stored() == before


def test_nothing_is_overwritten_if_no_copy_can_be_kept(monkeypatch):
    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, "No space left")

    make_study()
    before = stored()
    monkeypatch.setattr("annotate.backups.writing.write_archive", no_room)
    with pytest.raises(InputError, match=r"A copy .* must be kept first.*No space left"):
        restore(SAMPLE, overwrite=True)
    assert stored() == before


def test_what_a_new_installation_makes_for_itself_is_no_data():
    Browser().get(urlsplit(password_link(None)).path)
    Client().login(username="nobody", password="yet")
    Client().session.save()
    restore(SAMPLE)
    assert User.objects.filter(username="root").exists()


RATINGS = "tables/evaluation_rating.jsonl"


@pytest.mark.parametrize(
    ("member", "old", "new", "cause"),
    [
        ("nunchi-backup", b"1", b"99", "from a newer Nunchi: it has format 99"),
        ("manifest.json", b"0001_initial", b"9001_later", "newer Nunchi: .* accounts.9001_later"),
        ("manifest.json", b'"tables"', b'"chairs"', "damaged: its manifest"),
        ("manifest.json", b'"winner"', b'"loser"', "evaluation_preference doesn't fit"),
        (RATINGS, b'"rated"', b'"Rated"', "evaluation_rating doesn't match its checksum"),
    ],
)
def test_a_spoiled_file_never_reaches_the_database(
    tmp_path, django_assert_num_queries, member, old, new, cause
):
    path = altered(SAMPLE, tmp_path / "spoiled.zip", member, old, new)
    with django_assert_num_queries(0), pytest.raises(InputError, match=cause):
        restore(path, overwrite=True)


def test_a_foreign_or_cut_file_never_reaches_the_database(tmp_path, django_assert_num_queries):
    with zipfile.ZipFile(bundle := io.BytesIO(), "w") as archive:
        archive.writestr("manifest.json", "{}")
    whole, path = SAMPLE.read_bytes(), tmp_path / "backup.zip"
    files = dict.fromkeys((b"", b"unit,text\n", bundle.getvalue()), "is not a backup")
    files |= {whole[:size]: "is damaged" for size in (50, len(whole) // 2, len(whole) - 1)}
    with django_assert_num_queries(0):
        with pytest.raises(InputError, match=r"Can't read .*: No such file"):
            restore(path)
        for data, cause in files.items():
            path.write_bytes(data)
            with pytest.raises(InputError, match=cause):
                restore(path, overwrite=True)


def test_a_flipped_bit_is_refused_or_harmless(tmp_path):
    whole, path, chance = SAMPLE.read_bytes(), tmp_path / "backup.zip", random.Random(1)
    rows, refused = rows_in(SAMPLE), 0
    # The ZIP file's own directory is at its end.
    for place in chance.sample(range(len(whole)), 60) + chance.sample(range(-4000, 0), 60):
        data = bytearray(whole)
        data[place] ^= 1 << chance.randrange(8)
        path.write_bytes(data)
        try:
            with closing(Archive(path)):
                assert rows_in(path) == rows
        except InputError:
            refused += 1
    assert refused > 60


@pytest.mark.parametrize(
    ("member", "old", "new", "cause"),
    [
        (RATINGS, b'"rated"', b'"other"', "a row of evaluation_rating"),
        (RATINGS, b'"rated",', b"", "a row of evaluation_rating"),
        ("tables/evaluation_unit.jsonl", b"[1,", b"[999,", "a reference"),
    ],
)
def test_a_restore_that_fails_midway_changes_nothing(tmp_path, settings, member, old, new, cause):
    make_study()
    before, settings.NUNCHI_HOME = stored(), tmp_path
    path = altered(SAMPLE, tmp_path / "spoiled.zip", member, old, new, reseal=True)
    with pytest.raises(InputError, match=f"Can't restore {cause}"):
        restore(path, overwrite=True)
    assert (stored(), list(tmp_path.glob("before-restore-*"))) == (before, [])
