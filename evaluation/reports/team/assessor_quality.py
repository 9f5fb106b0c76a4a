"""How each assessor judges, beside the others: pace, severity, agreement, checks and warnings."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from django.db.models import Count
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.models import Answer, Kind, Preference, Rating, Study, Unit
from evaluation.reports.formatting import figure, percent
from evaluation.reports.observations import Observations, observe
from evaluation.reports.team.hidden_checks import check_records
from evaluation.stats import assessor_warnings as rules
from evaluation.stats.kappa import KAPPAS, chance_of_match, chance_of_same_vote, vote_kappa

#: An assessor who came later to this share of two identical sets of judgments is the one to ask.
_CLEARLY_LATER = 0.8
_PLACE = ["unit", "conversation"]


@dataclass
class Quality:
    """One assessor's figures and warnings. A dict is by kind of work."""

    seconds: dict[str, float] = field(default_factory=dict)
    kappa: dict[str, float] = field(default_factory=dict)
    #: Points on 0-100 above the others' mean for the same answers.
    severity: float | None = None
    cannot_judge: int = 0
    checks_passed: int = 0
    checks: int = 0
    checks_skipped: int = 0
    checks_flagged: int = 0
    warnings: list[str] = field(default_factory=list)


def team_quality(study: Study) -> dict[int, Quality]:
    """Each assessor's figures, by id. Nobody is compared with an excluded assessor."""
    team: dict[int, Quality] = defaultdict(Quality)
    names = dict(study.assessors.values_list("id", "name"))
    excluded = set(study.assessors.exclude(excluded="").values_list("id", flat=True))
    _add_checks(study, team)
    _add_cannot_judge(study, team)
    observations = observe(study, for_team=True)
    levels = {criterion.name: type_of(criterion).level for criterion in observations.criteria}
    for kind, judgments in _judgments(observations).items():
        if len(judgments):
            _Comparison(kind, judgments, team, excluded, levels).run(names)
    return team


def _judgments(observations: Observations) -> dict[str, pd.DataFrame]:
    """One row for each decision: its `score` for comparing, and the button that was `pressed`."""
    ratings = observations.ratings.drop_duplicates(["measure", "item", "assessor"])
    ratings = ratings.assign(score=0.0, pressed=None)
    for its_type in map(type_of, observations.criteria):
        values = ratings.loc[ratings["measure"] == its_type.criterion.name, "value"]
        ratings.loc[values.index, "score"] = its_type.score(values)
        ratings.loc[values.index, "pressed"] = values.map(its_type.write)
    votes = observations.votes
    columns = ["measure", "item", "assessor", "score", "pressed", "seconds", "given_at", *_PLACE]
    return {
        Kind.RATE.value: ratings[columns],
        Kind.COMPARE.value: votes.assign(measure="", score=votes["share"])[columns],
    }


def _add_checks(study: Study, team: dict[int, Quality]) -> None:
    for assessor, record in check_records(study).items():
        quality = team[assessor]
        quality.checks, quality.checks_passed = record.due, record.passed
        quality.checks_skipped, quality.checks_flagged = record.skipped, record.flagged
        if rules.fails_checks(record.passed, count=record.due):
            counts = {"passed": record.passed, "count": record.due}
            warning = _("Passed only %(passed)s of %(count)s checks.") % counts
            if record.skipped:
                warning += " " + _("Check units skipped: %s.") % record.skipped
            quality.warnings.append(warning)


def _add_cannot_judge(study: Study, team: dict[int, Quality]) -> None:
    totals: Counter[int] = Counter()
    retired = Answer.objects.filter(unit__study=study, unit__role=Unit.Role.RETIRED)
    for rows in (
        Rating.objects.exclude(answer__in=retired),
        Preference.objects.exclude(answer_a__in=retired),
    ):
        judgments = rows.filter(assessor__study=study).values_list("assessor", "status")
        for assessor, status, count in judgments.annotate(Count("id")):
            totals[assessor] += count
            if status == Rating.Status.CANNOT_JUDGE:
                team[assessor].cannot_judge += count
    for assessor, count in totals.items():
        if rules.seldom_judges(cannot := team[assessor].cannot_judge, count=count):
            warning = _("Chose “cannot judge” %(cannot)s times out of %(count)s.")
            team[assessor].warnings.append(warning % {"cannot": cannot, "count": count})


def _groups(frame: pd.DataFrame, by: str | list[str]) -> dict[Any, pd.DataFrame]:
    return dict(iter(frame.groupby(by)))


def _worth(count: int, judgments: pd.DataFrame) -> int:
    """What so many of these judgments are worth as evidence, if turns add nothing to the first."""
    return math.ceil(count * judgments["conversation"].nunique() / judgments["unit"].nunique())


