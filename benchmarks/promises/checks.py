"""What every simulation shares: its cases, its limits, and the rows that it gives."""

import math
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
from numpy.random import Generator, default_rng
from simulated import GRADED, POLARISED

from evaluation.stats.clusters import Clusters
from evaluation.stats.comparisons import compare
from evaluation.stats.estimate import Estimate, Floats

UNITS = (30, 120)
END_UNITS, END_SCORES = (10, 30, 120), (2, 5, 95, 98)
#: The rated units, and those that only a judge has.
ASSISTED_UNITS, ASSISTED_SCORES = ((20, 300), (30, 70), (120, 480)), (50, 80, 97)
#: The categories' sizes, for each of END_UNITS.
CATEGORIES = {
    "none": ([10], [30], [120]),
    "equal": ([5] * 2, [10] * 3, [30] * 4),
    "unequal": ([3, 7], [3, 6, 21], [4, 16, 100]),
    "many": ([2] * 5, [3] * 10, [6] * 20),
}
CASES = list(product((GRADED, POLARISED), (50, 85)))
LEAST_COVERAGE, MOST_WIDTH, MOST_FALSE, MOST_POWER_GAP = 0.92, 1.2, 0.06, 0.05
#: Figures that need no resampling are cheap, and get this many times the studies.
CHEAP = 5
OK, LIMIT, MISS = "ok", "stated limit", "MISS"

HEADERS = {
    "Intervals": ("Figure", "Case", "Units", "Truth", "Coverage, %", "Width"),
    "Scores near an end": (
        "Figure",
        "Population",
        "Categories",
        *(f"{n} units" for n in END_UNITS),
    ),
    "Other types of criterion": (
        "Figure",
        "Population",
        "Categories",
        *(f"{n} units" for n in END_UNITS),
    ),
    "Assisted by a judge": (
        "Figure",
        "Population",
        "Judge",
        *(f"{n} of {n + more} units" for n, more in ASSISTED_UNITS),
        "Worth",
    ),
    "Equal systems called different": ("Test", "Case", "Units", "Systems", "Studies, %"),
    "Power": (
        "Case",
        "Units",
        "Systems",
        "Design",
        "Difference",
        "Typical pair, %",
        "That pair, %",
        "Simulated, %",
    ),
}
INTERVALS, ENDS, TYPES, ASSISTED, FALSE_CALLS, POWER = HEADERS


@dataclass(frozen=True)
class CheckRow:
    table: str
    cells: tuple[object, ...]
    verdict: str


@dataclass(frozen=True)
class Simulation:
    seed: int
    studies: int
    #: A table of real error spans, to resample.
    mqm: Path | None

    def chance(self, *case: object) -> Generator:
        """A stream of its own for each case, so that adding one changes no other."""
        return default_rng([self.seed, zlib.crc32(repr(case).encode())])


def rate(events: Sequence[bool]) -> str:
    """In percent, with its Monte Carlo standard error."""
    share = float(np.mean(events))
    return f"{100 * share:.1f} ± {100 * math.sqrt(share * (1 - share) / len(events)):.1f}"


def interval_row(
    labels: tuple[object, ...],
    truth: float,
    found: Sequence[Estimate],
    most_width: float = MOST_WIDTH,
) -> CheckRow:
    """Intervals' coverage and width. A withheld interval counts as a miss.

    Width is against the estimates' own middle 95%.
    """
    covers = [e.low is not None and e.low <= truth <= e.high for e in found]
    called_for = np.ptp(np.percentile([e.value for e in found], [2.5, 97.5]))
    width = np.mean([e.high - e.low for e in found if e.low is not None]) / called_for
    verdict = OK if np.mean(covers) >= LEAST_COVERAGE and width <= most_width else MISS
    return CheckRow(
        INTERVALS, (*labels, f"{round(truth, 2) + 0:.2f}", rate(covers), f"{width:.2f}"), verdict
    )


def false_call_row(labels: tuple[object, ...], called: Sequence[bool]) -> CheckRow:
    return CheckRow(
        FALSE_CALLS, (*labels, rate(called)), OK if np.mean(called) <= MOST_FALSE else MISS
    )


def difference(scores: Floats, clusters: Clusters | None = None) -> Estimate:
    found = compare(scores, clusters=clusters)
    value, margin = float(found.difference[0]), float(found.margin[0])
    return (
        Estimate(value) if math.isnan(margin) else Estimate(value, value - margin, value + margin)
    )
