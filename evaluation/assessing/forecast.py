"""The work that each assessor faces, before anyone has a pace of their own."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from evaluation.assessing.items import rated_answers
from evaluation.assessing.planning import ensure_plan
from evaluation.models import Job, Kind, Pair, Study, Unit

WORDS_A_MINUTE = 200
SECONDS_A_DECISION = 3
# For scripts that put no spaces between words.
_LONGEST_WORD = 8


@dataclass(frozen=True)
class Share:
    """One assessor's part of one kind of work, if the team splits it evenly."""

    kind: str
    units: int
    decisions: int
    minutes: int

    @property
    def hours(self) -> float:
        return self.minutes / 60


@dataclass(frozen=True)
class Forecast:
    #: The assessors that the design needs, and those that the shares are for.
    needed: int
    team: int
    shares: list[Share]


def forecast(study: Study, *, team: int = 0) -> Forecast:
    ensure_plan(study)
    jobs = list(study.jobs.filter(seats__gt=0).exclude(kind=Kind.REVIEW).select_related("unit"))
    needed = max((job.seats for job in jobs if job.seats < Job.EVERYONE), default=0)
    team = max(team or study.assessors.team().filter(excluded="").count(), needed, 1)
    shares = []
    for kind in (kind for kind in Kind.values if kind != Kind.SURVEY):
        decisions, words = _comparing(study) if kind == Kind.COMPARE else _rating(study, kind)
        parts = [(job.unit, min(job.seats / team, 1)) for job in jobs if job.kind == kind]
        if not parts:
            continue
        decided = sum(part * decisions[unit.pk] for unit, part in parts)
        read = sum(part * (words[unit.pk] + _unit_words(unit)) for unit, part in parts)
        minutes = read / WORDS_A_MINUTE + decided * SECONDS_A_DECISION / 60
        units = sum(part for _, part in parts)
        shares.append(Share(kind, round(units), round(decided), max(round(minutes), 1)))
    return Forecast(needed, team, shares)


def _words(text: str) -> int:
    return max(len(text.split()), len(text) // _LONGEST_WORD)


def _unit_words(unit: Unit) -> int:
    return sum(_words(getattr(unit, field)) for field in Unit.PROMPT)


def _rating(study: Study, kind: str) -> tuple[Counter[int], Counter[int]]:
    """The decisions and the words of each unit. Identical answers are shown once."""
    shown: dict[int, dict[int, int]] = defaultdict(dict)
    answers = rated_answers(kind).filter(unit__study=study)
    for unit, text in answers.values_list("unit", "text").iterator():
        shown[unit][hash(text.strip())] = _words(text)
    criteria = study.criteria.count()
    return (
        Counter({unit: len(texts) * criteria for unit, texts in shown.items()}),
        Counter({unit: sum(texts.values()) for unit, texts in shown.items()}),
    )


def _comparing(study: Study) -> tuple[Counter[int], Counter[int]]:
    decisions: Counter[int] = Counter()
    words: Counter[int] = Counter()
    pairs = Pair.objects.filter(unit__study=study)
    for unit, a, b in pairs.values_list("unit", "answer_a__text", "answer_b__text").iterator():
        decisions[unit] += 1
        words[unit] += _words(a) + _words(b)
    return decisions, words
