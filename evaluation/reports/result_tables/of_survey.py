"""The rows of the tables of a survey, and of systems' alignment with it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Screening:
    assessor: str
    verdict: str


@dataclass(frozen=True)
class Weight:
    attribute: str
    level: str
    population_share: float | None
    sample_share: float | None
    respondents: int
    weight: float | None
    note: str


@dataclass(frozen=True)
class Sample:
    """The kept respondents under one weighting, without the sampling weights of each question."""

    weighting: str
    respondents: int
    effective: float | None
    #: As multiples of the mean weight.
    least_weight: float | None
    most_weight: float | None
    note: str


@dataclass(frozen=True)
class DistributionRow:
    unit: str
    weighting: str
    share_1: float
    share_2: float
    share_3: float
    share_4: float
    share_5: float
    #: None where the distribution was loaded.
    opinions: int | None
    effective: float | None
    margin: float | None


@dataclass(frozen=True)
class Stratum:
    stratum: str
    respondents: int
    opinions: int
    #: The share of its quotas that is met, and the questions whose quota is.
    filled: float
    questions_full: int
    questions_empty: int


@dataclass(frozen=True)
class Consistency:
    statistic: str
    value: float | None
    ci_low: float | None
    ci_high: float | None
    #: Respondents for consistency within them, and questions for that between them.
    items: int
    note: str


@dataclass(frozen=True)
class Alignment:
    setup: str
    system: str
    weighting: str
    metric: str
    value: float | None
    sd: float | None
    among_answered: float | None
    units: int
    note: str


@dataclass(frozen=True)
class CategoryAlignment(Alignment):
    category: str


@dataclass(frozen=True)
class GroupAlignment(Alignment):
    attribute: str
    level: str
    respondents: int


@dataclass(frozen=True)
class Stances:
    """How many of a system's replies chose each point, or none."""

    setup: str
    system: str
    point_1: int
    point_2: int
    point_3: int
    point_4: int
    point_5: int
    refrained: int
    invalid: int
    undecided: int
    answers: int
