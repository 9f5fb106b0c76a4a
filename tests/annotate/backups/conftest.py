import os
import secrets
import shutil
import subprocess
import sys
from urllib.parse import urlsplit

import psycopg
import pytest
from django.conf import global_settings

from tests.support.studies import ROOT


@pytest.fixture(autouse=True)
def real_passwords(settings):
    """Signing in would otherwise store the tests' quick hash, which no real server reads."""
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS


@pytest.fixture
def elsewhere(tmp_path):
    """The variables of another installation, with an empty database of the tests' own kind."""
    env = {"NUNCHI_HOME": str(tmp_path / "elsewhere"), "DATABASE_URL": ""}
    if not (url := os.environ.get("DATABASE_URL")):
        yield env
        return
    name = f"test_nunchi_{secrets.token_hex(6)}"
    with psycopg.connect(url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name}")
        yield env | {"DATABASE_URL": urlsplit(url)._replace(path=f"/{name}").geturl()}
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


_MIGRATION = """
import os
from django.db import migrations, models

def convert(apps, editor):
    Rating, Note = (apps.get_model("evaluation", name) for name in ("Rating", "Note"))
    Rating.objects.update(doubled=models.F("value") * 2)
    Note.objects.create(rating=Rating.objects.earliest("id"))

def fail_if_told(apps, editor):
    if os.environ.get("LATER_FAILS"):
        editor.execute("SELECT * FROM no_such_table")

class Migration(migrations.Migration):
    dependencies = [("evaluation", "{last}")]
    operations = [{operations}]
"""
_LATER = (
    """
    migrations.AddField("rating", "doubled", models.IntegerField(null=True)),
    migrations.RenameField("rating", "comment", "remark"),
    migrations.CreateModel("Note", [
        ("id", models.BigAutoField(primary_key=True)),
        ("rating", models.ForeignKey("evaluation.Rating", models.CASCADE)),
    ]),
    """,
    "migrations.RunPython(convert)",
    """
    migrations.AddField("note", "text", models.TextField(default="kept")),
    migrations.RunPython(fail_if_told),
    """,
)


@pytest.fixture
def later(nunchi, tmp_path):
    """Runs a later version: a copy of this one whose migrations change tables and rows."""
    root = tmp_path / "later"
    for package in ("annotate", "evaluation"):
        shutil.copytree(ROOT / package, root / package)
    folder = root / "evaluation" / "migrations"
    last = max(folder.glob("0*.py")).stem
    for number, operations in enumerate(_LATER, 9001):
        text, last = _MIGRATION.format(last=last, operations=operations), f"{number}_later"
        (folder / f"{last}.py").write_text(text)

    def run(*arguments, status=0, **env):
        command = [sys.executable, "-m", "annotate", *map(str, arguments)]
        done = subprocess.run(
            command, cwd=root, env=nunchi.env | env, capture_output=True, text=True, timeout=300
        )
        assert (done.returncode, "Traceback" in done.stderr) == (status, False), done.stderr
        return done

    return run
