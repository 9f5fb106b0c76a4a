"""How many judgments a plan's units and systems have taken, beside those of judging them all."""

from collections import defaultdict
from collections.abc import Collection
from itertools import combinations, groupby
from math import comb

from django.db.models import Count

from evaluation.criteria import type_of
from evaluation.models import (
    Answer,
    Pairwise,
    Preference,
    Rating,
    RubricItem,
    Setup,
    Stopping,
    Unit,
)
from evaluation.models.conversations import Conversations
from evaluation.models.identical_answers import identical


def _planned_roles(stopping: Stopping) -> dict[int, str]:
    """The role of each of the plan's units, by id. One may have been retired since."""
    planned, first = set(stopping.units), Conversations.of(stopping.study_id).first
    units = stopping.study.units.values_list("id", "key", "role")
    return {unit: role for unit, key, role in units if first(key) in planned}


def rating_counts(stopping: Stopping, systems: Collection[str]) -> tuple[int, int]:
    """Those that anyone gave, and those of every answer by all its assessors.

    Identical answers are one answer, and a whole rubric is one rating.
    """
    study, roles = stopping.study, _planned_roles(stopping)
    answers = Answer.objects.filter(
        unit__study=study,
        system__name__in=systems,
        setup__format=Setup.Format.OPEN,
        setup__rated=True,
    )
    rows = answers.order_by("unit").values_list("unit", "id", "text").iterator()
    firsts, sizes = dict[int, int](), dict[int, int]()
    for unit, own in groupby(rows, key=lambda row: row[0]):
        if unit in roles:
            groups = identical(study, unit, (row[1:] for row in own))
            firsts |= {answer: group[0] for group in groups for answer in group}
            sizes[unit] = len(groups) if roles[unit] == Unit.Role.TEST else 0
    asked = 0
    for criterion in study.criteria.all():
        units = set(sizes)
        if type_of(criterion).has_parts:
            units &= set(
                RubricItem.objects.filter(criterion=criterion).values_list("unit", flat=True)
            )
        asked += sum(sizes[unit] for unit in units)
    ratings = Rating.objects.filter(criterion__study=study)
    given = ratings.values_list("answer", "assessor", "criterion").iterator()
    used = {(firsts[answer], *rest) for answer, *rest in given if answer in firsts}
    return len(used), asked * study.assessors_per_unit


def vote_counts(stopping: Stopping, systems: Collection[str]) -> tuple[int, int]:
    """Those that anyone gave, and those of all the pairs that there would be with no stopping."""
    study, roles = stopping.study, _planned_roles(stopping)
    answers = Answer.objects.filter(
        unit__study=study, system__name__in=systems, setup=stopping.setup_in_use()
    )
    votes = Preference.objects.filter(answer_a__in=answers, answer_b__system__name__in=systems)
    given = votes.order_by().values_list("answer_a__unit").annotate(Count("id"))
    used = sum(count for unit, count in given if unit in roles)
    if (pairwise := Pairwise.objects.filter(study=study).first()) is None:
        return used, 0
    trials, most = defaultdict(list), pairwise.pairs_per_unit
    counts = answers.order_by().values_list("unit", "system").annotate(Count("id"))
    for unit, _system, count in counts:
        if roles.get(unit) == Unit.Role.TEST:
            trials[unit].append(count)
    pairs = sum(
        min(most, sum(a * b for a, b in combinations(own, 2))) if most else comb(len(own), 2)
        for own in trials.values()
    )
    return used, pairs * pairwise.assessors_per_pair
