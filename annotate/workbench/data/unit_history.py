"""A unit's origin, reviews and edits, for its page."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter
from typing import Any

from django.utils.translation import gettext as _

from annotate.unit_labels import LABELS, as_text
from evaluation.loading.updates.unit_edit_log import logged_edits
from evaluation.models import Draft, Drafting, Review, SourceText, Unit
from evaluation.models.activity import BY_COMMAND
from evaluation.studies.review_submission import retractable_units, sendable_units


@dataclass(frozen=True)
class HistoryEntry:
    """A review, or an edit by anyone else."""

    #: The old and the new value of each field that it changed.
    changes: Mapping[str, tuple[Any, Any]]
    by: str = ""
    at: datetime | None = None
    review: Review | None = None

    @property
    def edits(self) -> list[tuple[object, str, str]]:
        return [(LABELS[n], as_text(old), as_text(new)) for n, (old, new) in self.changes.items()]


def unit_history(unit: Unit) -> dict[str, Any]:
    draft = Draft.objects.filter(unit=unit).first()
    reviews = list(unit.reviews.select_related("assessor"))
    written = draft.written if draft else {}
    source = SourceText.of(unit)
    is_shown = bool(source or reviews or unit.role == Unit.Role.DRAFT)
    return {
        "is_shown": is_shown,
        "draft": draft,
        "source": source,
        "written": as_text(written.get("question")),
        "steps": list(_steps(unit, written, reviews)) if is_shown else [],
        "round": unit.reviews.counted().count() + 1,
        "rounds": Drafting.of(unit.study).rounds,
        "changed_since": bool(reviews) and reviews[-1].after != unit.content,
        "can_send": sendable_units(unit.study).filter(pk=unit.pk).exists(),
        "can_take_back": retractable_units(unit.study).filter(pk=unit.pk).exists(),
    }


def _steps(unit: Unit, written: Mapping[str, Any], reviews: list[Review]) -> Iterator[HistoryEntry]:
    """All in order. A change that the log lacks is a step with no name."""
    steps = [
        HistoryEntry(
            {n: (r.before[n], new) for n, new in r.edits.items()}, r.assessor.name, r.given_at, r
        )
        for r in reviews
    ]
    for line, changes in logged_edits(unit):
        steps.append(
            HistoryEntry(changes, _("command line") if line.by == BY_COMMAND else line.by, line.at)
        )
    known = {name: written[name] for name in Unit.CONTENT if name in written}
    for step in sorted(steps, key=attrgetter("at")):
        found = step.review.before if step.review else {n: c[0] for n, c in step.changes.items()}
        yield from _unlogged(known, found)
        yield step
        known |= found | {name: new for name, (_old, new) in step.changes.items()}
    yield from _unlogged(known, unit.content)


def _unlogged(known: Mapping[str, Any], found: Mapping[str, Any]) -> Iterator[HistoryEntry]:
    if changes := {n: (known[n], v) for n, v in found.items() if known.get(n, v) != v}:
        yield HistoryEntry(changes)
