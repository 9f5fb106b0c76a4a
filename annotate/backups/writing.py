"""Writing a backup from a snapshot, while people go on rating."""

import os
from pathlib import Path

from django.utils import timezone

from annotate.atomic_write import atomic_write
from annotate.backups.archive import Manifest, write_archive
from annotate.backups.overwrite_check import check_replaceable
from annotate.backups.rows import fields_by_column, read_rows
from annotate.hosting.database import SAME_VARIABLES, applied_migrations, database_name
from annotate.hosting.schema import MigrationHistory, schema_lock
from annotate.models import Heartbeat
from evaluation.db.snapshot import snapshot
from evaluation.errors import InputError
from evaluation.text import printable

_HEARTBEATS = Heartbeat._meta.db_table


def back_up(path: Path) -> Manifest:
    if not applied_migrations():
        raise InputError(
            f"There is nothing to back up: no installation is in {database_name()}. "
            f"{SAME_VARIABLES}"
        )
    with schema_lock(), snapshot():
        return write_backup(path)


def write_backup(path: Path) -> Manifest:
    """Write what the open transaction sees. An older database needs no upgrade first."""
    history = MigrationHistory()
    applied = history.of_database()
    tables = history.tables(applied)
    # No process is alive where the backup is restored.
    stored = (
        (name, list(fields_by_column(model)), () if name == _HEARTBEATS else read_rows(model))
        for name, model in tables.items()
    )
    try:
        check_replaceable(path, tables)
        with atomic_write(Path(os.path.realpath(path))) as partial:
            manifest = write_archive(partial, stored, migrations=applied, created_at=timezone.now())
            # Another installation's job may have taken the name meanwhile.
            check_replaceable(path, tables)
    except OSError as error:
        raise InputError(f"Can't write {printable(str(path))}: {error.strerror}.") from None
    return manifest
