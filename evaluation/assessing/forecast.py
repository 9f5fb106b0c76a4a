"""The work that each assessor faces, before anyone has a pace of their own."""

from collections import Counter
from dataclasses import dataclass, field
from statistics import fmean

from evaluation.assessing.kinds import KINDS
from evaluation.assessing.planning import ensure_plan
from evaluation.assessing.scope import has_stopped
from evaluation.criteria import type_of
from evaluation.criteria.questions import criteria_of, question_counts
from evaluation.models import Answer, Job, Kind, RubricItem, Study, Unit

WORDS_A_MINUTE = 200
SECONDS_A_DECISION = 3
#: By control, the decisions that are more than one key: their seconds, and their further readings.
_SLOWER = {"toggles": (6, 0), "spans": (20, 1)}
_SECONDS_TO_READ_UNKNOWN = 17
# For scripts that put no spaces between words.
_LONGEST_WORD = 8
_WORDS_A_LOOK = 50


@dataclass(frozen=True)
class WorkShare:
    """One assessor's part of one kind of work, if the team splits it evenly."""

    kind: str
    title: str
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
    shares: list[WorkShare]
    #: The controls that assessors rate with.
    controls: frozenset[str]


@dataclass(frozen=True)
class UnitWork:
    """What one unit takes of one assessor."""

    decisions: int
    #: In minutes: reading the unit itself, and reading and judging its answers.
    reading: float
    judging: float


@dataclass(frozen=True)
class _Extra:
    """What the types of criterion add to one reading of an answer and a key for each decision."""

    seconds: int = 0
    readings: int = 0
    #: By unit id. A rubric is read once, and then only glanced at.
    rubric_words: Counter[int] = field(default_factory=Counter)

    @classmethod
    def of(cls, study: Study) -> "_Extra":
        slower = [_SLOWER[name] for name in _controls(study) if name in _SLOWER]
        items, words = RubricItem.objects.filter(criterion__study=study), Counter[int]()
        for unit, text in items.values_list("unit", "text").iterator():
            words[unit] += _words(text)
        seconds = sum(seconds - SECONDS_A_DECISION for seconds, _readings in slower)
        return cls(seconds, sum(readings for _seconds, readings in slower), words)


def forecast(study: Study, *, team: int = 0) -> Forecast:
    """With a plan for stopping it is the most: the work if no further look ends any of it."""
    ensure_plan(study)
    kinds = [k.name for k in KINDS.values() if k.judges_answers and not has_stopped(study, k.name)]
    jobs = list(study.jobs.filter(kind__in=kinds, seats__gt=0))
    needed = max((job.seats for job in jobs if job.seats < Job.EVERYONE), default=0)
    team = max(team or study.assessors.team().filter(excluded="").count(), needed, 1)
    shares = []
    for kind in kinds:
        if not (own := [job for job in jobs if job.kind == kind]):
            continue
        works = unit_work(study, kind)
        parts = [(works[j.unit_id], min(j.seats / team, 1)) for j in own if j.unit_id in works]
        decided = sum(part * work.decisions for work, part in parts)
        minutes = sum(part * (work.reading + work.judging) for work, part in parts)
        units = sum(part for _, part in parts)
        title = str(KINDS[kind].title)
        shares.append(WorkShare(kind, title, round(units), round(decided), max(round(minutes), 1)))
    return Forecast(needed, team, shares, frozenset(_controls(study)))


def unit_work(study: Study, kind: str) -> dict[int, UnitWork]:
    """By the id of each unit that has something of this kind to deal."""
    extra = _Extra.of(study) if kind == Kind.RATE else _Extra()
    decisions, words, seconds = Counter[int](), Counter[int](), Counter[int]()
    for pk, texts, count in KINDS[kind].forecast_items(study):
        decisions[pk] += count
        words[pk] += sum(map(_words, texts))
        seconds[pk] += count * SECONDS_A_DECISION + extra.seconds
    if not decisions:
        return {}
    units, beside = (
        [u for u in study.units.all() if u.pk in decisions],
        _words_beside_answers(study),
    )
    # A later turn is read with the replies to the turn before.
    by_key, works = Counter({unit.key: words[unit.pk] for unit in units}), {}
    for unit in units:
        own = _unit_words(unit) + extra.rubric_words[unit.pk]
        of_answers = (1 + extra.readings) * words[unit.pk] + by_key[unit.follows] + beside[unit.pk]
        judging = of_answers / WORDS_A_MINUTE + seconds[unit.pk] / 60
        works[unit.pk] = UnitWork(decisions[unit.pk], own / WORDS_A_MINUTE, judging)
    return works


def seconds_a_rating(study: Study) -> float:
    """The mean that the forecast assumes, or a guess while there are no answers to measure."""
    for share in forecast(study, team=1).shares:
        if share.kind == Kind.RATE and share.decisions:
            return 60 * share.minutes / share.decisions
    criteria, asked = len(criteria_of(study.pk)), question_counts(study)
    decisions = max(fmean(list(asked.values()) or [criteria]), 1)
    beside = criteria * _SECONDS_TO_READ_UNKNOWN + _Extra.of(study).seconds
    return SECONDS_A_DECISION + beside / decisions


def _controls(study: Study) -> list[str]:
    return [type_of(criterion).control for criterion in criteria_of(study.pk)]


def _words(text: str) -> int:
    return max(len(text.split()), len(text) // _LONGEST_WORD)


def _unit_words(unit: Unit) -> int:
    texts = [getattr(unit, field) for field in Unit.PROMPT]
    return sum(map(_words, texts + [message["content"] for message in unit.history]))


def _words_beside_answers(study: Study) -> Counter[int]:
    """By unit id: a look at each step and each document, of which few are read whole."""
    answers = Answer.objects.filter(unit__study=study).exclude(steps=[], documents=[])
    words = Counter[int]()
    for unit, steps, documents in answers.values_list("unit", "steps", "documents").iterator():
        texts = [step["content"] for step in steps] + [document["text"] for document in documents]
        words[unit] += sum(min(_words(text), _WORDS_A_LOOK) for text in texts)
    return words
