"""Which wording of a question a page showed. Its fields' names end in that wording's edition."""

import re
from collections import defaultdict

from evaluation.db.prepared import Prepared
from evaluation.models import Criterion, Kind, Pairwise, Study, Wording
from evaluation.models.guards.rewording import wordings_in

#: The wordings that a kind of task shows.
_KINDS = {Kind.COMPARE.value: Wording.Kind.PREFERENCE, Kind.SURVEY.value: Wording.Kind.OPINION}
_ENDING = re.compile(r"-w([1-9][0-9]{0,8})$")

_replaced = Prepared(
    lambda study, kind: (
        Wording.objects.filter(study=study, kind=kind)
        .exclude(edition=None)
        .values_list("criterion", "edition")
    )
)


class RewordedError(Exception):
    """The page asked something that the study no longer asks."""


def _kind(task_kind: str) -> str:
    return _KINDS.get(task_kind, Wording.Kind.RATING).value


def current_editions(study: int, task_kind: str) -> dict[int | None, int]:
    """By criterion id, or under None for a pair or a survey's question."""
    replaced = _replaced(study, _kind(task_kind))
    return defaultdict(lambda: 1, {criterion: n + 1 for criterion, n in replaced if n})


def ending_of(edition: int) -> str:
    return f"-w{edition}" if edition > 1 else ""


def edition_in(name: str) -> int:
    return int(found[1]) if (found := _ENDING.search(name)) else 1


def shown_wording(
    study: Study, task_kind: str, criterion: Criterion | None, edition: int
) -> Wording:
    """The earlier wording for a judgment to stand under, if only its guidelines have changed."""
    kind = _kind(task_kind)
    shown = study.wordings.filter(kind=kind, criterion=criterion, edition=edition).first()
    if shown is None:
        raise RewordedError
    part = criterion or (Pairwise.objects.get(study=study) if task_kind == Kind.COMPARE else None)
    if part and not shown.asks_the_same(wordings_in(part, study)[0]):
        raise RewordedError
    if shown.number is None:
        shown.number = shown.next("number")
        shown.save(update_fields=["number"])
    return shown
