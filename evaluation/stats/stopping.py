"""The stopping rule: what one look says of the pairs of systems that are still open."""

from collections.abc import Collection, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
from scipy.special import betaincinv, stdtrit

from evaluation.stats.estimate import ROUNDING, Floats
from evaluation.stats.look_plan import LEAST_SHARED, Verdict
from evaluation.stats.means import beta_limit

Name = TypeVar("Name", bound=Hashable)


@dataclass(frozen=True)
class StoppingRule:
    #: Whether each pair is a system and the baseline. Otherwise the question is which is best.
    has_baseline: bool
    margin: float
    #: The largest difference that one unit can have.
    widest: float = 100
    is_lower_better: bool = False


@dataclass(frozen=True)
class PairFinding:
    """The mean of a less b, and the limits that the verdict rests on."""

    verdict: Verdict
    difference: float | None = None
    low: float | None = None
    high: float | None = None


def decide(
    rule: StoppingRule,
    differences: Mapping[tuple[Name, Name], Floats],
    *,
    level: float,
    is_last: bool,
    withheld: Collection[tuple[Name, Name]] = (),
) -> dict[tuple[Name, Name], PairFinding]:
    """Take a look, given each open pair's unit differences.

    The `withheld` get no verdict, and nor does a pair that shares too few units.
    """
    test = _against_baseline if rule.has_baseline else _for_best
    found = {
        pair: test(rule, units, level) if len(units) else PairFinding(Verdict.OPEN)
        for pair, units in differences.items()
    }
    thin = [pair for pair, units in differences.items() if len(units) < LEAST_SHARED]
    found |= {pair: replace(found[pair], verdict=Verdict.OPEN) for pair in (*withheld, *thin)}
    beaten = {b for (_a, b), finding in found.items() if finding.verdict == Verdict.A}
    beaten |= {a for (a, _b), finding in found.items() if finding.verdict == Verdict.B}
    for pair, finding in found.items():
        if finding.verdict == Verdict.OPEN and (is_last or beaten.intersection(pair)):
            found[pair] = replace(finding, verdict=Verdict.UNDECIDED)
    return found


def guarded_limits(differences: Floats, *, level: float, widest: float) -> tuple[float, float]:
    """Beta limits of the mean, each with one unit more that has the widest difference its way.

    Student's t can't show that a loss is small, since it misses total failures that are rare.
    """
    units = 50 * (differences / widest + 1)
    low, high = (beta_limit(units, end=end, added=1, tail=level / 2) for end in (0, 100))
    return widest * (low / 50 - 1), widest * (high / 50 - 1)


def failure_bound(gains: Floats, *, level: float, widest: float) -> float:
    """The mean loss if outright failures, net of wins, came at Clopper and Pearson's upper rate.

    That count is more skewed than the guarded limits allow for, and with them alone up to 5.2% of
    studies would pass a system that fails at the margin's rate. Being loose, it seldom decides.
    """
    count = max(0, int((gains < -widest / 2).sum() - (gains > widest / 2).sum()))
    size, tail = len(gains), max(3 * level, 0.015)
    rate = betaincinv(count + 1, size - count, 1 - tail) if count < size else 1
    return float(widest * (rate - count / size) - gains.mean())


def _rules_out_failures(rule: StoppingRule, gains: Floats, level: float) -> bool:
    return failure_bound(gains, level=level, widest=rule.widest) < rule.margin


def _against_baseline(rule: StoppingRule, differences: Floats, level: float) -> PairFinding:
    low, high = guarded_limits(differences, level=level, widest=rule.widest)
    least_gain, most_gain = (-high, -low) if rule.is_lower_better else (low, high)
    verdict = Verdict.OPEN
    gains = -differences if rule.is_lower_better else differences
    if least_gain > -rule.margin and _rules_out_failures(rule, gains, level):
        verdict = Verdict.NO_WORSE
    elif most_gain < -rule.margin:
        verdict = Verdict.WORSE
    return PairFinding(verdict, float(differences.mean()), low, high)


def _for_best(rule: StoppingRule, differences: Floats, level: float) -> PairFinding:
    mean, size = float(differences.mean()), len(differences)
    guarded = guarded_limits(differences, level=level, widest=rule.widest)
    if np.ptp(differences) > ROUNDING:
        reach = float(stdtrit(size - 1, 1 - level / 2) * differences.std(ddof=1) / np.sqrt(size))
        limits: tuple[float | None, float | None] = (mean - reach, mean + reach)
        differ = abs(mean) > reach
    else:
        # t is undefined, so the exact sign test stands in, and has no interval.
        limits, differ = (None, None), abs(mean) > ROUNDING and 0.5 ** (size - 1) < level
    if differ:
        return PairFinding(
            Verdict.A if (mean > 0) != rule.is_lower_better else Verdict.B, mean, *limits
        )
    is_within = -rule.margin < guarded[0] and guarded[1] < rule.margin
    if is_within and all(_rules_out_failures(rule, side * differences, level) for side in (1, -1)):
        return PairFinding(Verdict.EQUIVALENT, mean, *guarded)
    return PairFinding(Verdict.OPEN, mean, *limits)
