"""Loading ratings: a row for each, or a column for each criterion, assessor or system."""

from typing import Any

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.loading.cells import Row, lacks_rating
from evaluation.loading.columns import ColumnMatch, snake_case
from evaluation.loading.layouts.criterion_columns import read_value
from evaluation.loading.layouts.rating_columns import spread_ratings
from evaluation.loading.loaders.judgments.rating_reader import RatingReader
from evaluation.loading.loaders.judgments.rating_writer import Key, RatingWriter, showing_fields
from evaluation.loading.loaders.judgments.scales import set_scales
from evaluation.loading.names import FoundAnswer
from evaluation.loading.source import SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.unit_finder import text_headers
from evaluation.loading.updates.stored_rows import judgment_fields
from evaluation.models import Criterion, Rating, Study
from evaluation.text import decimal_number, quoted


def required(match: ColumnMatch, rater: str = "assessor") -> list[str]:
    unit = [] if text_headers(match) else ["unit"]
    if not match.others or match.has("value"):
        return [*unit, "system", rater, "value"]
    # The other headers may be criteria, assessors or systems, which `spread_ratings` finds out.
    names_all = match.has("criterion") and match.has("system") and match.has(rater)
    return [*unit, "value"] if names_all else unit


def reserved(study: Study) -> set[str]:
    return {snake_case(criterion.name) for criterion in study.criteria.all()}


def load_ratings(study: Study, source: SourceFile, summary: Summary) -> None:
    spread_ratings(study, source)
    _AssessorRatingReader(study, source, summary).load()


class _AssessorRatingReader(RatingReader):
    def __init__(self, study: Study, source: SourceFile, summary: Summary) -> None:
        super().__init__(study, source, summary)
        cells = self.criteria.different_cells(source)
        unset = list(filter(self.criteria.is_unset, cells))
        self._undecided = set_scales(source, cells, unset, summary)
        warning = _(
            "Warning: %s sounds like a fault, so the report ranks no system on it until the "
            "study’s settings say whether lower or higher is better."
        )
        summary.warnings += [
            warning % quoted(c.caption) for c in cells if type_of(c).lacks_direction
        ]
        self._writer = RatingWriter(study, source, summary, table="ratings")

    def rater(self, row: Row) -> int:
        return self._writer.assessor(self._writer.assessor_name(row))

    def add(
        self, key: Key, fields: dict[str, Any], *, row: Row, answer: FoundAnswer, column: str
    ) -> None:
        if item := fields.get("item"):
            value = fields.get("data", fields["value"])
            self._writer.check_showing(row, answer, key, item=item, value=value)
        self._writer.add(key, fields, row=row, verdict=column)

    def finish(self) -> None:
        self._writer.finish()

    def fields(self, row: Row, criterion: Criterion, cell: Row) -> dict[str, Any] | None:
        if criterion.type == "spans" and (cell.text("value").strip() or row.text("status").strip()):
            cause = _(
                "%s is a criterion of error spans, which load as the table spans. "
                "For a score, name another criterion"
            )
            raise cell.error("value", cause % quoted(criterion.caption))
        is_undecided = self._undecided and criterion in self._undecided
        value = _any_value(cell) if is_undecided else read_value(cell, criterion)
        fields = judgment_fields(row, column=cell.headers["value"], has_verdict=value is not None)
        if fields is None:
            return None
        fields |= Rating.columns(value) if isinstance(value, list) else {"value": value}
        return fields | showing_fields(row)


def _any_value(cell: Row) -> float | None:
    """A stand-in while the load asks for the scale, so that the row's other problems show too."""
    text = cell.text("value").strip()
    return None if not text or lacks_rating(text) else decimal_number(text) or 0
