"""Naming the database and bringing it up to date. Every command does, so this stays cheap."""

from contextlib import closing, suppress
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, connection

from evaluation.errors import InputError
from evaluation.text import printable

#: Each is an app's label and a migration's name.
Migrations = set[tuple[str, str]]

SAME_VARIABLES = "Are NUNCHI_HOME and DATABASE_URL the same as the server's?"


def database_name() -> str:
    """Say where the data is, with no password."""
    name, host, port = (connection.settings_dict[key] for key in ("NAME", "HOST", "PORT"))
    if connection.vendor == "sqlite":
        return printable(str(name))
    name = name or connection.settings_dict["OPTIONS"]["service"]
    place = f"{host}:{port}" if host and port else host
    return printable(f"PostgreSQL's database {name}" + (f" at {place}" if place else ""))


def make_home() -> Path:
    home: Path = settings.NUNCHI_HOME
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"NUNCHI_HOME: can't use {home} as a folder ({error.strerror}).") from None
    return home


def prepare_database() -> None:
    """Create or update the tables. A PostgreSQL that has tables is only migrated on request."""
    if applied_migrations() != _migration_files():
        call_command("migrate", verbosity=0, interactive=False, unasked=True)


def empty_write_ahead_log() -> None:
    """Move SQLite's log into its main file, so that a copy of that holds everything."""
    if connection.vendor == "sqlite":
        with suppress(DatabaseError), closing(connection), connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(PASSIVE)")


def applied_migrations() -> Migrations:
    if "django_migrations" not in connection.introspection.table_names():
        return set()
    with connection.cursor() as cursor:
        cursor.execute("SELECT app, name FROM django_migrations")
        return set(cursor.fetchall())


def _migration_files() -> Migrations:
    """List them by file name, because importing them would slow every command's start."""
    return {
        (app.label, file.stem)
        for app in apps.get_app_configs()
        for file in Path(app.path, "migrations").glob("[!_~.]*.py")
    }
