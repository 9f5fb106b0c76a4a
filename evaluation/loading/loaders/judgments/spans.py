"""Loading error spans. The rows of one assessor and one answer are one rating."""

from collections import Counter
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from evaluation.criteria.base import folded, is_none
from evaluation.criteria.labels import by_spelling, check_choices
from evaluation.criteria.spans import MOST_SPANS, Span, Spans, in_order, moved
from evaluation.loading.cells import ErrorCollector, Row, is_missing
from evaluation.loading.columns import IGNORE, ColumnMatch, column_flag, squeezed
from evaluation.loading.loaders.judgments.rating_writer import (
    Key,
    MeasureCheck,
    RatingWriter,
    showing_fields,
)
from evaluation.loading.loaders.judgments.span_places import PlaceReader
from evaluation.loading.loaders.judgments.unlisted_answers import UnlistedAnswers
from evaluation.loading.loaders.judgments.wording_numbers import MOST_WORDINGS, NUMBER
from evaluation.loading.loaders.own_criteria import OwnCriteria
from evaluation.loading.names import AnswerIndex, FoundAnswer
from evaluation.loading.questions import CLEAN
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.unit_finder import text_headers
from evaluation.loading.updates.stored_rows import stored_judgments
from evaluation.models import Criterion, Rating, Study
from evaluation.text import listed, quoted

_NO_ERROR = ("noerror", "noerrors", "오류없음")
#: How alike two labels are, from 0 to 1, if one may be a slip for the other.
_ALIKE = 0.85
_STATUSES = Rating.Status.values
_RATED = Rating.Status.RATED.value


def required(match: ColumnMatch) -> list[str]:
    unit = [] if text_headers(match) else ["unit"]
    return [*unit, "system", "assessor", "start", "end", "severity"]


def load_spans(study: Study, source: SourceFile, summary: Summary) -> None:
    source.use(source.others, HeaderUse.IGNORED)
    reader = _SpanReader(study, source, summary)
    source.each(reader.read)
    source.each(reader.store)
    reader.settle_unlisted(study)
    reader.finish()


@dataclass
class _Marking:
    """What the rows of one rating have said."""

    key: Key
    answer: FoundAnswer
    first: Row
    spans: list[Span] = field(default_factory=list)
    #: By column: what holds for the whole rating, and the first row that says so.
    said: dict[str, tuple[Any, Row]] = field(default_factory=dict)


