"""Inserting many rows at the database's own speed. `bulk_create` takes five times as long."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model

from evaluation.models import Answer, Assessor, Opinion, Preference, Rating, Unit

_LOADED = (Unit, Answer, Assessor, Rating, Preference, Opinion)
_WORTH_ANALYZING = 100


def insert_rows(
    model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[object]], **shared: object
) -> None:
    """Rows hold the columns' values. Other fields get `shared` or their default."""
    fields: dict[str, Field] = {f.name: f for f in model._meta.concrete_fields if not f.primary_key}
    others = [field for name, field in fields.items() if name not in columns]
    constants = tuple(
        field.get_db_prep_save(shared.get(field.name, field.get_default()), connection)
        for field in others
    )
    names = [str(field.column) for field in (*map(fields.__getitem__, columns), *others)]
    prepare = [_preparer(fields[name]) for name in columns]
    if any(prepare):
        rows = (
            [v if p is None else p(v) for p, v in zip(prepare, row, strict=True)] for row in rows
        )
    insert_values(model, names, ((*row, *constants) for row in rows))


def insert_values(model: type[Model], names: Sequence[str], rows: Iterable[Any]) -> None:
    """Rows hold a value for each of these columns of the table, as the database takes it."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, names))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            # With the usual 2 MB, the indexes' pages would be written out again and again.
            cursor.execute("PRAGMA cache_size = -65536")
            places = ", ".join(["%s"] * len(names))
            cursor.executemany(f"INSERT INTO {target} VALUES ({places})", rows)  # type: ignore[arg-type]


def insert_fields(
    model: type[Model], rows: Sequence[Mapping[str, object]], **shared: object
) -> None:
    """The same for rows that name their fields. What a row leaves out gets its default."""
    defaults = {name: None for row in rows for name in row}
    for name in defaults:
        field: Any = model._meta.get_field(name)
        defaults[name] = field.get_default()
    insert_rows(
        model, list(defaults), (tuple((defaults | dict(row)).values()) for row in rows), **shared
    )


def refresh_statistics(*, added: int) -> None:
    """Tell PostgreSQL's planner of a load before anything reads it.

    After a preview, whose rows are rolled back, it may take a table for empty. Its plans for the
    loaded rows would then take cubic time, under the study's lock.
    """
    if connection.vendor == "postgresql" and added >= _WORTH_ANALYZING:
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(model._meta.db_table for model in _LOADED)}")


def _preparer(field: Field) -> Callable[[object], object] | None:
    """Numbers and texts go to the database as they are."""
    if field.get_internal_type() not in ("DateTimeField", "JSONField"):
        return None
    database = connections[DEFAULT_DB_ALIAS]
    if field.get_internal_type() == "JSONField":
        # By far the commonest value.
        empty = field.get_db_prep_save([], database)
        return lambda value: empty if value == [] else field.get_db_prep_save(value, database)
    return lambda value: field.get_db_prep_save(value, database)
