"""How much rating is enough: the study's own figures where it has them, else assumptions."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median_high
from typing import Literal

from evaluation.criteria import type_of
from evaluation.criteria.spans import Spans
from evaluation.models import Criterion, Stopping, Study
from evaluation.reports.formatting import percent
from evaluation.reports.ratings.power import (
    PowerBasis,
    SharedUnits,
    SystemPair,
    answers_to_rate,
    asked_units,
    power_basis,
)
from evaluation.reports.results import Results
from evaluation.reports.team.effort import measured_pace, ratings_per_seat
from evaluation.stats.comparisons import SIGNIFICANCE
from evaluation.stats.designs import Design, PairedTestPlan, affordable, cheaper
from evaluation.stats.look_plan import LEAST_UNITS, look_levels
from evaluation.stats.means import wilson_interval
from evaluation.stats.variance import Variance
from evaluation.text import plain_number

#: Assessors and overlap of the designs that are set beside the study's own.
_USUAL = ((3, 1.0), (2, 1.0), (3, 0.2), (1, 1.0))
#: Assisted scores need this many rated units.
_LEAST_ASSISTED = 20


@dataclass(frozen=True)
class Assumptions:
    #: The standard deviation, over units, of one assessor's difference between two systems.
    deviation: float
    #: The share of that variance that more assessors reduce.
    share: float
    seconds: float


@dataclass(frozen=True)
class Guess:
    """What the planner starts from for a type of criterion, in the points of its scores."""

    difference: float
    deviation: float
    #: In percent.
    share: float
    #: The greatest difference or deviation that can be asked for.
    most: float = 100


#: benchmarks/README.md says where a scale's come from.
_GUESSES = {
    "scale": Guess(5, 25, 80),
    # One assessor's answers differ between two systems on a quarter of the units.
    "yes_no": Guess(10, 50, 50),
    "rubric": Guess(5, 30, 50),
}


def guess_for(criterion: Criterion) -> Guess:
    if not isinstance(type_of(criterion), Spans):
        return _GUESSES.get(criterion.type, _GUESSES["scale"])
    # With MQM's 1 and 5, published ratings of TED translations have a deviation of 3.3.
    major = median_high([p for p in criterion.severities.values() if p > 0] or [1])
    return Guess(plain_number(major / 10), plain_number(major * 0.7), 50, plain_number(major * 20))


@dataclass(frozen=True)
class DesignCost:
    design: Design
    ratings: int
    hours: float
    ratings_left: int
    hours_left: float
    #: The units that it needs beyond the study's.
    lacking: int


@dataclass(frozen=True)
class Advice:
    verdict: Literal["change", "lacks_units", "keep", "reached", "single", "stops", "off"]
    #: The cheaper design, if the verdict is change or lacks_units.
    cost: DesignCost | None = None


@dataclass(frozen=True)
class JudgeSaving:
    """With the judge's values for `total` units, `rated` of them do the work of `alone`."""

    judge: str
    percent: str
    total: int
    rated: int
    alone: int