class _SpanReader:
    def __init__(self, study: Study, source: SourceFile, summary: Summary) -> None:
        self._source, self._summary = source, summary
        self._answers, self._places = AnswerIndex(study, source), PlaceReader(study)
        self._criteria = OwnCriteria(study, summary, type="spans", usual_name="errors")
        self._writer = RatingWriter(study, source, summary, table="spans")
        self._check_measure = MeasureCheck(study)
        stored = Rating.objects.filter(criterion__study=study, criterion__type="spans")
        rows = stored_judgments(
            stored.values_list("answer", "assessor", "criterion", "part", "data")
        )
        self._stored: dict[Key, list[Span]] = {row[:4]: row[4] or [] for row in rows}
        self._markings: dict[Key, _Marking] = {}
        self._new_labels: dict[Criterion, list[str]] = {}
        self._by_first_row: dict[int, _Marking] = {}
        self._with_repeats: list[Row] = []

    def read(self, row: Row) -> None:
        with ErrorCollector() as check:
            answer, name = check(self._answers.find, row), check(self._writer.assessor_name, row)
            criterion, said = check(self._criteria.find, row), check(_of_the_rating, row)
        self._check_measure(row, answer, criterion)
        span = self._span(row, answer, criterion)
        if span and said.get("status", _RATED) != _RATED:
            raise row.error("severity", _("must be empty where the status is cannot_judge"))
        if not span and row.text("comment"):
            # With no error to be about, it is about the answer.
            comments = dict.fromkeys(
                filter(None, (said.get("rating_comment"), row.text("comment")))
            )
            said["rating_comment"] = "\n".join(comments)
        key = (answer.id, self._writer.assessor(name), criterion.pk, "")
        if not (marking := self._markings.get(key)):
            marking = self._markings[key] = self._by_first_row[row.at] = _Marking(key, answer, row)
        elif bool(span) != bool(marking.spans):
            cause = (
                _("marks an error, but %(place)s has this assessor find none in this answer")
                if span
                else _("gives no error, but in %(place)s this assessor marks one in this answer")
            )
            raise row.error("severity", cause % {"place": marking.first.place})
        marking.spans += [span] if span else []
        if span and len(marking.spans) == MOST_SPANS + 1:
            raise row.error(
                None, _("an assessor can mark at most %s errors in an answer") % MOST_SPANS
            )
        _note(marking, said, row)

    def _span(self, row: Row, answer: FoundAnswer, criterion: Criterion) -> Span | None:
        """The row's error, or None if it says that there is none."""
        with ErrorCollector() as check:
            start, end = check(self._places.read, row, answer.id) or (None, None)
            severity, label = check(_severity, row, criterion), check(row.name, "label")
        known = by_spelling(tuple(criterion.choices)).get(folded(label))
        if not severity:
            if start is None and _says_no_error(label):
                return None
            cause = _(
                "gives no severity, which says that no error was found, but the row has a place or "
                "a label. Give one of %(words)s, or empty those cells"
            )
            raise row.error("severity", cause % {"words": listed(Spans(criterion).severities)})
        if not known and is_missing(label):
            label = ""
        if label and not known:
            self._add_label(row, label, criterion)
        span = Span(start=start, end=end, label=known or label, severity=severity)
        if comment := row.text("comment"):
            span["comment"] = comment
        return span

    def _add_label(self, row: Row, label: str, criterion: Criterion) -> None:
        if squeezed(label) in _NO_ERROR:
            raise row.error("label", _("says that there is no error, but the row has a severity"))
        try:
            check_choices([*criterion.choices, label])
        except ValidationError as error:
            cause = _("%(label)s can’t be added to %(name)s: %(reason)s")
            words = {"label": quoted(label), "name": quoted(criterion.caption)}
            raise row.error("label", cause % {**words, "reason": error.messages[0]}) from None
        criterion.choices.append(label)
        self._new_labels.setdefault(criterion, []).append(label)
        special = [rule["label"] for rule in criterion.exceptions]
        if folded(label) not in map(folded, special):
            warning = _(
                "Warning: the new label %(label)s is not %(other)s, so it costs the usual penalty "
                "and not that exception’s."
            )
            self._summary.warnings += [
                warning % {"label": quoted(label), "other": quoted(other)}
                for other in dict.fromkeys(special)
                if _are_alike(label, other)
            ]

    def store(self, row: Row) -> None:
        """Store the rating whose first row this is."""
        if not (marking := self._by_first_row.get(row.at)):
            return
        said = {column: value for column, (value, _row) in marking.said.items()}
        fields = {
            name: said.get(name, unsaid) for name, unsaid in _UNSAID.items() if name in row.headers
        }
        if "rating_comment" in row.headers or "rating_comment" in said:
            fields["comment"] = said.get("rating_comment", "")
        spans = in_order(sorted(marking.spans, key=lambda span: span.get("comment", "")))
        stored = self._stored.get(marking.key)
        if stored is None or len(stored) != len(spans):
            self._check_repeats(row, spans)
        if "comment" not in row.headers and stored and _bare(stored) == spans:
            spans = stored
        status = said.get("status", _RATED)
        fields = Rating.columns(spans if status == _RATED else None) | {"status": status} | fields
        if item := fields.get("item"):
            text = self._places.text(marking.answer.id)
            shown = (status, _bare(moved(spans, text=text, to=text.strip())))
            self._writer.check_showing(row, marking.answer, marking.key, item=item, value=shown)
        with_wording = marking.said[NUMBER][1] if NUMBER in said else row
        self._writer.add(marking.key, fields, row=with_wording, verdict="severity")

    def _check_repeats(self, first: Row, spans: list[Span]) -> None:
        """Two omissions can be alike. A whole rating twice, places and all, is a copy."""
        counts = Counter(tuple(span.items()) for span in spans).values()
        if len(counts) == len(spans):
            return
        is_copy = min(counts) > 1 and spans[0]["start"] is not None
        if is_copy and not (self._source.in_bundle or self._source.is_imported):
            cause = _(
                "each error of this assessor in this answer is in the file more than once, as when "
                "two exports are joined. Remove the copies, or give errors that are distinct "
                "different comments"
            )
            raise first.error(None, cause)
        self._with_repeats.append(first)

    def settle_unlisted(self, study: Study) -> None:
        """Ask about the answers with no row, if the file may be a list of errors alone."""
        source, markings = self._source, self._markings
        # Exports have a status, and a row for every rating.
        is_whole = source.has("status") or not all(m.spans for m in markings.values())
        are_clean = source.unlisted == CLEAN
        if not are_clean and (is_whole or source.unlisted):
            return
        unlisted = UnlistedAnswers(study, markings, self._stored)
        if are_clean:
            first = source.rows[0].under("")
            for key in unlisted.keys:
                fields = Rating.columns([]) | {"status": _RATED}
                self._writer.add(key, fields, row=first, verdict="severity")
            note = _("Ratings with no row, stored as finding no error: %s")
            self._summary.notes.append(note % f"{len(unlisted.keys):,}")
        else:
            unlisted.ask(source)
        self._summary.warnings += unlisted.warnings(are_filled=are_clean)

    def finish(self) -> None:
        if repeats := self._with_repeats:
            warning = _(
                "Warning: a row that repeats another counts as a further error. Ratings with such "
                "rows: %(count)s, the first in %(place)s."
            )
            words = {"count": f"{len(repeats):,}", "place": repeats[0].place}
            self._summary.warnings.append(warning % words)
        for criterion, labels in self._new_labels.items():
            criterion.save()
            note = _("New labels of %(name)s: %(labels)s")
            self._summary.notes.append(
                note % {"name": quoted(criterion.caption), "labels": listed(labels)}
            )
        self._writer.finish()
        errors = sum(len(marking.spans) for marking in self._markings.values())
        note = _("An assessor’s rows on one answer count as one rating. Errors in the file: %s")
        self._summary.notes.append(note % f"{errors:,}")
        self._summary.warnings += self._places.warnings()


