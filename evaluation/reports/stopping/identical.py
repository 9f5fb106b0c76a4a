"""The units that nobody judged because two systems answered them alike. They count as level."""

from collections import defaultdict
from collections.abc import Collection
from itertools import groupby

from evaluation.models import Answer, Stopping, Unit
from evaluation.models.identical_answers import identical
from evaluation.reports.observations import Observations
from evaluation.seeded_random import draw


class IdenticalUnits:
    """Of one setup, within the plan's units."""

    def __init__(self, stopping: Stopping, observations: Observations, setup: str) -> None:
        self._observations, self._planned = observations, set(stopping.units)
        #: By system and unit, which of the unit's groups of identical answers its own are in.
        self._groups: dict[str, dict[str, set[int]]] = defaultdict(lambda: defaultdict(set))
        answers = Answer.objects.filter(
            unit__study=stopping.study, unit__role=Unit.Role.TEST, setup__name=setup
        )
        rows = answers.order_by("unit").values_list(
            "unit", "unit__key", "id", "system__name", "text"
        )
        for (unit, key), found in groupby(rows.iterator(), key=lambda row: row[:2]):
            if observations.first_turn(key) in self._planned:
                ids, systems, texts = zip(*(row[2:] for row in found), strict=True)
                system_of = dict(zip(ids, systems, strict=True))
                groups = identical(stopping.study, unit, zip(ids, texts, strict=True))
                for number, group in enumerate(groups):
                    for answer in group:
                        self._groups[system_of[answer]][key].add(number)

    def between(self, a: str, b: str) -> set[str]:
        """The keys of those on which all the answers of both are identical."""
        own, other = self._groups[a], self._groups[b]
        return {key for key in own.keys() & other.keys() if len(own[key] | other[key]) == 1}

    def beside(
        self, a: str, b: str, judged: Collection[str], *, kind: str, due: Collection[str]
    ) -> set[str]:
        """Those that belong in a difference with the `judged` ones, and are not judged themselves.

        All of them beside a part of the others would pull the difference towards 0. So they reach
        as far along the order in which this kind is dealt as the judged or `due` units do.
        """
        first, seed = self._observations.first_turn, self._observations.seed
        alike, shared = self.between(a, b), self._groups[a].keys() & self._groups[b].keys()
        differing, begun = set(map(first, shared - alike)), set(map(first, judged))
        order = sorted(set(map(first, shared)), key=lambda key: draw(seed, kind, key))
        ends = [0, *(end for end, key in enumerate(order, start=1) if key in differing)]
        reach = ends[len(differing & begun)] if due or differing - begun else len(order)
        counted = ({*due, *order[:reach]} - differing) | begun
        return {key for key in alike if first(key) in counted} - set(judged)
