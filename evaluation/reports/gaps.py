"""What is missing from the ratings, or makes them uneven between systems."""

from collections.abc import Iterator

import pandas as pd

from evaluation.models import Study
from evaluation.reports.observations import Observations
from evaluation.reports.rows import Gap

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


def units_with_other_assessors(ratings: pd.DataFrame) -> int:
    """The units on which the systems weren't all rated by the same people."""
    seen = ratings.drop_duplicates(["unit", "system", "assessor"]).groupby("unit")
    counts = seen.agg(rows=("system", "size"), s=("system", "nunique"), a=("assessor", "nunique"))
    return int((counts["rows"] < counts["s"] * counts["a"]).sum())
