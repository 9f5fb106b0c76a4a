"""Backing up while people go on rating."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.db import connection, transaction
from django.utils import timezone

from annotate.backups.archive import Manifest, starts_as_backup, write_archive
from annotate.backups.rows import fields_by_column, read_rows
from annotate.schema import History, schema_lock
from annotate.whole_files import whole_file
from evaluation.errors import InputError
from evaluation.text import printable


def back_up(path: Path) -> Manifest:
    """The tables are those of the database's own migrations, so an older one needs no upgrade."""
    history, name = History(), printable(str(path))
    try:
        if path.exists() and not _may_replace(path):
            raise InputError(f"{name} exists and is not a backup. Name another file.")
        with whole_file(Path(os.path.realpath(path))) as partial, schema_lock(), _snapshot():
            # A scheduled job that lacks the server's variables must not replace a good backup.
            if not (applied := history.of_database()):
                raise InputError(
                    f"There is nothing to back up: {connection.settings_dict['NAME']} has no "
                    "tables. Are NUNCHI_HOME and DATABASE_URL the same as the server's?"
                )
            tables = (
                (table, list(fields_by_column(model)), read_rows(model))
                for table, model in history.tables(applied).items()
            )
            return write_archive(partial, tables, migrations=applied, created_at=timezone.now())
    except OSError as error:
        raise InputError(f"Can't write {name}: {error.strerror}.") from None


def _may_replace(path: Path) -> bool:
    return path.is_file() and (not path.stat().st_size or starts_as_backup(path))


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every query sees the database as the first did, and no writer waits."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    # Not `atomic`, which begins by taking the write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
    try:
        yield
    finally:
        connection.rollback()
