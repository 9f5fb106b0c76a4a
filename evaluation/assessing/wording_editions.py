"""Which wording of a question a page showed. Its fields' names end in that wording's edition."""

import re

from evaluation.db.prepared import Prepared
from evaluation.models import Criterion, Pairwise, Study, Wording
from evaluation.models.guards.rewording import wordings_in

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


def current_editions(study: int, kind: Wording.Kind) -> dict[int | None, int]:
    """The editions above the first: by criterion id, or under None for any other question."""
    return {criterion: n + 1 for criterion, n in _replaced(study, kind.value) if n}


def ending_of(edition: int) -> str:
    return f"-w{edition}" if edition > 1 else ""


def edition_in(name: str) -> int:
    return int(found[1]) if (found := _ENDING.search(name)) else 1


def shown_wording(
    study: Study, kind: Wording.Kind, criterion: Criterion | None, edition: int
) -> Wording:
    """The earlier wording for a judgment to stand under, if only its guidelines have changed."""
    shown = study.wordings.filter(kind=kind, criterion=criterion, edition=edition).first()
    if shown is None:
        raise RewordedError
    part = Pairwise.objects.get(study=study) if kind == Wording.Kind.PREFERENCE else criterion
    if part and not shown.asks_the_same(wordings_in(part, study)[0]):
        raise RewordedError
    if shown.number is None:
        shown.number = shown.next("number")
        shown.save(update_fields=["number"])
    return shown
