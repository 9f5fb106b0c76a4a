"""Comparing the assessors with each other on the scales, or on the votes."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _

from evaluation.reports.formatting import figure, percent
from evaluation.reports.team.couples import Couple, Couples
from evaluation.reports.team.pairing import Judgments, Pairs, Yardstick, distinct
from evaluation.stats import assessor_warnings as rules
from evaluation.stats.estimate import Integers
from evaluation.stats.reliability.kappa import (
    chance_of_match,
    chance_of_same_vote,
    quadratic_kappa,
    vote_kappa,
)

#: An assessor who came later to this share of two identical sets of judgments is the one to ask.
_CLEARLY_LATER = 0.8


@dataclass(frozen=True)
class Team:
    """The assessors by id, and the warnings about them so far."""

    names: Mapping[int, str]
    excluded: set[int]
    warnings: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def doubted(self) -> set[int]:
        return self.excluded | {who for who, warnings in self.warnings.items() if warnings}


def middle(ordered: list[float], *, without: float | None) -> list[float]:
    """A few of these sorted values, whose median is that of all of them `without` that one."""
    cut = max(len(ordered) // 2 - 2, 0)
    few = ordered[cut : len(ordered) - cut]
    if without is not None:
        del few[min(bisect_left(few, without), len(few) - 1)]
    return few


def weighted_mean(found: list[tuple[float, int]]) -> float | None:
    return sum(v * n for v, n in found) / sum(n for _v, n in found) if found else None


class Comparison:
    """Compares the ratings on scales, all together, as `Likeness.decisions` gives them."""

    #: How often honest assessors are taken to match, where no other pair shows it.
    _usual_match: float | None = 0.75
    #: They are taken to match at least this often, whatever the others do.
    _least_match = 0.7

    def __init__(self, decisions: pd.DataFrame, team: Team, question: list[str]) -> None:
        self._judgments, self._team = Judgments(decisions, question), team
        self._counted = Yardstick(self._judgments, team.excluded)

    def kappas_of(self, assessor: int) -> list[tuple[float, int]]:
        """Their kappa with the others on each criterion, and its number of pairs of ratings."""
        if assessor not in self._judgments.rows_of:
            return []
        return self._kappas(self._counted.pairs_of(assessor))

    def warn_of_one_value(self) -> None:
        pressed = self._judgments.pressed
        for who, given in self._judgments.rows_of.items():
            rows = given[pressed[given] >= 0]
            counts = np.bincount(pressed[rows], minlength=1)
            share = int(counts.max()) / max(len(rows), 1)
            if share >= rules.NEARLY_ALL and (
                warning := self._one_value(who, rows, int(counts.argmax()), share)
            ):
                self._warn(who, warning)

    def warn_of_copying(self) -> None:
        alike = {}
        for couple, pairs in self._couples.shared(self._couples.tried):
            told = self._telling(pairs)
            differences, count = (
                self._judgments.worth(n, told.own) for n in (_differences(told), len(told.own))
            )
            if rules.seldom_differs(differences, count=count, usual=self._least_match):
                alike[couple] = (pairs, told, differences, count)
        usual = self._usual_matches() if alike else {}
        shares = sorted(usual.values())
        for couple, (pairs, told, differences, count) in alike.items():
            chance = sum(self._chance(own) * own.total for own in told.by_measure())
            if rules.is_implausibly_identical(
                count - differences,
                count=count,
                least=max(chance / told.total, self._least_match),
                fallback=self._usual_match,
                other_pairs=middle(shares, without=usual.get(couple)),
                searched=self._couples.searched,
            ):
                self._warn_of_couple(couple, pairs)

    def warn_of_disagreement(self) -> None:
        # Careless colleagues must not make an honest assessor look like the odd one.
        trusted = Yardstick(self._judgments, self._no_yardstick())
        among = trusted.all_pairs().merged()
        for who in self._judgments.rows_of:
            pairs = trusted.pairs_of(who)
            if pairs.total and (warning := self._at_odds(who, pairs, trusted, among)):
                self._warn(who, warning)

    def _warn(self, assessor: int, warning: str) -> None:
        self._team.warnings[assessor].append(warning)

    def _no_yardstick(self) -> set[int]:
        return self._team.doubted

    def _kappa_on_one(self, pairs: Pairs) -> float | None:
        return quadratic_kappa(*pairs.sides(self._judgments.score), pairs.counts)

    def _kappas(self, pairs: Pairs) -> list[tuple[float, int]]:
        return [
            (value, own.total)
            for own in pairs.by_measure()
            if (value := self._kappa_on_one(own)) is not None
        ]

    def _kappa(self, pairs: Pairs) -> float | None:
        return weighted_mean(self._kappas(pairs))

    def _chance(self, pairs: Pairs) -> float:
        return chance_of_match(*pairs.sides(self._judgments.code))

    def _telling(self, pairs: Pairs) -> Pairs:
        """Those in which a match could be a sign of copying."""
        return pairs

    def _usual_matches(self) -> dict[Couple, float]:
        """How often each sound couple matches."""
        doubted = self._team.doubted
        return {
            couple: (told.total - _differences(told)) / told.total
            for couple, pairs in self._couples.shared(
                filter(doubted.isdisjoint, self._couples.usual)
            )
            if (told := self._telling(pairs)).total >= rules.ENOUGH_SHARED
            and (self._kappa(pairs) or 0) >= rules.UNRELATED_KAPPA
        }

    def _one_value(self, who: int, rows: Integers, pressed: int, share: float) -> str:
        judgments, pairs = self._judgments, self._counted.pairs_of(who)
        theirs = pairs.mean(judgments.pressed[pairs.other] == pressed) if pairs.total else None
        count = judgments.worth(len(rows), rows)
        if not rules.gives_one_value(share, count=count, others_share=theirs):
            return ""
        words = {"share": percent(share, 0), "value": judgments.words[pressed]}
        return self._one_value_warning() % words

    def _one_value_warning(self) -> str:
        return _("Gives one value for nearly everything: %(share)s of ratings are %(value)s.")

    def _at_odds(self, who: int, pairs: Pairs, trusted: Yardstick, among_all: Pairs) -> str:
        kappa = self._kappa(pairs)
        if kappa is None or kappa >= rules.UNRELATED_KAPPA:
            return ""
        others, shared = (
            among_all.less(pairs[trusted.holds[pairs.own]]),
            self._counted.pairs_of(who),
        )
        among = self._kappa(others) if others.total >= 2 * rules.ENOUGH_SHARED else None
        count = self._judgments.worth(distinct(shared.own), shared.own)
        if not (among and rules.is_at_odds(kappa, count=count, among_others=among)):
            return ""
        warning = _("Hardly agrees with the others: κ is %(own)s, and %(others)s among them.")
        return warning % {"own": figure(kappa), "others": figure(among)}

    @cached_property
    def _couples(self) -> Couples:
        return Couples(self._judgments, self._team.excluded)

    def _warn_of_couple(self, couple: Couple, pairs: Pairs) -> None:
        (first, second), names = couple, self._team.names
        same = pairs[np.equal(*pairs.sides(self._judgments.code))]
        given_at = self._judgments.frame["given_at"].array
        mine, theirs = (pd.to_datetime(given_at[rows], utc=True) for rows in (same.own, same.other))
        later = {first: (mine > theirs).mean(), second: (theirs > mine).mean()}
        for who, other in ((first, second), (second, first)):
            if later[other] >= _CLEARLY_LATER:
                continue
            warning = _(
                "Implausibly like %(other)s: %(same)s of %(count)s judgments are identical."
            ) % {"other": names[other], "same": same.total, "count": pairs.total}
            if later[who] >= _CLEARLY_LATER:
                warning += " " + _("%s gave them first.") % names[other]
            self._warn(who, warning)


class VoteComparison(Comparison):
    _usual_match = 0.85

    def _kappa_on_one(self, pairs: Pairs) -> float | None:
        return vote_kappa(*pairs.sides(self._judgments.score), pairs.counts)

    def _chance(self, pairs: Pairs) -> float:
        return chance_of_same_vote(*pairs.sides(self._judgments.score))

    def _one_value_warning(self) -> str:
        return _("Presses one button for nearly every pair: %(share)s of the time.")


def _differences(pairs: Pairs) -> int:
    own, other = pairs.sides(pairs.of.code)
    return int(np.count_nonzero(own != other))
