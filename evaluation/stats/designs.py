"""The cost and the power of a rating design. A seat is one assessor's work on one unit."""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from evaluation.stats.power import detectable
from evaluation.stats.variance import Variance

#: Agreement is measured on the units that assessors share, so a recommendation keeps this many.
LEAST_SHARED = 20
#: A smaller saving is within the error of the variances, and not worth a change of design.
LEAST_SAVING = 0.1
_OVERLAPS = [percent / 100 for percent in range(20, 101, 5)]


@dataclass(frozen=True)
class Design:
    """So many units. The overlap's share of them get `assessors`, and the rest get one."""

    assessors: int
    overlap: float
    units: int

    @property
    def shared(self) -> int:
        """The units with several assessors, rounded as when units are handed out."""
        return math.floor(self.overlap * self.units + 0.5) if self.assessors > 1 else 0

    @property
    def seats(self) -> int:
        return self.units + self.shared * (self.assessors - 1)

    def dilution(self, have: Sequence[float] = ()) -> float:
        """The mean of 1 / k. A unit that has more assessors than planned keeps them."""
        planned = self.shared / self.assessors + self.units - self.shared
        gained = math.fsum(1 / seats - 1 / max(seats, had) for seats, had in self._beside(have))
        return (planned - gained) / self.units

    def seats_left(self, have: Sequence[float]) -> float:
        return self.seats - math.fsum(min(seats, had) for seats, had in self._beside(have))

    def _beside(self, have: Sequence[float]) -> list[tuple[int, float]]:
        """Each begun unit's seats and its assessors so far. Those with most are the overlap."""
        begun = sorted(have, reverse=True)[: self.units]
        shared = self.shared
        return [(self.assessors if n < shared else 1, had) for n, had in enumerate(begun)]


@dataclass(frozen=True)
class PairedTestPlan:
    """The planned test of whether two systems differ, among this many pairs at once."""

    variance: Variance
    #: What the level is divided by.
    pairs: float = 1
    #: The share of a design's units that both systems of a pair answer.
    coverage: float = 1

    def detectable(self, design: Design, have: Sequence[float] = ()) -> float:
        units = round(design.units * self.coverage)
        if units < 2:
            return math.inf
        variance = self.variance.at(design.dilution(have))
        return detectable(variance=variance, units=units, pairs=self.pairs)

    def needed(self, difference: float, *, assessors: int, overlap: float) -> Design:
        """The design with the fewest units that detects the difference."""

        def is_enough(units: int) -> bool:
            return self.detectable(Design(assessors, overlap, units)) <= difference

        ample = 2
        while not is_enough(ample):
            ample *= 2
        return Design(assessors, overlap, bisect_left(range(ample), True, key=is_enough))


def affordable(seats: int, *, assessors: int, overlap: float) -> Design:
    """The design with the most units that takes no more than these seats."""
    too_many = bisect_left(
        range(seats + 1), True, key=lambda units: Design(assessors, overlap, units).seats > seats
    )
    return Design(assessors, overlap, too_many - 1)


def cheaper(
    question: PairedTestPlan, difference: float, *, than: Design, have: Sequence[float] = ()
) -> list[Design]:
    """Designs that detect the difference, measure agreement and save work, cheapest first.

    Work that is done can't be saved, so they are compared on what is left.
    """
    if than.assessors < 2:
        return []
    designs = []
    # Where assessors cause most of the variance, two everywhere beat three on a few.
    for assessors, overlap in {(2, 1.0), *((min(than.assessors, 3), o) for o in _OVERLAPS)}:
        units = question.needed(difference, assessors=assessors, overlap=overlap).units
        designs.append(Design(assessors, overlap, max(units, math.ceil(LEAST_SHARED / overlap))))
    most = (1 - LEAST_SAVING) * than.seats_left(have)
    return sorted(
        (d for d in designs if most > 0 and d.seats < than.seats and d.seats_left(have) <= most),
        key=lambda design: (design.seats_left(have), design.units, design.overlap),
    )
