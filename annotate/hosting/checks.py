"""What `nunchi check --deploy` looks at, besides Django's own checks."""

from typing import Any

from django.conf import settings
from django.core import checks
from django.core.checks.registry import registry
from django.core.checks.security.base import check_secret_key
from django.db import Error, connection

from annotate.hosting.outages import UNREACHABLE
from evaluation.errors import InputError


def register_checks() -> None:
    for check in (_check_address, _check_database, _check_version):
        checks.register(check, deploy=True)
    # Nobody chooses the key, and reading it would need tables that a new database lacks.
    registry.deployment_checks.discard(check_secret_key)


def _check_address(**_: Any) -> list[checks.CheckMessage]:
    if settings.NUNCHI_URL.startswith("https://"):
        return []
    if settings.NUNCHI_URL:
        message = "NUNCHI_URL is not HTTPS, so links and passwords cross the network in the clear."
    else:
        message = "NUNCHI_URL is not set, so links lead to this machine's loopback address."
    hint = (
        "Put an HTTPS proxy in front, and set NUNCHI_URL to its address, such as "
        "https://example.org/nunchi. That also settles Django's warnings. See docs/deploying.md."
    )
    return [checks.Warning(message, hint=hint, id="nunchi.W001")]


def _check_database(**_: Any) -> list[checks.CheckMessage]:
    if connection.vendor != "postgresql":
        return []
    try:
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT current_setting('server_encoding'), current_setting('fsync'), "
                "current_setting('synchronous_commit'), "
                "has_schema_privilege(current_schema(), 'CREATE')"
            )
            encoding, *durability, may_create = cursor.fetchone()
    except Error as error:
        message = f"Can't reach the database: {error}"
        return [checks.Error(message, hint=UNREACHABLE, id="nunchi.E002")]
    found: list[checks.CheckMessage] = []
    if encoding != "UTF8":
        message = f"The database's encoding is {encoding}, which can't hold every language."
        hint = "Make it with: createdb --encoding UTF8 --locale C.UTF-8 --template template0"
        found.append(checks.Error(message, hint=hint, id="nunchi.E003"))
    if not may_create:
        message = "The database's user may not create tables."
        hint = "Make the user its owner: ALTER DATABASE nunchi OWNER TO nunchi"
        found.append(checks.Error(message, hint=hint, id="nunchi.E005"))
    if "off" in durability:
        message = "PostgreSQL may lose judgments that it has confirmed if it crashes."
        hint = "Set fsync and synchronous_commit to on."
        found.append(checks.Warning(message, hint=hint, id="nunchi.W004"))
    return found


def _check_version(**_: Any) -> list[checks.CheckMessage]:
    # Imported here, because the migrations would slow every command's start.
    from annotate.hosting.schema import MigrationHistory

    history = MigrationHistory()
    try:
        applied = history.of_database()
    except InputError as error:
        return [checks.Error(str(error), id="nunchi.E006")]
    except Error:
        # `_check_database` reports that.
        return []
    if connection.vendor == "sqlite" or not applied or history.is_current(applied):
        return []
    hint = "Stop the servers, back up, and run `nunchi migrate`."
    return [checks.Error("The database is from an older Nunchi.", hint=hint, id="nunchi.E007")]
