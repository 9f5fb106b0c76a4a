"""The result tables' rows. A field is a column of the export. What is undefined is None.

`units` is the n behind an interval, so a conversation counts as one.
"""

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
class LabelShare:
    setup: str
    measure: str
    system: str
    label: str
    #: On 0-100, as a score is.
    share: float | None
    ci_low: float | None
    ci_high: float | None
    units: int


@dataclass(frozen=True)
class RubricMiss:
    """The items of one text and points, over all the units that have them."""

    setup: str
    measure: str
    system: str
    text: str
    points: float
    #: The percentage that is not met, or that is met if the points are negative.
    missed: float
    #: What that takes from the system's score.
    lost: float
    units: int


@dataclass(frozen=True)
class SpanCount:
    setup: str
    measure: str
    system: str
    label: str
    severity: str
    #: Every assessor's, so an error that two of them marked counts twice.
    errors: int
    #: Averaged as the score is, of which `penalty` is their part.
    per_answer: float
    penalty: float


@dataclass(frozen=True)
class Comparison:
    setup: str
    measure: str
    system_a: str
    system_b: str
    difference: float | None
    ci_low: float | None
    ci_high: float | None
    p: float | None
    p_holm: float | None
    units: int
    note: str


@dataclass(frozen=True)
class RankGroup:
    setup: str
    measure: str
    system: str
    rank_best: int
    rank_worst: int
    groups: str
    place_survives: float | None
    order_survives: float | None
    note: str


@dataclass(frozen=True)
class Sensitivity:
    """A conclusion that changes when one assessor is left out."""

    setup: str
    measure: str
    without: str
    system_a: str
    system_b: str
    #: a, b or neither.
    better: str
    better_without: str


@dataclass(frozen=True)
class Gap:
    setup: str
    measure: str
    system: str
    unit: str
    trial: int | None
    #: no_answer, no_rating, few_ratings or unjudged_item.
    gap: str
    ratings: int
    wanted: int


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
    units: int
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
class ErrorCount:
    setup: str
    system: str
    error_type: str
    tagged: int
    answers: int


@dataclass(frozen=True)
class Power:
    """Variances are of a unit's difference between two systems. Differences are at 80% power."""

    setup: str
    measure: str
    units: int
    pairs: int
    variance: float | None
    unit_variance: float | None
    assessor_variance: float | None
    detectable: float | None
    detectable_holm: float | None
    final_units: int
    final_detectable: float | None
    final_detectable_holm: float | None
    note: str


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
class SetupDifference:
    measure: str
    system: str
    setup: str
    base: str
    difference: float | None
    ci_low: float | None
    ci_high: float | None
    p: float | None
    p_holm: float | None
    units: int
    note: str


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


@dataclass(frozen=True)
class GroupWins(Wins):
    attribute: str
    level: str
    assessors: int
