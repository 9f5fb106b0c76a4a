"""Which verdicts are withheld: those across sittings, or that undecided replies could overturn."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from evaluation.stats.clusters import Clusters
from evaluation.stats.comparisons import Comparisons, compare
from evaluation.stats.estimate import ROUNDING, Floats, Integers
from evaluation.text import gettext_noop

OTHER_SITTINGS = gettext_noop("Withheld: the answers were rated in different sittings.")
UNDECIDED = gettext_noop(
    "Withheld until a model or a person reads the undecided replies, which could overturn it."
)
BY_A_LOOK = gettext_noop(
    "The answers were rated in different sittings after their look, so its verdict stands in."
)
REASONS = (OTHER_SITTINGS, UNDECIDED)

Booleans = NDArray[np.bool_]


def is_withheld(note: str) -> bool:
    return any(reason in note for reason in REASONS)


def rated_apart(ratings: pd.DataFrame, found: Comparisons) -> Booleans:
    """For each pair of columns, whether most of its units were rated in different sittings.

    A unit was if at least half of its assessors had ended one column before they began the other,
    or judged one at the desk and never came back for the other. A conversation counts once, with
    the share of its turns that were. `ratings` is as `Observations.sittings` gives it, with each
    one's column.
    """
    apart = np.zeros(len(found.a), dtype=bool)
    timed = ratings.loc[ratings["sitting"].notna(), "conversation"]
    ratings = ratings[ratings["conversation"].isin(timed)]
    if ratings.empty:
        return apart
    # What was loaded with no sitting is one sitting of its own.
    judged = ratings.fillna({"sitting": 0}).groupby(["unit", "assessor", "column"])
    first, last = judged["sitting"].min().unstack(), judged["sitting"].max().unstack()
    is_scored = (judged["value"].count() > 0).groupby(["unit", "column"]).any()
    scored = is_scored.unstack(fill_value=False)
    units, assessors = (pd.factorize(first.index.get_level_values(n))[0] for n in range(2))
    conversations = ratings.groupby("unit")["conversation"].first().to_numpy()
    clusters = Clusters(conversations)
    # A number for each assessor's work on each conversation, and whose it is.
    _, rows, seats = np.unique(
        conversations[units] * len(first) + assessors, return_index=True, return_inverse=True
    )
    spans = {c: (first[c].to_numpy(), last[c].to_numpy(), scored[c].to_numpy()) for c in first}
    for pair, (a, b) in enumerate(zip(found.a, found.b, strict=True)):
        if a in spans and b in spans:
            (first_a, last_a, has_a), (first_b, last_b, has_b) = spans[a], spans[b]
            only_one = np.isnan(last_a + last_b) & (np.fmax(last_a, last_b) > 0)
            # Anyone may be halfway through one conversation.
            only_one &= (
                np.bincount(assessors[rows], np.bincount(seats, only_one) > 0)[assessors] > 1
            )
            split = np.bincount(units, only_one | (last_a < first_b) | (last_b < first_a))
            together = np.bincount(units, (last_a >= first_b) & (last_b >= first_a))
            is_apart = np.where(has_a & has_b, (split > 0) & (split >= together), np.nan)
            apart[pair] = 2 * np.nansum(clusters.means(is_apart)) > found.units[pair] + ROUNDING
    return apart


def ceilings(choices: pd.DataFrame) -> pd.Series:
    """Each choice's score if the undecided replies count as right."""
    return choices["score"].mask(choices["undecided"], 100.0)


def highest_accuracies(choices: pd.DataFrame, by: list[str]) -> pd.Series:
    """The accuracy of each group of choices if the undecided replies count as right."""
    raised = choices.assign(score=ceilings(choices))
    units = raised.groupby([*by, "conversation", "unit"])["score"].mean()
    return units.groupby([*by, "conversation"]).mean().groupby(by).mean()


def overturnable(
    scores: Floats, highest: Floats, found: Comparisons, clusters: Clusters
) -> Booleans:
    """For each pair, whether its verdict changes when the trailing column is at its highest.

    `scores` and `highest` are units × columns, and `found` compares the scores.
    """
    changes, width = np.zeros(len(found.a), dtype=bool), scores.shape[1]
    if not len(raised := np.flatnonzero((highest > scores).any(axis=0))):
        return changes
    a, b, both = found.a, found.b, np.hstack([scores, highest])
    high_a, high_b = (compare(both, pair, clusters) for pair in ((a + width, b), (a, b + width)))
    for column in raised:
        sides = [a == column, b == column]
        difference = np.select(sides, [high_a.difference, high_b.difference], found.difference)
        p = np.select(sides, [high_a.p, high_b.p], found.p)
        trails = np.select(sides, [found.difference <= 0, found.difference >= 0], False)
        changes |= trails & (replace(found, difference=difference, p=p).verdicts != found.verdicts)
    return changes


def could_catch_up(values: Floats, highest: Floats) -> Booleans:
    """Systems × systems: whether the row's undecided replies could take it to the column's figure.

    Only a system that is level or behind can catch up.
    """
    gaps, room = values - values[:, None], (highest - values)[:, None]
    others = ~np.eye(len(values), dtype=bool)
    return np.asarray(others & (room > ROUNDING) & (gaps > -ROUNDING) & (gaps < room + ROUNDING))


def unsettled(values: Floats, highest: Floats) -> Integers:
    """The systems that the undecided replies could move in the plain order of the figures."""
    catches = could_catch_up(values, highest)
    return np.flatnonzero(catches.any(axis=0) | catches.any(axis=1))


def challengers(values: Floats, highest: Floats) -> Integers:
    """The systems that their undecided replies could take to the highest figure."""
    leaders = values > np.nanmax(values, initial=-np.inf) - ROUNDING
    return np.flatnonzero(could_catch_up(values, highest)[:, leaders].any(axis=1))
