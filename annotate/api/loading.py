"""What a request to load a table holds: a file, or rows as JSON, and the load's options."""

import json
import re
from typing import IO, Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s
from rest_framework.exceptions import ParseError
from rest_framework.parsers import BaseParser

from annotate.api.serializers import DROP_ANSWERS, REWORD, StrictIn
from evaluation.loading.questions import UNLISTED
from evaluation.tables import limits

_ROWS = {
    "description": "A list of objects, or the JSON text of one. Errors count them from 1. "
    f"The limits are a file's: {limits.FILE_BYTES // 10**9} GB, {limits.ROWS:,} rows, "
    f"and {limits.NESTING} levels in a cell.",
    "oneOf": [
        {"type": "array", "items": {"type": "object", "additionalProperties": True}},
        {"type": "string"},
    ],
}
_KEY = re.compile(r'\s*[{,]\s*("(?:[^"\\]|\\.)*+")\s*:\s*')


class RowsParser(BaseParser):
    """Gives an object whose `rows` are still JSON text, for the loader to read as it reads a file.

    Parsed and written again, the id 1.10 would become 1.1.
    """

    media_type = "application/json"

    def parse(self, stream: IO[Any], *_: Any, **__: Any) -> Any:
        try:
            text = stream.read().decode("utf-8-sig").strip()
            if text.startswith("["):
                return {"rows": text}
            if not isinstance(sent := json.loads(text), dict):
                return {"rows": sent}
        except ValueError as error:
            raise ParseError(f"The request is not JSON in UTF-8: {error}") from None
        del sent
        return _members(text)


def _members(text: str) -> dict[str, object]:
    """The members of an object that is valid JSON."""
    members, end = {}, 0
    while found := _KEY.match(text, end):
        if (key := json.loads(found[1])) in members:
            raise ParseError(f"The request has the key {found[1]} twice.")
        value, end = json.JSONDecoder().raw_decode(text, found.end())
        is_rows = key == "rows" and isinstance(value, list)
        members[key] = text[found.end() : end] if is_rows else value
    return members


@extend_schema_field(_ROWS)
class _Rows(s.Field):
    def to_internal_value(self, data: Any) -> bytes:
        if not (isinstance(data, str) and data.lstrip().startswith("[")):
            raise s.ValidationError('Must be a list of objects, as in [{"question": "..."}].')
        # Half of a surrogate pair becomes its escape, which the loader reports with its row.
        return data.encode(errors="backslashreplace")


class _OptionsIn(StrictIn):
    column = s.ListField(
        child=s.RegexField(r"(?s)^[^=]+=.", error_messages={"invalid": "Must be NAME=HEADER."}),
        source="columns",
        default=list,
        help_text="NAME=HEADER, as with the load command. Repeatable.",
    )
    plain = s.BooleanField(default=False, help_text="Read another tool's file as a plain table.")
    whose = s.CharField(default=None, help_text="The system, assessor or judge of every row.")
    key_base = s.IntegerField(min_value=0, max_value=1, default=None)
    scale = s.ListField(
        child=s.CharField(),
        source="scales",
        default=list,
        help_text="1-7, 1-5/0.5 or yes/no, also after CRITERION=, where none is set. Repeatable. "
        "In `judge_ratings` it is the judge's own: 0-100, 0-1:lower or same, also after JUDGE=.",
    )
    unlisted = s.ChoiceField(
        UNLISTED, required=False, help_text="For spans: what a unit's answers with no row are."
    )
    keep_json = s.BooleanField(default=False, help_text="Store a list or an object as a text.")
    reword = s.BooleanField(default=False, help_text=REWORD)
    drop_answers = s.BooleanField(default=False, help_text=DROP_ANSWERS)
    replace = s.BooleanField(default=False, help_text="Replace generated or pasted answers.")
    next_trial = s.BooleanField(default=False, help_text="Add the file's as their next trial.")
    dry_run = s.BooleanField(default=False)

    def validate_column(self, chosen: list[str]) -> list[tuple[str, str]]:
        return [choice.partition("=")[::2] for choice in chosen]


class LoadIn(_OptionsIn):
    file = s.FileField(allow_empty_file=True)
    encoding = s.CharField(default=None)
    sheet = s.CharField(default=None, trim_whitespace=False, help_text="A name, or * for all.")
    rows = s.CharField(default=None, help_text="The path to the list or object that has the rows.")
    lines = s.BooleanField(default=False, help_text="Read each line as one text.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        file = attrs.pop("file")
        return attrs | {"data": file.read(), "file_name": file.name}


class RowsIn(_OptionsIn):
    rows = _Rows(source="data")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        return attrs | {"file_name": "rows.json", "encoding": "utf-8"}
