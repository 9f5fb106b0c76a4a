"""Whether the database fits this version. Every command asks first, so the usual case is cheap."""

from contextlib import closing, suppress
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import DatabaseError, connection

#: Each is an app's label and a migration's name.
Migrations = set[tuple[str, str]]


def prepare_database() -> None:
    """Create or update the tables. A PostgreSQL that has tables is only migrated on request."""
    if applied_migrations() != _migration_files():
        call_command("migrate", verbosity=0, interactive=False, unasked=True)


def empty_write_ahead_log() -> None:
    """So that SQLite's one file holds everything, for someone who copies it."""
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
    """By their names alone, because importing them would slow every command's start."""
    return {
        (app.label, file.stem)
        for app in apps.get_app_configs()
        for file in Path(app.path, "migrations").glob("[!_~.]*.py")
    }
