"""Storing a file's ratings: new ones in bulk, and the others as corrections."""

from collections import defaultdict
from datetime import datetime
from functools import cache, lru_cache
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evaluation.db.bulk_insert import ROWS_AT_ONCE, insert_fields
from evaluation.db.prepared import Prepared
from evaluation.db.rehearsal import so_far
from evaluation.loading.cells import Row, cached_by_cell
from evaluation.loading.columns import IGNORE, column_flag
from evaluation.loading.loaders.judgments.wording_numbers import NUMBER, WordingIndex
from evaluation.loading.names import FoundAnswer, NameIndex
from evaluation.loading.row_ids import IdReader
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.updates.stored_rows import correct_judgment, stored_judgments
from evaluation.models import Answer, Criterion, Rating, Study, Wording

#: A rating's answer, assessor and criterion, by their ids, and its part.
Key = tuple[int, int, int, str]


class _Stored(NamedTuple):
    """What a file is compared with, in far less memory than a model."""

    data: object
    value: float | None
    status: str
    comment: str
    given_at: datetime | None
    seconds: float | None
    item: str
    position: int | None
    sitting: int | None
    inherited: bool


@Prepared
def _rating(answer: int, assessor: int, criterion: int, part: str) -> QuerySet[Rating]:
    return Rating.objects.filter(answer=answer, assessor=assessor, criterion=criterion, part=part)


class MeasureCheck:
    """Refuses a criterion that has the name of an answer's own measure."""

    def __init__(self, study: Study) -> None:
        choices = so_far(Answer.objects.filter(unit__study=study)).exclude(outcome="")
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
        self._stored = cache(_stored_ratings)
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
        answer, assessor, criterion, part = key
        if stored := self._stored(assessor).get((criterion, part), {}).get(answer):
            self._correct(key, stored, {"data": None} | fields, row=row, verdict=verdict)
            return
        fields["answer"], fields["assessor"], fields["criterion"], fields["part"] = key
        if NUMBER in row.headers:
            fields["wording"] = self._wordings.find(row, criterion=criterion)
        self._new.append(fields)
        if len(self._new) == ROWS_AT_ONCE:
            self.finish()

    def finish(self) -> None:
        """Write the new ratings that are still waiting."""
        insert_fields(Rating, self._new, origin=Rating.Origin.FILE.value)
        self._tally.added += len(self._new)
        self._new.clear()

    def _correct(
        self, key: Key, stored: _Stored, fields: dict[str, Any], *, row: Row, verdict: str
    ) -> None:
        if stored.inherited or any(getattr(stored, name) != new for name, new in fields.items()):
            rating = _rating(*key)[0]
            correct_judgment(rating, fields, row=row, column=verdict, tally=self._tally)
        else:
            self._tally.unchanged += 1


def _stored_ratings(assessor: int) -> dict[tuple[int, str], dict[int, _Stored]]:
    """By criterion and part, and then by answer."""
    found: dict[tuple[int, str], dict[int, _Stored]] = defaultdict(dict)
    shared = lru_cache(1000)(_Stored)
    rows = Rating.objects.filter(assessor=assessor)
    values = rows.values_list("criterion", "part", "answer", *_Stored._fields)
    for criterion, part, answer, data, *rest in stored_judgments(values):
        found[criterion, part][answer] = (shared if data is None else _Stored)(data, *rest)
    return found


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
