"""The rounds that belong together."""

from collections import defaultdict

from django.db.models import QuerySet

from evaluation.models import Study


def rounds_of(study: Study) -> QuerySet[Study]:
    """The study and all rounds before, after and beside it, the oldest first."""
    neighbours = defaultdict(set)
    later = Study.objects.exclude(previous_round=None)
    for pk, previous in later.values_list("id", "previous_round"):
        neighbours[pk].add(previous)
        neighbours[previous].add(pk)
    found, edge = set[int](), {study.pk}
    while edge:
        found |= edge
        edge = {other for pk in edge for other in neighbours[pk]} - found
    return Study.objects.filter(pk__in=found).order_by("id")
