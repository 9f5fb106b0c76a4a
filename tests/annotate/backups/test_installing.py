"""Which commands make an installation, and where they refuse to."""

from pathlib import Path

import psycopg
import pytest
from django.core.exceptions import ImproperlyConfigured

from annotate.hosting import environment, network_disks
from tests.support.backups import SAMPLE, altered


def left_behind(env):
    found = [home] if (home := Path(env["NUNCHI_HOME"])).exists() else []
    if url := env["DATABASE_URL"]:
        with psycopg.connect(url) as database:
            found += database.execute("SELECT 1 FROM pg_tables WHERE schemaname = 'public'")
    return found


@pytest.mark.parametrize(
    "command", ["report s", "export s units", "invite s kim", "dumpdata", "backup b.zip"]
)
def test_a_command_with_nothing_to_work_on_says_where_it_looked(nunchi, elsewhere, command):
    said = nunchi(*command.split(), status=1, **elsewhere).stderr
    assert (elsewhere["DATABASE_URL"].split("/")[-1] or elsewhere["NUNCHI_HOME"]) in said
    assert left_behind(elsewhere) == []


@pytest.mark.parametrize(
    "command",
    [
        ["load", "--help"],
        ["check", "--deploy"],
        ["showmigrations"],
        ["migrate", "--plan"],
        ["restore", SAMPLE, "--dry-run"],
    ],
    ids=lambda command: command[0],
)
def test_looking_creates_nothing(nunchi, elsewhere, command):
    nunchi(*command, **elsewhere)
    assert left_behind(elsewhere) == []


def test_a_first_command_installs_only_if_it_stores_something(nunchi, elsewhere, tmp_path):
    (units := tmp_path / "units.csv").write_text("question\nWhy?")
    member = "tables/evaluation_unit.jsonl"
    spoiled = altered(SAMPLE, tmp_path / "spoiled.zip", member, b"[1,", b"[999,", reseal=True)
    nunchi("restore", spoiled, status=1, **elsewhere)
    nunchi("load", "s", "ratings", units, status=1, **elsewhere)
    nunchi("load", "s", "units", units, "--dry-run", **elsewhere)
    assert left_behind(elsewhere) == []
    nunchi("load", "s", "units", units, **elsewhere)
    assert "Why?" in nunchi("export", "s", "units", **elsewhere).stdout


def test_sqlite_is_refused_on_a_network_file_system(tmp_path, monkeypatch):
    (mounts := tmp_path / "mounts").write_text(
        f"/dev/vda / ext4 rw 0 0\nauto {tmp_path}/lab\\040disk autofs rw 0 0\n"
        f"nas:/ {tmp_path}/lab\\040disk nfs4 rw 0 0\nme@lab: {tmp_path}/far fuse.sshfs rw 0 0\n"
        f"/dev/vdb {tmp_path}/far/near xfs rw 0 0\n"
    )
    monkeypatch.setattr(network_disks, "_MOUNTS", mounts)
    monkeypatch.delenv("DATABASE_URL", raising=False)
    (tmp_path / "nunchi.sqlite3").symlink_to(tmp_path / "far" / "nunchi.sqlite3")
    for home in ("lab disk/new/home", "far", "."):
        with pytest.raises(ImproperlyConfigured, match=r"network file .* on a local disk"):
            environment.database(tmp_path / home)
    for home in ("far/near", "farther"):
        assert environment.database(tmp_path / home)["NAME"].parent == tmp_path / home
    monkeypatch.setenv("DATABASE_URL", "postgres://localhost/nunchi")
    assert environment.database(tmp_path / "far")["NAME"] == "nunchi"
