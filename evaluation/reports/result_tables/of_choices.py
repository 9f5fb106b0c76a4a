"""The rows of the tables of multiple choice."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Choice:
    unit: str
    system: str
    setup: str
    trial: int
    #: The option's number in the unit's own order, or refrained, or invalid.
    outcome: int | str
    method: str


@dataclass(frozen=True)
class Accuracy:
    setup: str
    system: str
    scope: str
    category: str
    accuracy: float
    among_answered: float | None
    sd: float | None
    chance: float
    pass_mark: float | None
    #: yes or no. Empty if there is no pass mark, or the verdict is withheld.
    passes: str
    refrained: int
    invalid: int
    #: Those of the invalid replies that nobody has read yet.
    undecided: int
    answers: int
    note: str


@dataclass(frozen=True)
class OptionKind:
    setup: str
    system: str
    kind: str
    share: float
    answers: int


@dataclass(frozen=True)
class PlaceShare:
    setup: str
    system: str
    place: int
    #: Of the replies that chose an option, and of the showings of the correct one.
    share: float | None
    key_share: float
    answers: int


@dataclass(frozen=True)
class FormatRank:
    choice_setup: str
    open_setup: str
    measure: str
    system: str
    accuracy: float
    score: float
    choice_rank: int | None
    open_rank: int | None
    #: How many places higher it stands on the open answers.
    change: int | None
    note: str
