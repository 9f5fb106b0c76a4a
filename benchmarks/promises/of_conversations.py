"""Intervals where a conversation's turns are correlated."""

from collections.abc import Iterator

import numpy as np
import simulated
from simulated import VERY_MANY, unit_scores

from evaluation.stats.clusters import Clusters, SharedClusters
from evaluation.stats.comparisons import compare
from evaluation.stats.estimate import Estimate, Floats, Integers
from evaluation.stats.means import macro_score
from evaluation.stats.reliability.agreement import agreement
from evaluation.stats.votes import vote_share
from promises.checks import (
    UNITS,
    CheckRow,
    Simulation,
    difference,
    false_call_row,
    interval_row,
)


def conversation_figures(
    ratings: Floats, of_turn: Integers, places: Integers
) -> dict[str, Estimate]:
    scores, clusters = unit_scores(ratings), Clusters(of_turn)
    turns = [places == place for place in range(places.max() + 1)]
    shared = SharedClusters([Clusters(of_turn[turn]) for turn in turns])
    return {
        "Score": macro_score([clusters.means(scores[:, 0])]),
        "Macro over turns": macro_score([scores[turn, 0] for turn in turns], shared),
        "Difference": difference(scores, clusters),
    }


def resampled_figures(ratings: Floats, of_turn: Integers, seed: int) -> dict[str, Estimate]:
    """Each assessor votes for the answer that they rated higher."""
    counts, at = simulated.value_counts(ratings)
    alpha = agreement(counts=counts, units=of_turn[at], statistics=["alpha_ordinal"], seed=seed)
    shares = (np.sign(ratings[:, 0] - ratings[:, 1]).ravel() + 1) / 2
    return {
        "Ordinal α": alpha["alpha_ordinal"],
        "Win rate": vote_share(shares, of_turn.repeat(simulated.ASSESSORS), seed=seed),
    }


def conversations(run: Simulation) -> Iterator[CheckRow]:
    """Correlated turns. The column Units counts the conversations."""
    chance, case, levels = run.chance("conversations"), "conversations", [3.2, 3]
    ratings, of_turn, places = simulated.conversations(chance, levels, VERY_MANY)
    # As one conversation, since the truth needs no resampling.
    truths = resampled_figures(ratings, 0 * of_turn, 0)
    truths |= conversation_figures(ratings, of_turn, places)
    for count in UNITS:
        studies, called = [], []
        for seed in range(run.studies):
            ratings, of_turn, places = simulated.conversations(chance, levels, count)
            found = conversation_figures(ratings, of_turn, places)
            studies.append(found | resampled_figures(ratings, of_turn, seed))
            ratings, of_turn, _ = simulated.conversations(chance, [3, 3], count)
            called.append(compare(unit_scores(ratings), clusters=Clusters(of_turn)).verdicts.any())
        for name, truth in truths.items():
            yield interval_row((name, case, count), truth.value, [s[name] for s in studies])
        yield false_call_row(("Scores", case, count, 2), called)
