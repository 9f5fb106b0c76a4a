"""Loading judges' ratings, in any layout that the assessors' can have."""

import re
from collections.abc import Collection
from typing import Any

from django.utils.translation import gettext as _

from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.columns import IGNORE, OTHER, column_flags, is_column, squeezed
from evaluation.loading.headers import RATINGS, REASON
from evaluation.loading.layouts.criterion_columns import Criteria
from evaluation.loading.layouts.rating_columns import spread_ratings
from evaluation.loading.loaders.judges.own_scales import JudgeScales
from evaluation.loading.loaders.judges.value_writer import ValueWriter, VersionIndex
from evaluation.loading.loaders.judgments.rating_reader import RatingReader
from evaluation.loading.loaders.judgments.rating_writer import Key
from evaluation.loading.names import FoundAnswer
from evaluation.loading.questions import Offer, column_offer
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.updates.stored_rows import judgment_fields
from evaluation.models import Criterion, JudgeRating, Study
from evaluation.text import listed

_REASON = re.compile(f"(?:{REASON})(?P<after>.+)|(?P<before>.+?)(?:{REASON})")


def load_judge_ratings(study: Study, source: SourceFile, summary: Summary) -> None:
    _set_aside_other_columns(study, source)
    spread_ratings(study, source)
    _JudgeRatingReader(study, source, summary).load()


def _set_aside_other_columns(study: Study, source: SourceFile) -> None:
    """Keep what only people's ratings have, such as `seconds`, from being taken for criteria."""
    meant = {squeezed(name) for name in study.criteria.values_list("name", flat=True)}
    for header in list(source.others):
        is_meant = header in source.match.told or squeezed(header) in meant
        if not is_meant and is_column(header, dict.fromkeys(RATINGS, "")):
            source.others.remove(header)
            source.use([header], HeaderUse.IGNORED)


class _JudgeRatingReader(RatingReader):
    def __init__(self, study: Study, source: SourceFile, summary: Summary) -> None:
        super().__init__(study, source, summary)
        self._versions = VersionIndex(study, source, summary)
        cells = self.criteria.different_cells(source)
        if new := [c for c in cells if c.name in summary.created.get("criteria", ())]:
            _admit(study, source, self.criteria, new, rated=cells)
        self._scales = JudgeScales(source, self.criteria, self._versions, summary, new=new)
        self._writer = ValueWriter(
            JudgeRating,
            study,
            summary.tally("judge_ratings"),
            key_fields=("answer", "version", "criterion", "part"),
            verdict=("value", "data"),
        )
        self._reasons = _reason_headers(source, self.criteria)

    def rater(self, row: Row) -> int:
        return self._versions.find(row).pk

    def fields(self, row: Row, criterion: Criterion, cell: Row) -> dict[str, Any] | None:
        value = self._scales.read(cell, criterion, self._versions.find(row).judge_id)
        column = cell.headers["value"]
        if judgment_fields(row, column=column, has_verdict=value is not None) is None:
            return None
        fields = JudgeRating.columns(value)
        if header := self._reasons.get(column) or row.headers.get("reason"):
            fields["reason"] = row.under(header).text(header)
        return fields

    def add(
        self, key: Key, fields: dict[str, Any], *, row: Row, answer: FoundAnswer, column: str
    ) -> None:
        self._writer.add(key, fields, row=row, column=column)

    def finish(self) -> None:
        self._versions.warn(added=self._writer.finish())


def _reason_headers(source: SourceFile, criteria: Criteria) -> dict[str, str]:
    """By a criterion's header, the header of its own reasons, such as fluency_reason."""
    rated, found = {squeezed(header): header for header in criteria.by_header}, {}
    for header in source.others:
        parts = _REASON.fullmatch(squeezed(header))
        name = parts and (parts["after"] or parts["before"])
        if name and name in rated and header not in criteria.by_header:
            found[rated[name]] = header
    source.use(found.values(), HeaderUse.REASON)
    return found


def _admit(
    study: Study,
    source: SourceFile,
    criteria: Criteria,
    new: list[Criterion],
    *,
    rated: Collection[Criterion],
) -> None:
    """Leave new criteria for people's first file to set. Ask before they are anybody's work."""
    if not study.assessors.exists():
        if not any(criterion.is_default for criterion in rated):
            study.drop_unused_defaults(criterion=True, setup=False)
    elif unasked := [c for c in new if not _is_told(source, criteria, c)]:
        _ask(source, criteria, unasked, list(study.criteria.exclude(pk__in=[c.pk for c in new])))
    for criterion in new:
        criterion.is_default = True
        criterion.save()


def _is_told(source: SourceFile, criteria: Criteria, criterion: Criterion) -> bool:
    return any(c == criterion and h in source.match.told for h, c in criteria.by_header.items())


def _ask(
    source: SourceFile, criteria: Criteria, new: list[Criterion], known: list[Criterion]
) -> None:
    words = {"new": listed([c.name for c in new]), "known": listed([c.name for c in known])}
    cause = _(
        "the study has no criterion %(new)s, and its assessors would be asked a new one too. It "
        "has %(known)s. Write the one that is meant, or add the new one in the study’s settings"
    )
    offers: list[Offer] = []
    flags = []
    if headers := [header for header, criterion in criteria.by_header.items() if criterion in new]:
        if len(criteria.by_header) == len(known) == 1:
            read_as = _("Read it as %s") % known[0].caption
            offers.append(column_offer(read_as, "value", headers))
            flags.append(column_flags("value", headers))
        if len(headers) < len(criteria.by_header):
            offers.append(column_offer(_("Leave it out"), IGNORE, headers))
            flags.append(column_flags(IGNORE, headers))
        offers.append(column_offer(_("Add it, for the assessors too"), OTHER, headers))
        flags.append(f"{column_flags(OTHER, headers)} to add it for the assessors too")
    source.ask(InputError(cause % words, flag=", or ".join(flags)), offers)
    source.check()
