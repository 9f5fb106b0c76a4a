"""What is missing from the ratings, or makes them uneven between systems."""

from collections.abc import Iterator
from itertools import product

import pandas as pd

from evaluation.models import Study, Unit
from evaluation.reports.observations import ACCURACY, Observations
from evaluation.reports.rows import Gap
from evaluation.stats.estimate import ROUNDING

NO_ANSWER, NO_RATING, FEW_RATINGS = "no_answer", "no_rating", "few_ratings"


def gaps(study: Study, observations: Observations) -> Iterator[Gap]:
    # With a partial overlap, any one unit may be meant to have a single assessor.
    wanted = max(study.assessors_per_unit if study.overlap == 1 else 1, 1)
    for setup, criterion, ratings in observations.rated():
        answers = observations.answers[observations.answers["setup"] == setup]
        counts = ratings["answer"].value_counts().reindex(answers.index, fill_value=0)
        short = answers.assign(ratings=counts)[counts < wanted]
        found = [
            (system, key, trial, FEW_RATINGS if count else NO_RATING, count)
            for system, key, trial, count in short[
                ["system", "key", "trial", "ratings"]
            ].itertuples(index=False)
        ]
        for system, keys in answers.groupby("system")["key"]:
            found += [(system, key, None, NO_ANSWER, 0) for key in observations.units - set(keys)]
        for row in sorted(found, key=lambda row: (*row[:2], row[2] or 0)):
            yield Gap(setup, criterion.name, *row, wanted)
    yield from _missing_choices(study, observations)


def _missing_choices(study: Study, observations: Observations) -> Iterator[Gap]:
    keyed = study.units.filter(role=Unit.Role.TEST, correct__isnull=False)
    for setup, choices in observations.chosen():
        trials = range(1, study.setups.get(name=setup).trials + 1)
        wanted = set(product(keyed.values_list("key", flat=True), trials))
        for system, own in choices.groupby("system"):
            for key, trial in sorted(wanted - set(zip(own["key"], own["trial"], strict=True))):
                yield Gap(setup, ACCURACY, str(system), key, trial, NO_ANSWER, 0, 0)


def units_with_other_assessors(ratings: pd.DataFrame) -> int:
    """The units on which the assessors don't weigh the same in every system's score."""
    each = 1 / ratings.groupby("answer")["value"].transform("size")
    trials = ratings.groupby(["unit", "system"])["answer"].transform("nunique")
    weights = (each / trials).groupby([ratings[c] for c in ("unit", "assessor", "system")]).sum()
    spread = weights.groupby(["unit", "assessor"]).agg(["min", "max", "size"]).reset_index()
    systems = spread["unit"].map(ratings.groupby("unit")["system"].nunique())
    uneven = (spread["size"] < systems) | (spread["max"] - spread["min"] > ROUNDING)
    return int(spread.loc[uneven, "unit"].nunique())
