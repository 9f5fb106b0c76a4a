"""What a study's own ratings say about the differences that it can detect.

What is called a unit here is a whole conversation, since that is what the tests count.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_low

import numpy as np
import pandas as pd

from evaluation.criteria import type_of
from evaluation.models import Criterion, Study
from evaluation.reports.observations import Observations, unit_clusters
from evaluation.reports.ratings.scores import answer_scores
from evaluation.reports.result_tables.of_scores import Power
from evaluation.stats.designs import Design, PairedTestPlan
from evaluation.stats.estimate import ROUNDING, Floats
from evaluation.stats.power import detectable
from evaluation.stats.variance import Spread, Variance, assessor_variance, split_variance, spread
from evaluation.text import gettext_noop

#: With fewer units, a standard deviation may well be off by a third.
STEADY_FROM = 20

#: Two systems' names, or none for the typical pair.
SystemPair = tuple[str, ...]

_ONE_SYSTEM = gettext_noop("Only one system is rated, so there is no difference to measure.")
ONE_UNIT = gettext_noop("Fewer than two units are rated for both systems of a pair.")
CONSTANT = gettext_noop("The differences between systems don’t vary from unit to unit so far.")
UNSPLIT = gettext_noop(
    "No two assessors rated the same two systems on a unit, so the variance can’t be split."
)
ROUGH = gettext_noop("From fewer than 20 units, so the variance is rough.")
_BEYOND = gettext_noop("Where a difference is empty, even 100 points would not be enough.")


@dataclass(frozen=True)
class SharedUnits:
    """Which systems meet on which units."""

    #: The units with two systems or more, and those that the chosen or the median pair shares.
    units: int
    shared: int
    #: The pairs that share a unit. Holm's correction counts these.
    pairs: int

    @classmethod
    def of(cls, answers: pd.DataFrame, pair: SystemPair = ()) -> "SharedUnits":
        if answers.empty:
            return cls(0, 0, 0)
        present = (answers.groupby(["conversation", "system"]).size().unstack() > 0).to_numpy(
            dtype=int
        )
        together = (present.T @ present)[np.triu_indices(present.shape[1], k=1)]
        met = together[together > 0].tolist()
        shared = cls.of(_only(answers, pair)).shared if pair else median_low(met or [0])
        return cls(int((present.sum(axis=1) > 1).sum()), shared, len(met))

    def within(self, budget: int | None, *, begun: int) -> "SharedUnits":
        """What a budget of units leaves. Those that are begun stay."""
        if budget is None or (units := max(budget, begun)) >= self.units:
            return self
        return SharedUnits(units, round(self.shared * units / self.units), self.pairs)

    def question(self, variance: Variance, *, corrected: bool) -> PairedTestPlan:
        coverage = self.shared / self.units if self.shared else 1
        return PairedTestPlan(variance, max(self.pairs, 1) if corrected else 1, coverage)


@dataclass(frozen=True)
class PowerBasis:
    """The ratings of one measure in one setup, as far as power depends on them."""

    rated: SharedUnits
    #: The assessors of each unit with two rated systems: a harmonic mean, if its answers differ.
    have: list[float]
    note: str
    #: None if there is no variance to go by, and then the note says why.
    spread: Spread | None = None
    #: None also if it can't be split.
    variance: Variance | None = None
    #: The mean of 1 / assessors behind the spread.
    dilution: float = 1

    def detectable(self, *, corrected: bool, noisiest: bool = False) -> float | None:
        if not self.spread:
            return None
        variance = self.spread.largest if noisiest else self.spread.pooled
        pairs = self.rated.pairs if corrected else 1
        return detectable(variance=variance, units=self.spread.units, pairs=pairs)


def power_basis(
    observations: Observations, criterion: Criterion, ratings: pd.DataFrame, pair: SystemPair = ()
) -> PowerBasis:
    answers = answer_scores(observations, criterion, ratings)
    rated, have = SharedUnits.of(answers, pair), _assessors_by_unit(answers)
    if answers["system"].nunique() < 2:
        return PowerBasis(rated, have, _ONE_SYSTEM)
    answers = _only(answers, pair)
    scores = answers.groupby(["unit", "system"])["score"].mean().unstack().to_numpy()
    found = spread(scores, unit_clusters(answers))
    if not found or not found.pooled:
        return PowerBasis(rated, have, CONSTANT if found else ONE_UNIT)
    within = _disagreement(observations, criterion, _only(ratings, pair))
    dilution = float(np.mean(1 / np.array(_assessors_by_unit(answers))))
    variance = None if within is None else split_variance(found.pooled, within, dilution=dilution)
    notes = [UNSPLIT if variance is None else "", ROUGH if found.units < STEADY_FROM else ""]
    return PowerBasis(rated, have, " ".join(notes).strip(), found, variance, dilution)


def _only(rows: pd.DataFrame, pair: SystemPair) -> pd.DataFrame:
    return rows[rows["system"].isin(pair)] if pair else rows


def _assessors_by_unit(answers: pd.DataFrame) -> list[float]:
    cells = (1 / answers["ratings"]).groupby([answers["conversation"], answers["system"]]).mean()
    units = cells.groupby("conversation").agg(["mean", "size"])
    return list((1 / units.loc[units["size"] > 1, "mean"]).round(9).tolist())


def _disagreement(
    observations: Observations, criterion: Criterion, ratings: pd.DataFrame
) -> float | None:
    # By name, because ids follow the load order, and sums round by their order.
    named = ratings.assign(assessor=ratings["assessor"].map(observations.assessors))
    named["answers"] = named.groupby(["conversation", "system"])["answer"].transform("nunique")
    cell = ["conversation", "assessor", "system"]
    cells = named.groupby([*cell, "unit"] if observations.has_conversations else cell).agg(
        value=("value", "mean"), rated=("value", "size"), answers=("answers", "first")
    )
    if observations.has_conversations:
        cells = cells.groupby(cell).agg({"value": "mean", "rated": "sum", "answers": "first"})
    # Someone who rated only some trials or turns would pass their differences off as disagreement.
    table = cells["value"].where(cells["rated"] == cells["answers"]).unstack()
    scores: Floats = type_of(criterion).score_gap(table.to_numpy(dtype=float))
    return assessor_variance(scores, table.index.get_level_values(0).to_numpy(dtype=np.int64))


def asked_units(observations: Observations, criterion: Criterion) -> set[str]:
    """The keys of the test units that can get a score on it. For a rubric, they need their own."""
    if not type_of(criterion).has_parts:
        return observations.units
    items = observations.rubrics_of(criterion)
    return observations.units & set(items.loc[items["points"] > 0, "key"])


def answers_to_rate(observations: Observations, setup: str, criterion: Criterion) -> pd.DataFrame:
    answers = observations.answers[observations.answers["setup"] == setup]
    return answers[answers["key"].isin(asked_units(observations, criterion))]


def possible(difference: float | None, criterion: Criterion) -> float | None:
    """The difference, if two systems' scores can be that far apart."""
    widest = type_of(criterion).highest_score or math.inf
    is_possible = difference is not None and math.isfinite(difference) and difference <= widest
    return difference if is_possible else None


