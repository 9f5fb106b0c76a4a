"""How many assessors rate each unit, and where the hidden checks come in the order."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable

from evaluation.models import Kind, Study, Task, Unit
from evaluation.models.conversations import Conversations
from evaluation.seeded_random import DRAWS, draw


def check_ranks(study: Study, budget: Collection[str] | None) -> dict[int, int]:
    """Put a check at a random place in each of as many equal stretches of the budget's order."""
    end = max((draw(study.seed, Kind.RATE.value, key) for key in budget or ()), default=DRAWS)
    checks = study.units.filter(role=Unit.Role.CHECK).values_list("id", "key")
    order = sorted((draw(study.seed, "check", key), key, unit) for unit, key in checks)
    return {
        unit: (place * DRAWS + draw(study.seed, "place", key)) * end // (DRAWS * len(order))
        for place, (_luck, key, unit) in enumerate(order)
    }


def overlap_seats(
    study: Study, judged: Iterable[tuple[int, int]], budget: Collection[str] | None
) -> dict[int, int]:
    """Give the overlap's share of the conversations full seats, spread evenly over the categories.

    A lone unit is a conversation too. With a budget, it is a share of those within it.
    """
    assessors = defaultdict(set)
    held = Task.objects.filter(job__study=study, kind=Kind.RATE, seated=True)
    for unit, assessor in (*judged, *held.values_list("job__unit", "assessor")):
        assessors[unit].add(assessor)

    conversations, turns = Conversations.of(study.pk), defaultdict(list)
    tests = study.units.filter(role=Unit.Role.TEST).order_by("id")
    for unit, key, category in tests.values_list("id", "key", "category"):
        turns[conversations.first(key)].append((unit, category))
    categories = defaultdict(list)
    for key, own in turns.items():
        if budget is not None and key not in budget:
            continue
        unshared = all(len(assessors[unit]) < 2 for unit, _category in own)
        categories[own[0][1]].append((unshared, draw(study.seed, "overlap", key), key))
    # Units that several assessors already share stay in the overlap when more units are loaded.
    order = sorted(
        (unshared, (place + 0.5) / len(found), luck, key)
        for found in categories.values()
        for place, (unshared, luck, key) in enumerate(sorted(found))
    )
    shared, most = math.floor(study.overlap * len(order) + 0.5), study.assessors_per_unit
    in_overlap = {key for *_order, key in order[:shared]}
    return {
        unit: most if key in in_overlap else min(most, 1)
        for key, own in turns.items()
        for unit, _category in own
    }
