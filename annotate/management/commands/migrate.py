import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from django.core.management.commands import migrate
from django.db import connection
from django.utils import timezone

from annotate.atomic_write import atomic_write
from annotate.hosting.installing import database_file
from annotate.hosting.schema import (
    MigrationHistory,
    atomic_migrations,
    check_after_migration,
    schema_lock,
)
from annotate.hosting.upgrading import finish_upgrade
from annotate.management.base import PlainErrorCommand
from evaluation.errors import InputError


class Command(PlainErrorCommand, migrate.Command):
    """Django's own, but one at a time, all or nothing, and with a copy of a SQLite file first."""

    # The checks would import every page, and a first command would start a second later.
    requires_system_checks: list[str] = []
    stealth_options = ("unasked",)

    def handle(self, *args: Any, unasked: bool = False, **options: Any) -> None:
        history = MigrationHistory()
        self._copy: Path | None = None
        with database_file(), schema_lock():
            applied = history.of_database()
            # Another process may have done the work while this one waited.
            if unasked and history.is_current(applied):
                return
            if unasked and applied and connection.vendor != "sqlite":
                raise InputError(
                    "The database is from an older Nunchi. Stop the servers and workers, run "
                    "`nunchi backup FILE`, and then `nunchi migrate`."
                )
            self._needs_copy = bool(applied) and connection.vendor == "sqlite"
            with atomic_migrations():
                try:
                    super().handle(*args, **options)
                    now = history.of_database()
                    if applied and applied != now and history.is_current(now):
                        finish_upgrade()
                except BaseException:
                    # All is rolled back, and a service that keeps retrying would fill the disk.
                    if self._copy:
                        self._copy.unlink()
                    raise
        if self._copy:
            self.stderr.write(f"Migrated the database. A copy from before is {self._copy}", str)

    def migration_progress_callback(
        self, action: str, migration: Any = None, fake: bool = False
    ) -> None:
        if action.endswith("apply_start") and self._needs_copy and not self._copy:
            self._copy = _copy_sqlite()
        check_after_migration(action)
        super().migration_progress_callback(action, migration, fake)


def _copy_sqlite() -> Path:
    """Copy the database through SQLite, as the latest commits may be only in its log."""
    database = Path(connection.settings_dict["NAME"])
    copy = database.with_stem(f"before-migration-{timezone.now():%Y%m%d-%H%M%S-%f}")
    try:
        with (
            atomic_write(copy) as partial,
            closing(sqlite3.connect(database)) as source,
            closing(sqlite3.connect(partial)) as target,
        ):
            target.execute("PRAGMA journal_mode=OFF")
            source.backup(target)
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(
            f"The database needs a migration, but it can't be copied to {copy} first: {cause}. "
            "Nothing was changed."
        ) from None
    return copy
