"""A transaction that writes only to temporary copies of the tables, and so takes no lock.

Both databases look for a table's name among the temporary tables first. So a table is copied
just before the first write to it, and the queries stay as they are. A copy has its table's
indexes and constraints, except for foreign keys, which only a commit would check.
"""

import re
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.apps import apps
from django.db import DEFAULT_DB_ALIAS, connections, transaction
from django.db.models import Model, QuerySet

_WRITTEN_TABLE = re.compile(r'(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "(\w+)"')
_FOREIGN_KEY = re.compile(r' REFERENCES "\w+" \("\w+"\) DEFERRABLE INITIALLY DEFERRED')
_WRITES = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)
_CACHE_KILOBYTES = 65_536


@contextmanager
def private_copies(owner: QuerySet[Any]) -> Iterator[None]:
    """Work on a snapshot, and then undo it. A copy leaves out what belongs to other owners."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    conditions = _ownership(owner.model)
    owner_ids, arguments = owner.order_by().values("pk").query.sql_with_params()

    def copy(table: str) -> None:
        with database.wrap_database_errors:
            if database.vendor == "sqlite":
                _copy_on_sqlite(database, table, *rows_of(table))
            else:
                _copy_on_postgresql(database, table, *rows_of(table))

    def rows_of(table: str) -> tuple[str, Any]:
        condition = conditions.get(table)
        return (condition.format(owner_ids), arguments) if condition else ("TRUE", ())

    def copy_first(execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if written := _WRITTEN_TABLE.match(sql):
            copy(written[1])
        return execute(sql, *rest)

    with ExitStack() as stack:
        if database.vendor == "sqlite":
            database.ensure_connection()
            stack.enter_context(database.pragma("temp.cache_size", -_CACHE_KILOBYTES))
            stack.enter_context(database.atomic_without_lock())
            database.connection.set_authorizer(_refuse_shared_writes)
            stack.callback(database.connection.set_authorizer, None)
        else:
            stack.enter_context(transaction.atomic())
            database.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        # At once, so that locking the owner's row locks only its copy.
        copy(owner.model._meta.db_table)
        with database.execute_wrapper(copy_first):
            yield
        transaction.set_rollback(True)


def _refuse_shared_writes(action: int, _table: Any, _column: Any, schema: Any, _by: Any) -> int:
    return sqlite3.SQLITE_DENY if action in _WRITES and schema == "main" else sqlite3.SQLITE_OK


def _ownership(owner: type[Model]) -> dict[str, str]:
    """By table, the shortest condition that a row belongs to one of the owners with the ids {}."""
    ids, conditions = {owner: "{}"}, {}
    parents = [owner]
    for parent in parents:
        for model in apps.get_models(include_auto_created=True):
            fields = model._meta.concrete_fields
            keys = [field for field in fields if field.related_model is parent and not field.null]
            if keys and model not in ids:
                table, pk = model._meta.db_table, model._meta.pk.column
                conditions[table] = f'"{keys[0].column}" IN ({ids[parent]})'
                ids[model] = f'SELECT "{pk}" FROM "{table}" WHERE {conditions[table]}'
                parents.append(model)
    return conditions


def _copy_on_sqlite(database: Any, table: str, condition: str, arguments: Any) -> None:
    run = database.connection.execute
    if run("SELECT 1 FROM temp.sqlite_master WHERE name = ?", [table]).fetchall():
        return
    schema = "SELECT sql FROM main.sqlite_master WHERE tbl_name = ? AND sql IS NOT NULL"
    (creation,), *indexes = run(f"{schema} ORDER BY type = 'index', rowid", [table]).fetchall()
    run(_FOREIGN_KEY.sub("", creation).replace("CREATE TABLE", "CREATE TEMP TABLE", 1))
    # New rows get the ids that they would get in the table itself.
    counter = "SELECT * FROM main.sqlite_sequence WHERE name = ?"
    run(f"INSERT INTO temp.sqlite_sequence {counter}", [table])
    rows = f'SELECT * FROM main."{table}" WHERE {condition.replace("%s", "?")}'
    run(f'INSERT INTO temp."{table}" {rows}', arguments)
    for (index,) in indexes:
        run(index)


def _copy_on_postgresql(database: Any, table: str, condition: str, arguments: Any) -> None:
    run = database.connection.execute
    place = "SELECT relpersistence, relnamespace::regnamespace::text FROM pg_class"
    persistence, schema = run(f"{place} WHERE oid = %s::regclass", [table]).fetchone()
    if persistence == "t":
        return
    shared = f'{schema}."{table}"'
    run(f'CREATE TEMP TABLE "{table}" (LIKE {shared} INCLUDING ALL)')
    run(f'INSERT INTO "{table}" SELECT * FROM {shared} WHERE {condition}', arguments)
    counter = f"pg_get_serial_sequence('pg_temp.{table}', 'id')"
    run(f"SELECT setval({counter}, (SELECT MAX(id) FROM {shared}))")
    run(f'ANALYZE "{table}"')
