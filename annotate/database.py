from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from evaluation.errors import InputError


def prepare_database() -> None:
    """Create or update the tables. A PostgreSQL that holds data is only migrated on request."""
    with FileLock(settings.NUNCHI_HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
            return
        if connection.vendor != "sqlite" and executor.loader.applied_migrations:
            raise InputError(
                "The database is from an older Nunchi. Back it up, then: nunchi migrate"
            )
        call_command("migrate", verbosity=0, interactive=False)
