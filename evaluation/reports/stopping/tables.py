"""The rows of the result table `looks`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class LookRow:
    """What a look found of a pair that was open until then. A baseline is always system b."""

    look: int
    units: int
    system_a: str
    system_b: str
    #: a less b, whichever way is better. For votes, the share won less the share lost.
    difference: float | None
    ci_low: float | None
    ci_high: float | None
    #: One of `stats.look_plan.Verdict`.
    verdict: str
    #: How many of the look's units have a score for both.
    shared_units: int
    #: The two-sided level of the interval.
    level: float

    @property
    def pair(self) -> tuple[str, str]:
        return self.system_a, self.system_b
