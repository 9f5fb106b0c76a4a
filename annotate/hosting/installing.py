"""Making an installation, and leaving none behind for a command that stores nothing."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django.db.models import Model

from annotate.hosting.database import applied_migrations, make_home, prepare_database
from annotate.hosting.schema import atomic_migrations, schema_lock
from evaluation.db.sqlite.base import is_database
from evaluation.errors import InputError


def holds_data(models: Iterable[type[Model]]) -> bool:
    """Whether there is a study, an account or an endpoint. All else follows from those."""
    return any(
        model._base_manager.exists()
        for model in models
        if model._meta.app_label == "evaluation" or model._meta.label == settings.AUTH_USER_MODEL
    )


@contextmanager
def install_if_used() -> Iterator[None]:
    """Make the tables in one transaction with a first command, and keep them if it stores data."""
    with database_file(), schema_lock(), atomic_migrations():
        # Another process may have made them while this one waited.
        is_new = not applied_migrations()
        prepare_database()
        yield
        connection.check_constraints()
        if is_new and not holds_data(apps.get_models()):
            transaction.set_rollback(True)


@contextmanager
def database_file() -> Iterator[None]:
    """Make SQLite's file if there is none, and remove it again if it gets no tables."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    # One that was opened before the file was there would never see it.
    connection.close()
    if is_database(file := Path(connection.settings_dict["NAME"]).resolve()):
        yield
        return
    home = settings.NUNCHI_HOME
    new_folders = [folder for folder in (home, *home.parents) if not folder.exists()]
    make_home()
    try:
        with schema_lock():
            # SQLite would let every user read a new file. Its side files take this one's mode.
            file.touch(mode=0o600)
            with closing(sqlite3.connect(file)) as new:
                new.execute("PRAGMA journal_mode=WAL")
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"NUNCHI_HOME: can't make {file} ({cause}).") from None
    try:
        yield
    finally:
        if not connection.introspection.table_names():
            _remove(file, new_folders)


def _remove(file: Path, folders: list[Path]) -> None:
    connection.close()
    # The log stays while another process has the file open.
    if not Path(f"{file}-wal").exists():
        for path in (file, Path(f"{file}-turn"), settings.NUNCHI_HOME / "migrate.lock"):
            path.unlink(missing_ok=True)
        with suppress(OSError):
            for folder in folders:
                folder.rmdir()
