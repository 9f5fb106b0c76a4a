"""Means of the assessors' unit scores, made more precise by a judge's scores on more units.

This is PPI++ (Angelopoulos, Duchi and Zrnic, arXiv 2311.01453). The arrays have an entry for each
unit, with NaN where there is no score.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from evaluation.stats.estimate import ROUNDING, Estimate, Floats
from evaluation.stats.means import is_near_an_end
from evaluation.stats.other_ranges import score_within
from evaluation.text import gettext_noop

LEAST_RATED, LEAST_JUDGED = 20, 2
#: Scores are all or nothing if they have this share of the variance that their mean allows.
_ALL_OR_NOTHING = 0.75
_FEW_UNITS = 30

FEW_RATED = gettext_noop(
    "The assessors’ own figure stands: fewer than 20 units have both their ratings and the judge’s."
)
FEW_JUDGED = gettext_noop(
    "The assessors’ own figure stands: fewer than two units have only the judge’s ratings."
)
NEAR_AN_END = gettext_noop("The assessors’ own figure stands: it is near an end of the scale.")
BOTH_NEAR_AN_END = gettext_noop(
    "The assessors’ own difference stands, with an interval that allows for rare failures: both "
    "scores are near an end of the scale."
)
CONSTANT = gettext_noop("The assessors’ own figure stands: the ratings vary too little.")
WORTHLESS = gettext_noop("The judge added nothing.")


@dataclass(frozen=True)
class Assisted:
    estimate: Estimate
    #: None where there are too few units to use the judge.
    weight: float | None
    units: int
    #: Those that only the judge rated.
    judged_units: int
    effective_units: float | None = None
    #: Why the assessors' own figure stands, if it does.
    reason: str = ""


@dataclass(frozen=True)
class Shape:
    """What the assessors' unit scores of one system say about the interval that they need."""

    lowest: float
    highest: float
    is_near_an_end: bool
    #: The size of one more error of the judge's, for which the variance allows. Its large errors
    #: are rare, so few units may hold none, and on all-or-nothing scores it makes no others.
    unseen_error: float
    #: Whether a few heavy errors carry the variance, however far the mean is from an end.
    is_skewed: bool


def shape_of(
    rated: Floats, lowest: float = 0, highest: float = 100, *, is_skewed: bool = False
) -> Shape:
    """`lowest` and `highest` are the scores that a unit can have."""
    scores = rated[~np.isnan(rated)]
    if not len(scores) or highest == lowest:
        return Shape(lowest, highest, False, 0, is_skewed)
    shares = (scores - lowest) / (highest - lowest)
    mean = float(shares.mean())
    may_miss = len(scores) < _FEW_UNITS or shares.var() > _ALL_OR_NOTHING * mean * (1 - mean)
    unseen = 2 * float(scores.std()) if may_miss else 0
    return Shape(lowest, highest, is_near_an_end(100 * mean, len(scores)), unseen, is_skewed)


def assisted_score(rated: Floats, judged: Floats, own: Estimate, shape: Shape) -> Assisted:
    """A system's score. `own` is the assessors' alone, which stands where the judge can't help."""
    found = _unassisted(rated, judged, own)
    if found.weight is None:
        return found
    if shape.is_near_an_end:
        return replace(found, estimate=_noted(own, NEAR_AN_END), reason=NEAR_AN_END)
    skew = _beyond_t(rated[~np.isnan(rated)], own) if shape.is_skewed else (0, 0)
    return _assisted(rated, judged, shape.unseen_error, (0, shape.highest), skew) or found


def assisted_difference(
    rated: Floats, judged: Floats, own: Estimate, a: Shape, b: Shape
) -> Assisted:
    """The same from the unit differences of two systems."""
    found, span = _unassisted(rated, judged, own), a.highest - a.lowest
    if found.weight is None:
        return found
    if a.is_near_an_end and b.is_near_an_end:
        wide = _noted(_wide(rated, span), BOTH_NEAR_AN_END)
        return replace(found, estimate=wide, reason=BOTH_NEAR_AN_END)
    return _assisted(rated, judged, max(a.unseen_error, b.unseen_error), (-span, span)) or found


