from typing import Any

from evaluation.loading.columns import SYSTEM, UNIT_CONTENT, UNIT_ID, Columns, listed
from evaluation.loading.names import Roster
from evaluation.loading.source import Row, Source
from evaluation.loading.storing import assign, update
from evaluation.loading.summary import Summary
from evaluation.loading.units import UnitReader, read_tags
from evaluation.models import Answer, Criterion, Setup, Study, Unit
from evaluation.models.answers import MOST_TRIALS, PROVENANCE
from evaluation.models.expected import expected_values, parse_expected
from evaluation.text import quoted

COLUMNS: Columns = {
    "unit": UNIT_ID,
    "system": SYSTEM,
    "text": "(model_)?(response|answer|output)|completion|generation|reply",
    "setup": "",
    "trial": "",
    "expected": "",
    "explanation": "",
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
    criteria = list(study.criteria.all())
    new: list[Answer] = []
    needless: list[str] = []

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
        if fields.get("expected") and setup.format == Setup.Format.OPEN:
            if units[key].role in (Unit.Role.PRACTICE, Unit.Role.CHECK):
                fields["expected"] = _expected(row, criteria)
            else:
                needless.append(row.place)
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
    if needless:
        summary.notes.append(
            f"Warning: expected has no effect in {needless[0]}, and the answer counts in the "
            "results, because its unit's role is not practice or check."
        )
    if empty := sum(not answer.text.strip() for answer in new):
        summary.notes.append(f"Empty answers, which assessors will see as such: {empty:,}")


def _usual_setup(setups: list[Setup]) -> Setup | None:
    open_setups = [setup for setup in setups if setup.format == Setup.Format.OPEN]
    candidates = open_setups or setups
    return candidates[0] if len(candidates) == 1 else None


def _fields(row: Row, source: Source) -> dict[str, Any]:
    if row.raw("text") is None:
        raise row.error("text", 'is missing. Leave a failed call out; write "" for an empty answer')
    texts = filter(source.has, ("text", "expected", "explanation"))
    fields: dict[str, Any] = {name: row.text(name) for name in texts}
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
            fields[name] = row.moment(name) if name == "created_at" else row.text(name)
    return fields


def _expected(row: Row, criteria: list[Criterion]) -> str:
    text = row.text("expected").strip()
    values = parse_expected(text)
    if values is None:
        raise row.error("expected", f"{quoted(text)} is not like 4, 4|5 or tact=4|5; wit=2")
    if unknown := values.keys() - {"", *(criterion.name for criterion in criteria)}:
        raise row.error("expected", f"the study has no criterion {listed(unknown)}")
    for criterion in criteria:
        if not set(expected_values(text, criterion.name)) <= set(criterion.points):
            scale = f"{quoted(criterion.name)}, {criterion.min} to {criterion.max}"
            raise row.error("expected", f"{quoted(text)} is not on the scale of {scale}")
    return text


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
        unit.tags = read_tags(first_rows[unit.key], tags, {})
    tally = summary.tally("units")
    tally.added = len(Unit.objects.bulk_create(new, batch_size=1000))
    tally.unchanged = len(first_rows) - tally.added
    if tags and new:
        summary.notes.append(f"Kept as tags: {listed(tags)}")
    summary.note_ignored([header for header in source.others if header in varying])
    return keys
