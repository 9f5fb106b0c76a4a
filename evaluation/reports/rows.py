"""The result tables' rows. A field is a column of the export. What is undefined is None."""

from dataclasses import dataclass


@dataclass(frozen=True)
class UnitScore:
    setup: str
    measure: str
    system: str
    unit: str
    category: str
    score: float
    ratings: int
    settled: int


@dataclass(frozen=True)
class Score:
    setup: str
    measure: str
    system: str
    scope: str
    category: str
    score: float | None
    ci_low: float | None
    ci_high: float | None
    units: int
    note: str


@dataclass(frozen=True)
class Agreement:
    setup: str
    measure: str
    scope: str
    category: str
    statistic: str
    value: float | None
    ci_low: float | None
    ci_high: float | None
    items: int
    note: str


@dataclass(frozen=True)
class Wins:
    setup: str
    system_a: str
    system_b: str
    wins: int
    losses: int
    ties: int
    win_rate: float | None
    ci_low: float | None
    ci_high: float | None
    note: str


@dataclass(frozen=True)
class Rank:
    setup: str
    system: str
    strength: float | None
    ci_low: float | None
    ci_high: float | None
    group: int
    wins: int
    losses: int
    ties: int
    note: str
