"""The hours of a plan for stopping, and what stands in the way of its answer."""

import math
from bisect import bisect_right
from functools import cached_property

import numpy as np

from evaluation.assessing.scope import comparable_units
from evaluation.models import Stopping, System
from evaluation.models.identical_answers import identical_units
from evaluation.stats.estimate import Floats
from evaluation.stats.look_plan import Verdict, look_sizes
from evaluation.stats.stopping import StoppingRule
from evaluation.studies.choosing.measures import Measure
from evaluation.studies.choosing.noise import Noise, guess_of, widest_difference
from evaluation.studies.choosing.typical_looks import closing_look, units_to_pass
from evaluation.studies.choosing.workload import COMPARE, RATE, Workload


class Estimate:
    """`stopping` need not be saved. What is called a unit here is a whole conversation."""

    def __init__(
        self, stopping: Stopping, measure: Measure, *, overlap: float, work: Workload, noise: Noise
    ) -> None:
        self.stopping, self.measure, self.noise = stopping, measure, noise
        self.overlap, self._work = overlap, work
        self.units = comparable_units(stopping)
        self.systems = list(
            stopping.study.systems.filter(id__in=stopping.answers().values("system"))
        )
        baseline, count = stopping.baseline, len(self.systems)
        self._pairs = max(count - 1 if baseline else math.comb(count, 2), 1)
        self._rule = StoppingRule(bool(baseline), stopping.margin, widest_difference(measure))
        self._alike = identical_units(stopping.study, stopping.answers())
        places = {key: place for place, key in enumerate(self.units)}
        self._all_seats = work.seats(measure.kind, overlap=overlap)
        #: By the id of each planned turn, its conversation's place in the order.
        self._places = {
            unit: places[first]
            for unit, key in work.keys.items()
            if (first := work.first_turn(key)) in places
        }
        self._seats = {
            unit: self._all_seats.get(unit, 0)
            for unit in self._places
            if not (baseline and work.keys[unit] in self._alike)
        }

    @property
    def unrated_units(self) -> int:
        """Those that need no rating, since their answers are identical."""
        return len(self.units) - len({self._places[unit] for unit in self._seats})

    @property
    def shared_units(self) -> int:
        """Those that several assessors get, if the study runs to its last look."""
        return len({self._places[unit] for unit, seats in self._seats.items() if seats > 1})

    @property
    def least_hours(self) -> float:
        first_look = next(iter(look_sizes(len(self.units))), len(self.units))
        return self._hours([first_look] * len(self.systems))

    @property
    def typical_hours(self) -> float:
        ends = [units for units, _verdict in self._closings]
        return self._hours([*ends, max(ends)]) if ends else self.least_hours

    @property
    def most_hours(self) -> float:
        """The other kind of task comes second and ends with the question, so only this has it."""
        other = COMPARE if self.measure.kind == RATE else RATE
        hours = self._hours([len(self.units)] * len(self.systems))
        return hours + self._work.total(other, overlap=self.overlap, only=self._seats)

    @property
    def is_typically_undecided(self) -> bool:
        return any(verdict == Verdict.UNDECIDED for _units, verdict in self._closings)

    def units_for_identical(self) -> int | None:
        """How many it takes to find a system no worse whose answers are all the baseline's."""
        return units_to_pass(self._rule, 0, pairs=self._pairs)

    def units_for_equal(self) -> int | None:
        """The same for a system that is as good, with as many identical answers as now."""
        deviations = self._deviations(self._alike)
        return units_to_pass(self._rule, float(np.sqrt(np.mean(deviations**2))), pairs=self._pairs)

    @cached_property
    def _closings(self) -> list[tuple[int, Verdict]]:
        """For each system but the baseline, or but the best, the look that ends its part."""
        rule, baseline, pairs = self._rule, self.stopping.baseline, self._pairs
        if baseline:
            others = [system for system in self.systems if system != baseline]
            return [
                closing_look(rule, self._beside(s, baseline), gap=0, pairs=pairs) for s in others
            ]
        step, deviations = guess_of(self.measure).difference, self._deviations(self._alike)
        gaps = [min(place * step, rule.widest / 2) for place in range(1, len(self.systems))]
        return [closing_look(rule, deviations, gap=gap, pairs=pairs) for gap in gaps]

    def _beside(self, system: System, baseline: System) -> Floats:
        answers = self.stopping.answers().filter(system__in=(system, baseline))
        return self._deviations(identical_units(self.stopping.study, answers))

    def _deviations(self, alike: set[str]) -> Floats:
        deviations = np.zeros(len(self.units))
        for unit, place in self._places.items():
            if self._work.keys[unit] not in alike:
                dilution = 1 / (self._all_seats.get(unit) or 1)
                deviations[place] = math.sqrt(self.noise.variance.at(dilution))
        return deviations

    def _hours(self, ends: list[int]) -> float:
        """If each system is dealt for so many units."""
        ends, hours = sorted(ends), 0.0
        for unit, seats in self._seats.items():
            if seats:
                share = self._share(len(ends) - bisect_right(ends, self._places[unit]))
                hours += seats * self._work.hours(self.measure.kind, unit, share)
        return hours

    def _share(self, dealt: int) -> float:
        """The share of a unit's answers or pairs that so many systems have."""
        everyone = len(self.systems)
        if self.measure.kind == RATE:
            return dealt / everyone
        among = self._work.baseline_share if self.stopping.baseline else dealt / everyone
        return among * (dealt - 1) / (everyone - 1)
