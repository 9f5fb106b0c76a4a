"""Storing a file's ratings: new ones in bulk, and the others as corrections."""

from typing import Any

from django.utils.translation import gettext as _

from evaluation.db.bulk_insert import insert_fields
from evaluation.loading.cells import Row, cached_by_cell
from evaluation.loading.columns import IGNORE, column_flag
from evaluation.loading.loaders.judgments.wording_numbers import NUMBER, WordingIndex
from evaluation.loading.names import FoundAnswer, NameIndex
from evaluation.loading.row_ids import IdReader
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.updates.stored_rows import correct_judgment
from evaluation.models import Answer, Criterion, Rating, Study, Wording

#: A rating's answer, assessor and criterion, by their ids, and its part.
Key = tuple[int, int, int, str]


class MeasureCheck:
    """Refuses a criterion that has the name of an answer's own measure."""

    def __init__(self, study: Study) -> None:
        choices = Answer.objects.filter(unit__study=study).exclude(outcome="")
        self._choices = set(choices.values_list("id", flat=True))

    def __call__(self, row: Row, answer: FoundAnswer, criterion: Criterion) -> None:
        if answer.id in self._choices and criterion.name == "accuracy":
            cause = _("is a choice, whose own measure is called accuracy. Rename the criterion")
            raise row.error("system", cause)


class RatingWriter:
    def __init__(self, study: Study, source: SourceFile, summary: Summary, *, table: str) -> None:
        self._assessors = NameIndex(study.assessors, "assessors", summary)
        self.assessor_name = cached_by_cell(
            "assessor", IdReader(source, "assessor", self._assessors.known).read
        )
        self.stored: dict[Key, Rating] = {
            (rating.answer_id, rating.assessor_id, rating.criterion_id, rating.part): rating
            for rating in Rating.objects.filter(criterion__study=study)
        }
        self._wordings = WordingIndex(study, Wording.Kind.RATING)
        self._tally = summary.tally(table)
        self._new: list[dict[str, Any]] = []
        self._showings: dict[tuple[object, ...], tuple[object, Row]] = {}

    def assessor(self, name: str) -> int:
        return self._assessors.get(name).pk

    def check_showing(
        self, row: Row, answer: FoundAnswer, key: Key, *, item: str, value: object
    ) -> None:
        """Refuse two values for what an assessor was shown as one answer."""
        shown, first = self._showings.setdefault((answer.unit, *key[1:], item), (value, row))
        if shown != value:
            cause = _(
                "says that this and %(place)s are one showing of identical answers, but "
                "their values differ. If it means something else, ignore the column"
            )
            flag = column_flag(IGNORE, row.headers["item"])
            raise row.error("item", cause % {"place": first.place}, flag=flag)

    def add(self, key: Key, fields: dict[str, Any], *, row: Row, verdict: str) -> None:
        """`fields` need `data` only if the value is a list. `verdict` is the value's column."""
        if stored := self.stored.get(key):
            fields.setdefault("data", None)
            correct_judgment(stored, fields, row=row, column=verdict, tally=self._tally)
        else:
            fields["answer"], fields["assessor"], fields["criterion"], fields["part"] = key
            if NUMBER in row.headers:
                fields["wording"] = self._wordings.find(row, criterion=key[2])
            self._new.append(fields)

    def finish(self) -> None:
        insert_fields(Rating, self._new, origin=Rating.Origin.FILE.value)
        self._tally.added = len(self._new)


def showing_fields(row: Row) -> dict[str, Any]:
    """What the file says of how the answer was shown."""
    fields: dict[str, Any] = {}
    if "item" in row.headers:
        fields["item"] = row.name("item")
    if "position" in row.headers:
        fields["position"] = row.integer("position", 0, 2**31 - 1)
    if "sitting" in row.headers:
        fields["sitting"] = row.integer("sitting", 1, 10**6)
    return fields
