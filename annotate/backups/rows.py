"""Converting a table's rows to and from JSON values that are the same for both databases."""

import base64
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import BinaryField, Field, JSONField, Model, TextField
from django.db.models.functions import Cast

from evaluation.db.bulk_insert import insert_values

_Convert = Callable[[Any], Any]

#: To JSON and back. Numbers, texts and booleans go as they are.
_FORMS: dict[str, tuple[_Convert, _Convert]] = {
    "BinaryField": (lambda data: base64.b64encode(data).decode(), base64.b64decode),
    "DateTimeField": (datetime.isoformat, datetime.fromisoformat),
    "UUIDField": (str, UUID),
}


def fields_by_column(model: type[Model]) -> dict[str, Field]:
    return {str(field.column): field for field in model._meta.local_concrete_fields}


def read_rows(model: type[Model]) -> Iterator[Sequence[object]]:
    fields = list(fields_by_column(model).values())
    # JSON stays the text that the database holds. Parsed, its null would look like SQL's NULL.
    wanted = [Cast(f.name, TextField()) if isinstance(f, JSONField) else f.attname for f in fields]
    # One upload can be hundreds of megabytes.
    at_once = 1 if any(isinstance(field, BinaryField) for field in fields) else 500
    rows = model._base_manager.order_by("pk").values_list(*wanted).iterator(at_once)
    return _converted(rows, [_writer(field) for field in fields])


def store_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    fields = fields_by_column(model)
    readers = [_reader(fields[column]) for column in columns]
    insert_values(model, columns, _converted(rows, readers))


def _form(field: Field) -> tuple[_Convert, _Convert] | None:
    stored: Any = getattr(field, "target_field", field)
    return _FORMS.get(stored.get_internal_type())


def _writer(field: Field) -> _Convert | None:
    return form[0] if (form := _form(field)) else None


def _reader(field: Field) -> _Convert | None:
    if (form := _form(field)) is None:
        return None
    parse, database = form[1], connections[DEFAULT_DB_ALIAS]
    return lambda text: field.get_db_prep_save(parse(text), database)


def _converted(
    rows: Iterable[Sequence[Any]], converters: Sequence[_Convert | None]
) -> Iterator[list[Any]]:
    places = [(place, convert) for place, convert in enumerate(converters) if convert]
    for row in map(list, rows):
        for place, convert in places:
            if row[place] is not None:
                row[place] = convert(row[place])
        yield row
