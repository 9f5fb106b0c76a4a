"""Loading ratings: a row for each, or a column for each criterion, assessor or system."""

from typing import Any

from django.utils.translation import gettext as _

from evaluation.db.bulk_insert import insert_fields
from evaluation.loading.cells import ErrorCollector, Row, cached_by_cell
from evaluation.loading.columns import IGNORE, ColumnMatch, column_flag, snake_case
from evaluation.loading.layouts.criterion_columns import Criteria, read_value
from evaluation.loading.layouts.rating_columns import spread_ratings
from evaluation.loading.loaders.scales import set_scales
from evaluation.loading.loaders.wording_numbers import NUMBER, WordingIndex
from evaluation.loading.names import AnswerIndex, FoundAnswer, NameIndex
from evaluation.loading.row_ids import IdReader
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.unit_finder import text_headers
from evaluation.loading.updates.stored_rows import correct_judgment, judgment_fields
from evaluation.models import Answer, Criterion, Rating, Study, Wording


def required(match: ColumnMatch) -> list[str]:
    unit = [] if text_headers(match) else ["unit"]
    if not match.others or match.has("value"):
        return [*unit, "system", "assessor", "value"]
    # The other headers may be criteria, assessors or systems, which `spread_ratings` finds out.
    names_all = match.has("criterion") and match.has("system") and match.has("assessor")
    return [*unit, "value"] if names_all else unit


def reserved(study: Study) -> set[str]:
    return {snake_case(criterion.name) for criterion in study.criteria.all()}


def load_ratings(study: Study, source: SourceFile, summary: Summary) -> None:
    spread_ratings(study, source)
    reader = _RatingReader(study, source, summary)
    source.each(reader.read)
    reader.finish()


class _RatingReader:
    def __init__(self, study: Study, source: SourceFile, summary: Summary) -> None:
        self._source, self._summary = source, summary
        self._answers = AnswerIndex(study, source)
        self._assessors = NameIndex(study.assessors, "assessors", summary)
        self._name = cached_by_cell(
            "assessor", IdReader(source, "assessor", self._assessors.known).read
        )
        self._criteria = Criteria(study, source, summary)
        cells = self._criteria.different_cells(source)
        set_scales(source, cells, list(filter(self._criteria.is_unset, cells)), summary)
        self._stored = {
            (rating.answer_id, rating.assessor_id, rating.criterion_id): rating
            for rating in Rating.objects.filter(criterion__study=study)
        }
        choices = Answer.objects.filter(unit__study=study).exclude(outcome="")
        self._choices = set(choices.values_list("id", flat=True))
        self._wordings = WordingIndex(study, Wording.Kind.RATING)
        self._tally = summary.tally("ratings")
        self._new: list[dict[str, Any]] = []
        self._showings: dict[tuple[object, ...], tuple[object, Row]] = {}
        self._blanks: list[Row] = []

    def read(self, row: Row) -> None:
        with ErrorCollector() as check:
            answer, name = check(self._answers.find, row), check(self._name, row)
            cells = check(self._criteria.cells, row) or []
            values = [check(_fields, row, criterion, cell) for criterion, cell in cells]
        assessor = self._assessors.get(name).pk
        if answer.id in self._choices and any(c.name == "accuracy" for c, _cell in cells):
            cause = _("is a choice, whose own measure is called accuracy. Rename the criterion")
            raise row.error("system", cause)
        for (criterion, cell), fields in zip(cells, values, strict=True):
            if fields is None:
                self._blanks.append(row)
                continue
            key = (answer.id, assessor, criterion.pk)
            if earlier := self._source.earlier_place(key, row):
                cause = _("rated this answer in %(place)s too")
                raise row.error("assessor", cause % {"place": earlier})
            self._check_showing(row, answer, key, fields)
            self._store(key, fields, row=row, verdict=cell.headers["value"])

    def finish(self) -> None:
        insert_fields(Rating, self._new, origin=Rating.Origin.FILE.value)
        self._tally.added = len(self._new)
        if self._blanks:
            self._summary.notes.append(
                _("Empty values, taken as not yet rated: %(count)s, the first in %(place)s")
                % {"count": f"{len(self._blanks):,}", "place": self._blanks[0].place}
            )

    def _check_showing(
        self, row: Row, answer: FoundAnswer, key: tuple[int, int, int], fields: dict[str, Any]
    ) -> None:
        if not (item := fields.get("item")):
            return
        showing = (answer.unit, *key[1:], item)
        value, first = self._showings.setdefault(showing, (fields["value"], row))
        if value != fields["value"]:
            cause = _(
                "says that this and %(place)s are one showing of identical answers, but "
                "their values differ. If it means something else, ignore the column"
            )
            flag = column_flag(IGNORE, row.headers["item"])
            raise row.error("item", cause % {"place": first.place}, flag=flag)

    def _store(
        self, key: tuple[int, int, int], fields: dict[str, Any], *, row: Row, verdict: str
    ) -> None:
        if stored := self._stored.get(key):
            correct_judgment(stored, fields, row=row, column=verdict, tally=self._tally)
        else:
            fields["answer"], fields["assessor"], fields["criterion"] = key
            if NUMBER in row.headers:
                fields["wording"] = self._wordings.find(row, criterion=key[2])
            self._new.append(fields)


def _fields(row: Row, criterion: Criterion, cell: Row) -> dict[str, Any] | None:
    value = read_value(cell, criterion)
    fields = judgment_fields(row, column=cell.headers["value"], has_verdict=value is not None)
    if fields is None:
        return None
    fields["value"] = value
    if "item" in row.headers:
        fields["item"] = row.name("item")
    if "position" in row.headers:
        fields["position"] = row.integer("position", 0, 2**31 - 1)
    if "sitting" in row.headers:
        fields["sitting"] = row.integer("sitting", 1, 10**6)
    return fields
