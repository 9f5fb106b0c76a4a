"""What a plan for stopping means for the other figures of a study's results."""

from collections.abc import Collection
from dataclasses import replace
from functools import cached_property

import pandas as pd
from django.db.models import Count, F, Q

from evaluation.models import Job, Kind, Stopping, Study
from evaluation.reports.comparing.withheld_verdicts import BY_A_LOOK, OTHER_SITTINGS
from evaluation.reports.observations import Observations
from evaluation.reports.result_tables.of_scores import Comparison, Score
from evaluation.reports.result_tables.of_votes import Wins
from evaluation.reports.stopping.identical import IdenticalUnits
from evaluation.reports.stopping.tables import LookRow
from evaluation.reports.stopping.verdict import Standing, StudyVerdict, verdict_of
from evaluation.stats.look_plan import Verdict, look_sizes
from evaluation.text import gettext_noop

OF_A_LOOK = gettext_noop(
    "The figures are those of the pair’s last look, at that look’s level: ordinary p values and "
    "intervals aren’t valid for a question that a study stops at."
)
NO_LOOK = gettext_noop("Only the looks compare these two, and none has been taken yet.")
APART = gettext_noop("The two were rated in different sittings, so the looks give no verdict.")
CHANGED = gettext_noop("The judgments have changed since that look, and no longer bear it out.")
IDENTICAL = gettext_noop("Identical answers that nobody judged count as no difference.")
ONLY_DIFFERING = gettext_noop("It leaves out the identical answers that needed no rating.")
OWN_UNITS = gettext_noop("The systems were judged on different units, so these can’t be compared.")


def _with_note(note: str, *more: str) -> str:
    return " ".join(filter(None, (note, *more)))


