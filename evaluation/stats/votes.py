"""Win rates and Bradley-Terry strengths from pairwise votes.

Bradley and Terry (1952). The estimate exists only if every system can be reached from every other
along wins (Ford 1957).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, logit, stdtr

from evaluation.stats.bootstrap import ENOUGH_UNITS, TOO_FEW, resampled_totals, with_interval
from evaluation.stats.comparisons import verdicts
from evaluation.stats.estimate import ROUNDING, Estimate, Floats, Integers
from evaluation.stats.means import combined_limits, is_near_an_end


@dataclass(frozen=True)
class Votes:
    """Parallel arrays. Units and systems are numbered from 0, and `share` is 1, 0.5 or 0 for a."""

    unit: Integers
    a: Integers
    b: Integers
    share: Floats

    def where(self, chosen: NDArray[np.bool_]) -> "Votes":
        return Votes(self.unit[chosen], self.a[chosen], self.b[chosen], self.share[chosen])


@dataclass(frozen=True)
class ConnectedSystems:
    """Systems that met, directly or through others, and so can be ranked against each other."""

    strengths: dict[int, Estimate]
    #: Whether a tie was added to each pair, because the plain estimate doesn't exist.
    padded: bool
    #: Resamples × systems, in the order of `strengths`.
    resamples: Floats
    units: int
    #: The units on which each system was judged, in the same order.
    units_each: Integers

    def verdicts(self) -> tuple[Integers, Integers, Integers]:
        """For each pair of places a < b: 1 if a is stronger, -1 if b is, 0 if that can't be told.

        A difference is set against its deviation over the resamples, as a t with Holm's correction.
        It is known no better than the system with fewer units, which sets the degrees of freedom.
        """
        a, b = np.triu_indices(len(self.strengths), k=1)
        values = np.array([estimate.value for estimate in self.strengths.values()])
        units = np.minimum(self.units_each[a], self.units_each[b])
        difference, freedom = values[a] - values[b], units - 1
        spread = (self.resamples[:, a] - self.resamples[:, b]).std(axis=0)
        with np.errstate(divide="ignore", invalid="ignore"):
            error = spread * np.sqrt(units / freedom)
            by_t = 2 * stdtr(freedom, -np.abs(difference / error))
        # Where every unit voted alike, the sign test stands in, as it does for scores.
        by_sign = np.where(np.abs(difference) < ROUNDING, 1, 0.5**freedom)
        p = np.where(spread < ROUNDING, by_sign, np.fmax(by_t, by_sign))
        return a, b, verdicts(difference, p)


def vote_share(shares: Floats, units: Integers, *, seed: int) -> Estimate:
    """The mean of the votes' shares, such as a win rate. `units` holds each vote's unit."""
    numbers = np.unique(units, return_inverse=True)[1]
    by_unit = np.column_stack([np.bincount(numbers, shares), np.bincount(numbers, 1 - shares)])
    share, size = float(shares.mean()), len(by_unit)
    if size < ENOUGH_UNITS:
        return Estimate(share, note=TOO_FEW)
    totals = np.concatenate(list(resampled_totals(csr_array(by_unit), seed=seed)))
    found = with_interval(share, totals[:, 0] / totals.sum(axis=1), units=size)
    if found.low is None or found.high is None or not is_near_an_end(100 * share, size):
        return found
    # No resample holds more kinds of loss than the sample did.
    low, high = combined_limits([100 * by_unit[:, 0] / by_unit.sum(axis=1)])
    return Estimate(share, min(found.low, low / 100), max(found.high, high / 100))


def bradley_terry(votes: Votes, *, seed: int) -> list[ConnectedSystems]:
    size = int(max(votes.a.max(), votes.b.max())) + 1
    met = csr_array((np.ones(len(votes.a)), (votes.a, votes.b)), shape=(size, size))
    labels = connected_components(met, directed=False)[1]
    return [
        _rank_group(votes.where(labels[votes.a] == label), seed=seed)
        for label in np.unique(labels[votes.a])
    ]


def _rank_group(votes: Votes, *, seed: int) -> ConnectedSystems:
    systems = np.union1d(votes.a, votes.b)
    size = len(systems)
    a, b = np.searchsorted(systems, votes.a), np.searchsorted(systems, votes.b)
    units = np.unique(votes.unit, return_inverse=True)[1]
    by_unit = csr_array(
        (
            np.concatenate([votes.share, 1 - votes.share]),
            (np.concatenate([units, units]), np.concatenate([a * size + b, b * size + a])),
        ),
        shape=(int(units.max()) + 1, size**2),
    )
    wins: Floats = np.asarray(by_unit.sum(axis=0)).reshape(1, size, size)
    one_tie_each = 0.5 * (wins[0] + wins[0].T > 0)
    padded = not _has_estimate(wins)[0]

    def strengths(stack: Floats) -> Floats:
        return _fit(stack + one_tie_each * ~_has_estimate(stack)[:, None, None])

    point = strengths(wins)[0]
    resamples = np.concatenate(
        [strengths(t.reshape(-1, size, size)) for t in resampled_totals(by_unit, seed=seed)]
    )
    estimates, each = {}, []
    for place, system in enumerate(systems):
        own = (a == place) | (b == place)
        numbers = np.unique(units[own], return_inverse=True)[1]
        won = np.bincount(numbers, np.where(a == place, votes.share, 1 - votes.share)[own])
        found = with_interval(float(point[place]), resamples[:, place], units=len(won))
        estimates[int(system)] = _widened(found, 100 * won / np.bincount(numbers), systems=size)
        each.append(len(won))
    return ConnectedSystems(estimates, padded, resamples, by_unit.shape[0], np.array(each))


def _widened(strength: Estimate, unit_shares: Floats, *, systems: int) -> Estimate:
    """Widen a lopsided system's interval to the beta limits of its share of the votes, on 0-100.

    A strength moves with the log odds of that share, less the part that centring gives the others.
    """
    value, share = strength.value, float(unit_shares.mean())
    if value is None or strength.low is None or strength.high is None:
        return strength
    if not (0 < share < 100 and is_near_an_end(share, len(unit_shares))):
        return strength
    odds = logit(np.array(combined_limits([unit_shares])) / 100) - logit(share / 100)
    low, high = (value + odds * (systems - 1) / systems).tolist()
    return Estimate(value, min(strength.low, low), max(strength.high, high))


def _has_estimate(wins: Floats) -> NDArray[np.bool_]:
    size = wins.shape[-1]
    reaches = ((wins > 0) | np.eye(size, dtype=bool)).astype(float)
    for _ in range(size.bit_length()):
        reaches = np.minimum(reaches @ reaches, 1)
    return np.asarray(reaches.all(axis=(1, 2)))


def _fit(wins: Floats) -> Floats:
    """Maximise the likelihood of each matrix in a stack by Newton's method, centred on 0."""
    size = wins.shape[-1]
    games = wins + wins.transpose(0, 2, 1)
    strengths = np.zeros(wins.shape[:2])
    # Each vote's log is rounded, which counts where nearly all chances are near 1.
    rounding = np.finfo(float).eps * games.sum(axis=(1, 2))

    def fitted(values: Floats) -> tuple[Floats, Floats]:
        """Each pair's chance, and the log likelihood."""
        chance = expit(values[:, :, None] - values[:, None, :])
        return chance, np.einsum("nab,nab->n", wins, np.log(chance + np.finfo(float).tiny))

    chance, likelihood = fitted(strengths)
    for _ in range(200):
        expected = games * chance
        gradient, curvature = (wins - expected).sum(axis=2), expected * (1 - chance)
        # Only differences are determined. The added constant keeps each step's sum at 0.
        information = np.eye(size) * curvature.sum(axis=2)[:, :, None] - curvature + 1
        step = np.linalg.solve(information, gradient[:, :, None])[:, :, 0]
        if np.abs(step).max() < 1e-9:
            return np.asarray(strengths + step)
        # Lopsided votes can make a full step overshoot.
        floor = likelihood * (1 + 1e-12) - rounding
        chance, likelihood = fitted(strengths + step)
        while (overshot := likelihood < floor).any():
            step[overshot] /= 2
            chance, likelihood = fitted(strengths + step)
        strengths += step
    raise ArithmeticError("Bradley-Terry strengths did not converge")
