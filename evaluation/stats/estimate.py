"""The type of every figure that has an interval, and the array types."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

#: Closer than this, two figures differ only by rounding.
ROUNDING = 1e-9


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval. What is undefined is None, and the note says why."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    note: str = ""


def defined(value: float) -> float | None:
    return None if np.isnan(value) else float(value)
