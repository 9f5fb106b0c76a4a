"""All that each assessor has done, for paying them, whether or not it counts in the results."""

from collections import Counter, defaultdict
from itertools import groupby
from math import fsum
from operator import itemgetter

from django.db.models import Case, Count, Exists, F, Max, Min, Model, OuterRef, QuerySet, Sum, When

from evaluation.models import Kind, Opinion, Preference, Rating, Review, Study, Task

#: The path from each kind of decision to its unit.
_UNIT = {Rating: "answer__unit", Preference: "answer_a__unit", Opinion: "unit", Review: "unit"}
#: The kinds of task in which each kind of judgment is given.
_KINDS = {Rating: (Kind.RATE, Kind.PRACTICE), Preference: (Kind.COMPARE,), Opinion: (Kind.SURVEY,)}


def active_hours(study: Study) -> dict[int, float]:
    """Active hours by assessor id, for those of whom anything was timed.

    They are the desk's, and for a unit that the desk didn't time, the loaded judgments' `seconds`.
    """
    timed = Task.objects.filter(assessor__study=study, active_seconds__gt=0)
    seconds = defaultdict(float, timed.values_list("assessor").annotate(Sum("active_seconds")))
    for model, kinds in _KINDS.items():
        at_desk = timed.filter(
            assessor=OuterRef("assessor"), job__unit=OuterRef(_UNIT[model]), kind__in=kinds
        )
        loaded = _given(study, model).filter(~Exists(at_desk), seconds__gt=0)
        for assessor, times in groupby(_times(loaded).iterator(), key=itemgetter(0)):
            # A row that rates several criteria gives its one time to each.
            seconds[assessor] += fsum(time[1] for time in set(times))
    return {assessor: spent / 3600 for assessor, spent in seconds.items()}


def _times(judgments: QuerySet) -> QuerySet:
    """The assessor, the seconds and what was judged. Identical answers go by the first of them."""
    if judgments.model is not Rating:
        return judgments.values_list("assessor", "seconds", "id").order_by("assessor")
    times: QuerySet = _decisions(judgments).annotate(spent=Max("seconds"), first=Min("answer"))
    return times.values_list("assessor", "spent", "first").order_by("assessor")


def _decisions(ratings: QuerySet[Rating]) -> QuerySet:
    """What tells one decision from another. Identical answers were shown once, as one item."""
    alone = Case(When(item="", then=F("answer")))
    return ratings.values("assessor", "answer__unit", "criterion", "part", "item", alone=alone)


def units_and_judgments(study: Study) -> tuple[Counter[int], Counter[int]]:
    """By assessor id: the units on which they decided anything, and those decisions."""
    units: set[tuple[int, int]] = set()
    judgments: Counter[int] = Counter()
    for model, unit in _UNIT.items():
        given = _given(study, model)
        units.update(given.values_list("assessor", unit).distinct())
        if model is Rating:
            judgments.update(row["assessor"] for row in _decisions(given).distinct().iterator())
        else:
            judgments.update(dict(given.values_list("assessor").annotate(Count("id"))))
    return Counter(assessor for assessor, _unit in units), judgments


def _given(study: Study, model: type[Model]) -> QuerySet:
    return model._default_manager.filter(assessor__study=study).order_by()