class _Comparison:
    """Compares the assessors with each other in one kind of work."""

    def __init__(
        self,
        kind: str,
        judgments: pd.DataFrame,
        team: dict[int, Quality],
        excluded: set[int],
        levels: Mapping[str, str],
    ) -> None:
        self._kappas = (
            {measure: KAPPAS[level] for measure, level in levels.items()}
            if kind == Kind.RATE
            else {"": vote_kappa}
        )
        self._kind, self._judgments, self._team, self._excluded = kind, judgments, team, excluded
        others = judgments[~judgments["assessor"].isin(excluded)].drop(columns=_PLACE)
        pairs = judgments.merge(others, on=["measure", "item"], suffixes=("", "_other"))
        self._pairs = pairs[pairs["assessor"] != pairs["assessor_other"]]
        self._pairs_of = _groups(self._pairs, "assessor")

    def run(self, names: dict[int, str]) -> None:
        self._pace()
        self._sameness()
        self._copying(names)
        self._agreement()

    def _warn(self, assessor: int, warning: str) -> None:
        self._team[assessor].warnings.append(warning)

    def _doubted(self) -> set[int]:
        return self._excluded | {who for who, quality in self._team.items() if quality.warnings}

    def _kappa(self, pairs: pd.DataFrame) -> float | None:
        """The criteria's kappas, each weighted by its number of pairs."""
        found = [
            (value, len(rows))
            for measure, rows in _groups(pairs, "measure").items()
            if (value := self._kappas[measure](*_scores(rows))) is not None
        ]
        return sum(v * n for v, n in found) / sum(n for _v, n in found) if found else None

    def _pace(self) -> None:
        timed = self._judgments.dropna(subset="seconds").astype({"seconds": float})
        items = timed.groupby(["assessor", "item"], as_index=False)[["seconds"]].sum()
        times = {who: rows["seconds"] for who, rows in _groups(items, "assessor").items()}
        medians = {who: float(seconds.median()) for who, seconds in times.items()}
        for who, seconds in medians.items():
            self._team[who].seconds[self._kind] = seconds
            others = [s for other, s in medians.items() if other not in {who, *self._excluded}]
            if rules.is_rushing(seconds, count=len(times[who]), others=others):
                warning = (
                    _("May be rushing: usually takes %s seconds for an answer.")
                    if self._kind == Kind.RATE
                    else _("May be rushing: usually takes %s seconds for a pair.")
                )
                self._warn(who, warning % figure(seconds, 1))

    def _sameness(self) -> None:
        for who, rows in _groups(self._judgments.dropna(subset="pressed"), "assessor").items():
            shares = rows["pressed"].value_counts(normalize=True)
            value, share = shares.index[0], float(shares.iloc[0])
            pairs = self._pairs_of.get(who)
            theirs = None if pairs is None else float((pairs["pressed_other"] == value).mean())
            if rules.gives_one_value(share, count=_worth(len(rows), rows), others_share=theirs):
                warning = (
                    _("Gives one value for nearly everything: %(share)s of ratings are %(value)s.")
                    if self._kind == Kind.RATE
                    else _("Presses one button for nearly every pair: %(share)s of the time.")
                )
                self._warn(who, warning % {"share": percent(share, 0), "value": value})

    def _copying(self, names: dict[int, str]) -> None:
        pairs = self._pairs[~self._pairs["assessor"].isin(self._excluded)]
        couples = _groups(
            pairs[pairs["assessor"] < pairs["assessor_other"]], ["assessor", "assessor_other"]
        )
        couples = {who: rows for who, rows in couples.items() if len(rows) >= rules.ENOUGH_SHARED}
        doubted = self._doubted()
        usual = {
            couple: float((rows["score"] == rows["score_other"]).mean())
            for couple, rows in couples.items()
            if doubted.isdisjoint(couple) and (self._kappa(rows) or 0) >= rules.UNRELATED_KAPPA
        }
        by_chance = chance_of_match if self._kind == Kind.RATE else chance_of_same_vote
        for (first, second), rows in couples.items():
            same = rows[rows["score"] == rows["score_other"]]
            chance = sum(
                by_chance(*_scores(part)) * len(part) for part in _groups(rows, "measure").values()
            )
            count = _worth(len(rows), rows)
            if not rules.is_implausibly_identical(
                count - _worth(len(rows) - len(same), rows),
                count=count,
                chance=chance / len(rows),
                fallback=0.75 if self._kind == Kind.RATE else 0.85,
                other_pairs=[share for couple, share in usual.items() if couple != (first, second)],
            ):
                continue
            mine, theirs = (
                pd.to_datetime(same[c], utc=True) for c in ("given_at", "given_at_other")
            )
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

    def _agreement(self) -> None:
        doubted = self._doubted()
        trusted = self._pairs[
            ~self._pairs[["assessor", "assessor_other"]].isin(doubted).any(axis=1)
        ]
        for who, pairs in self._pairs_of.items():
            quality = self._team[who]
            gaps = (pairs["score"] - pairs["score_other"]).groupby(
                [pairs["measure"], pairs["item"]]
            )
            if self._kind == Kind.RATE:
                quality.severity = float(gaps.mean().mean())
            if (kappa := self._kappa(pairs)) is not None:
                quality.kappa[self._kind] = kappa

            # Careless colleagues must not make an honest assessor look like the odd one.
            kappa = self._kappa(pairs[~pairs["assessor_other"].isin(doubted)])
            if kappa is None or kappa >= rules.UNRELATED_KAPPA:
                continue
            others = trusted[(trusted["assessor"] != who) & (trusted["assessor_other"] != who)]
            among = self._kappa(others) if len(others) >= 2 * rules.ENOUGH_SHARED else None
            count = _worth(gaps.ngroups, pairs)
            if among and rules.is_at_odds(kappa, count=count, among_others=among):
                warning = _(
                    "Hardly agrees with the others: κ is %(own)s, and %(others)s among them."
                )
                self._warn(who, warning % {"own": figure(kappa), "others": figure(among)})


def _scores(pairs: pd.DataFrame) -> tuple[Any, Any]:
    return pairs["score"].to_numpy(dtype=float), pairs["score_other"].to_numpy(dtype=float)
