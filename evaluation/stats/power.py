"""The power of the paired t test in comparisons.py, by the noncentral t distribution."""

import math
from functools import lru_cache

from scipy.special import nctdtr, stdtrit

from evaluation.stats.comparisons import SIGNIFICANCE

POWER = 0.8


def power(difference: float, *, variance: float, units: int, pairs: float = 1) -> float:
    """The chance that the two-sided test finds a true difference.

    `variance` is that of the unit differences. Among several `pairs`, the level is Holm's first
    and strictest. His later steps only add to this chance.
    """
    return _power(abs(difference) * math.sqrt(units / variance), units, pairs)


def detectable(*, variance: float, units: int, pairs: float = 1) -> float:
    """The smallest true difference that is found with 80% power. Infinite below two units."""
    if units < 2:
        return math.inf
    return _noncentrality(units, pairs) * math.sqrt(variance / units)


def _critical(units: int, pairs: float) -> float:
    return -float(stdtrit(units - 1, SIGNIFICANCE / pairs / 2))


def _power(noncentrality: float, units: int, pairs: float) -> float:
    critical = _critical(units, pairs)
    below, wrong_way = nctdtr(units - 1, noncentrality, [critical, -critical]).tolist()
    # SciPy gives NaN for a tail that is too thin to compute.
    return float(1 - _or_zero(below) + _or_zero(wrong_way))


def _or_zero(tail: float) -> float:
    return 0 if math.isnan(tail) else tail


@lru_cache(maxsize=4096)
def _noncentrality(units: int, pairs: float) -> float:
    # Imported here, because it is slow to load and most reports need no power.
    from scipy.optimize import brentq

    ample = 2 * _critical(units, pairs) + 2
    return float(brentq(lambda shift: _power(shift, units, pairs) - POWER, 0, ample))
