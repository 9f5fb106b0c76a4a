"""Updating a stored row from a file's, and counting what changed."""

from collections.abc import Iterator, Mapping
from copy import copy
from itertools import chain, islice
from typing import Any, TypeVar, cast

from django.db.models import Model, QuerySet
from django.utils.translation import gettext as _

from evaluation.criteria import written
from evaluation.criteria.spans import data_for
from evaluation.db.rehearsal import unchecked
from evaluation.loading.cells import Row, says_cannot_judge
from evaluation.loading.summary import Tally
from evaluation.models.judgments import Judgment, Rating

T = TypeVar("T")

_STATUSES = Judgment.Status.values
_INHERITED = ("inherited", "item", "position", "sitting", "comment", "given_at", "seconds")


def _changes(stored: Model, fields: Mapping[str, object]) -> dict[str, object]:
    return {name: value for name, value in fields.items() if getattr(stored, name) != value}


def assign(target: Model, fields: Mapping[str, object]) -> set[str]:
    """Set the fields, without saving, and return the names of those that changed."""
    changes = _changes(target, fields)
    for name, value in changes.items():
        setattr(target, name, value)
    return set(changes)


def update_row(stored: Model, fields: Mapping[str, object], *, row: Row, tally: Tally) -> set[str]:
    if changes := _changes(stored, fields):
        tally.count_change(row.place, _shown(stored, changes))
        assign(stored, changes)
        stored.clean()
        stored.save()
    else:
        tally.unchanged += 1
    return set(changes)


def stored_judgments(rows: QuerySet[Any, T]) -> Iterator[T]:
    """The judgments to compare a file's with, while people go on judging.

    A file never changes one from the desk, and no two can be stored in one place.
    """
    yield from rows.exclude(origin=Judgment.Origin.DESK).iterator()
    from_desk = rows.filter(origin=Judgment.Origin.DESK).iterator()
    # The query runs for the first row.
    with unchecked():
        first = list(islice(from_desk, 1))
    yield from chain(first, from_desk)


def judgment_fields(row: Row, *, column: str, has_verdict: bool) -> dict[str, Any] | None:
    """What ratings and preferences share, or None if the row holds no judgment."""
    status = row.word("status", _STATUSES) or Judgment.Status.RATED.value
    if not has_verdict and says_cannot_judge(row.cells.get(row.headers.get(column, column)) or ""):
        status = Judgment.Status.CANNOT_JUDGE.value
    if status == Judgment.Status.CANNOT_JUDGE and has_verdict:
        raise row.error(column, _("must be empty where the status is cannot_judge"))
    if status == Judgment.Status.RATED and not has_verdict:
        return None
    readers = {"comment": row.text, "given_at": row.timestamp, "seconds": row.number}
    return {"status": status} | {n: read(n) for n, read in readers.items() if n in row.headers}


def correct_judgment(
    stored: Judgment, fields: dict[str, object], *, row: Row, column: str, tally: Tally
) -> None:
    """Correct a loaded judgment, and keep its old value. One from the desk can't be changed."""
    heirs: list[Rating] = []
    if isinstance(stored, Rating) and stored.origin == Judgment.Origin.FILE and stored.item:
        fields, heirs = _with_heirs(stored, fields)
    changes = _changes(stored, fields)
    if not changes:
        tally.unchanged += 1
    elif stored.origin == Judgment.Origin.DESK:
        name = next(iter(changes))
        raise row.error(
            column if name in (stored.VERDICT[0], "data") else name,
            _("differs from what this assessor entered in the browser, which only they can change"),
        )
    else:
        tally.count_change(row.place, _shown(stored, changes))
        stored.revise(origin=Judgment.Origin.FILE, **changes)
        for heir in heirs:
            own = (
                {"data": data_for(heir.answer_id, cast(Rating, stored))}
                if "data" in changes
                else {}
            )
            heir.revise(origin=Judgment.Origin.FILE, **changes | own)


def _shown(stored: Model, changes: Mapping[str, Any]) -> dict[str, tuple[object, object]]:
    """Each field's old and new value. A rating's own is as files have it."""
    shown = {name: (getattr(stored, name), value) for name, value in changes.items()}
    if isinstance(stored, Rating) and shown.keys() & {"value", "data"}:
        assign(edited := copy(stored), changes)
        shown.pop("data", None)
        shown["value"] = (
            written(stored.criterion, stored.given),
            written(stored.criterion, edited.given),
        )
    return shown


def _with_heirs(
    stored: Rating, fields: dict[str, object]
) -> tuple[dict[str, object], list[Rating]]:
    """The fields to store in a loaded rating, and the inherited ratings that follow it.

    An inherited rating gives way to a file's own rating of its answer.
    """
    if stored.inherited:
        # An earlier row may have corrected the rating that it follows.
        stored.refresh_from_db()
        if _changes(stored, {"item": ""} | fields):
            return {name: getattr(Rating(), name) for name in _INHERITED} | fields, []
    elif _changes(stored, fields) and (heirs := list(stored.heirs())):
        return fields | {"item": fields.get("item") or stored.item}, heirs
    return fields, []