def power_rows(study: Study, observations: Observations) -> Iterator[Power]:
    for setup, criterion, ratings in observations.rated():
        found = power_basis(observations, criterion, ratings)
        layout = found.rated
        if study.assessors_per_unit:
            layout = SharedUnits.of(answers_to_rate(observations, setup, criterion))
            layout = layout.within(study.units_to_rate, begun=len(found.have))
        now = [found.detectable(corrected=corrected) for corrected in (False, True)]
        then = _when_finished(study, found, layout) if study.assessors_per_unit else now
        figures = [possible(difference, criterion) for difference in (*now, *then)]
        variance = found.variance
        yield Power(
            setup,
            criterion.name,
            found.spread.units if found.spread else found.rated.shared,
            found.rated.pairs,
            found.spread.pooled if found.spread else None,
            variance.unit if variance else None,
            variance.assessor if variance else None,
            figures[0],
            figures[1],
            layout.shared,
            figures[2],
            figures[3],
            found.note if figures == [*now, *then] else f"{found.note} {_BEYOND}".strip(),
        )


def _when_finished(study: Study, found: PowerBasis, layout: SharedUnits) -> list[float | None]:
    if not found.spread:
        return [None, None]
    design = Design(study.assessors_per_unit, study.overlap, layout.units)
    # The split matters only if the number of assessors is to change.
    if not found.variance and abs(design.dilution(found.have) - found.dilution) > ROUNDING:
        return [None, None]
    variance = found.variance or Variance(found.spread.pooled, 0)
    questions = [layout.question(variance, corrected=corrected) for corrected in (False, True)]
    return [question.detectable(design, found.have) for question in questions]
