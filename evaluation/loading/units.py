import hashlib
import json
from typing import Any

from evaluation.errors import InputError
from evaluation.loading.columns import OPTION, UNITS, listed, plain
from evaluation.loading.options import OptionReader
from evaluation.loading.source import Row, Source
from evaluation.loading.storing import update
from evaluation.loading.summary import Summary
from evaluation.models import Study, Unit
from evaluation.text import clean_name, quoted

_TEXTS = ("context", "statement", "question", "reference", "choice_question", "rationale")
_NAMES = ("category", "expected", "group")
_IDENTITY = ("context", "statement", "question", "choice_question", "options")


class UnitReader:
    """Reads a unit from a row of units, or from beside an answer."""

    def __init__(self, source: Source, *, id_column: str) -> None:
        self._source, self._id_column = source, id_column
        self._options = OptionReader(source)

    def read(self, row: Row) -> tuple[str, dict[str, Any]]:
        """The unit's key, and those of its fields that the file has a column for."""
        has = self._source.has
        fields: dict[str, Any] = {name: row.text(name) for name in _TEXTS if has(name)}
        fields |= {name: row.name(name) for name in _NAMES if has(name)}
        if has("role"):
            fields["role"] = row.word("role", Unit.Role.values) or Unit.Role.TEST
        self._options.read(row, fields)
        if has(self._id_column):
            return row.name(self._id_column, required=True), fields
        content = json.dumps([fields.get(name) or "" for name in _IDENTITY])
        return hashlib.sha256(content.encode()).hexdigest()[:12], fields


def read_tags(row: Row, headers: list[str], stored: dict[str, str]) -> dict[str, str]:
    """The stored tags, updated from these headers. An empty cell takes a tag away."""
    tags = stored | {_tag_name(header): row.under(header).text(header) for header in headers}
    return {name: value for name, value in tags.items() if value}


def _tag_name(header: str) -> str:
    try:
        name = clean_name(" ".join(header.split()))
    except ValueError as error:
        raise InputError(f"a header {error}") from None
    # Exported under a column's own name, a tag would be read back as that column.
    return f"{name} (tag)" if plain(name) in UNITS or OPTION.fullmatch(plain(name)) else name


def load_units(study: Study, source: Source, summary: Summary) -> None:
    if not source.has("choice_question"):
        source.require("question")
    reader = UnitReader(source, id_column="id")
    stored = {unit.key: unit for unit in study.units.all()}
    tally = summary.tally("units")
    new: list[Unit] = []
    reworded: list[Unit] = []

    def read(row: Row) -> None:
        key, fields = reader.read(row)
        if earlier := source.earlier_place(key, row):
            if source.has("id"):
                raise row.error("id", f"{quoted(key)} is also the id of {earlier}")
            raise row.error(None, f"is the same unit as {earlier}. Remove one, or add ids")
        fields["tags"] = read_tags(row, source.others, stored[key].tags if key in stored else {})
        if key in stored:
            if update(stored[key], fields, tally=tally) & set(Unit.PROMPT):
                reworded.append(stored[key])
        else:
            new.append(Unit(study=study, key=key, **fields))
            new[-1].clean()

    source.each(read)
    tally.added = len(Unit.objects.bulk_create(new, batch_size=1000))
    if answered := [unit.key for unit in reworded if unit.answers.exists()]:
        summary.notes.append(
            f"Warning: these units keep the answers to their old wording: {listed(answered)}. "
            f"For new answers, `nunchi remove {study.slug} unit ID` and load the file again."
        )
    if source.others:
        summary.notes.append(f"Kept as tags: {listed(source.others)}")
