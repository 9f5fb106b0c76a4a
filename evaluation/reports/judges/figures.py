"""All the figures of a study's judges, each computed when first asked for."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property

import pandas as pd

from evaluation.models import Answer, JudgeVersion, Rating, Study
from evaluation.models.judges import is_set_aside
from evaluation.reports.by_type.label_shares import label_shares
from evaluation.reports.judges import agreement, assistance, points, tables
from evaluation.reports.judges.assistance import Assistance, Gain
from evaluation.reports.judges.overlap import Overlap
from evaluation.reports.judges.points import Point
from evaluation.reports.judges.raters import JudgeRater, Place, Rater, read_judges
from evaluation.reports.judges.tables import sentences
from evaluation.reports.judges.verdicts import JudgeTest
from evaluation.reports.observations import Observations
from evaluation.reports.pairwise.preferences import Preferences
from evaluation.text import gettext_noop

RESCALED = gettext_noop("The judge’s own scale is put on 0-100, in the criterion’s direction.")
ONE_ORDER = gettext_noop("Some pairs have a verdict in only one order.")


class Judges:
    """Rows come by setup, measure and judge. A version with no values has none."""

    def __init__(self, study: Study, observations: Observations) -> None:
        self._study, self._observations = study, observations
        self._assessors = Rater(observations)
        self._only: Place | None = None

    def about(self, place: Place) -> "Judges":
        """The same judges, with the figures of only this setup and measure."""
        own = copy(self)
        own._only = place
        return own

    @cached_property
    def versions(self) -> dict[str, JudgeVersion]:
        """By their names in the tables. A judge's current one comes first."""
        found = JudgeVersion.objects.filter(judge__study=self._study).select_related("judge")
        ordered = sorted(found, key=lambda v: (v.judge.name, not v.is_current, -v.number))
        return {str(version): version for version in ordered}

    @cached_property
    def _raters(self) -> list[JudgeRater]:
        versions = list(self.versions.values())
        return read_judges(versions, self._observations) if versions else []

    @cached_property
    def _halves(self) -> tuple[Rater, Rater]:
        """The assessors on the units that may be shown, and on those that are set aside."""
        own = self._observations
        aside = {key for key in own.units if is_set_aside(own.seed, own.first_turn(key))}
        return self._assessors.on_units(own.units - aside), self._assessors.on_units(aside)

    @property
    def _tests(self) -> dict[tuple[str, str, str], JudgeTest]:
        return {n: test for n, test in self._all_tests.items() if self._only in (None, n[:2])}

    @cached_property
    def _all_tests(self) -> dict[tuple[str, str, str], JudgeTest]:
        own = self._observations
        measures = [*(criterion.name for criterion in own.criteria), own.vote_measure]
        overlaps = (
            Overlap(place, judge, self._halves[1] if judge.version.is_changed else self._assessors)
            for place in ((setup, measure) for setup in own.setups for measure in measures)
            for judge in self._raters
            if place in judge.given
        )
        return {overlap.names: JudgeTest(overlap) for overlap in overlaps}

    def given(self, setup: str) -> list[pd.DataFrame]:
        """Every judge's ratings and votes in this setup."""
        frames = (found for judge in self._raters for found in judge.given.items())
        return [rows for (own, _measure), rows in frames if own == setup]

    def verdicts(self) -> list[tables.JudgeVerdict]:
        return [test.row for test in self._tests.values()]

    def scores(self) -> Iterator[tables.JudgeScore]:
        found: dict[tuple[str, str, str], list[tables.JudgeScore]] = {n: [] for n in self._tests}
        for judge in self._raters:
            for row in judge.scores(only=self._only):
                names = (row.setup, row.measure, str(judge.version))
                rescaled = RESCALED if row.measure in judge.rescaled else ""
                note = sentences(self._all_tests[names].warning, rescaled, row.note)
                cells = vars(replace(row, note=note))
                found[names].append(tables.JudgeScore(**cells, judge=names[2]))
        return (row for rows in found.values() for row in rows)

    def label_shares(self) -> Iterator[tables.JudgeLabelShare]:
        shares = {judge: list(label_shares(judge.observations)) for judge in self._raters}
        for names, test in self._tests.items():
            for row in shares[test.overlap.judge]:
                if (row.setup, row.measure) == test.overlap.place:
                    yield tables.JudgeLabelShare(**vars(row), judge=names[2], note=test.warning)

    def wins(self) -> Iterator[tables.JudgeWins]:
        for names, test in self._tests.items():
            if test.overlap.type:
                continue
            judge = test.overlap.judge
            votes = judge.given[test.overlap.place]
            once = votes[votes["orders"] == 1]
            partial = set(zip(once["system_a"], once["system_b"], strict=True))
            for row in Preferences(judge.observations, names[0], votes).wins():
                pair = (row.system_a, row.system_b)
                record = (row.wins, row.losses, row.ties, row.win_rate, row.ci_low, row.ci_high)
                note = sentences(test.warning, ONE_ORDER if pair in partial else "", row.note)
                cells = (*names, *pair, *record)
                yield tables.JudgeWins(*cells, row.units, note)

    @cached_property
    def _lengths(self) -> pd.Series:
        texts = Answer.objects.filter(unit__study=self._study).values_list("id", "text")
        return pd.Series({pk: len(text.strip()) for pk, text in texts.iterator()})

    def agreement(self) -> Iterator[tables.JudgeAgreement]:
        for test in self._tests.values():
            yield from agreement.agreement_rows(test, self._lengths)

    def on_set_aside(
        self, setup: str, measure: str, judge: str
    ) -> tuple[tables.JudgeVerdict, list[tables.JudgeAgreement]]:
        """A first version's figures on the half that tests the changed ones."""
        rater = self._all_tests[setup, measure, judge].overlap.judge
        test = JudgeTest(Overlap((setup, measure), rater, self._halves[1]))
        return test.row, list(agreement.agreement_rows(test, self._lengths))

    def biases(self) -> Iterator[tables.JudgeBias]:
        for test in self._tests.values():
            yield from agreement.system_biases(test.overlap)

    @cached_property
    def _assumptions(self) -> dict[Place, str]:
        """For what the assessors have scored: the note, if its sample is only taken as random."""
        from_files = Rating.objects.filter(criterion__study=self._study, origin=Rating.Origin.FILE)
        from_files = from_files.filter(answer__unit__role="test", assessor__excluded="").order_by()
        loaded = set(from_files.values_list("answer__setup__name", "criterion__name").distinct())
        found = {}
        for place, answers in self._assessors.scored.items():
            is_random = assistance.is_in_desk_order(self._observations, place[0], answers)
            doubt = "" if is_random else assistance.OUT_OF_ORDER
            found[place] = assistance.LOADED if place in loaded else doubt
        return found

    @cached_property
    def _assistance(self) -> dict[tuple[str, str, str], Assistance]:
        return {
            names: Assistance(
                overlap, overlap.criterion, self._assumptions[overlap.place], self._assessors
            )
            for names, test in self._tests.items()
            if (overlap := test.overlap).criterion
            and overlap.place in overlap.judge.scored
            and overlap.place in self._assessors.scored
        }

    def assisted_scores(self) -> Iterator[tables.AssistedScore]:
        return (row for found in self._assistance.values() for row in found.scores())

    def assisted_differences(self) -> Iterator[tables.AssistedDifference]:
        return (row for found in self._assistance.values() for row in found.differences())

    def gain(self, setup: str, measure: str) -> Gain | None:
        """That of the current judge which helps most, if any can be measured."""
        gains = (
            found.gain()
            for names, found in self._assistance.items()
            if names[:2] == (setup, measure) and self.versions[names[2]].is_current
        )
        return max(filter(None, gains), key=lambda gain: gain.explained, default=None)

    def has_other_unit(self, setup: str, measure: str, judge: str) -> bool:
        """Whether its own scale stands where the assessors have penalties, or shares of yes."""
        overlap = self._all_tests[setup, measure, judge].overlap
        return not overlap.is_comparable or (overlap.is_rescaled and overlap.is_nominal)

    def _shown(self, setup: str, measure: str, judge: str) -> Overlap | None:
        test = self._all_tests.get((setup, measure, judge))
        return Overlap((setup, measure), test.overlap.judge, self._halves[0]) if test else None

    def points(self, setup: str, measure: str, judge: str) -> list[Point]:
        """The scores that both gave, but for the set-aside units."""
        shown = self._shown(setup, measure, judge)
        return points.points(shown) if shown and shown.has_score else []

    def disagreements(self, setup: str, measure: str, judge: str) -> list[Point]:
        """Where the two differ, but for the set-aside units."""
        shown = self._shown(setup, measure, judge)
        return points.disagreements(shown) if shown else []
