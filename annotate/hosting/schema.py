"""The migration history, and the lock and the transaction that migrations run in."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations import Migration
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.state import ProjectState
from django.db.models import Model
from filelock import FileLock

from annotate.hosting.database import Migrations, applied_migrations
from evaluation.errors import InputError
from evaluation.text import printable

# Versions of Nunchi must agree on this number to wait for each other.
_ADVISORY_LOCK = int.from_bytes(b"nunchi")


class MigrationHistory:
    """The migrations that this version knows."""

    def __init__(self) -> None:
        self._loader = MigrationLoader(None)

    def unknown(self, applied: Migrations) -> str:
        """Name an applied migration that only a newer version has, or return nothing."""
        on_disk = self._loader.disk_migrations
        squashed = {key for migration in on_disk.values() for key in migration.replaces}
        strangers = sorted(applied - set(on_disk) - squashed)
        return printable(".".join(strangers[-1])) if strangers else ""

    def plan(self, applied: Migrations | None = None) -> list[Migration]:
        """List the steps from an empty database to these migrations, or to this version."""
        graph = self._loader.graph
        order = dict.fromkeys(
            key for leaf in graph.leaf_nodes() for key in graph.forwards_plan(leaf)
        )
        migrations = [self._loader.get_migration(*key) for key in order]
        return [one for one in migrations if applied is None or _is_among(one, applied)]

    def is_current(self, applied: Migrations) -> bool:
        return self.plan(applied) == self.plan()

    def tables(self, applied: Migrations) -> dict[str, type[Model]]:
        """Every app's models as they were after these migrations, by the names of their tables."""
        state = ProjectState(real_apps=self._loader.unmigrated_apps)
        for migration in self.plan(applied):
            state = migration.mutate_state(state, preserve=False)
        models = state.apps.get_models(include_auto_created=True)
        stored = {m._meta.db_table: m for m in models if m._meta.managed and not m._meta.proxy}
        return dict(sorted(stored.items()))

    def of_database(self) -> Migrations:
        """The applied migrations, unless a newer version applied some."""
        applied = applied_migrations()
        if unknown := self.unknown(applied):
            raise InputError(
                f"The database is from a newer Nunchi: this one lacks the migration {unknown}. "
                "Nothing was changed. Upgrade Nunchi, or restore an earlier backup into an empty "
                "database."
            )
        return applied


def _is_among(migration: Migration, applied: Migrations) -> bool:
    return applied.issuperset(migration.replaces or [(migration.app_label, migration.name)])


@contextmanager
def schema_lock() -> Iterator[None]:
    """Make migrations, backups and restores take turns, across machines too. No assessor waits."""
    if connection.in_atomic_block:
        # A first command holds the lock around its migration.
        yield
    elif connection.vendor == "sqlite":
        with FileLock(settings.NUNCHI_HOME / "migrate.lock"):
            yield
    else:
        # In a transaction of its own, since behind pgbouncer a session's lock would stay for good.
        with closing(connection.copy()) as holder:
            holder.set_autocommit(False)
            with holder.cursor() as cursor:
                cursor.execute("SET LOCAL idle_in_transaction_session_timeout = 0")
                cursor.execute("SELECT pg_advisory_xact_lock(%s)", [_ADVISORY_LOCK])
            yield


@contextmanager
def atomic_migrations() -> Iterator[None]:
    """Open one transaction for many migrations. Call `check_after_migration` after each."""
    # SQLite alters tables only with foreign keys off, and can't turn them off in a transaction.
    with connection.constraint_checks_disabled(), transaction.atomic():
        yield


def check_after_migration(action: str, *_: object) -> None:
    """Check foreign keys now, since PostgreSQL alters no table whose rows wait for that."""
    if action.endswith("apply_success") and connection.vendor == "postgresql":
        connection.check_constraints()
