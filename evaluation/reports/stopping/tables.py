"""The rows of the result table `looks`."""

from dataclasses import dataclass

from evaluation.stats.look_plan import Verdict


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

    @property
    def is_decided(self) -> bool:
        return self.verdict not in (Verdict.OPEN, Verdict.UNDECIDED)

    @property
    def sign(self) -> int:
        """1 if it shows the difference to be above 0, -1 if below, and 0 if neither."""
        if self.ci_low is not None and self.ci_high is not None:
            return (self.ci_low > 0) - (self.ci_high < 0)
        difference = self.difference if self.difference and self.is_decided else 0
        return (difference > 0) - (difference < 0)
