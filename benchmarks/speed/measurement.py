"""A speed measurement, and whether it meets its target."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measurement:
    work: str
    #: The figures that the ratio is made of.
    detail: str
    value: float
    least: float = 0
    most: float = float("inf")

    @property
    def is_met(self) -> bool:
        return self.least <= self.value <= self.most

    def __str__(self) -> str:
        target = f"at least {self.least:g}" if self.least else f"at most {self.most:g}"
        verdict = "met" if self.is_met else "MISSED"
        return f"{self.work}: {self.value:.2f}, {target}, {verdict} ({self.detail})"