class Planner:
    """Plans one measure in one setup. `corrected` means by Holm, as the report is.

    What is called a unit here is a whole conversation.
    """

    def __init__(
        self,
        study: Study,
        *,
        setup: str,
        criterion: Criterion,
        assumptions: Assumptions,
        pair: SystemPair = (),
    ) -> None:
        self._study, self._assumptions = study, assumptions
        results = Results(study)
        observations, self._judges, self._setup = results.observations, results.judges, setup
        ratings = observations.ratings
        ratings = ratings[(ratings["setup"] == setup) & (ratings["measure"] == criterion.name)]
        self.evidence: PowerBasis | None = (
            power_basis(observations, criterion, ratings, pair) if len(ratings) else None
        )
        self._have = self.evidence.have if self.evidence else []
        self.has_conversations = observations.has_conversations
        self.criterion, units = criterion, asked_units(observations, criterion)
        self.test_units = len(set(map(observations.first_turn, units)))
        self.systems = study.systems.count()
        self.layout = SharedUnits.of(answers_to_rate(observations, setup, criterion), pair)
        if not self.layout.pairs:
            pairs = math.comb(max(self.systems, 2), 2)
            self.layout = SharedUnits(self.test_units, self.test_units, pairs)
        #: The units that could be rated, were there no budget.
        self.available = self.layout.units
        if study.assessors_per_unit:
            self.layout = self.layout.within(study.units_to_rate, begun=len(self._have))
        self.stopping = Stopping.of(study)
        #: Whether the looks may end the work before the planned units are rated.
        self.stops = bool(self.stopping and not self.stopping.rate_everything)
        self.turns = len(units) / self.test_units if self.test_units else 1
        self.ratings_per_seat = ratings_per_seat(
            study, units=units, systems=max(self.systems, 2), turns=self.turns
        )
        pace = measured_pace(study)
        # Less than a unit's worth would be mostly the reading of its context.
        self.pace = pace if pace and pace.ratings >= self.ratings_per_seat else None
        self.seconds = self.pace.seconds if self.pace else assumptions.seconds

    @cached_property
    def variance(self) -> Variance:
        found, assumed = self.evidence, self._assumptions
        if found and found.variance:
            return found.variance
        if found and found.spread:
            total = found.spread.pooled
            return Variance.assumed(total, share=assumed.share, dilution=found.dilution)
        return Variance.assumed(assumed.deviation**2, share=assumed.share)

    @cached_property
    def design(self) -> Design:
        """The study's design, or with rating off, the nearest to how the ratings were given."""
        if self._study.assessors_per_unit:
            return Design(self._study.assessors_per_unit, self._study.overlap, self.layout.units)
        shared = [round(had) for had in self._have if round(had) > 1]
        assessors = round(sum(shared) / len(shared)) if shared else 1
        return Design(assessors, len(shared) / max(len(self._have), 1), self.layout.units)

    @property
    def is_finished(self) -> bool:
        nothing_left = not self._study.assessors_per_unit or not self.cost(self.design).ratings_left
        return bool(self._have) and nothing_left

    @property
    def share_margin(self) -> float:
        """How far a label's interval reaches from a share of 50%, where it is widest."""
        return 50 - 100 * wilson_interval(0.5, self.layout.shared)[0]

    def so_far(self, *, corrected: bool) -> float | None:
        return self.evidence.detectable(corrected=corrected) if self.evidence else None

    def when_finished(self, *, corrected: bool) -> float:
        return self._question(corrected).detectable(self.design, self._have)

    def needed(self, difference: float, *, corrected: bool) -> DesignCost:
        design = self._question(corrected).needed(
            difference, assessors=self.design.assessors, overlap=self.design.overlap
        )
        return self.cost(design, reached=self._has_reached(difference, corrected=corrected))

    def of_equal_cost(self) -> list[tuple[DesignCost, float]]:
        """The study's design and the usual others, as if from the start, and what each detects."""
        own = self.design
        designs = [own]
        for assessors, overlap in _USUAL:
            other = affordable(own.seats, assessors=assessors, overlap=overlap)
            if (other.units, other.shared) not in [(d.units, d.shared) for d in designs]:
                designs.append(other)
        question = self._question(corrected=True)
        return [(self.cost(d), question.detectable(d)) for d in designs if d.units > 1]

    def advice(self, difference: float) -> Advice:
        if not self._study.assessors_per_unit:
            return Advice("off")
        if self.stops:
            return Advice("stops")
        if self._has_reached(difference, corrected=True):
            return Advice("reached")
        if self.design.assessors == 1 or not self.design.overlap:
            return Advice("single")
        own = self.needed(difference, corrected=True).design
        found = cheaper(self._question(corrected=True), difference, than=own, have=self._have)
        if possible := [design for design in found if design.units <= self.available]:
            return Advice("change", self.cost(possible[0]))
        return Advice("lacks_units", self.cost(found[0])) if found else Advice("keep")

    def budget(self, difference: float) -> DesignCost | None:
        """The study's design on just enough units. None if that is no change, or can't be had."""
        question, own, least = self._question(corrected=True), self.design, len(self._have)
        if not self._study.assessors_per_unit or self._has_reached(difference, corrected=True):
            return None
        if self.stopping and self.stops:
            # A baseline's question needs units for its margin, and not for a difference.
            if self.stopping.baseline_id or self.stopping.is_fixed:
                return None
            # The last look is stricter than Holm's first step.
            last_level = look_levels(LEAST_UNITS, self.layout.pairs)[-1]
            question, least = (
                replace(question, pairs=SIGNIFICANCE / last_level),
                max(least, LEAST_UNITS),
            )
        needed = question.needed(difference, assessors=own.assessors, overlap=own.overlap)
        units = max(needed.units, least)
        if units == own.units or units > self.available:
            return None
        return self.cost(replace(own, units=units))

    def judge_saving(self, difference: float) -> JudgeSaving | None:
        """For one planned pair, with the best judge. None unless its gain has been measured."""
        if not (gain := self._judges.gain(self._setup, self.criterion.name)):
            return None
        design = self.needed(difference, corrected=False).design
        # A judge explains none of the noise that fewer assessors than so far would add.
        so_far = self.variance.at(self.evidence.dilution if self.evidence else 1)
        kept = min(1, so_far / self.variance.at(design.dilution()))
        planned, alone = replace(gain, explained=gain.explained * kept), design.units

        def enough(total: int) -> int:
            return bisect_left(
                range(alone),
                True,
                lo=min(_LEAST_ASSISTED, alone),
                key=lambda rated: planned.effective_units(rated, total) >= alone,
            )

        total = self.available
        if total <= alone or enough(total) == alone:
            total = max(total, 2 * alone)
        return JudgeSaving(gain.judge, percent(gain.explained, 0), total, enough(total), alone)

    def cost(self, design: Design, *, reached: bool = False) -> DesignCost:
        ratings = round(design.seats * self.ratings_per_seat)
        left = 0 if reached else round(design.seats_left(self._have) * self.ratings_per_seat)
        hours, lacking = self.seconds / 3600, max(0, design.units - self.available)
        return DesignCost(
            design, ratings, ratings * hours, left, left * hours, 0 if reached else lacking
        )

    def _has_reached(self, difference: float, *, corrected: bool) -> bool:
        so_far = self.so_far(corrected=corrected)
        return so_far is not None and so_far <= difference

    def _question(self, corrected: bool) -> PairedTestPlan:
        return self.layout.question(self.variance, corrected=corrected)
