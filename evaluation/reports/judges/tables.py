"""The rows of the judges' result tables. A field is a column of the export.

`judge` is the name of a judge's version. What is undefined is None, and the note says why.
"""

from dataclasses import dataclass

from evaluation.reports.result_tables.of_scores import LabelShare, Score
from evaluation.reports.result_tables.of_votes import WinRecord
from evaluation.text import gettext_noop

#: The verdicts of the substitution test.
PASSED, FAILED, UNTESTED, UNTESTABLE = "may_replace", "may_not_replace", "untested", "untestable"
UNTESTED_NOTE = gettext_noop("This judge is untested against the assessors.")
FAILED_NOTE = gettext_noop("This judge failed the test against the assessors.")


@dataclass(frozen=True)
class JudgeRow:
    setup: str
    measure: str
    judge: str


@dataclass(frozen=True)
class JudgeScore(Score, JudgeRow):
    """The columns of `JudgeRow` come first."""


@dataclass(frozen=True)
class JudgeLabelShare(LabelShare, JudgeRow):
    note: str


@dataclass(frozen=True)
class JudgeWins(WinRecord, JudgeRow):
    note: str


@dataclass(frozen=True)
class JudgeAgreement(JudgeRow):
    statistic: str
    value: float | None
    ci_low: float | None
    ci_high: float | None
    items: int
    note: str


@dataclass(frozen=True)
class JudgeBias(JudgeRow):
    system: str
    #: The judge's score less the assessors', on the answers that both rated.
    bias: float | None
    ci_low: float | None
    ci_high: float | None
    items: int
    note: str


@dataclass(frozen=True)
class JudgeVerdict(JudgeRow):
    verdict: str
    winning_rate: float | None
    advantage: float | None
    margin: float
    #: Those who have enough items to be left out in turn.
    assessors: int
    items: int
    #: If it is untested: how many more of the same answers, or pairs, how many people should rate.
    more_answers: int | None
    more_assessors: int | None
    note: str


@dataclass(frozen=True)
class AssistedScore(JudgeRow):
    system: str
    score: float | None
    ci_low: float | None
    ci_high: float | None
    #: None where there are too few units, and the figures are the assessors' own.
    weight: float | None
    units: int
    #: Those that only the judge rated.
    judged_units: int
    effective_units: float | None
    note: str


@dataclass(frozen=True)
class AssistedDifference(JudgeRow):
    system_a: str
    system_b: str
    difference: float | None
    ci_low: float | None
    ci_high: float | None
    weight: float | None
    units: int
    judged_units: int
    effective_units: float | None
    note: str


def sentences(*notes: str) -> str:
    return " ".join(filter(None, notes))
