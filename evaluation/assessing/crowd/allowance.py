"""Choosing a participant's questions, the least answered first, with checks between them."""

import random
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import chain, zip_longest

from django.db.models import Q, QuerySet

from evaluation.models import Job, Kind, Participant
from evaluation.seeded_random import DRAWS, draw
from evaluation.survey.screening import Screener

_chance = random.SystemRandom()


@dataclass(frozen=True)
class Allowance:
    """What is left for a participant, if the questions that are free now stay so."""

    questions_left: int
    #: The ids of units.
    checks_left: list[int]

    @property
    def left(self) -> int:
        return self.questions_left + len(self.checks_left)

    def draw_check(self) -> int | None:
        """Draw a check or none, as often as makes every order of what is left equally likely."""
        place = _chance.randrange(self.left)
        return self.checks_left[place] if place < len(self.checks_left) else None


def allowance_of(participant: Participant, available: QuerySet[Job]) -> Allowance:
    """Count what is left. `available` are the jobs of real questions that they could get."""
    if participant.finished_at:
        return Allowance(0, [])
    had = Q(seated=True) | Q(started=True) | Q(skipped=True)
    tasks = participant.assessor.tasks.filter(had, kind=participant.task)
    found = list(tasks.values_list("job__unit", "job__seats", "skipped"))
    # A check that was skipped is made up for by another, if there is one.
    passed = {unit for unit, seats, skipped in found if skipped and seats == Job.EVERYONE}
    given = {unit: seats for unit, seats, _skipped in found if unit not in passed}
    questions = sum(seats < Job.EVERYONE for seats in given.values())
    cap, checks, least, rate = participant.crowd.per_person, list[int](), 0, 0.0
    if participant.task == Kind.SURVEY:
        screen = Screener(participant.assessor.study)
        least, rate = screen.least_attention + screen.least_paraphrases, screen.survey.check_rate
        checks = _checks(screen, participant.assessor.token, without=passed)
        checks = checks[: min(max(least, round(rate * cap)), cap - 1)]
    room = cap - max(len(checks), len(given) - questions) - questions
    left = available[:room].count() if room > 0 else 0
    # Near the end of a stratum people get few questions, and still need enough checks to be kept.
    due = max(least, round((questions + left) * rate / (1 - rate))) if questions + left else 0
    due = due if left < room else len(checks)
    return Allowance(left, [unit for unit in checks[:due] if unit not in given])


def _checks(screen: Screener, token: str, *, without: Collection[int]) -> list[int]:
    """The checks' ids in the participant's own order. First come those that screening needs."""
    units = sorted(screen.checks.values(), key=lambda unit: draw(0, token, unit.key))
    units = [unit for unit in units if unit.pk not in without]
    groups = defaultdict(list)
    for unit in units:
        groups[unit.group].append(unit.pk)
    attention = [unit.pk for unit in units if unit.expected]
    # One group is used up before the next, since only a group's own answers can contradict.
    paraphrases = [pk for group, pks in groups.items() if group for pk in pks]
    a, p = screen.least_attention, screen.least_paraphrases
    rest = chain.from_iterable(zip_longest(paraphrases[p:], attention[a:]))
    return list(dict.fromkeys([*attention[:a], *paraphrases[:p], *filter(None, rest)]))


def emptiest_job(free: QuerySet[Job]) -> Job | None:
    """One of the jobs with the fewest seats taken, at random, so that all of them fill alike."""
    if (first := free.order_by("taken", "rank").first()) is None:
        return None
    level = free.filter(taken=first.taken, rank__gte=_chance.randrange(DRAWS))
    return level.order_by("rank").first() or first
