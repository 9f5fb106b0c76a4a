"""Loading each unit's rubric: a row for each item."""

from collections import defaultdict
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from evaluation.criteria.base import is_none
from evaluation.db.bulk_insert import insert_rows
from evaluation.db.prepared import Prepared
from evaluation.errors import InputError
from evaluation.loading.cells import ErrorCollector, Row
from evaluation.loading.headers import RUBRIC_ITEM
from evaluation.loading.loaders.own_criteria import OwnCriteria
from evaluation.loading.names import UnitIndex
from evaluation.loading.row_ids import IdReader
from evaluation.loading.source import HeaderUse, SourceFile
from evaluation.loading.summary import Summary
from evaluation.loading.updates.stored_rows import update_row
from evaluation.models import Criterion, Rating, RubricItem, Study, Unit
from evaluation.text import decimal_number, listed, quoted


class FileItem(NamedTuple):
    #: Empty if the file gives none.
    key: str
    text: str
    points: float
    row: Row


def load_rubrics(study: Study, source: SourceFile, summary: Summary) -> None:
    source.use(source.others, HeaderUse.IGNORED)
    units, writer = UnitIndex(study, source), RubricWriter(study, source, summary)
    ids = IdReader(source, RUBRIC_ITEM, writer.known_keys())
    rubrics: dict[tuple[Unit, Criterion], list[FileItem]] = defaultdict(list)

    def read(row: Row) -> None:
        with ErrorCollector() as check:
            unit, criterion = check(units.find, row), check(writer.criteria.find, row)
            item = check(read_item, row, ids.read(row) if row.name(RUBRIC_ITEM) else "")
        rubrics[unit, criterion].append(item)

    source.each(read)
    for (unit, criterion), items in rubrics.items():
        writer.add(unit, criterion, items)
    writer.finish()


def read_item(row: Row, key: str) -> FileItem:
    if is_none(key) or set(key) & set("|;="):
        cause = _("%s can’t be an item’s id, since expected ratings couldn’t name it")
        raise row.error(RUBRIC_ITEM, cause % quoted(key))
    if not (text := row.text("text")).strip():
        raise row.error("text", _("is empty"))
    if (points := decimal_number(cell := row.text("points").strip())) is None:
        cause = _("%(text)s is not a number") % {"text": quoted(cell)} if cell else _("is empty")
        raise row.error("points", cause)
    return FileItem(key, text, points, row)


@Prepared
def _is_rated(unit: int, criterion: int, key: str) -> QuerySet[Rating, str]:
    ratings = Rating.objects.filter(answer__unit=unit, criterion=criterion, part=key)
    return ratings.values_list("part", flat=True)[:1]


class RubricWriter:
    """Stores whole rubrics. Items with ids join a stored rubric, and those without replace it."""

    def __init__(self, study: Study, source: SourceFile, summary: Summary) -> None:
        self._source, self._summary, self._tally = source, summary, summary.tally("rubrics")
        self.criteria = OwnCriteria(study, summary, type="rubric", usual_name="rubric")
        self._stored: dict[tuple[int, int], dict[str, RubricItem]] = defaultdict(dict)
        for item in RubricItem.objects.filter(criterion__study=study):
            self._stored[item.unit_id, item.criterion_id][item.key] = item
        self._new: list[tuple[object, ...]] = []
        self._removed = 0
        self._grown: list[str] = []

    def known_keys(self) -> set[str]:
        return {key for rubric in self._stored.values() for key in rubric}

    def add(self, unit: Unit, criterion: Criterion, items: list[FileItem]) -> None:
        """Take all that the file has of one rubric. `finish` raises its problems."""
        try:
            self._add(unit, criterion, items)
        except InputError as error:
            self._source.report(error, items[0].row.at)

    def _add(self, unit: Unit, criterion: Criterion, items: list[FileItem]) -> None:
        stored, given = self._stored[unit.pk, criterion.pk], _by_key(items)
        dropped = [] if any(item.key for item in items) else [k for k in stored if k not in given]
        for key, old in stored.items():
            is_lost = key in dropped or (key in given and not _reads_as(given[key], old))
            if is_lost and _is_rated(unit.pk, criterion.pk, key):
                raise _rated_item_error(unit, old, given.get(key), items[-1].row)
        kept = [item.points for key, item in stored.items() if key not in (*given, *dropped)]
        _check_rubric(unit, [*kept, *(item.points for item in items)], items[0].row)
        for key, item in given.items():
            if key not in stored:
                self._new.append((unit.pk, criterion.pk, key, item.text, item.points))
                continue
            text = stored[key].text if _reads_as(item, stored[key]) else item.text
            fields = {"text": text, "points": item.points}
            update_row(stored[key], fields, row=item.row, tally=self._tally)
        for key in dropped:
            stored[key].delete()
        self._removed += len(dropped)
        if given.keys() - stored.keys() and any(
            _is_rated(unit.pk, criterion.pk, k) for k in stored
        ):
            self._grown.append(unit.key)

    def finish(self) -> None:
        self._source.check()
        insert_rows(RubricItem, ["unit", "criterion", "key", "text", "points"], self._new)
        self._tally.added = len(self._new)
        if self._removed:
            warning = _(
                "Warning: a rubric without ids replaces the stored one. Items that were removed: %s"
            )
            self._summary.warnings.append(warning % f"{self._removed:,}")
        if self._grown:
            warning = _(
                "Warning: these units’ rubrics have new items, which the ratings so far lack: %s"
            )
            self._summary.warnings.append(warning % listed(self._grown))


def _by_key(items: list[FileItem]) -> dict[str, FileItem]:
    found: dict[str, FileItem] = {}
    for number, item in enumerate(items, start=1):
        key = item.key or str(number)
        if (first := found.setdefault(key, item)) is not item:
            cause = _("%(id)s is also the id of %(place)s")
            raise item.row.error(RUBRIC_ITEM, cause % {"id": quoted(key), "place": first.row.place})
    return found


def _reads_as(item: FileItem, stored: RubricItem) -> bool:
    return item.text.split() == stored.text.split()


def _check_rubric(unit: Unit, points: list[float], row: Row) -> None:
    words = {"unit": quoted(unit.key), "count": len(points), "most": RubricItem.MOST_FOR_A_UNIT}
    if len(points) > RubricItem.MOST_FOR_A_UNIT:
        cause = _("the rubric of unit %(unit)s would have %(count)s items. The most is %(most)s")
        raise row.error(None, cause % words)
    if max(points) <= 0:
        cause = _("the rubric of unit %(unit)s needs an item with positive points, to be scored by")
        raise row.error("points", cause % words)


def _rated_item_error(
    unit: Unit, stored: RubricItem, item: FileItem | None, last: Row
) -> InputError:
    words = {"id": quoted(stored.key), "unit": quoted(unit.key), "text": quoted(stored.text)}
    if item is None:
        cause = _(
            "item %(id)s of unit %(unit)s has ratings, but this rubric would replace the stored "
            "one without it. Put %(text)s back, or give the items ids"
        )
        return last.error(None, cause % words)
    cause = _(
        "item %(id)s of unit %(unit)s was rated as %(text)s, so its text can’t change. Give a new "
        "item an id of its own. Without ids, keep the items in their order, and add new ones last"
    )
    return item.row.error("text", cause % words)
