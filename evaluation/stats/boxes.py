"""The quartiles, whiskers and outliers of a box plot."""

from dataclasses import dataclass

import numpy as np

from evaluation.stats.estimate import ROUNDING, Floats


@dataclass(frozen=True)
class BoxStats:
    low: float
    q1: float
    median: float
    q3: float
    high: float
    outliers: tuple[float, ...]

    @property
    def spread(self) -> float:
        return self.q3 - self.q1


def box_stats(values: Floats) -> BoxStats:
    """Tukey's box plot. Whiskers reach the last value within 1.5 interquartile ranges."""
    q1, median, q3 = np.percentile(values, [25, 50, 75]).tolist()
    reach = 1.5 * (q3 - q1) + ROUNDING
    inside = (values >= q1 - reach) & (values <= q3 + reach)
    return BoxStats(
        low=min(q1, float(values[inside].min())),
        q1=q1,
        median=median,
        q3=q3,
        high=max(q3, float(values[inside].max())),
        outliers=tuple(np.unique(values[~inside].round(9)).tolist()),
    )
