"""Going through a file of ratings, whether assessors gave them or judges."""

from abc import ABC, abstractmethod
from typing import Any

from django.utils.translation import gettext as _

from evaluation.loading.cells import ErrorCollector, Row
from evaluation.loading.layouts.criterion_columns import Criteria
from evaluation.loading.loaders.judgments.rating_writer import Key, MeasureCheck
from evaluation.loading.loaders.judgments.rubric_parts import PartIndex
from evaluation.loading.names import AnswerIndex, FoundAnswer
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.models import Criterion, Study


class RatingReader(ABC):
    def __init__(self, study: Study, source: SourceFile, summary: Summary) -> None:
        self.source, self.summary = source, summary
        self._answers, self._parts = AnswerIndex(study, source), PartIndex(study)
        self.criteria, self._check_measure = Criteria(study, source, summary), MeasureCheck(study)
        self._blanks: list[int] = []

    @abstractmethod
    def rater(self, row: Row) -> int:
        """The id of the row's assessor, or of its judge's version."""

    @abstractmethod
    def fields(self, row: Row, criterion: Criterion, cell: Row) -> dict[str, Any] | None:
        """What to store of one value, or None if the cell holds no rating."""

    @abstractmethod
    def add(
        self, key: Key, fields: dict[str, Any], *, row: Row, answer: FoundAnswer, column: str
    ) -> None:
        """Take a rating that has passed its checks. `column` is its value's header."""

    @abstractmethod
    def finish(self) -> None:
        """Store what was taken."""

    def load(self) -> None:
        self.source.each(self._read)
        self.finish()
        if self._blanks:
            first = self.source.sheet.place(self._blanks[0])
            self.summary.notes.append(
                _("Empty values, taken as not yet rated: %(count)s, the first in %(place)s")
                % {
                    "count": f"{len(self._blanks):,}",
                    "place": first,
                }
            )

    def _read(self, row: Row) -> None:
        with ErrorCollector() as check:
            answer, rater = check(self._answers.find, row), check(self.rater, row)
            cells = check(self.criteria.cells, row) or []
            values = [check(self.fields, row, criterion, cell) for criterion, cell in cells]
        for (criterion, cell), fields in zip(cells, values, strict=True):
            self._check_measure(row, answer, criterion)
            if fields is None:
                self._blanks.append(row.at)
                continue
            key = (answer.id, rater, criterion.pk, self._parts.find(row, answer.unit, criterion))
            if earlier := self.source.earlier_judgment(key[1:], answer.id, row):
                cause = _("rated this answer in %(place)s too")
                if criterion.multiple:
                    cause += ". " + _("Give all its labels in one cell, with | between them")
                raise row.error(self.source.rater, cause % {"place": earlier})
            self.add(key, fields, row=row, answer=answer, column=cell.headers["value"])
