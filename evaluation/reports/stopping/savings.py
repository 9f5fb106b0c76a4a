"""How many judgments a study has used, beside those of judging everything."""

from collections import defaultdict
from itertools import combinations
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
    Study,
    Unit,
)


def rating_counts(study: Study) -> tuple[int, int]:
    """Those given, and those of every answer by all its assessors. A whole rubric is one rating."""
    answers = Answer.objects.filter(
        unit__study=study,
        unit__role=Unit.Role.TEST,
        setup__format=Setup.Format.OPEN,
        setup__rated=True,
    )
    asked = 0
    for criterion in study.criteria.all():
        units = RubricItem.objects.filter(criterion=criterion).values("unit")
        asked += (
            answers.filter(unit__in=units) if type_of(criterion).has_parts else answers
        ).count()
    given = Rating.objects.filter(answer__in=answers, assessor__excluded="")
    used = given.values("answer", "assessor", "criterion").distinct().count()
    return used, asked * study.assessors_per_unit


def vote_counts(stopping: Stopping) -> tuple[int, int]:
    """Those given, and those of all the pairs that the study would have without its plan."""
    given = Preference.objects.filter(answer_a__in=stopping.answers(), assessor__excluded="")
    pairwise = Pairwise.objects.filter(study=stopping.study).first()
    if pairwise is None:
        return given.count(), 0
    trials, most = defaultdict(list), pairwise.pairs_per_unit
    counts = stopping.answers().order_by().values_list("unit", "system").annotate(Count("id"))
    for unit, _system, count in counts:
        trials[unit].append(count)
    pairs = sum(
        min(most, sum(a * b for a, b in combinations(own, 2))) if most else comb(len(own), 2)
        for own in trials.values()
    )
    return given.count(), pairs * pairwise.assessors_per_pair
