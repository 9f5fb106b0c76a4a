"""Inserting many rows at the database's own speed. `bulk_create` takes five times as long."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, groupby, islice
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import Field, Model

#: How many new rows a loader may keep in memory before it inserts them.
ROWS_AT_ONCE = 10_000
_WORTH_ANALYZING = 100
#: What every build of SQLite allows in one statement.
_MOST_PARAMETERS = 999
_STATEMENTS_AT_ONCE = 100


def insert_rows(
    model: type[Model], columns: Sequence[str], rows: Iterable[Iterable[object]], **shared: object
) -> None:
    """Insert rows that hold the columns' values. Other fields get `shared` or their default."""
    fields: dict[str, Field] = {f.name: f for f in model._meta.concrete_fields if not f.primary_key}
    constants = {
        str(field.column): field.get_db_prep_save(shared.get(name, field.get_default()), connection)
        for name, field in fields.items()
        if name not in columns
    }
    # A column that isn't named is NULL, and sqlite3 takes several times longer to bind a None.
    constants = {column: value for column, value in constants.items() if value is not None}
    preparers = [(at, p) for at, name in enumerate(columns) if (p := _preparer(fields[name]))]

    def whole(row: Iterable[object]) -> list[object]:
        values = [*row, *constants.values()]
        for at, prepare in preparers:
            values[at] = prepare(values[at])
        return values

    names = [*(str(fields[name].column) for name in columns), *constants]
    insert_values(model, names, map(whole, rows))


def insert_values(model: type[Model], names: Sequence[str], rows: Iterable[Any]) -> None:
    """Insert rows that hold a value for each of these columns, as the database takes it."""
    quote = connection.ops.quote_name
    target = f"{quote(model._meta.db_table)} ({', '.join(map(quote, names))})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            # COPY passes no execute wrapper, and `private_copies` has to hear of the write.
            cursor.execute(f"DELETE FROM {quote(model._meta.db_table)} WHERE FALSE")
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            # With the usual 2 MB, the indexes' pages would be written out again and again.
            cursor.execute("PRAGMA cache_size = -65536")
            places, rows = f"({', '.join(['%s'] * len(names))})", iter(rows)
            # Many rows to a statement take half the time of one to each.
            size = _MOST_PARAMETERS // len(names)
            groups = iter(lambda: list(chain.from_iterable(islice(rows, size))), [])
            while batch := list(islice(groups, _STATEMENTS_AT_ONCE)):
                for length, alike in groupby(batch, len):
                    values = ", ".join([places] * (length // len(names)))
                    cursor.executemany(f"INSERT INTO {target} VALUES {values}", list(alike))


def insert_fields(
    model: type[Model], rows: Sequence[Mapping[str, object]], **shared: object
) -> None:
    """Insert rows that name their fields. What a row leaves out gets its default."""
    defaults = dict.fromkeys(chain.from_iterable(rows))
    for name in defaults:
        field: Any = model._meta.get_field(name)
        defaults[name] = field.get_default()
    insert_rows(model, list(defaults), ({**defaults, **row}.values() for row in rows), **shared)


def refresh_statistics(models: Iterable[type[Model]], *, added: int) -> None:
    """Tell PostgreSQL's planner of a load before anything reads it.

    It may take a table for empty. Its plans for the loaded rows would then take cubic time, under
    the study's lock. A dry run analyzes only its private copies, and so locks no real table.
    """
    if connection.vendor == "postgresql" and added >= _WORTH_ANALYZING:
        with connection.cursor() as cursor:
            temporary = "relnamespace = pg_my_temp_schema() AND relkind = 'r'"
            cursor.execute(f"SELECT relname FROM pg_class WHERE {temporary}")
            copies = [name for (name,) in cursor.fetchall()]
            cursor.execute(f"ANALYZE {', '.join(copies or (m._meta.db_table for m in models))}")


def _preparer(field: Field) -> Callable[[object], object] | None:
    """What converts a field's values for the database. Numbers and texts need nothing."""
    if field.get_internal_type() not in ("DateTimeField", "JSONField"):
        return None
    database = connections[DEFAULT_DB_ALIAS]
    if field.get_internal_type() == "JSONField":
        # By far the commonest value.
        empty = field.get_db_prep_save([], database)
        return lambda value: empty if value == [] else field.get_db_prep_save(value, database)
    return lambda value: field.get_db_prep_save(value, database)