class Plan:
    def __init__(
        self, stopping: Stopping, verdict: StudyVerdict, observations: Observations
    ) -> None:
        self.stopping, self.verdict, self._observations = stopping, verdict, observations
        self._last = {frozenset(row.pair): row for row in verdict.pairs}
        self._changed = {row.pair for row in verdict.changes}
        self._identical: dict[str, IdenticalUnits] = {}

    @classmethod
    def of(cls, study: Study, observations: Observations) -> "Plan | None":
        verdict = verdict_of(study, observations)
        stopping = verdict and Stopping.of(study)
        return cls(stopping, verdict, observations) if stopping and verdict else None

    @cached_property
    def governs(self) -> bool:
        """Whether the results hang on the looks. They don't once a lead has had it all judged."""
        if self.verdict.looks_planned and self.stopping.rate_everything:
            return self.has_work_left(self.stopping.kind)
        return self.verdict.looks_planned > 0

    def has_work_left(self, kind: str) -> bool:
        """Whether a seat of this kind is unfilled, be it dealt or not."""
        jobs = self.stopping.study.jobs.filter(kind=kind, seats__lt=Job.EVERYONE)
        ended = (Q(tasks__finished=True) | Q(tasks__skipped=True)) & Q(tasks__assessor__excluded="")
        return (
            jobs.annotate(ended=Count("tasks", filter=ended)).filter(ended__lt=F("seats")).exists()
        )

    def looks_of_excluded(self) -> dict[int, set[int]]:
        """For each excluded assessor's id, the numbers of the looks that counted their work."""
        excluded = self.stopping.study.assessors.exclude(excluded="")
        found = {pk: set[int]() for pk in excluded.values_list("id", flat=True)}
        for number, assessor in self.stopping.looks.values_list("number", "assessors"):
            if assessor in found:
                found[assessor].add(number)
        return found

    def decides(self, setup: str, measure: str, *pair: str) -> bool:
        """Whether only the looks may compare systems on this measure, or these two if given."""
        verdict = self.verdict
        is_planned = (setup, measure) == (verdict.setup, verdict.criterion) and self.governs
        if is_planned and pair:
            return set(pair) <= set(verdict.systems) and verdict.baseline in ("", *pair)
        return is_planned

    @cached_property
    def live_systems(self) -> set[str]:
        """Those that have an open pair, or had one until the looks ended."""
        verdict = self.verdict
        last = (row for row in verdict.rows if row.look == verdict.looks_taken)
        live = (row for row in last if verdict.is_answered or row.verdict == Verdict.OPEN)
        return {system for row in live for system in row.pair} or set(verdict.systems)

    def _looks_at(self, system: str) -> int:
        return max((row.look for row in self._last.values() if system in row.pair), default=0)

    def place_of(self, system: str) -> tuple[bool, int, str]:
        """Sorts systems by how long they lasted, which takes no score."""
        has_lost = self.verdict.standings.get(system) in (Standing.BEATEN, Standing.WORSE, None)
        return has_lost, -self._looks_at(system), system

    def is_uneven(self, setup: str, measure: str) -> bool:
        """Whether the looks have left some systems with fewer judged units than others."""
        return (setup, measure) in self._uneven

    @cached_property
    def _uneven(self) -> set[tuple[str, str]]:
        observations = self._observations
        if not self.governs or self.live_systems == set(self.verdict.systems):
            return set()
        judged = {(setup, c.name): rows for setup, c, rows in observations.as_stored()}
        for setup, votes in observations.compared():
            sides = (votes.assign(system=votes[side]) for side in ("system_a", "system_b"))
            judged[setup, observations.vote_measure] = pd.concat(sides)
        return {
            place
            for place, rows in judged.items()
            if rows.groupby("system")["unit"].nunique().min() < rows["unit"].nunique()
        }

    def due_at(self, look: int) -> list[str]:
        """The first turns of the conversations that a look was at. Look 0 has none."""
        units: list[str] = self.stopping.units
        return units[: [0, *look_sizes(len(units))][look]]

    def identical(self, setup: str) -> IdenticalUnits:
        if setup not in self._identical:
            self._identical[setup] = IdenticalUnits(self.stopping, self._observations, setup)
        return self._identical[setup]

    def level_units(
        self,
        setup: str,
        kind: Kind,
        a: str,
        b: str,
        judged: Collection[str],
        *,
        of_all: bool = True,
    ) -> set[str]:
        """The unjudged units that count as no difference, beside the `judged` ones.

        `of_all` is false if those are only some assessors'.
        """
        if not self.verdict.baseline:
            return set()
        look = min(self._looks_at(a), self._looks_at(b))
        due = self.due_at(look) if of_all and kind == self.stopping.kind else []
        return self.identical(setup).beside(a, b, judged, kind=kind.value, due=due)

    def level_at(self, row: LookRow) -> set[str]:
        """The units of a look on which its pair's answers are identical."""
        if not self.verdict.baseline:
            return set()
        due, alike = (
            set(self.due_at(row.look)),
            self.identical(self.verdict.setup).between(*row.pair),
        )
        return {key for key in alike if self._observations.first_turn(key) in due}

    def last_look(self, a: str, b: str) -> LookRow | None:
        """The pair's last finding, with its figures turned so that they are of a less b."""
        row = self._last.get(frozenset((a, b)))
        if row is None or row.system_a == a:
            return row
        mean, high, low = (v and -v for v in (row.difference, row.ci_low, row.ci_high))
        return replace(row, difference=mean, ci_low=low, ci_high=high)

    def stand_in(self, setup: str, measure: str, a: str, b: str) -> LookRow | None:
        """The finding, as `last_look` gives it, that takes the place of a withheld test."""
        is_planned = (setup, measure) == (self.verdict.setup, self.verdict.criterion)
        row = self.last_look(a, b) if is_planned and not self.governs else None
        return row if row and row.is_decided else None

    def _look_note(self, look: LookRow, *more: str) -> str:
        changed = CHANGED if look.pair in self._changed else ""
        return _with_note(OF_A_LOOK, *more, changed, IDENTICAL if self.level_at(look) else "")

    def comparison(self, row: Comparison) -> Comparison:
        """The row, or the looks' in its place."""
        place, is_apart = (
            (row.setup, row.measure, row.system_a, row.system_b),
            OTHER_SITTINGS in row.note,
        )
        stands_in = is_apart and self.stand_in(*place)
        if not (stands_in or self.decides(*place)):
            return row
        row = replace(row, p=None, p_holm=None)
        if (look := self.last_look(row.system_a, row.system_b)) is None:
            return replace(row, difference=None, ci_low=None, ci_high=None, units=0, note=NO_LOOK)
        note = self._look_note(
            look, BY_A_LOOK if stands_in else "", APART if is_apart and not look.is_decided else ""
        )
        return replace(
            row,
            difference=look.difference,
            ci_low=look.ci_low,
            ci_high=look.ci_high,
            units=look.shared_units,
            note=note,
        )

    def wins(self, row: Wins) -> Wins:
        """The same for votes. The counts stay those of all the pair's votes."""
        if not self.decides(row.setup, self._observations.vote_measure, row.system_a, row.system_b):
            return row
        if (look := self.last_look(row.system_a, row.system_b)) is None:
            return replace(row, win_rate=None, ci_low=None, ci_high=None, note=NO_LOOK)
        rate, low, high = (
            None if lead is None else min(max(0.5 + lead / 200, 0), 1)
            for lead in (look.difference, look.ci_low, look.ci_high)
        )
        return replace(row, win_rate=rate, ci_low=low, ci_high=high, note=self._look_note(look))

    def score(self, row: Score, *, lacks_identical: bool) -> Score:
        """The row, with a note if it isn't over the units that a reader would take it to be."""
        if row.scope != "overall" or row.score is None:
            return row
        uneven = OWN_UNITS if self.is_uneven(row.setup, row.measure) else ""
        note = _with_note(row.note, uneven, ONLY_DIFFERING if lacks_identical else "")
        return replace(row, note=note)
