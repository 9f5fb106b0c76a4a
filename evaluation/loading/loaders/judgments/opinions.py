"""Loading a survey's opinions: a row for each, or a column for each question."""

import re
from collections.abc import Sequence
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from evaluation.db.bulk_insert import insert_rows
from evaluation.loading.cells import ErrorCollector, Row, cached_by_cell
from evaluation.loading.columns import ColumnMatch, label_keys, squeezed
from evaluation.loading.labels import UNDERSTANDING
from evaluation.loading.loaders.judgments.wording_numbers import NUMBER, WordingIndex
from evaluation.loading.names import NameIndex, UnitIndex
from evaluation.loading.row_ids import IdReader
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.updates.stored_rows import correct_judgment, stored_judgments
from evaluation.models import Opinion, Study, Unit, Wording
from evaluation.models.survey import POINTS
from evaluation.text import quoted

_WORDS = (
    ("stronglydisagree", "전혀동의하지않는다", "매우동의하지않는다", "전혀그렇지않다"),
    ("disagree", "동의하지않는다", "그렇지않다"),
    ("neutral", "neitheragreenordisagree", "보통", "보통이다", "중립"),
    ("agree", "동의한다", "그렇다"),
    ("stronglyagree", "매우동의한다", "매우그렇다"),
)
_NUMBERED = re.compile(r"([1-5])(\D+)")
_POINT_OF = {word: point for point, words in zip(POINTS, _WORDS, strict=True) for word in words}


def _value(row: Row) -> int | None:
    word = squeezed(row.text("value"))
    if (both := _NUMBERED.fullmatch(word)) and _POINT_OF.get(both[2]) == int(both[1]):
        return int(both[1])
    return _POINT_OF.get(word) or row.integer("value", 1, POINTS[-1])


def _understood(row: Row) -> int | None:
    word = squeezed(row.text("understood"))
    said = (n for n, words in enumerate(UNDERSTANDING, start=1) if word in label_keys((words,)))
    return next(said, None) or row.integer("understood", 1, Opinion.UNDERSTANDING[-1])


def load_opinions(study: Study, source: SourceFile, summary: Summary) -> None:
    source.use(source.others, HeaderUse.IGNORED)
    reader = _OpinionReader(study, source, summary)
    if source.has("unit"):
        source.each(reader.read)
    else:
        keys = set(study.units.values_list("key", flat=True))
        if not (questions := [header for header in source.others if header.strip() in keys]):
            source.require("unit", "value")
        source.use(questions, HeaderUse.QUESTION)
        source.each(partial(reader.read_across, questions))
    reader.finish()


def required(match: ColumnMatch) -> list[str]:
    is_wide = match.others and not match.has("unit", "value")
    return ["assessor"] if is_wide else ["unit", "assessor", "value"]


class _OpinionReader:
    def __init__(self, study: Study, source: SourceFile, summary: Summary) -> None:
        self._source, self._summary, self._tally = source, summary, summary.tally("opinions")
        units, people = UnitIndex(study, source), NameIndex(study.assessors, "assessors", summary)
        names = IdReader(source, "assessor", people.known)
        readers: dict[str, Any] = {
            "unit": cached_by_cell("unit", lambda row: _question(units.find(row), row)),
            "assessor": cached_by_cell("assessor", lambda row: people.get(names.read(row)).pk),
            "value": cached_by_cell("value", _value),
            "understood": cached_by_cell("understood", _understood),
            "given_at": partial(Row.timestamp, column="given_at"),
            "seconds": partial(Row.number, column="seconds"),
        }
        self._readers = {
            name: read
            for name, read in readers.items()
            if source.has(name) or name in ("unit", "value")
        }
        if source.has(NUMBER):
            wordings = WordingIndex(study, Wording.Kind.OPINION)
            self._readers["wording"] = cached_by_cell(NUMBER, wordings.find)
        stored = Opinion.objects.filter(unit__study=study).values_list(*self._readers)
        self._stored = {values[:2]: values for values in stored_judgments(stored)}
        self._new: list[tuple[Any, ...]] = []
        self._blanks: list[int] = []

    def read(self, row: Row) -> None:
        with ErrorCollector() as check:
            values = tuple([check(read, row) for read in self._readers.values()])
        key = values[:2]
        if values[2] is None:
            self._blanks.append(row.at)
        elif earlier := self._source.earlier_judgment(key[1], key[0], row):
            cause = _("gave an opinion on this unit in %(place)s too")
            raise row.error("assessor", cause % {"place": earlier})
        elif key not in self._stored:
            self._new.append(values)
        elif self._stored[key] == values:
            self._tally.unchanged += 1
        else:
            stored = Opinion.objects.get(unit=key[0], assessor=key[1])
            fields = dict(list(zip(self._readers, values, strict=True))[2:])
            fields.pop("wording", None)
            correct_judgment(stored, fields, row=row, column="value", tally=self._tally)

    def read_across(self, questions: Sequence[str], row: Row) -> None:
        """Read a row with a column for each question, as survey tools write it."""
        with ErrorCollector() as check:
            for header in questions:
                if row.cells.get(header, "").strip():
                    # No header is empty, so that name is free for the unit's cell.
                    headers = {**row.headers, "unit": "", "value": header}
                    cells = {h: row.cells.get(h, "") for h in headers.values()} | {"": header}
                    check(self.read, row._replace(cells=cells, headers=headers))

    def finish(self) -> None:
        # In the order of the index, which is far quicker to fill than at random.
        self._new.sort(key=lambda values: values[0])
        insert_rows(Opinion, list(self._readers), self._new, origin=Opinion.Origin.FILE.value)
        self._tally.added = len(self._new)
        if self._blanks:
            first = self._source.sheet.place(self._blanks[0])
            self._summary.notes.append(
                _("Empty values, taken as not answered: %(count)s, the first in %(place)s")
                % {
                    "count": f"{len(self._blanks):,}",
                    "place": first,
                }
            )


def _question(unit: Unit, row: Row) -> int:
    if unit.role in Unit.UNRELEASED:
        cause = _("unit %(unit)s has not passed its review")
        raise row.error("unit", cause % {"unit": quoted(unit.key)})
    if unit.role == Unit.Role.TEST and unit.correct is not None:
        cause = _("unit %(unit)s has a correct option, so it is no survey question")
        raise row.error("unit", cause % {"unit": quoted(unit.key)})
    return unit.pk
