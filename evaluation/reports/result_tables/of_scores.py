"""The rows of the tables of scores, and of their differences."""

from dataclasses import dataclass


@dataclass(unsafe_hash=True)
class UnitScore:
    """Not frozen, which would make a hundred thousand of them three times as slow to make."""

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
