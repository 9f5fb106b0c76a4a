"""Whether a judge can replace an assessor.

This is the alt-test of Calderon, Reichart and Dror (ACL 2025, arXiv 2501.10970). The arrays have an
entry for each judgment by an assessor, of an item that the judge and another assessor rated too.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr

from evaluation.stats.comparisons import SIGNIFICANCE
from evaluation.stats.estimate import ROUNDING, Floats, Integers

LEAST_ITEMS = 30


@dataclass(frozen=True)
class Substitution:
    winning_rate: float
    advantage: float

    @property
    def is_passed(self) -> bool:
        return self.winning_rate >= 0.5


def item_wins(
    items: Integers, values: Floats, judged: Floats, *, is_nominal: bool
) -> tuple[Floats, Floats]:
    """Whether the assessor, and whether the judge, is at least as close to the other assessors."""
    if is_nominal:
        kinds, points = np.unique(np.r_[values, judged], return_inverse=True)
        cells = np.unique(np.tile(items, 2) * len(kinds) + points, return_inverse=True)[1]
        own, judges = np.split(cells, 2)
        counts = np.bincount(own, minlength=2 * len(own))
        lead = (counts[own] - 1) - (counts[judges] - (own == judges))
    else:
        # Whoever is closer to the others' mean has the smaller root mean square error.
        others = (np.bincount(items, values)[items] - values) / (np.bincount(items)[items] - 1)
        lead = np.abs(judged - others) - np.abs(values - others)
    return (lead > -ROUNDING).astype(float), (lead < ROUNDING).astype(float)


def substitution(assessors: Integers, own: Floats, judges: Floats, margin: float) -> Substitution:
    """The test, from the two kinds of wins. The assessors are numbered from 0."""
    sizes, leads = np.bincount(assessors), own - judges
    means = np.bincount(assessors, leads) / sizes
    errors = np.sqrt(np.bincount(assessors, (leads - means[assessors]) ** 2) / (sizes - 1) / sizes)
    with np.errstate(divide="ignore", invalid="ignore"):
        p = np.nan_to_num(stdtr(sizes - 1, (means - margin) / errors), nan=1)
    advantage = float((np.bincount(assessors, judges) / sizes).mean())
    return Substitution(discoveries(p.astype(float)) / len(p), advantage)


def discoveries(p: Floats) -> int:
    """How many hypotheses Benjamini and Yekutieli's (2001) procedure rejects."""
    ranks = np.arange(1, len(p) + 1)
    levels = SIGNIFICANCE * ranks / len(p) / (1 / ranks).sum()
    return int(ranks[np.sort(p) <= levels].max(initial=0))
