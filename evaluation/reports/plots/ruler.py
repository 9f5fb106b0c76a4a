"""A plot's axis: its round ticks, and where a value lies along it."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count

from evaluation.reports.formatting import figure

_MOST_STEPS, _LEAST_REACH = 6, 0.5


@dataclass(frozen=True)
class Ruler:
    ticks: tuple[float, ...]

    @classmethod
    def over(cls, values: Collection[float]) -> "Ruler":
        """One whose ticks span all of the values."""
        reach = max(max(values) - min(values), _LEAST_REACH)
        steps = (digit * 10.0**power for power in count(-1) for digit in (1, 2, 5))
        step = next(step for step in steps if reach <= _MOST_STEPS * step)
        first, last = math.floor(min(values) / step), math.ceil(max(values) / step)
        if first == last:
            first, last = (first - 1, last) if first > 0 else (first, last + 1)
        return cls(tuple(n * step for n in range(first, last + 1)))

    def place(self, value: float) -> float:
        """How far along it the value lies, in percent."""
        return 100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])

    def across(self, value: float | None) -> str:
        """The same, as an attribute in SVG."""
        return "" if value is None else f"{self.place(value):.2f}%"

    @property
    def labels(self) -> list[str]:
        return [figure(tick, 1).removesuffix(".0") for tick in self.ticks]

    @property
    def marks(self) -> list[tuple[str, str]]:
        """Each tick's place across the plot, and its label."""
        return list(zip(map(self.across, self.ticks), self.labels, strict=True))


PERCENT = Ruler((0, 25, 50, 75, 100))