def on_all_ratings(
    found: Assisted, rated: Floats, judged: Floats, own: Estimate, shape: Shape
) -> Assisted:
    """Where the judge was no help to a part of the ratings, the figure of all of them."""
    if found.reason == BOTH_NEAR_AN_END:
        own = _wide(rated, shape.highest - shape.lowest)
    every = _unassisted(rated, judged, own)
    worth = None if found.weight is None else float(every.units)
    counts = (every.units, every.judged_units, worth)
    return Assisted(_noted(own, found.reason), found.weight, *counts, found.reason)


def _wide(differences: Floats, span: float) -> Estimate:
    """Student's t would miss the few failures that make a difference near an end."""
    return score_within([differences[~np.isnan(differences)]], None, -span, span, always_beta=True)


def variances(rated: Floats, judged: Floats) -> tuple[float, float] | None:
    """The variance of the assessors' scores, and what a judge with endless units would leave."""
    both = ~np.isnan(rated + judged)
    y, f = rated[both], judged[both]
    if len(y) < LEAST_RATED:
        return None
    weight = _weight(float(np.cov(y, f)[0, 1]), float(f.var(ddof=1)))
    return float(y.var(ddof=1)), float((y - weight * f).var(ddof=2))


def _beyond_t(scores: Floats, own: Estimate) -> tuple[float, float]:
    """How much further down, and up, the assessors' own limits reach than Student's t would."""
    if own.low is None or own.high is None:
        return 0, 0
    n, mean = len(scores), float(scores.mean())
    margin = float(stdtrit(n - 1, 0.975) * scores.std(ddof=1)) / math.sqrt(n)
    return max(0, mean - margin - own.low), max(0, own.high - mean - margin)


def _unassisted(rated: Floats, judged: Floats, own: Estimate) -> Assisted:
    is_rated, is_judged = ~np.isnan(rated), ~np.isnan(judged)
    n, more = int(is_rated.sum()), int((is_judged & ~is_rated).sum())
    if (is_rated & is_judged).sum() < LEAST_RATED:
        return Assisted(_noted(own, FEW_RATED), None, n, more, reason=FEW_RATED)
    if more < LEAST_JUDGED:
        return Assisted(_noted(own, FEW_JUDGED), None, n, more, reason=FEW_JUDGED)
    return Assisted(_noted(own, CONSTANT), 0.0, n, more, float(n), CONSTANT)


def _assisted(
    rated: Floats,
    judged: Floats,
    unseen: float,
    ends: tuple[float, float],
    skew: tuple[float, float] = (0, 0),
) -> Assisted | None:
    """None where the interval would have no width."""
    is_rated = ~np.isnan(rated)
    y, f, g = rated[is_rated], judged[is_rated], judged[~np.isnan(judged) & ~is_rated]
    n, more = len(y), len(g)
    # A judge may fail on just the worst answers, so a rated unit stays in, with no correction.
    f = np.where(np.isnan(f), g.mean(), f)
    spread = (1 + n / more) * float(np.concatenate([f, g]).var(ddof=1))
    weight = _weight(float((y - y.mean()) @ (f - f.mean())) / n, spread)
    mean = float(y.mean() + weight * (g.mean() - f.mean()))
    variance = float((y - weight * f).var(ddof=1) / n + weight**2 * g.var(ddof=1) / more)
    variance += (weight * unseen / n) ** 2
    if variance < ROUNDING:
        return None
    margin = float(stdtrit(n - 2, 0.975)) * math.sqrt(variance)
    figures = (mean, mean - margin - skew[0], mean + margin + skew[1])
    value, low, high = (min(max(figure, ends[0]), ends[1]) for figure in figures)
    worth = round(float(y.var(ddof=1)) / variance, 9)
    note = "" if worth > n else WORTHLESS
    return Assisted(Estimate(value, low, high, note), weight, n, more, worth)


def _weight(covariance: float, variance: float) -> float:
    return min(max(covariance / variance, 0.0), 1.0) if variance > ROUNDING else 0.0


def _noted(own: Estimate, reason: str) -> Estimate:
    return replace(own, note=f"{reason} {own.note}".strip())
