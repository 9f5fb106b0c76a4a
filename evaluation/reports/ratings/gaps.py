"""What is missing from the ratings, or makes them uneven between systems."""

from collections.abc import Iterator
from itertools import product

import numpy as np
import pandas as pd

from evaluation.criteria import type_of
from evaluation.models import Kind, Stopping, Study, Unit
from evaluation.reports.observations import ACCURACY, Observations
from evaluation.reports.result_tables.of_scores import Gap
from evaluation.stats.estimate import ROUNDING

NO_ANSWER, NO_RATING, FEW_RATINGS = "no_answer", "no_rating", "few_ratings"
#: An answer that was rated, but has no score: nobody has judged one of its rubric's items.
UNJUDGED_ITEM = "unjudged_item"


def gaps(study: Study, observations: Observations) -> Iterator[Gap]:
    # With a partial overlap, any one unit may be meant to have a single assessor.
    wanted = max(study.assessors_per_unit if study.overlap == 1 else 1, 1)
    seats = _planned_seats(study)
    dealt = list(study.systems.filter(is_dealt=True).values_list("name", flat=True))
    for setup, criterion, ratings in observations.as_stored():
        answers = observations.answers[observations.answers["setup"] == setup]
        counts, asked = ratings["answer"].value_counts(), observations.units
        if type_of(criterion).has_parts:
            items = observations.rubrics_of(criterion)
            counts, asked = _least_by_answer(ratings, items), set(items["key"])
            answers = answers[answers["key"].isin(asked)]
        due: int | pd.Series = wanted
        if seats is not None:
            asked = asked & seats.keys()
            answers = answers[answers["key"].isin(asked) & answers["system"].isin(dealt)]
            due = (
                0 if study.is_answered else answers["key"].astype(str).map(seats).clip(upper=wanted)
            )
        begun = answers.index.isin(counts.index)
        counts = counts.reindex(answers.index, fill_value=0)
        kinds = np.select([counts > 0, begun], [0, 1], 2)
        short = answers.assign(kind=kinds, ratings=counts)[counts < due]
        found = [
            (system, key, trial, (FEW_RATINGS, UNJUDGED_ITEM, NO_RATING)[kind], count)
            for system, key, trial, kind, count in short[
                ["system", "key", "trial", "kind", "ratings"]
            ].itertuples(index=False)
        ]
        for system, keys in answers.groupby("system")["key"]:
            found += [(system, key, None, NO_ANSWER, 0) for key in asked - set(keys.unique())]
        for row in sorted(found, key=lambda row: (*row[:2], row[2] or 0)):
            yield Gap(setup, criterion.name, *row, wanted)
    yield from _missing_choices(study, observations)


def _planned_seats(study: Study) -> dict[str, int] | None:
    """By key, the units that are to be rated, where a budget or the looks may leave some out."""
    stopping = Stopping.of(study)
    if study.units_to_rate is None and (stopping is None or stopping.rate_everything):
        return None
    return dict(study.jobs.filter(kind=Kind.RATE, seats__gt=0).values_list("unit__key", "seats"))


def _least_by_answer(ratings: pd.DataFrame, items: pd.DataFrame) -> pd.Series:
    """For each rated answer, the ratings of the item of its rubric that has the fewest."""
    wanted = ratings[["answer", "key"]].drop_duplicates().astype({"key": str}).merge(items)
    counts = ratings.groupby(["answer", "part"]).size().rename("count")
    found = wanted.join(counts, on=["answer", "part"])["count"].fillna(0).astype(int)
    return found.groupby(wanted["answer"]).min()


def _missing_choices(study: Study, observations: Observations) -> Iterator[Gap]:
    keyed = study.units.filter(role=Unit.Role.TEST, correct__isnull=False)
    keys = keyed.values_list("key", flat=True)
    trials = dict(study.setups.values_list("name", "trials"))
    for setup, choices in observations.chosen():
        wanted = set(product(keys, range(1, trials[setup] + 1)))
        slots = choices["key"].to_numpy(), choices["trial"].to_numpy()
        for system, own in choices.groupby("system").indices.items():
            given = zip(*(column[own].tolist() for column in slots), strict=True)
            for key, trial in sorted(wanted - set(given)):
                yield Gap(setup, ACCURACY, str(system), key, trial, NO_ANSWER, 0, 0)


def units_with_other_assessors(ratings: pd.DataFrame) -> int:
    """The units on which the assessors don't weigh the same in every system's score."""
    # Each combination of columns is numbered, which is much quicker than grouping by them.
    answers, units, systems, assessors = (
        pd.factorize(ratings[name])[0] for name in ("answer", "unit", "system", "assessor")
    )
    size, team = systems.max() + 1, assessors.max() + 1
    each = 1 / np.bincount(answers)[answers]
    slots, unit_systems = pd.factorize(units * size + systems)
    cells, keys = pd.factorize((units * team + assessors) * size + systems)
    weights = pd.Series(np.bincount(cells, each / np.bincount(slots, each)[slots]))
    spread = weights.groupby(keys // size).agg(["min", "max", "size"])
    of_unit = spread.index.to_numpy() // team
    lacks_one = spread["size"] < np.bincount(unit_systems // size)[of_unit]
    return len(np.unique(of_unit[lacks_one | (spread["max"] - spread["min"] > ROUNDING)]))
