"""Inserting many rows at the database's own speed. `bulk_create` takes five times as long."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from django.db import connection
from django.db.models import Field, Model


def insert_rows(
    model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[object]], **shared: object
) -> None:
    """Rows hold numbers, texts and times. Other fields get `shared` or their default."""
    fields: dict[str, Field] = {f.name: f for f in model._meta.concrete_fields if not f.primary_key}
    others = [field for name, field in fields.items() if name not in columns]
    constants = tuple(
        field.get_db_prep_save(shared.get(field.name, field.get_default()), connection)
        for field in others
    )
    quote = connection.ops.quote_name
    names = [quote(str(field.column)) for field in (*map(fields.__getitem__, columns), *others)]
    target = f"{quote(model._meta.db_table)} ({', '.join(names)})"
    whole: Any = ((*row, *constants) for row in rows)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in whole:
                    copy.write_row(row)
            return
        adapt = connection.ops.adapt_datetimefield_value
        if any(fields[name].get_internal_type() == "DateTimeField" for name in columns):
            whole = (tuple(adapt(v) if type(v) is datetime else v for v in row) for row in whole)
        cursor.executemany(f"INSERT INTO {target} VALUES ({', '.join(['%s'] * len(names))})", whole)
