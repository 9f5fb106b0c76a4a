"""The rows of the tables of assessors' agreement."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Agreement:
    setup: str
    measure: str
    #: overall, category or label. The last has the label as its `category`.
    scope: str
    category: str
    statistic: str
    value: float | None
    ci_low: float | None
    ci_high: float | None
    items: int
    note: str


@dataclass(frozen=True)
class AssessorPair:
    setup: str
    measure: str
    assessor_a: str
    assessor_b: str
    kappa: float | None
    exact: float
    items: int
    note: str
    #: Where an answer may have several labels: the one that the row is about, unless it is all.
    label: str = ""
    #: Of the characters that the two marked as errors.
    f1: float | None = None


@dataclass(frozen=True)
class Confusion:
    setup: str
    measure: str
    assessor_a: str
    assessor_b: str
    value_a: float | str
    value_b: float | str
    items: int
    label: str = ""
