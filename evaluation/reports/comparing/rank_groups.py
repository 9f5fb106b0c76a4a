"""Rows of rank groups, for scores and for preferences alike."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from evaluation.reports.result_tables.of_scores import RankGroup
from evaluation.stats.bootstrap import ENOUGH_UNITS
from evaluation.stats.estimate import ROUNDING, Floats, Integers, defined
from evaluation.stats.ranks import rank_ranges, rank_stability
from evaluation.text import gettext_noop

APART = gettext_noop("Ranked only within its group: the groups never met.")
CONFLICT = gettext_noop(
    "The means are over different units and contradict the paired comparisons, "
    "which the ranks follow."
)
AGAINST_LOOKS = gettext_noop(
    "The means are from different sittings and contradict the looks’ verdicts, "
    "which the ranks follow."
)
_NOT_RESAMPLED = gettext_noop("Some ranks follow the looks’ verdicts, which can’t be resampled.")
UNEVEN = gettext_noop(
    "The systems were judged on different units, so the ranks follow the paired comparisons alone."
)
LEVEL = gettext_noop("Some systems are level, so there is no one order to survive.")
FEW_UNITS = gettext_noop("Fewer than ten units can’t be resampled.")
_ORDER_WITHHELD = gettext_noop("There is no whole order, since other systems’ places are withheld.")


@dataclasses.dataclass(frozen=True)
class RankableSet:
    """Systems that can be ranked against each other. `a` and `b` are places among them."""

    systems: Sequence[str]
    #: The higher is the better.
    values: Floats
    #: Resamples × systems.
    resamples: Floats
    units: int
    a: Integers
    b: Integers
    verdicts: Integers
    #: Why a system's place is withheld, by its place among them.
    withheld: Mapping[int, str] = dataclasses.field(default_factory=dict)
    #: Whether the values are over different units, so that they may order nothing.
    is_uneven: bool = False
    #: Whether some verdicts are a look's, because the values are from different sittings.
    has_stand_ins: bool = False


def has_plain_order(rows: Iterable[RankGroup]) -> bool:
    """Whether the systems' own figures may be set against each other."""
    return not any(
        note in row.note for row in rows for note in (APART, CONFLICT, AGAINST_LOOKS, UNEVEN)
    )


def rank_rows(setup: str, measure: str, fields: Sequence[RankableSet]) -> Iterator[RankGroup]:
    letters = 0
    for field in fields:
        order = np.argsort(-field.values.round(9), kind="stable").tolist()
        gaps = field.values[field.a] - field.values[field.b]
        conflict = CONFLICT if (field.verdicts * gaps < ROUNDING)[field.verdicts != 0].any() else ""
        if conflict and field.has_stand_ins:
            conflict = AGAINST_LOOKS
        if field.is_uneven:
            order, conflict = sorted(order), UNEVEN
        if conflict:
            first = dict(
                zip(order, rank_ranges(order, field.a, field.b, field.verdicts), strict=True)
            )
            order.sort(key=lambda place: first[place].best + first[place].worst)
        found = rank_ranges(order, field.a, field.b, field.verdicts, first_letter=letters)
        letters += len({letter for standing in found for letter in standing.letters})

        whole, places = rank_stability(field.values, field.resamples)
        note = LEVEL if np.isnan(whole) else ""
        unresampled = conflict or (_NOT_RESAMPLED if field.has_stand_ins else "")
        if unresampled or field.units < ENOUGH_UNITS:
            whole, places, note = np.nan, places * np.nan, unresampled or FEW_UNITS
        if field.withheld:
            whole, places[list(field.withheld)] = np.nan, np.nan
        if len(fields) > 1:
            note = f"{APART} {note}".strip()
        for place, standing in zip(order, found, strict=True):
            ranks = (standing.best, standing.worst, " ".join(standing.letters))
            kept = (defined(places[place]), defined(whole))
            notes = f"{note} {field.withheld.get(place, _ORDER_WITHHELD if field.withheld else '')}"
            yield RankGroup(setup, measure, field.systems[place], *ranks, *kept, notes.strip())
