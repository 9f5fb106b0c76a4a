"""Comparing the assessors with each other on the scales, or on the votes."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd
from django.utils.translation import gettext as _

from evaluation.reports.formatting import figure, percent
from evaluation.reports.team.likeness import scores_of
from evaluation.stats import assessor_warnings as rules
from evaluation.stats.kappa import (
    chance_of_match,
    chance_of_same_vote,
    quadratic_kappa,
    vote_kappa,
)

#: An assessor who came later to this share of two identical sets of judgments is the one to ask.
_CLEARLY_LATER = 0.8
_PLACE = ["unit", "conversation"]
_COLUMNS = ["measure", "assessor", "score", "code", "pressed", "given_at", *_PLACE]

#: Two assessors' ids, the lower first.
Couple = tuple[int, int]


@dataclass(frozen=True)
class Team:
    """The assessors by id, and the warnings about them so far."""

    names: Mapping[int, str]
    excluded: set[int]
    warnings: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))

    @property
    def doubted(self) -> set[int]:
        return self.excluded | {who for who, warnings in self.warnings.items() if warnings}


def groups(frame: pd.DataFrame, by: str | list[str]) -> dict[Any, pd.DataFrame]:
    return dict(iter(frame.groupby(by)))


def worth(count: int, judgments: pd.DataFrame) -> int:
    """What so many of these judgments are worth as evidence, if turns add nothing to the first."""
    return math.ceil(count * judgments["conversation"].nunique() / judgments["unit"].nunique())


def weighted_mean(found: list[tuple[float, int]]) -> float | None:
    return sum(v * n for v, n in found) / sum(n for _v, n in found) if found else None


class Comparison:
    """Compares the ratings on scales, all together, as `Likeness.decisions` gives them."""

    #: How often honest assessors are taken to match, where no other pair shows it.
    _usual_match: float | None = 0.75
    #: They are taken to match at least this often, whatever the others do.
    _least_match = 0.7

    def __init__(self, judgments: pd.DataFrame, team: Team, question: list[str]) -> None:
        self._judgments = judgments.filter([*_COLUMNS, *question, "members"])
        self._team, self._question = team, ["measure", *question]
        own = self._judgments
        others = own[~own["assessor"].isin(team.excluded)].drop(columns=_PLACE)
        pairs = own.merge(others, on=self._question, suffixes=("", "_other"))
        self._pairs = pairs[pairs["assessor"] != pairs["assessor_other"]]

    def kappas_of(self, assessor: int) -> list[tuple[float, int]]:
        """Their kappa with the others on each criterion, and its number of pairs of ratings."""
        return self._kappas(self._pairs_of[assessor]) if assessor in self._pairs_of else []

    def warn_of_one_value(self) -> None:
        for who, rows in groups(self._judgments.dropna(subset="pressed"), "assessor").items():
            shares = rows["pressed"].value_counts(normalize=True)
            if warning := self._one_value(who, rows, shares.index[0], float(shares.iloc[0])):
                self._warn(who, warning)

    def warn_of_copying(self) -> None:
        doubted = self._team.doubted
        couples = {couple: self._telling(rows) for couple, rows in self._couples.items()}
        usual = {
            couple: float((couples[couple]["code"] == couples[couple]["code_other"]).mean())
            for couple, rows in self._couples.items()
            if len(couples[couple]) >= rules.ENOUGH_SHARED
            and doubted.isdisjoint(couple)
            and (self._kappa(rows) or 0) >= rules.UNRELATED_KAPPA
        }
        for couple, rows in couples.items():
            if len(rows) < rules.ENOUGH_SHARED:
                continue
            same = rows[rows["code"] == rows["code_other"]]
            chance = sum(self._chance(own) * len(own) for own in groups(rows, "measure").values())
            count = worth(len(rows), rows)
            if rules.is_implausibly_identical(
                count - worth(len(rows) - len(same), rows),
                count=count,
                least=max(chance / len(rows), self._least_match),
                fallback=self._usual_match,
                other_pairs=[share for other, share in usual.items() if other != couple],
            ):
                self._warn_of_couple(couple)

    def warn_of_disagreement(self) -> None:
        # Careless colleagues must not make an honest assessor look like the odd one.
        doubted = self._no_yardstick()
        sides = self._pairs[["assessor", "assessor_other"]]
        trusted = self._pairs[~sides.isin(doubted).any(axis=1)]
        for who, pairs in self._pairs_of.items():
            if warning := self._at_odds(
                who, pairs[~pairs["assessor_other"].isin(doubted)], trusted
            ):
                self._warn(who, warning)

    def _warn(self, assessor: int, warning: str) -> None:
        self._team.warnings[assessor].append(warning)

    def _no_yardstick(self) -> set[int]:
        return self._team.doubted

    def _kappa_on_one(self, pairs: pd.DataFrame) -> float | None:
        return quadratic_kappa(*scores_of(pairs))

    def _kappas(self, pairs: pd.DataFrame) -> list[tuple[float, int]]:
        return [
            (value, len(rows))
            for rows in groups(pairs, "measure").values()
            if (value := self._kappa_on_one(rows)) is not None
        ]

    def _kappa(self, pairs: pd.DataFrame) -> float | None:
        return weighted_mean(self._kappas(pairs))

    def _chance(self, pairs: pd.DataFrame) -> float:
        return chance_of_match(*scores_of(pairs))

    def _telling(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """Those in which a match could be a sign of copying."""
        return pairs

    def _one_value(self, who: int, rows: pd.DataFrame, value: str, share: float) -> str:
        pairs = self._pairs_of.get(who)
        theirs = None if pairs is None else float((pairs["pressed_other"] == value).mean())
        if not rules.gives_one_value(share, count=worth(len(rows), rows), others_share=theirs):
            return ""
        return self._one_value_warning() % {"share": percent(share, 0), "value": value}

    def _one_value_warning(self) -> str:
        return _("Gives one value for nearly everything: %(share)s of ratings are %(value)s.")

    def _at_odds(self, who: int, pairs: pd.DataFrame, trusted: pd.DataFrame) -> str:
        kappa = self._kappa(pairs)
        if kappa is None or kappa >= rules.UNRELATED_KAPPA:
            return ""
        others, shared = without(who, trusted), self._pairs_of[who]
        among = self._kappa(others) if len(others) >= 2 * rules.ENOUGH_SHARED else None
        count = worth(shared.groupby(self._question).ngroups, shared)
        if not (among and rules.is_at_odds(kappa, count=count, among_others=among)):
            return ""
        warning = _("Hardly agrees with the others: κ is %(own)s, and %(others)s among them.")
        return warning % {"own": figure(kappa), "others": figure(among)}

    @cached_property
    def _pairs_of(self) -> dict[int, pd.DataFrame]:
        return groups(self._pairs, "assessor")

    @cached_property
    def _couples(self) -> dict[Couple, pd.DataFrame]:
        """The pairs of every two assessors who share enough."""
        pairs = self._pairs[~self._pairs["assessor"].isin(self._team.excluded)]
        couples = groups(
            pairs[pairs["assessor"] < pairs["assessor_other"]], ["assessor", "assessor_other"]
        )
        return {who: rows for who, rows in couples.items() if len(rows) >= rules.ENOUGH_SHARED}

    def _warn_of_couple(self, couple: Couple) -> None:
        (first, second), rows, names = couple, self._couples[couple], self._team.names
        same = rows[rows["code"] == rows["code_other"]]
        mine, theirs = (pd.to_datetime(same[c], utc=True) for c in ("given_at", "given_at_other"))
        later = {first: (mine > theirs).mean(), second: (theirs > mine).mean()}
        for who, other in ((first, second), (second, first)):
            if later[other] >= _CLEARLY_LATER:
                continue
            warning = _(
                "Implausibly like %(other)s: %(same)s of %(count)s judgments are identical."
            ) % {"other": names[other], "same": len(same), "count": len(rows)}
            if later[who] >= _CLEARLY_LATER:
                warning += " " + _("%s gave them first.") % names[other]
            self._warn(who, warning)


class VoteComparison(Comparison):
    _usual_match = 0.85

    def _kappa_on_one(self, pairs: pd.DataFrame) -> float | None:
        return vote_kappa(*scores_of(pairs))

    def _chance(self, pairs: pd.DataFrame) -> float:
        return chance_of_same_vote(*scores_of(pairs))

    def _one_value_warning(self) -> str:
        return _("Presses one button for nearly every pair: %(share)s of the time.")


def without(assessor: int, pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs[(pairs["assessor"] != assessor) & (pairs["assessor_other"] != assessor)]
