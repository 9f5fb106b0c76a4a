"""Position and length bias in the votes, and how the votes compare with the ratings."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from evaluation.criteria import type_of
from evaluation.models import Answer, Study
from evaluation.reports.observations import Observations
from evaluation.reports.ratings.scores import answer_scores
from evaluation.reports.result_tables.of_votes import Bias, Crosscheck
from evaluation.stats.estimate import Estimate
from evaluation.stats.votes import vote_share
from evaluation.text import gettext_noop

_LACKS = {
    "left": gettext_noop("No vote has both a winner and a record of the sides."),
    "longer": gettext_noop("No vote has a winner between answers of different lengths."),
}


def biases(study: Study, observations: Observations) -> Iterator[Bias]:
    for setup, votes in observations.compared():
        for bias, won in bias_votes(study, setup, votes).items():
            e = Estimate(note=_LACKS[bias])
            if len(won):
                conversations = votes.loc[won.index, "conversation"].to_numpy()
                e = vote_share(np.asarray(won, dtype=float), conversations, seed=observations.seed)
            yield Bias(setup, bias, e.value, e.low, e.high, len(won), e.note)


def bias_votes(study: Study, setup: str, votes: pd.DataFrame) -> dict[str, pd.Series]:
    """For each bias, the votes that can show it, and whether the left or the longer answer won."""
    texts = Answer.objects.filter(unit__study=study, setup__name=setup).values_list("id", "text")
    lengths = {pk: len(text.strip()) for pk, text in texts.iterator()}
    decided = votes[votes["share"] != 0.5]
    gap = decided["answer_a"].map(lengths) - decided["answer_b"].map(lengths)
    return {
        "left": (decided["pressed"] == "left")[decided["pressed"].notna()],
        "longer": ((gap > 0) == (decided["share"] == 1))[gap != 0],
    }


def crosschecks(observations: Observations) -> Iterator[Crosscheck]:
    compared = dict(observations.compared())
    for setup, criterion, ratings in observations.rated():
        if setup not in compared:
            continue
        answers = answer_scores(observations, criterion, ratings)[["system", "trial", "score"]]
        pairs = (
            compared[setup].groupby(["key", "answer_a", "answer_b"])["share"].mean().reset_index()
        )
        for side in "ab":
            pairs = pairs.join(answers.add_suffix(f"_{side}"), on=f"answer_{side}", how="inner")
        names = ["key", "system_a", "trial_a", "system_b", "trial_b"]
        verdicts = _verdicts(pairs, is_lower_better=type_of(criterion).is_lower_better)
        rows = pairs[[*names, "share", "score_a", "score_b"]].assign(verdict=verdicts)
        for row in rows.sort_values(names).itertuples(index=False):
            yield Crosscheck(setup, criterion.name, *row)


def _verdicts(pairs: pd.DataFrame, *, is_lower_better: bool) -> list[str]:
    lead = (pairs["score_a"] - pairs["score_b"]).round(9)
    signs = np.sign(pairs["share"] - 0.5) * np.sign(-lead if is_lower_better else lead)
    return [{1: "agree", -1: "disagree", 0: "level"}[int(sign)] for sign in signs]
