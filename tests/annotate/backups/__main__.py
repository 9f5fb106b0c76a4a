"""`python -m tests.annotate.backups FOLDER` keeps a backup, and what must be found in it."""

import gzip
import json
import os
import sys
import tempfile
from pathlib import Path

import django
from django.core.management import call_command
from django.test.utils import setup_test_environment

NEVER_KEPT = {"annotate_heartbeat"}


def keep(folder):
    from annotate.backups.writing import back_up
    from evaluation.reports.export import RAW
    from tests.support.installation import exports, fill_every_table

    call_command("migrate", verbosity=0)
    credentials = fill_every_table()
    tables = exports([*RAW, "drafts", "reviews", "activity"], "json")
    # Intervals may improve. A score may not move.
    for name, rows in exports(["scores"], "json").items():
        tables[name] = [{key: row[key] for key in ("system", "category", "score")} for row in rows]
    folder.mkdir(parents=True, exist_ok=True)
    manifest = back_up(folder / "backup.zip")
    if empty := {name for name in manifest.tables if not manifest.rows_of(name)} - NEVER_KEPT:
        sys.exit(f"tests/support/installation.py must put rows in: {', '.join(empty)}")
    expected = json.dumps(credentials | {"tables": tables}, ensure_ascii=False, indent=1)
    (folder / "expected.json.gz").write_bytes(gzip.compress(expected.encode(), mtime=0))


if len(sys.argv) != 2:
    sys.exit(__doc__)
with tempfile.TemporaryDirectory() as home:
    os.environ |= {"DJANGO_SETTINGS_MODULE": "annotate.settings", "NUNCHI_HOME": home}
    os.environ |= {"DATABASE_URL": "", "NUNCHI_URL": ""}
    django.setup()
    setup_test_environment()
    keep(Path(sys.argv[1]))
