"""Queries that are compiled once, for the path that every judgment takes.

Django needs about twenty times as long to build a small query as the database needs to run it.
"""

import inspect
import re
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, JSONField, Model, QuerySet
from django.db.models.base import ModelState
from django.db.models.query import FlatValuesListIterable, ModelIterable

Row = TypeVar("Row")
Stored = TypeVar("Stored", bound=Model)
#: Every database takes these as they are.
_PLAIN = {str, int, float, bool, type(None)}


class _Parameter(Expression):
    """Stands for an argument, and is its own placeholder among the query's parameters."""

    def __init__(self, place: int) -> None:
        super().__init__(output_field=Field())
        self.place = place

    def as_sql(self, compiler: object, connection: object) -> tuple[str, Any]:
        return "%s", [self]


class _Compiled(NamedTuple):
    sql: str
    parameters: tuple[Any, ...]
    shape: Callable[[list[Any]], list[Any]]


class Prepared(Generic[Row]):
    """Decorates a function that builds a query from ids, texts or times, and doesn't look at them.

    The query gives models, tuples or flat values. It can't use `select_related`.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build

    @cached_property
    def _compiled(self) -> _Compiled:
        count = len(inspect.signature(self._build).parameters)
        rows = self._build(*map(_Parameter, range(count)))
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return _Compiled(sql, tuple(parameters), _shaper(rows, compiler))

    def _fetch(self, sql: str, arguments: tuple[object, ...]) -> list[Any]:
        database = connections[DEFAULT_DB_ALIAS]
        parameters: list[Any] = []
        for parameter in self._compiled.parameters:
            value = arguments[parameter.place] if type(parameter) is _Parameter else parameter
            if isinstance(value, datetime):
                value = database.ops.adapt_datetimefield_value(value)
            parameters.append(value)
        return _execute(database, sql, parameters)[0]

    def __call__(self, *arguments: object) -> list[Row]:
        found = self._fetch(self._compiled.sql, arguments)
        return found and self._compiled.shape(found)

    def first(self, *arguments: object) -> Row | None:
        return next(iter(self(*arguments)), None)

    def count(self, *arguments: object) -> int:
        return int(
            self._fetch(f"SELECT COUNT(*) FROM ({self._compiled.sql}) counted", arguments)[0][0]
        )


def _execute(connection: Any, sql: str, parameters: list[Any]) -> tuple[list[Any], int | None]:
    """The rows, and on SQLite the id of the last one inserted."""
    is_watched = connection.force_debug_cursor or connection.execute_wrappers
    # A write outside a transaction needs the cursor, which queues for it.
    is_direct = connection.in_atomic_block or sql.startswith("SELECT")
    if connection.vendor == "sqlite" and connection.connection and is_direct and not is_watched:
        # Django's cursor takes longer than the query.
        connection.validate_no_broken_transaction()
        with connection.wrap_database_errors:
            direct = connection.connection.execute(_with_question_marks(sql), parameters)
            return direct.fetchall(), direct.lastrowid
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.description else [], getattr(cursor, "lastrowid", None)


@cache
def _with_question_marks(sql: str) -> str:
    return re.sub("%[s%]", lambda found: "?" if found[0] == "%s" else "%", sql)


def _shaper(query: QuerySet[Any, Any], compiler: Any) -> Callable[[list[Any]], list[Any]]:
    """From the database's rows to what the query would give."""
    columns = [column[0] for column in compiler.select]
    converters, kind = compiler.get_converters(columns), query._iterable_class
    names = [column.target.attname for column in columns] if kind is ModelIterable else []

    def shape(rows: list[Any]) -> list[Any]:
        if converters:
            rows = list(compiler.apply_converters(rows, converters))
        if names:
            return _instances(query.model, names, rows)
        return [values[0] for values in rows] if kind is FlatValuesListIterable else rows

    return shape


def _instances(model: type[Model], names: list[str], rows: list[Any]) -> list[Model]:
    """Build models as unpickling does, which takes a quarter of the time of `from_db`."""
    instances = []
    for values in rows:
        instance, state = model.__new__(model), ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        instance.__dict__ = dict(zip(names, values, strict=True), _state=state)
        instances.append(instance)
    return instances


def insert(row: Stored) -> Stored:
    """As `save` for a new row, but with no signals."""
    database, (sql, fields) = connections[DEFAULT_DB_ALIAS], _insertion(type(row))
    returned, last_id = _execute(database, sql, _values(database, row, fields))
    row.pk = returned[0][0] if returned else last_id
    row._state.adding, row._state.db = False, DEFAULT_DB_ALIAS
    return row


def insert_all(rows: Sequence[Model]) -> None:
    """As `bulk_create`, but the rows don't get their ids."""
    if rows:
        database, (sql, fields) = connections[DEFAULT_DB_ALIAS], _insertion(type(rows[0]))
        with database.cursor() as cursor:
            cursor.executemany(sql, [_values(database, row, fields) for row in rows])


def update(row: Model, *names: str) -> None:
    """As `save` with `update_fields`, but with no signals."""
    if names:
        database, (sql, fields) = connections[DEFAULT_DB_ALIAS], _updating(type(row), names)
        _execute(database, sql, [*_values(database, row, fields), row.pk])


def _values(connection: Any, row: Model, fields: list[Field]) -> list[Any]:
    values = [getattr(row, field.attname) for field in fields]
    for place, field in enumerate(fields):
        if type(values[place]) not in _PLAIN or isinstance(field, JSONField):
            values[place] = field.get_db_prep_save(values[place], connection)
    return values


@cache
def _insertion(model: type[Model]) -> tuple[str, list[Field]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    places = ", ".join("%s" for _ in fields)
    returning = "" if connections[DEFAULT_DB_ALIAS].vendor == "sqlite" else " RETURNING id"
    return f'INSERT INTO "{model._meta.db_table}" ({columns}) VALUES ({places}){returning}', fields


@cache
def _updating(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Field]]:
    fields = [field for field in model._meta.concrete_fields if field.name in names]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f'UPDATE "{model._meta.db_table}" SET {columns} WHERE id = %s', fields
