"""Loading units."""

import hashlib
import json
from collections.abc import Collection
from copy import copy
from operator import attrgetter
from typing import Any

from django.db import DEFAULT_DB_ALIAS
from django.utils.translation import gettext as _

from evaluation.db.bulk_insert import insert_rows
from evaluation.errors import InputError
from evaluation.loading.cells import ErrorCollector, Row
from evaluation.loading.choices.choice_columns import match_choice_columns
from evaluation.loading.choices.key_balance import key_balance_warnings
from evaluation.loading.choices.options import OptionReader
from evaluation.loading.columns import OTHER, ColumnMatch, column_flag
from evaluation.loading.layouts.system_columns import ask_about_systems
from evaluation.loading.list_columns import read_list
from evaluation.loading.loaders.unit_rubrics import load_unit_rubrics, take_rubrics_header
from evaluation.loading.questions import QuestionError, column_offer
from evaluation.loading.row_ids import IdReader, bare_id
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.tags import Tags
from evaluation.loading.updates.reviewed_units import keep_review, kept_warnings
from evaluation.loading.updates.reworded_units import (
    apply_rewording,
    dropped_note,
    rewording_question,
)
from evaluation.loading.updates.stored_rows import assign, update_row
from evaluation.loading.updates.unit_edit_log import edits_logged
from evaluation.models import Study, Unit
from evaluation.models.answer_key import follow_options
from evaluation.models.guards.unit_wording import outdated_by
from evaluation.tables.table import LINE
from evaluation.text import listed, printable, quoted

_TEXTS = ("context", "statement", "question", "reference", "choice_question", "rationale")
_NAMES = ("category", "follows", "expected", "group")
_IDENTITY = ("context", "statement", "question", "choice_question", "options")
_ROLES = Unit.Role.values


def required(match: ColumnMatch) -> list[str]:
    return [] if match.has("choice_question") else ["question"]


class UnitReader:
    """Reads a unit from a row of units, or from beside an answer."""

    def __init__(self, source: SourceFile, *, id_column: str, known: Collection[str]) -> None:
        self._keys = IdReader(source, id_column, known) if source.has(id_column) else None
        self._texts = list(filter(source.has, _TEXTS))
        self._names = list(filter(source.has, _NAMES))
        if id_column == "unit" and source.has("expected"):
            # Beside an answer, it is the answer's.
            self._names.remove("expected")
        self._has_role, self._has_history = source.has("role"), source.has("history")
        self._options = OptionReader(source)

    def read(self, row: Row) -> tuple[str, dict[str, Any]]:
        """The unit's key, and those of its fields that the file has a column for."""
        with ErrorCollector() as check:
            key = check(self._keys.read, row) if self._keys else ""
            fields: dict[str, Any] = {name: check(row.text, name) for name in self._texts}
            fields |= {name: check(row.name, name) for name in self._names}
            if self._keys and fields.get("follows"):
                fields["follows"] = self._keys.spell(fields["follows"])
            if self._has_history:
                fields["history"] = check(read_list, row, "history")
            if self._has_role:
                fields["role"] = check(row.word, "role", _ROLES) or Unit.Role.TEST
            check(self._options.read, row, fields)
        return key or _hash(fields), fields


def _hash(fields: dict[str, Any]) -> str:
    # Ids are stored, so a field that came later counts only where it isn't empty.
    later = [{name: fields[name]} for name in ("history", "follows") if fields.get(name)]
    content = json.dumps([*(fields.get(name) or "" for name in _IDENTITY), *later])
    return hashlib.sha256(content.encode()).hexdigest()[:12]