#: What a rating gets where its rows leave a column empty.
_UNSAID: dict[str, Any] = {"item": ""} | dict.fromkeys(
    ("position", "sitting", "given_at", "seconds")
)


def _of_the_rating(row: Row) -> dict[str, Any]:
    """The row's filled cells that are about its whole rating."""
    cells = showing_fields(row) | {
        "status": row.word("status", _STATUSES),
        "rating_comment": row.text("rating_comment"),
        "given_at": row.timestamp("given_at"),
        "seconds": row.number("seconds"),
        NUMBER: row.integer(NUMBER, 1, MOST_WORDINGS),
    }
    return {column: value for column, value in cells.items() if value not in (None, "")}


def _note(marking: _Marking, said: dict[str, Any], row: Row) -> None:
    for column, value in said.items():
        earlier, first = marking.said.setdefault(column, (value, row))
        if earlier != value:
            header = row.headers.get(column) or row.headers["comment"]
            cause = _(
                "differs from %(place)s, but it holds for all that this assessor marked in this "
                "answer. If it means something else, ignore the column"
            )
            flag = column_flag(IGNORE, header)
            raise row.error(header, cause % {"place": first.place}, flag=flag)


def _severity(row: Row, criterion: Criterion) -> str:
    text = row.text("severity").strip()
    if severity := Spans(criterion).severity_spellings.get(folded(text)):
        return severity
    if _says_no_error(text):
        return ""
    cause = _(
        "%(text)s is not one of %(words)s. For another severity, first give it a penalty in the "
        "study’s settings, in a criterion of error spans"
    )
    words = {"text": quoted(text), "words": listed(Spans(criterion).severities)}
    raise row.error("severity", cause % words)


def _are_alike(label: str, other: str) -> bool:
    """Whether they differ by a slip, or by a group such as Fluency/ that only one has."""
    one, two = (squeezed(label), squeezed(other))
    is_part = one == squeezed(other.rpartition("/")[2]) or two == squeezed(label.rpartition("/")[2])
    return is_part or SequenceMatcher(None, one, two).ratio() >= _ALIKE


def _says_no_error(text: str) -> bool:
    return not text or squeezed(text) in _NO_ERROR or is_none(text) or is_missing(text)


def _bare(spans: list[Span]) -> list[dict[str, object]]:
    return [{key: part for key, part in span.items() if key != "comment"} for span in spans]
