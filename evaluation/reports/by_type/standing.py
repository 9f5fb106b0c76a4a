"""What each rating weighs in its system's mean, for the tables that break a mean down."""

import pandas as pd

from evaluation.models import Criterion
from evaluation.reports.observations import Observations


def answer_weights(observations: Observations, ids: pd.Series) -> pd.DataFrame:
    """These answers, each with its `weight` in a mean of trials, then turns, then conversations."""
    answers = observations.answers[observations.answers.index.isin(ids)]
    trials = answers.groupby(["system", "unit"])["unit"].transform("size")
    turns = answers.groupby(["system", "conversation"])["unit"].transform("nunique")
    conversations = answers.groupby("system")["conversation"].transform("nunique")
    return answers.assign(weight=1 / (trials * turns * conversations))


def standing_lists(
    observations: Observations, criterion: Criterion, given: pd.DataFrame
) -> pd.DataFrame:
    """The labels or spans that count: answer, data, and their `share` of the answer's ratings.

    A settled list stands alone for its answer.
    """
    settled = {answer: value for (answer, _), value in observations.settled_on(criterion).items()}
    is_settled = given["answer"].isin(list(settled))
    standing = given.loc[is_settled, ["answer"]].drop_duplicates()
    standing["data"] = standing["answer"].map(settled.__getitem__)
    rows = pd.concat([given.loc[~is_settled, ["answer", "data"]], standing], ignore_index=True)
    return rows.assign(share=1 / rows.groupby("answer")["answer"].transform("size"))


def systems_of(observations: Observations, setup: str) -> list[str]:
    """Those that have answered, rated or not."""
    answers = observations.answers
    return sorted(answers.loc[answers["setup"] == setup, "system"].unique())
