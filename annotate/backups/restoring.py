"""Restoring in one transaction: the backup's own tables, its rows, then the later migrations."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import DataError, IntegrityError, ProgrammingError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model
from django.utils import timezone

from annotate.backups.archive import Archive, Manifest
from annotate.backups.live_processes import refuse_live_processes
from annotate.backups.rows import fields_by_column, store_rows
from annotate.backups.writing import write_backup
from annotate.hosting.database import database_name, make_home
from annotate.hosting.installing import database_file, holds_data
from annotate.hosting.schema import (
    MigrationHistory,
    atomic_migrations,
    check_after_migration,
    schema_lock,
)
from annotate.hosting.upgrading import finish_upgrade
from evaluation.errors import InputError
from evaluation.text import printable

_Tables = dict[str, type[Model]]
_BAD_ROW = (
    *(DataError, IntegrityError, ProgrammingError),
    *(LookupError, OverflowError, TypeError, ValueError),
)


def check_backup(path: Path) -> Manifest:
    with closing(Archive(path)) as archive:
        _tables_of(archive, MigrationHistory())
        return archive.manifest


class Restored(NamedTuple):
    manifest: Manifest
    #: The backup of what it replaced, if that was any data.
    copy: tuple[Path, Manifest] | None


def restore(path: Path, *, overwrite: bool = False) -> Restored:
    history = MigrationHistory()
    with closing(Archive(path)) as archive:
        tables, wanted = _tables_of(archive, history), set(archive.manifest.migrations)
        alone = refuse_live_processes() if overwrite else nullcontext(lambda: None)
        with database_file(), alone as refuse_newcomers, schema_lock():
            applied = history.of_database()
            present = tables if applied == wanted else history.tables(applied)
            # Asked before the locks too, so that a refusal holds no assessor up.
            _refuse_data(present, overwrite=overwrite)
            with atomic_migrations():
                _lock(present)
                _refuse_data(present, overwrite=overwrite)
                refuse_newcomers()
                with _copy_of(present) as copy:
                    if applied != wanted:
                        _drop([*present, "django_migrations"])
                        steps = [(migration, False) for migration in history.plan(wanted)]
                        MigrationExecutor(connection, check_after_migration).migrate(None, steps)
                    _fill(tables, archive)
                    _migrate_forward()
                    if not history.is_current(wanted):
                        finish_upgrade()
        return Restored(archive.manifest, copy)


def _tables_of(archive: Archive, history: MigrationHistory) -> _Tables:
    migrations = set(archive.manifest.migrations)
    if unknown := history.unknown(migrations):
        raise archive.too_new(f"this one lacks the migration {unknown}")
    try:
        tables = history.tables(migrations)
    except (LookupError, ValueError):
        tables = {}
    if not tables:
        raise archive.damaged("its list of migrations is incomplete")
    expected = {name: sorted(fields_by_column(model)) for name, model in tables.items()}
    found = {name: sorted(table.columns) for name, table in archive.manifest.tables.items()}
    for name in sorted(expected | found):
        if expected.get(name) != found.get(name):
            raise archive.damaged(f"the table {printable(name)} doesn't fit its migrations")
    return tables


def _refuse_data(tables: _Tables, *, overwrite: bool) -> None:
    if not overwrite and holds_data(tables.values()):
        raise InputError(
            f"{database_name()} already holds studies, accounts or endpoints, which a restore "
            "would replace. Nothing was changed. Restore into another NUNCHI_HOME or "
            "DATABASE_URL, or overwrite them, which keeps a copy.",
            flag="--overwrite",
        )


@contextmanager
def _copy_of(tables: _Tables) -> Iterator[tuple[Path, Manifest] | None]:
    """Back up the locked tables. The copy goes again if they are not replaced after all."""
    if not holds_data(tables.values()):
        yield None
        return
    try:
        path = make_home() / f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}.zip"
        manifest = write_backup(path)
    except InputError as error:
        raise InputError(
            f"A copy of what is there must be kept first. {error} Nothing was changed."
        ) from None
    try:
        yield path, manifest
    except BaseException:
        path.unlink()
        raise


def _execute(*statements: str) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def _quoted(tables: Collection[str]) -> list[str]:
    return list(map(connection.ops.quote_name, tables))


def _lock(tables: Collection[str]) -> None:
    """Lock PostgreSQL's tables. On SQLite the transaction has the write lock already."""
    if tables and connection.vendor == "postgresql":
        _execute(f"LOCK TABLE {', '.join(_quoted(tables))}")


def _drop(tables: Collection[str]) -> None:
    cascade = " CASCADE" if connection.vendor == "postgresql" else ""
    _execute(*(f"DROP TABLE IF EXISTS {name}{cascade}" for name in _quoted(tables)))


def _fill(tables: _Tables, archive: Archive) -> None:
    # Even new tables may hold rows that a migration made.
    _execute(*connection.ops.sql_flush(no_style(), list(tables), reset_sequences=True))
    for name, model in tables.items():
        with _refusal(f"a row of {name} in {archive.name}"):
            store_rows(model, archive.manifest.tables[name].columns, archive.rows(name))
    _execute(*connection.ops.sequence_reset_sql(no_style(), list(tables.values())))
    if connection.vendor == "postgresql":
        _execute(f"ANALYZE {', '.join(_quoted(tables))}")
    with _refusal(f"a reference in {archive.name}"):
        connection.check_constraints()


@contextmanager
def _refusal(what: str) -> Iterator[None]:
    try:
        yield
    except _BAD_ROW as error:
        raise InputError(f"Can't restore {what}: {error}\nNothing was changed.") from None


def _migrate_forward() -> None:
    executor = MigrationExecutor(connection, check_after_migration)
    executor.migrate(executor.loader.graph.leaf_nodes())
    # Gives any later model its content type and permissions.
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
