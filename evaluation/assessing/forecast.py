"""The work that each assessor faces, before anyone has a pace of their own."""

from collections import Counter
from dataclasses import dataclass

from evaluation.assessing.kinds import KINDS
from evaluation.assessing.planning import ensure_plan
from evaluation.models import Answer, Job, Study, Unit

WORDS_A_MINUTE = 200
SECONDS_A_DECISION = 3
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


def forecast(study: Study, *, team: int = 0) -> Forecast:
    ensure_plan(study)
    kinds = [kind.name for kind in KINDS.values() if kind.judges_answers]
    jobs = list(study.jobs.filter(kind__in=kinds, seats__gt=0).select_related("unit"))
    needed = max((job.seats for job in jobs if job.seats < Job.EVERYONE), default=0)
    team = max(team or study.assessors.team().filter(excluded="").count(), needed, 1)
    shares, beside = [], _words_beside_answers(study)
    for kind in kinds:
        parts = [(job.unit, min(job.seats / team, 1)) for job in jobs if job.kind == kind]
        if not parts:
            continue
        decisions, words = Counter[int](), Counter[int]()
        for pk, texts, count in KINDS[kind].forecast_items(study):
            decisions[pk] += count
            words[pk] += sum(map(_words, texts))
        decided = sum(part * decisions[unit.pk] for unit, part in parts)
        # A later turn is read with the replies to the turn before.
        by_key = Counter({unit.key: words[unit.pk] for unit, _part in parts})
        read = sum(
            part * (words[unit.pk] + by_key[unit.follows] + _unit_words(unit) + beside[unit.pk])
            for unit, part in parts
        )
        minutes = read / WORDS_A_MINUTE + decided * SECONDS_A_DECISION / 60
        units = sum(part for _, part in parts)
        title = str(KINDS[kind].title)
        shares.append(WorkShare(kind, title, round(units), round(decided), max(round(minutes), 1)))
    return Forecast(needed, team, shares)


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
