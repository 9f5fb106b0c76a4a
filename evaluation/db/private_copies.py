"""A transaction that writes only to temporary copies of the tables, and so takes no lock.

Both databases look for a table's name among the temporary tables first. So a table is copied
just before the first write to it, and the queries stay as they are. A copy has its table's
indexes and constraints, except for foreign keys, which only a commit would check.

On SQLite a copy gets the stored rows only once a statement does more to it than add rows in
bulk. So a unique constraint refuses any other new row at once, where its caller expects that.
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
_INSERTED_TABLE = re.compile(r'INSERT INTO "(\w+)"')
_FOREIGN_KEY = re.compile(r' REFERENCES "\w+" \("\w+"\) DEFERRABLE INITIALLY DEFERRED')
_WRITES = (sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE)
_CACHE_KILOBYTES = 65_536


@contextmanager
def private_copies(owner: QuerySet[Any], *, spare_ids: int = 0) -> Iterator[dict[str, int]]:
    """Work on a snapshot, and then undo it. A copy leaves out what belongs to other owners.

    On SQLite new rows skip `spare_ids` ids. It gives, by table, the id that they follow.
    """
    database: Any = connections[DEFAULT_DB_ALIAS]
    conditions = _ownership(owner.model)
    owner_ids, arguments = owner.order_by().values("pk").query.sql_with_params()
    last_ids: dict[str, int] = {}

    def rows_of(table: str) -> tuple[str, Any]:
        condition = conditions.get(table, "TRUE")
        return condition.replace("{}", owner_ids), arguments * condition.count("{}")

    def copy(table: str) -> None:
        if database.vendor != "sqlite":
            _copy_on_postgresql(database, table, *rows_of(table))
        elif (last := _start_on_sqlite(database, table, spare_ids)) is not None:
            last_ids[table] = last

    def copy_first(
        execute: Callable[..., Any], sql: str, values: Any, many: bool, context: Any
    ) -> Any:
        with database.wrap_database_errors:
            if written := _WRITTEN_TABLE.match(sql):
                copy(written[1])
            if database.vendor == "sqlite" and not (many and added_to(sql)):
                for (table,) in database.connection.execute("SELECT * FROM unfilled").fetchall():
                    if f'"{table}"' in sql:
                        _fill_on_sqlite(database, table, *rows_of(table))
        return execute(sql, values, many, context)

    with ExitStack() as stack:
        if database.vendor == "sqlite":
            database.ensure_connection()
            stack.enter_context(database.pragma("temp.cache_size", -_CACHE_KILOBYTES))
            stack.enter_context(database.atomic_without_lock())
            # In a table, so that going back to a savepoint takes it along.
            database.cursor().execute("CREATE TEMP TABLE unfilled (name)")
            database.connection.set_authorizer(_refuse_shared_writes)
            stack.callback(database.connection.set_authorizer, None)
        else:
            stack.enter_context(transaction.atomic())
            database.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            # At once, so that locking the owner's row locks only its copy.
            with database.wrap_database_errors:
                copy(owner.model._meta.db_table)
        with database.execute_wrapper(copy_first):
            yield last_ids
        transaction.set_rollback(True)


def added_to(sql: str) -> str:
    """The table to which a statement adds rows without looking at any other, or nothing."""
    found = _INSERTED_TABLE.match(sql)
    return found[1] if found and "SELECT" not in sql and "ON CONFLICT" not in sql else ""


def _refuse_shared_writes(action: int, _table: Any, _column: Any, schema: Any, _by: Any) -> int:
    return sqlite3.SQLITE_DENY if action in _WRITES and schema == "main" else sqlite3.SQLITE_OK


def _ownership(owner: type[Model]) -> dict[str, str]:
    """By table, the shortest condition that a row belongs to one of the owners with the ids {}."""
    ids: dict[Any, str] = {owner: "{}"}
    conditions = {}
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
    for model in set(apps.get_models()).difference(ids):
        # Such as a revision, which is of one of three kinds of judgment.
        keys = [field for field in model._meta.concrete_fields if field.related_model in ids]
        if either := [f'"{key.column}" IN ({ids[key.related_model]})' for key in keys]:
            conditions[model._meta.db_table] = " OR ".join(either)
    return conditions


def _start_on_sqlite(database: Any, table: str, spare_ids: int) -> int | None:
    """Make an empty copy if there is none, and give the id that its new rows follow, if any."""
    run = database.connection.execute
    if run("SELECT 1 FROM temp.sqlite_master WHERE name = ?", [table]).fetchall():
        return None
    [(creation,)] = run("SELECT sql FROM main.sqlite_master WHERE name = ?", [table])
    run(_FOREIGN_KEY.sub("", creation).replace("CREATE TABLE", "CREATE TEMP TABLE", 1))
    run("INSERT INTO temp.unfilled VALUES (?)", [table])
    if "AUTOINCREMENT" not in creation:
        return None
    [(taken,)] = run("SELECT MAX(seq) FROM main.sqlite_sequence WHERE name = ?", [table])
    last: int = (taken or 0) + spare_ids
    run("INSERT INTO temp.sqlite_sequence VALUES (?, ?)", [table, last])
    return last


def _fill_on_sqlite(database: Any, table: str, condition: str, arguments: Any) -> None:
    run = database.connection.execute
    condition = condition.replace("%s", "?").replace('FROM "', 'FROM main."')
    run(f'INSERT INTO temp."{table}" SELECT * FROM main."{table}" WHERE {condition}', arguments)
    indexes = "main.sqlite_master WHERE type = 'index' AND tbl_name = ? AND sql IS NOT NULL"
    for (index,) in run(f"SELECT sql FROM {indexes} ORDER BY rowid", [table]).fetchall():
        run(index)
    run("DELETE FROM temp.unfilled WHERE name = ?", [table])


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
