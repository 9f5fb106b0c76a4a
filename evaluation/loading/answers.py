from datetime import UTC, datetime
from typing import Any

from evaluation.loading.columns import SYSTEM, UNIT_CONTENT, UNIT_ID, Columns, listed
from evaluation.loading.names import Roster
from evaluation.loading.source import Row, Source
from evaluation.loading.storing import assign, update
from evaluation.loading.summary import Summary
from evaluation.loading.units import UnitReader, read_tags
from evaluation.models import Answer, Setup, Study, Unit
from evaluation.models.answers import MOST_TRIALS, PROVENANCE
from evaluation.text import quoted

COLUMNS: Columns = {
    "unit": UNIT_ID,
    "system": SYSTEM,
    "text": "(model_)?(response|answer|output)|completion|generation|reply",
    "setup": "",
    "trial": "",
    **dict.fromkeys(PROVENANCE, ""),
    **UNIT_CONTENT,
}


def load_answers(study: Study, source: Source, summary: Summary) -> None:
    source.require("system", "text")
    tally = summary.tally("answers")
    units = {unit.key: unit for unit in study.units.all()}
    if source.has("question", "choice_question"):
        keys = _create_units(study, source, units, summary)
    else:
        source.require("unit")
        keys = {}
        unit_columns = [header for name, header in source.headers.items() if name in UNIT_CONTENT]
        summary.note_ignored(source.others + unit_columns)

    systems = Roster(study.systems, "systems", summary)
    setups = Roster(study.setups, "setups", summary)
    usual_setup = _usual_setup(list(setups.known.values()))
    stored = {answer.slot: answer for answer in Answer.objects.filter(unit__study=study)}
    new: list[Answer] = []

    def read(row: Row) -> None:
        key = keys.get(row.place) or row.name("unit", required=True)
        if key not in units:
            raise row.error(
                "unit",
                f"the study has no unit {quoted(key)}. Load the units first, "
                "or add a question column to this file",
            )
        setup = setups.get(name) if (name := row.name("setup")) else usual_setup
        if setup is None:
            raise row.error("setup", f"must say which setup is meant: {listed(setups.known)}")
        answer = Answer(
            unit_id=units[key].pk,
            system_id=systems.get(row.name("system", required=True)).pk,
            setup_id=setup.pk,
            trial=row.integer("trial", 1, MOST_TRIALS) or 1,
        )
        if earlier := source.earlier_place(answer.slot, row):
            raise row.error(
                "trial",
                f"{earlier} has this system's answer to this unit too. "
                "Give each its own trial: 1, 2, 3",
            )
        fields = _fields(row, source)
        if answer.slot not in stored:
            assign(answer, fields)
            new.append(answer)
            return
        if fields["text"] != stored[answer.slot].text:
            # The stored provenance is that of the old text.
            fields = {name: getattr(answer, name) for name in PROVENANCE} | fields
        update(stored[answer.slot], fields, tally=tally)

    source.each(read)
    tally.added = len(Answer.objects.bulk_create(new, batch_size=1000))
    if empty := sum(not answer.text.strip() for answer in new):
        summary.notes.append(f"Empty answers, which assessors will see as such: {empty:,}")


def _usual_setup(setups: list[Setup]) -> Setup | None:
    open_setups = [setup for setup in setups if setup.format == Setup.Format.OPEN]
    candidates = open_setups or setups
    return candidates[0] if len(candidates) == 1 else None


def _fields(row: Row, source: Source) -> dict[str, Any]:
    if row.raw("text") is None:
        raise row.error("text", 'is missing. Leave a failed call out; write "" for an empty answer')
    fields: dict[str, Any] = {"text": row.text("text")}
    for name in filter(source.has, PROVENANCE):
        if not row.text(name).strip():
            continue
        if name in ("messages", "parameters"):
            fields[name] = row.json(name)
        elif name.endswith("_tokens"):
            fields[name] = row.integer(name, 0, 2**31 - 1)
        elif name == "seconds":
            fields[name] = row.number(name)
        else:
            fields[name] = _moment(row, name) if name == "created_at" else row.text(name)
    return fields


def _moment(row: Row, column: str) -> datetime:
    text = row.text(column).strip()
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise row.error(
            column,
            f"{quoted(text)} is not a time such as 2024-05-13T09:30:00Z. "
            f"To do without it, add --column {quoted('ignore=' + row.headers[column])}",
        ) from None


def _create_units(
    study: Study, source: Source, units: dict[str, Unit], summary: Summary
) -> dict[str, str]:
    """Add the units that stand beside the answers, and return each row's unit key by its place."""
    reader = UnitReader(source, id_column="unit")
    keys: dict[str, str] = {}
    first_rows: dict[str, Row] = {}
    varying: set[str] = set()

    def read(row: Row) -> None:
        key, fields = reader.read(row)
        keys[row.place] = key
        first = first_rows.setdefault(key, row)
        varying.update(h for h in source.others if row.cells.get(h) != first.cells.get(h))
        if key not in units:
            unit = Unit(study=study, key=key, **fields)
            unit.clean()
            units[key] = unit
        for name, value in fields.items():
            if value and value != getattr(units[key], name):
                where = "the study" if units[key].pk else first.place
                raise row.error(name, f"differs from what {where} has for unit {quoted(key)}")

    source.each(read)
    # A column that differs between a unit's answers is about the answers, and can't be a tag.
    tags = [header for header in source.others if header not in varying]
    new = [unit for unit in units.values() if unit.pk is None]
    for unit in new:
        unit.tags = {
            n: value for n, value in read_tags(first_rows[unit.key], tags).items() if value
        }
    tally = summary.tally("units")
    tally.added = len(Unit.objects.bulk_create(new, batch_size=1000))
    tally.unchanged = len(first_rows) - tally.added
    if tags and new:
        summary.notes.append(f"Kept as tags: {listed(tags)}")
    summary.note_ignored([header for header in source.others if header in varying])
    return keys
