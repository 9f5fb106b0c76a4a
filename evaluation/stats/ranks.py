"""Rank ranges and letter groups from pairwise verdicts, and their stability in resamples."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

import numpy as np
from scipy.sparse import csr_array

from evaluation.stats.bootstrap import resampled_totals
from evaluation.stats.estimate import ROUNDING, Floats, Integers


@dataclass(frozen=True)
class RankRange:
    #: One more than the systems that beat it, and the count of those that it doesn't beat.
    best: int
    worst: int
    #: Two systems share a letter exactly if they can't be told apart.
    letters: tuple[str, ...]


def rank_ranges(
    order: Sequence[int], a: Integers, b: Integers, verdicts: Integers, *, first_letter: int = 0
) -> list[RankRange]:
    """The range and letters of each system of `order`, which lists them best first."""
    places = {system: place for place, system in enumerate(order)}
    beats = {
        (places[x], places[y])[::verdict]
        for x, y, verdict in zip(a.tolist(), b.tolist(), verdicts.tolist(), strict=True)
        if verdict
    }
    groups = _groups(len(order), sorted((winner, loser) for winner, loser in beats))
    return [
        RankRange(
            best=1 + sum(loser == place for _, loser in beats),
            worst=len(order) - sum(winner == place for winner, _ in beats),
            letters=tuple(
                _letter(n) for n, group in enumerate(groups, first_letter) if place in group
            ),
        )
        for place in range(len(order))
    ]


def _groups(size: int, differing: Sequence[tuple[int, int]]) -> list[frozenset[int]]:
    """Piepho's (2004) insert-and-absorb: split each group that holds a pair that differs."""
    groups = {frozenset(range(size))}
    for pair in differing:
        split = {group for group in groups if group.issuperset(pair)}
        groups -= split
        halves = {group - {system} for group in split for system in pair}
        groups |= {half for half in halves if not any(half < other for other in groups | halves)}
    return sorted(groups, key=sorted)


def _letter(number: int) -> str:
    lap, place = divmod(number, len(ascii_lowercase))
    return ascii_lowercase[place] + (str(lap + 1) if lap else "")


def resampled_means(scores: Floats, *, seed: int) -> Floats:
    """Resamples × systems, from units × systems. NaN where a resample has none of a system's."""
    size = scores.shape[1]
    by_unit = csr_array(np.hstack([np.nan_to_num(scores), ~np.isnan(scores)]))
    totals = np.concatenate(list(resampled_totals(by_unit, seed=seed)))
    return np.asarray(totals[:, :size] / np.where(totals[:, size:] > 0, totals[:, size:], np.nan))


def rank_stability(observed: Floats, resamples: Floats) -> tuple[float, Floats]:
    """The share of resamples that keep the whole order, and that keep each system's place.

    A system keeps its place if it stays above all that it was above, and below all that were above
    it. One that was level with another has no place to keep: NaN, and so is the whole order.
    """
    above = observed[:, None] - observed > ROUNDING
    upset = above & ~(resamples[:, :, None] - resamples[:, None, :] > ROUNDING)
    kept = np.asarray(~(upset.any(axis=2) | upset.any(axis=1)))
    level = (~above & ~above.T).sum(axis=1) > 1
    whole = np.nan if level.any() else float(kept.all(axis=1).mean())
    return whole, np.where(level, np.nan, kept.mean(axis=0))
