"""The whole team's hours for a design that the study doesn't have yet, at the forecast's pace."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from copy import copy

from evaluation.assessing.forecast import forecast, unit_work
from evaluation.assessing.kinds.rate_seats import overlap_seats
from evaluation.assessing.kinds.seats import count_by, count_by_assessor
from evaluation.assessing.planning import ensure_plan
from evaluation.assessing.scope import DEALT, budgeted_units, voted_baseline
from evaluation.criteria.questions import question_counts
from evaluation.models import (
    Answer,
    Kind,
    Pair,
    Pairwise,
    Preference,
    Rating,
    Setup,
    Stopping,
    Study,
    Unit,
)
from evaluation.models.conversations import Conversations

RATE, COMPARE = Kind.RATE.value, Kind.COMPARE.value


class Workload:
    """What each test unit takes with every system in it, those that are dealt no more included."""

    def __init__(self, study: Study) -> None:
        ensure_plan(study)
        self._study, self.first_turn = study, Conversations.of(study.pk).first
        #: The keys of the test units, by id.
        self.keys = dict(study.units.filter(role=Unit.Role.TEST).values_list("id", "key"))
        answers = Answer.objects.filter(
            unit__study=study, setup__format=Setup.Format.OPEN, setup__rated=True
        )
        pairs = Pair.objects.filter(unit__study=study)
        dealt_pairs = pairs.filter(answer_a__system__is_dealt=True, answer_b__system__is_dealt=True)
        #: The share of the pairs that a question about a baseline's votes needs.
        self.baseline_share = _baseline_share(study)
        planned = self.baseline_share if voted_baseline(study) else 1
        self._sizes: dict[str, Mapping[int, float]] = {
            RATE: count_by(answers, "unit"),
            COMPARE: {unit: count / planned for unit, count in count_by(pairs, "unit").items()},
        }
        self._dealt = {
            RATE: count_by(answers.filter(DEALT), "unit"),
            COMPARE: count_by(dealt_pairs, "unit"),
        }
        self._work = {kind: unit_work(study, kind) for kind in (RATE, COMPARE)}
        ratings = Rating.objects.filter(criterion__study=study, assessor__excluded="")
        votes = Preference.objects.filter(assessor__study=study, assessor__excluded="")
        self._judged = {
            RATE: count_by_assessor(ratings, "answer__unit"),
            COMPARE: count_by_assessor(votes, "answer_a__unit"),
        }

    def seats(self, kind: str, *, overlap: float, keep_budget: bool = True) -> dict[int, int]:
        """By unit id, the assessors of each unit that has work of this kind."""
        study, budget = copy(self._study), budgeted_units(self._study) if keep_budget else None
        if kind == RATE:
            study.overlap = overlap
            seats = overlap_seats(study, self._judged[RATE], budget)
        else:
            pairwise = Pairwise.objects.filter(study=study).first()
            seats = dict.fromkeys(self.keys, pairwise.assessors_per_pair if pairwise else 0)
        return {
            unit: seats[unit]
            for unit, key in self.keys.items()
            if unit in self._work[kind] and (budget is None or self.first_turn(key) in budget)
        }

    def hours(self, kind: str, unit: int, share: float = 1) -> float:
        """One assessor's, for this share of the unit's answers or pairs."""
        work, scale = self._work[kind][unit], self._sizes[kind][unit] / self._dealt[kind][unit]
        return (work.reading + share * scale * work.judging) / 60 if share > 0 else 0

    def total(self, kind: str, *, overlap: float, only: Collection[int] | None = None) -> float:
        seats = self.seats(kind, overlap=overlap)
        units = seats if only is None else seats.keys() & only
        return sum(seats[unit] * self.hours(kind, unit) for unit in units)

    def hours_of_everyone(self) -> float:
        """The practice units and the checks, which each assessor gets whatever the design."""
        study = self._study
        others = set(study.units.filter(role=Unit.Role.CHECK).values_list("id", flat=True))
        works = [work for unit, work in self._work[RATE].items() if unit in others]
        works += unit_work(study, Kind.PRACTICE.value).values()
        if not (works and study.assessors_per_unit):
            return 0
        return forecast(study).team * sum(work.reading + work.judging for work in works) / 60

    def hours_left(self, *, keep_budget: bool) -> float:
        """What it would take from now to have every system judged on every unit."""
        left, overlap = 0.0, self._study.overlap
        for kind, each in ((RATE, question_counts(self._study)), (COMPARE, Counter[int]())):
            given = defaultdict(list)
            for (unit, _assessor), count in self._judged[kind].items():
                given[unit].append(count)
            for unit, seats in self.seats(kind, overlap=overlap, keep_budget=keep_budget).items():
                wanted = self._sizes[kind][unit] * (each[unit] or 1)
                done = sorted(given[unit], reverse=True)[:seats]
                left += sum(self.hours(kind, unit, 1 - count / wanted) for count in done)
                left += (seats - len(done)) * self.hours(kind, unit)
        return left


def _baseline_share(study: Study) -> float:
    systems = Stopping(study=study, on_votes=True).answers().values("system").distinct().count()
    pairwise = Pairwise.objects.filter(study=study).first()
    most = (pairwise and pairwise.pairs_per_unit) or math.inf
    return min(systems - 1, most) / min(math.comb(systems, 2), most) if systems > 1 else 1