def load_units(study: Study, source: SourceFile, summary: Summary) -> None:
    rubrics = take_rubrics_header(source)
    source.use(match_choice_columns(source, source.others, summary), HeaderUse.TAG)
    stored = {unit.key: unit for unit in study.units.all()}
    ask_about_systems(study, source, stored.values())
    _ask_if_follows_is_a_tag(source, stored)
    reader, tags = UnitReader(source, id_column="id", known=stored), Tags(source.others)
    tally = summary.tally("units")
    new: list[Unit] = []
    undecided: list[str] = []
    at_stake: set[int] = set()
    returned: list[str] = []
    loaded: list[tuple[Row, Unit]] = []
    kept: list[str] = []
    # With no ids, a question may come again under another subject, as in MMLU.
    alike = [header for name, header in source.headers.items() if name != "category"]
    alike = [*source.headers.values(), *source.others] if source.has("id") else alike
    alike += [rubrics] if rubrics else []

    def change(unit: Unit, fields: dict[str, Any], row: Row) -> None:
        if unit.role == Unit.Role.RETIRED and not row.text("role").strip():
            fields.pop("role", None)
        if keep_review(unit, fields):
            kept.append(unit.key)
        fields = follow_options(unit, fields)
        if assign(edited := copy(unit), fields):
            edited.clean()
            try:
                summary.dropped += apply_rewording(edited, source.decided)
            except QuestionError:
                undecided.append(unit.key)
                at_stake.update(outdated_by(edited, unit).values_list("id", flat=True))
                return
            except InputError as error:
                raise row.error(None, str(error)) from None
        if unit.role == Unit.Role.RETIRED != edited.role:
            returned.append(unit.key)
        unit.keeps_answers = edited.keeps_answers
        update_row(unit, fields, row=row, tally=tally)

    def read(row: Row) -> None:
        if source.sheet.format == "text" and not row.cells[LINE].strip():
            return
        key, fields = reader.read(row)
        if source.repeats(key, row, alike):
            return
        _check_once(source, row, key)
        fields["tags"] = tags.read(row, stored[key].tags if key in stored else {})
        fields["tags"].pop(rubrics, None)
        if key in stored:
            change(stored[key], fields, row)
        else:
            new.append(Unit(study=study, key=key, **fields))
            new[-1].clean()
        loaded.append((row, stored.get(key) or new[-1]))

    with edits_logged(study.units.all(), by=source.decided.by):
        source.scan(read)
    if undecided:
        question = rewording_question(undecided, len(at_stake))
        source.ask(question, question.offers)
    source.check()
    insert_units(study, new)
    tally.added = len(new)
    if rubrics:
        load_unit_rubrics(study, source, summary, rubrics, loaded)
    summary.choice_warnings = list(key_balance_warnings([unit for _row, unit in loaded]))
    summary.warnings += [*summary.choice_warnings, *kept_warnings(kept)]
    if summary.dropped:
        summary.notes.append(dropped_note(summary.dropped))
    if returned:
        summary.warnings.append(
            _("Warning: these units are no longer retired: %s") % listed(returned)
        )


def _ask_if_follows_is_a_tag(source: SourceFile, stored: Collection[str]) -> None:
    if not source.has("follows") or "follows" in source.match.chosen:
        return
    header, ids = source.headers["follows"], (row.raw("id") or "" for row in source.rows)
    cells = set(map(bare_id, source.filled(header)))
    if cells and cells.isdisjoint(map(bare_id, [*stored, *ids])):
        cause = _("names no unit. Load the turns before these first, or keep the column as a tag")
        error = InputError.at("", printable(header), cause, flag=column_flag(OTHER, header))
        source.ask(error, [column_offer(_("Keep it as a tag"), OTHER, [header])])
        source.check()


def _check_once(source: SourceFile, row: Row, key: str) -> None:
    if not (earlier := source.earlier_place(key, row)):
        return
    if source.has("id"):
        cause = _("%(id)s is also the id of %(place)s")
        raise row.error("id", cause % {"id": quoted(key), "place": earlier})
    cause = _("is the same unit as %(place)s. Remove one, or add ids")
    raise row.error(None, cause % {"place": earlier})


def insert_units(study: Study, units: Collection[Unit]) -> None:
    """Insert the units in bulk, and give each its id, as `bulk_create` would."""
    fields = [field for field in Unit._meta.concrete_fields if not field.primary_key]
    values = attrgetter(*(field.attname for field in fields))
    insert_rows(Unit, [field.name for field in fields], map(values, units))
    ids = dict(study.units.values_list("key", "id")) if units else {}
    for unit in units:
        unit.pk, unit._state.adding, unit._state.db = ids[unit.key], False, DEFAULT_DB_ALIAS
