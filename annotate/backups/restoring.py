"""Restoring in one transaction: the backup's own tables, its rows, then the later migrations."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.conf import settings
from django.core.management.color import no_style
from django.core.management.sql import emit_post_migrate_signal
from django.db import DataError, IntegrityError, ProgrammingError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from annotate.backups.archive import Archive, Manifest
from annotate.backups.rows import fields_by_column, store_rows
from annotate.schema import History, after_step, all_or_nothing, schema_lock
from evaluation.errors import InputError
from evaluation.text import printable

_Tables = dict[str, type[Model]]
_BAD_ROW = (
    *(DataError, IntegrityError, ProgrammingError),
    *(LookupError, OverflowError, TypeError, ValueError),
)


def check_backup(path: Path) -> Manifest:
    with closing(Archive(path)) as archive:
        _tables_of(archive, History())
        return archive.manifest


def restore(path: Path, *, overwrite: bool = False) -> Manifest:
    history = History()
    with closing(Archive(path)) as archive:
        tables, wanted = _tables_of(archive, history), set(archive.manifest.migrations)
        with schema_lock():
            applied = history.of_database()
            present = tables if applied == wanted else history.tables(applied)
            # Asked before the locks too, so that a refusal holds no assessor up.
            _refuse_data(present, overwrite=overwrite)
            with all_or_nothing():
                _lock(present)
                _refuse_data(present, overwrite=overwrite)
                if applied != wanted:
                    _drop([*present, "django_migrations"])
                    steps = [(migration, False) for migration in history.plan(wanted)]
                    MigrationExecutor(connection, after_step).migrate(None, steps)
                _fill(tables, archive)
                _migrate_forward()
        return archive.manifest


def _tables_of(archive: Archive, history: History) -> _Tables:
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
    """All else belongs to a study or an account, or is what a new installation makes for itself."""
    if not overwrite and any(
        model._base_manager.exists()
        for model in tables.values()
        if model._meta.app_label == "evaluation" or model._meta.label == settings.AUTH_USER_MODEL
    ):
        raise InputError(
            f"{connection.settings_dict['NAME']} already holds studies, accounts or endpoints, "
            "which a restore would replace. Nothing was changed. Back them up first, or restore "
            "into another NUNCHI_HOME or DATABASE_URL.",
            flag="--overwrite",
        )


def _execute(*statements: str) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def _quoted(tables: Collection[str]) -> list[str]:
    return list(map(connection.ops.quote_name, tables))


def _lock(tables: Collection[str]) -> None:
    """On SQLite the transaction has the write lock already."""
    if tables and connection.vendor == "postgresql":
        _execute(f"LOCK TABLE {', '.join(_quoted(tables))}")


def _drop(tables: Collection[str]) -> None:
    cascade = " CASCADE" * (connection.vendor == "postgresql")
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
    executor = MigrationExecutor(connection, after_step)
    executor.migrate(executor.loader.graph.leaf_nodes())
    # Gives any later model its content type and permissions.
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
