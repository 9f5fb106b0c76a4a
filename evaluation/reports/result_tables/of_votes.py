"""The rows of the tables of votes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class WinRecord:
    """What the assessors' table of wins shares with the judges'."""

    setup: str
    system_a: str
    system_b: str
    wins: int
    losses: int
    ties: int
    win_rate: float | None
    ci_low: float | None
    ci_high: float | None
    units: int


@dataclass(frozen=True)
class Wins(WinRecord):
    #: The units on which that system has more than half of the pair's votes.
    units_a: int
    units_b: int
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
    units: int
    units_preferred: int
    note: str


@dataclass(frozen=True)
class CategoryWins:
    setup: str
    system: str
    category: str
    win_rate: float | None
    ci_low: float | None
    ci_high: float | None
    votes: int
    note: str


@dataclass(frozen=True)
class UnitShare:
    setup: str
    system: str
    unit: str
    category: str
    share: float
    votes: int


@dataclass(frozen=True)
class Bias:
    setup: str
    #: left or longer.
    bias: str
    share: float | None
    ci_low: float | None
    ci_high: float | None
    votes: int
    note: str


@dataclass(frozen=True)
class Crosscheck:
    """A pair of answers that was both compared and rated."""

    setup: str
    measure: str
    unit: str
    system_a: str
    trial_a: int
    system_b: str
    trial_b: int
    vote_share_a: float
    score_a: float
    score_b: float
    #: agree, disagree, or level if the votes or the scores are.
    verdict: str


@dataclass(frozen=True)
class GroupWins(Wins):
    attribute: str
    level: str
    assessors: int
