"""The log's record of what was changed in a unit outside its reviews."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import Q, QuerySet

from evaluation.models import Activity, Unit

Action = Activity.Action


@contextmanager
def edits_logged(units: QuerySet[Unit], *, by: str) -> Iterator[None]:
    """Log what a file changes in those of the units that have a history of drafting or review."""
    with_history = Q(role=Unit.Role.DRAFT) | Q(draft__isnull=False) | Q(reviews__isnull=False)
    watched = Unit.objects.filter(pk__in=units.filter(with_history).values("pk"))
    before = {unit.pk: unit.content for unit in watched}
    yield
    for unit in watched.select_related("study") if before else ():
        old = before.get(unit.pk, unit.content)
        if changes := [(n, old[n], new) for n, new in unit.content.items() if new != old[n]]:
            Activity.log(unit.study, Action.EDIT, unit.key, by=by, kind="unit", changes=changes)


def logged_edits(unit: Unit) -> list[tuple[Activity, dict[str, tuple[Any, Any]]]]:
    """The lines that changed what reviewers decide on, oldest first, with old and new values."""
    lines = unit.study.activities.filter(
        action__in=(Action.EDIT, Action.REMOVE), details__kind="unit"
    )
    key, found = unit.key, []
    for line in lines.order_by("-id").iterator():
        if line.subject != key:
            continue
        changes = {name: (old, new) for name, old, new in line.details.get("changes", ())}
        # Before it was removed, the id was another unit's.
        if line.action == Action.REMOVE:
            break
        key = changes.get("key", (key,))[0]
        if content := {name: changes[name] for name in Unit.CONTENT if name in changes}:
            found.append((line, content))
    return found[::-1]
