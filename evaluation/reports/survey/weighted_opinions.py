"""A survey's opinions, screened and weighted. Every figure about the survey starts from these."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

import numpy as np
import pandas as pd

from evaluation.models import Distribution, Opinion, Study
from evaluation.models.survey import Weighting
from evaluation.reports.result_tables.of_survey import Weight
from evaluation.stats import weights as weighing
from evaluation.stats.estimate import Floats, Integers
from evaluation.survey.population import read_population
from evaluation.survey.screening import Screener, Verdict, respondents
from evaluation.survey.strata import NO_ANSWER, level_of, same_attribute, split_attribute
from evaluation.text import gettext_noop

#: An attribute with more levels than this is an id or a measurement, and makes no groups.
_MOST_LEVELS = 30

_UNWEIGHTED = gettext_noop("No answer, so the weight is 1.")
EMPTY_LEVEL = gettext_noop("No kept respondent has this level, so the others stand for all.")
UNKNOWN_LEVEL = gettext_noop("The population table lacks this level.")
_NO_OPINIONS = gettext_noop("No opinion of a kept respondent is stored.")
_NO_POPULATION = gettext_noop("No population table is loaded.")
_NO_STRATA = gettext_noop("The survey has no strata.")
_LACKS_STRATA = gettext_noop("The population table lacks the strata.")
_LACKS_LEVEL = gettext_noop("Respondents have a level that the population table lacks.")
_LACKS_ATTRIBUTE = gettext_noop("No kept respondent has an attribute of the population table.")


def groups_of(people: Sequence[Mapping[str, str]]) -> Iterator[tuple[str, list[str], Integers]]:
    """Each attribute that makes groups, with its levels, and the number of each person's."""
    for attribute in sorted(
        {name for attributes in people for name in attributes if "+" not in name}
    ):
        own = [level_of(attributes, attribute) for attributes in people]
        levels = sorted(set(own), key=lambda level: (level == NO_ANSWER, level))
        if 1 < len(levels) <= _MOST_LEVELS:
            yield attribute, levels, np.array([levels.index(level) for level in own])


