from typing import Any

from evaluation.errors import InputError
from evaluation.loading.columns import (
    ASSESSOR,
    JUDGMENT,
    SYSTEM,
    UNIT_ID,
    Columns,
    listed,
    plain,
)
from evaluation.loading.names import AnswerIndex, Roster
from evaluation.loading.source import Row, Source
from evaluation.loading.storing import correct_judgment, judgment_fields
from evaluation.loading.summary import Summary
from evaluation.models import Criterion, Rating, Study
from evaluation.text import clean_name, quoted

COLUMNS: Columns = {
    "unit": UNIT_ID,
    "system": SYSTEM,
    "assessor": ASSESSOR,
    "value": "score|rating|grade",
    "criterion": "criteria|dimension|aspect|measure",
    "setup": "",
    "trial": "",
    **JUDGMENT,
    "item": "",
    "position": "",
}


def load_ratings(study: Study, source: Source, summary: Summary) -> None:
    source.require("unit", "system", "assessor")
    answers = AnswerIndex(study)
    assessors = Roster(study.assessors, "assessors", summary)
    criteria = Criteria(study, source, summary)
    stored = {
        (rating.answer_id, rating.assessor_id, rating.criterion_id): rating
        for rating in Rating.objects.filter(criterion__study=study)
    }
    tally = summary.tally("ratings")
    new: list[Rating] = []
    showings: dict[tuple[object, ...], tuple[object, str]] = {}
    blanks: list[str] = []

    def read(row: Row) -> None:
        answer = answers.find(row).id
        assessor = assessors.get(row.name("assessor", required=True)).pk
        for criterion, cell, column in criteria.cells(row):
            fields = _fields(row, source, criterion, cell, column)
            if fields is None:
                blanks.append(row.place)
                continue
            key = (answer, assessor, criterion.pk)
            if earlier := source.earlier_place(key, row):
                raise row.error("assessor", f"rated this answer in {earlier} too")
            if item := fields.get("item"):
                showing = (row.name("unit"), assessor, criterion.pk, item)
                value, place = showings.setdefault(showing, (fields["value"], row.place))
                if value != fields["value"]:
                    raise row.error(
                        "item",
                        f"says that this and {place} are one showing of identical answers, but "
                        "their values differ. If it means something else, add --column ignore=item",
                    )
            if key in stored:
                correct_judgment(stored[key], fields, row=row, column=column, tally=tally)
            else:
                ids = {"answer_id": answer, "assessor_id": assessor, "criterion_id": criterion.pk}
                new.append(Rating(**ids, origin=Rating.Origin.FILE, **fields))

    source.each(read)
    tally.added = len(Rating.objects.bulk_create(new, batch_size=2000))
    if blanks:
        summary.notes.append(
            f"Empty values, taken as not yet rated: {len(blanks):,}, the first in {blanks[0]}"
        )


def _fields(
    row: Row, source: Source, criterion: Criterion, cell: Row, column: str
) -> dict[str, Any] | None:
    hint = f", the scale of {quoted(criterion.name)}. A study file can set another"
    value = cell.integer(column, criterion.min, criterion.max, hint=hint)
    fields = judgment_fields(row, column=column, has_verdict=value is not None)
    if fields is None:
        return None
    fields["value"] = value
    if source.has("item"):
        fields["item"] = row.name("item")
    if source.has("position"):
        fields["position"] = row.integer("position", 0, 2**31 - 1)
    return fields


class Criteria:
    """Finds a row's values: one under `value`, or one under each criterion's own header."""

    def __init__(self, study: Study, source: Source, summary: Summary) -> None:
        self._roster = Roster(study.criteria, "criteria (1-5)", summary)
        self._before = list(self._roster.known.values())
        self._wide: dict[str, Criterion] = {}
        if source.has("value"):
            known = {plain(criterion.name) for criterion in self._before}
            if clash := [header for header in source.others if plain(header) in known]:
                raise InputError(
                    f"both {quoted(source.headers['value'])} and {listed(clash)} could hold the "
                    f"ratings. Leave one out, as in --column {quoted('ignore=' + clash[0])}"
                )
            summary.note_ignored(source.others)
        elif source.has("criterion") or not source.others:
            source.require("value")
        else:
            for header in source.others:
                if any(row.cells.get(header, "").strip() for row in source.rows):
                    self._wide[header] = self._called(_criterion_name(header))
            if not self._wide:
                raise InputError(f"there are no ratings under {listed(source.others)}")

    def cells(self, row: Row) -> list[tuple[Criterion, Row, str]]:
        if self._wide:
            return [(criterion, row.under(h), h) for h, criterion in self._wide.items()]
        if name := row.name("criterion"):
            return [(self._called(name), row, "value")]
        if len(self._before) > 1:
            names = [criterion.name for criterion in self._before]
            raise row.error("criterion", f"must say which criterion is meant: {listed(names)}")
        return [(self._before[0], row, "value")]

    def _called(self, name: str) -> Criterion:
        if name not in self._roster.known:
            alike = (known for known in self._roster.known if known.casefold() == name.casefold())
            name = next(alike, name)
        return self._roster.get(name)


def _criterion_name(header: str) -> str:
    try:
        return clean_name(header)
    except ValueError as error:
        raise InputError(f"a header {error}") from None
