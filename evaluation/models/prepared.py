"""Queries that are compiled once, for the path that every judgment takes.

Django needs about twenty times as long to build a small query as the database needs to run it.
"""

import inspect
from collections.abc import Callable
from datetime import datetime
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, Model, QuerySet
from django.db.models.query import FlatValuesListIterable, ModelIterable

Row = TypeVar("Row")


class _Parameter(Expression):
    """Stands for an argument, and is its own placeholder among the query's parameters."""

    def __init__(self, place: int) -> None:
        super().__init__(output_field=Field())
        self.place = place

    def as_sql(self, compiler: object, connection: object) -> tuple[str, Any]:
        return "%s", [self]


class Prepared(Generic[Row]):
    """Decorates a function that builds a query from ids, texts or times, and doesn't look at them.

    The query gives models, tuples or flat values. It can't use `select_related`.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build

    @cached_property
    def _compiled(self) -> tuple[QuerySet[Any, Row], Any, str, tuple[Any, ...], Any]:
        count = len(inspect.signature(self._build).parameters)
        rows = self._build(*map(_Parameter, range(count)))
        compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column[0] for column in compiler.select])
        return rows, compiler, sql, tuple(parameters), converters

    def _fetch(self, sql: str, arguments: tuple[object, ...]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        adapt = connection.ops.adapt_datetimefield_value
        values = [adapt(value) if isinstance(value, datetime) else value for value in arguments]
        parameters: list[Any] = [
            values[p.place] if type(p) is _Parameter else p for p in self._compiled[3]
        ]
        with connection.cursor() as cursor:
            cursor.execute(sql, parameters)
            return list(cursor.fetchall())

    def __call__(self, *arguments: object) -> list[Row]:
        rows, compiler, sql, _parameters, converters = self._compiled
        found = self._fetch(sql, arguments)
        if converters:
            found = list(compiler.apply_converters(found, converters))
        if rows._iterable_class is ModelIterable:
            model: type[Model] = rows.model
            names = [column[0].target.attname for column in compiler.select]
            found = [model.from_db(DEFAULT_DB_ALIAS, names, values) for values in found]
        elif rows._iterable_class is FlatValuesListIterable:
            found = [values[0] for values in found]
        return found

    def first(self, *arguments: object) -> Row | None:
        return next(iter(self(*arguments)), None)

    def count(self, *arguments: object) -> int:
        return int(
            self._fetch(f"SELECT COUNT(*) FROM ({self._compiled[2]}) counted", arguments)[0][0]
        )
