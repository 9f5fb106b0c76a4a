"""A plot of a judge's values against the assessors'."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from evaluation.reports.plots.plot_data import Plot
from evaluation.reports.plots.ruler import Ruler

#: Points fall on this many steps of an axis, so a plot's size doesn't grow with the study.
_STEPS = 24


@dataclass(frozen=True)
class ScatterPlot(Plot):
    kind = "scatter"

    across: str
    up: str
    #: For both axes.
    ruler: Ruler
    #: How many points lie at each place, which is in percent of the axes.
    counts: tuple[tuple[tuple[float, float], int], ...]

    @classmethod
    def of(
        cls, points: Iterable[tuple[float, float]], title: str, across: str, up: str, ruler: Ruler
    ) -> "ScatterPlot":
        def step(value: float) -> float:
            return round(ruler.place(value) * _STEPS / 100) * 100 / _STEPS

        counts = Counter((step(x), step(y)) for x, y in points)
        return cls(title, across, up, ruler, tuple(sorted(counts.items())))

    @property
    def ticks(self) -> list[tuple[float, str]]:
        return list(zip(map(self.ruler.place, self.ruler.ticks), self.ruler.labels, strict=True))

    @property
    def dots(self) -> Iterator[tuple[float, float, float, int]]:
        """Each one's place, its radius in percent of an axis, and its count."""
        most = max(count for _place, count in self.counts)
        for (x, y), count in self.counts:
            yield x, y, max(0.6, 4 * math.sqrt(count / max(most, 8))), count
