"""The comparisons that a study can't get by going on to rate everything."""

from collections import defaultdict
from collections.abc import Collection
from itertools import combinations

from django.db.models import Max, Q
from django.db.models.functions import Coalesce

from evaluation.models import Answer, Setup, Study, Unit
from evaluation.models.conversations import Conversations


def pairs_rated_apart(study: Study, budget: Collection[str] | None) -> list[tuple[str, str]]:
    """The pairs of systems that will have been rated in different sittings on most of their units.

    It foresees `withheld_verdicts.rated_apart`. `budget` has the first turns that are to be rated.
    """
    first = Conversations.of(study.pk).first
    answers = Answer.objects.filter(
        unit__study=study,
        unit__role=Unit.Role.TEST,
        setup__format=Setup.Format.OPEN,
        setup__rated=True,
    )
    counts = Q(ratings__assessor__excluded="")
    rows = answers.order_by().values_list("setup", "system__name", "unit__key")
    # By setup, system and unit. What was loaded with no sitting has 0, and what is to come None.
    sittings: dict[int, dict[str, dict[str, int | None]]] = defaultdict(lambda: defaultdict(dict))
    last = Max(Coalesce("ratings__sitting", 0), filter=counts)
    for setup, system, key, sitting in rows.annotate(last=last):
        if budget is None or first(key) in budget:
            sittings[setup][system][key] = sitting
    pairs = set()
    for systems in sittings.values():
        for a, b in combinations(sorted(systems), 2):
            turns = defaultdict(list)
            for key in systems[a].keys() & systems[b].keys():
                turns[first(key)].append(systems[a][key] != systems[b][key])
            if 2 * sum(sum(own) / len(own) for own in turns.values()) > len(turns):
                pairs.add((a, b))
    return sorted(pairs)