class SurveyData:
    """The kept opinions. Questions are numbered by their keys, and respondents by their names."""

    def __init__(self, study: Study) -> None:
        self.study, self.screen = study, Screener(study)
        self.everyone = sorted(respondents(study), key=lambda person: person.name)
        self.checked = self.screen.checked()
        self.verdicts = {p.pk: self.screen.verdict(p, self.checked[p.pk]) for p in self.everyone}
        self.kept = [person for person in self.everyone if self.verdicts[person.pk] == Verdict.KEPT]
        self.population = read_population(study)
        questions = sorted(study.units.survey_questions().values_list("key", "id"))
        self.keys, self.ids = [key for key, _pk in questions], [pk for _key, pk in questions]

        stored = Opinion.objects.filter(unit__in=study.units.survey_questions())
        rows = stored.values_list("unit", "assessor", "value").iterator(50_000)
        found = np.fromiter(chain.from_iterable(rows), dtype=np.int64).reshape(-1, 3)
        units = _places(found[:, 0], self.ids)
        people = _places(found[:, 1], [person.pk for person in self.kept])
        # In a fixed order, so that sums round the same way however the opinions arrived.
        order = np.lexsort((people, units))
        order = order[(people[order] >= 0) & (units[order] >= 0)]
        #: The kept opinions, as parallel arrays.
        self.units, self.people, self.values = units[order], people[order], found[order, 2]

    def levels(self, attribute: str) -> list[str]:
        return [level_of(person.attributes, attribute) for person in self.kept]

    @cached_property
    def strata(self) -> str:
        """As the population table spells them, if it has them."""
        named = self.screen.survey.strata
        return next((a for a in self.population if same_attribute(a, named)), named)

    @cached_property
    def weights(self) -> list[Weight]:
        known = filter(self.knows, self.population)
        return [row for attribute in known for row in self._weights_of(attribute)]

    def knows(self, attribute: str) -> bool:
        """Whether any kept respondent was asked for it."""
        return any(
            set(split_attribute(attribute)) <= person.attributes.keys() for person in self.kept
        )

    def _weights_of(self, attribute: str) -> Iterator[Weight]:
        shares, counts = self.population[attribute], Counter(self.levels(attribute))
        weights = weighing.level_weights(shares, counts)
        for level in (*shares, *sorted(counts.keys() - shares.keys())):
            weight, note = weights.get(level), ""
            if level not in shares:
                weight, note = (1.0, _UNWEIGHTED) if level == NO_ANSWER else (None, UNKNOWN_LEVEL)
            elif not counts[level]:
                note = EMPTY_LEVEL
            sample = counts[level] / len(self.kept)
            yield Weight(attribute, level, shares.get(level), sample, counts[level], weight, note)

    def _attributes(self, weighting: str) -> list[str]:
        return {"none": [], "strata": [self.strata], "full": list(self.population)}[weighting]

    def hindrance(self, weighting: str) -> str:
        """Why the opinions can't be weighted in this way, if they can't."""
        if not len(self.values):
            return _NO_OPINIONS
        if weighting == Weighting.NONE:
            return ""
        if not self.population:
            return _NO_POPULATION
        if weighting == Weighting.STRATA and not self.strata:
            return _NO_STRATA
        if self.strata and self.strata not in self.population:
            return _LACKS_STRATA
        for attribute in self._attributes(weighting):
            rows = [row for row in self.weights if row.attribute == attribute and row.respondents]
            if any(row.weight is None for row in rows):
                return _LACKS_LEVEL
            if all(row.level == NO_ANSWER for row in rows):
                return _LACKS_ATTRIBUTE
        return ""

    def person_weights(self, weighting: str) -> Floats:
        weights = {(row.attribute, row.level): row.weight for row in self.weights}
        product = np.ones(len(self.kept))
        for attribute in self._attributes(weighting):
            product *= np.array([weights[attribute, level] for level in self.levels(attribute)])
        return product

    @cached_property
    def opinion_weights(self) -> dict[str, Floats]:
        """Each opinion's weight, under each weighting that the opinions allow."""
        found = {}
        for weighting in (w for w in Weighting.values if not self.hindrance(w)):
            found[weighting] = self.person_weights(weighting)[self.people]
            if weighting != Weighting.NONE:
                strata = np.unique(self.levels(self.strata), return_inverse=True)[1]
                found[weighting] *= weighing.sampling_weights(self.units, self.people, strata)
        return found

    @cached_property
    def counts(self) -> Integers:
        """Questions × points."""
        ones = np.ones(len(self.values))
        return weighing.totals(self.units, self.values, ones, size=len(self.keys)).astype(np.int64)

    @cached_property
    def shares(self) -> dict[str, Floats]:
        """Questions × points by weighting: from the opinions, else as loaded, else NaN."""
        found = {
            weighting: weighing.normalised(
                weighing.totals(self.units, self.values, weights, size=len(self.keys))
            )
            for weighting, weights in self.opinion_weights.items()
        }
        places = {pk: place for place, pk in enumerate(self.ids)}
        loaded = Distribution.objects.filter(unit__in=self.study.units.survey_questions())
        for unit, weighting, shares in loaded.values_list("unit", "weighting", "shares"):
            if weighting not in found:
                found[weighting] = np.full((len(places), weighing.POINTS), np.nan)
            if unit in places and np.isnan(found[weighting][places[unit], 0]):
                found[weighting][places[unit]] = shares
        return {w: found[w] for w in Weighting.values if w in found}

    @property
    def headline(self) -> str:
        """The fullest weighting that there is."""
        return next(reversed(self.shares), Weighting.NONE.value)


def _places(ids: Integers, wanted: Sequence[int]) -> Integers:
    """Each id's place among those wanted, or -1."""
    return np.asarray(pd.Index(wanted, dtype=np.int64).get_indexer(pd.Index(ids)), dtype=np.int64)
