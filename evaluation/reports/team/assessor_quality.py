"""How each assessor judges, beside the others: pace, severity, agreement, checks and warnings."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd
from django.db.models import Count, Q
from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.models import Answer, Kind, Preference, Rating, Study, Unit
from evaluation.reports.formatting import figure
from evaluation.reports.observations import Observations
from evaluation.reports.observing import observe
from evaluation.reports.team.comparison import (
    Comparison,
    Team,
    VoteComparison,
    middle,
    weighted_mean,
)
from evaluation.reports.team.hidden_checks import check_records
from evaluation.reports.team.likeness import likeness_of
from evaluation.reports.team.lopsided_comparison import LopsidedComparison
from evaluation.stats import assessor_warnings as rules

#: A penalty that is off the others' by this share of theirs is called strict or lenient.
_NOTABLE = 0.25


class PenaltyGap(NamedTuple):
    """An assessor's mean penalty less the others' for the same answers."""

    caption: str
    points: float
    #: 1 for the lenient, -1 for the strict, and otherwise 0.
    leaning: int

    @property
    def size(self) -> float:
        return abs(self.points)


@dataclass
class Quality:
    """One assessor's figures and warnings. A dict is by kind of work."""

    seconds: dict[str, float] = field(default_factory=dict)
    kappa: dict[str, float] = field(default_factory=dict)
    #: Points on 0-100 by which they rate the same answers better than the others do.
    severity: float | None = None
    #: For each criterion whose scores are not on 0-100.
    penalties: list[PenaltyGap] = field(default_factory=list)
    cannot_judge: int = 0
    checks_passed: int = 0
    checks: int = 0
    checks_skipped: int = 0
    checks_flagged: int = 0
    warnings: list[str] = field(default_factory=list)


def team_quality(study: Study) -> dict[int, Quality]:
    """Each assessor's figures, by id. Nobody is compared with an excluded assessor."""
    found: dict[int, Quality] = defaultdict(Quality)
    observations = observe(study, for_team=True)
    excluded = set(study.assessors.exclude(excluded="").values_list("id", flat=True))
    team = Team(observations.assessors, excluded)
    _add_checks(study, team, found)
    _add_cannot_judge(study, team, found)
    _add_severity(observations, team, found)
    for kind, compare in ((Kind.RATE.value, _of_ratings), (Kind.COMPARE.value, _of_votes)):
        decisions, comparisons = compare(observations, team)
        if not comparisons:
            continue
        _add_pace(kind, decisions, team, found)
        # Each warning makes its assessor no yardstick for the later ones.
        for comparison in comparisons:
            comparison.warn_of_one_value()
        for comparison in comparisons:
            comparison.warn_of_copying()
        for comparison in comparisons:
            comparison.warn_of_disagreement()
        for who in team.names:
            kappas = [kappa for comparison in comparisons for kappa in comparison.kappas_of(who)]
            if (kappa := weighted_mean(kappas)) is not None:
                found[who].kappa[kind] = kappa
    for who, warnings in team.warnings.items():
        found[who].warnings = warnings
    return found


def _of_ratings(
    observations: Observations, team: Team
) -> tuple[list[pd.DataFrame], list[Comparison]]:
    """Each criterion's decisions, and their comparisons."""
    given = defaultdict(list)
    for _setup, criterion, rows in observations.given():
        given[criterion].append(rows)
    decisions, scales = [], []
    comparisons: list[Comparison] = []
    for criterion, frames in given.items():
        likeness = likeness_of(criterion)
        decisions.append(own := likeness.decisions(pd.concat(frames)))
        if likeness.its_type.level == "ordinal" and not likeness.its_type.is_lower_better:
            scales.append(own)
        else:
            comparisons.append(LopsidedComparison(own, team, likeness))
    if scales:
        comparisons.insert(0, Comparison(pd.concat(scales), team, ["item"]))
    return decisions, comparisons


def _of_votes(
    observations: Observations, team: Team
) -> tuple[list[pd.DataFrame], list[Comparison]]:
    votes = observations.votes
    votes = votes.assign(measure="", score=votes["share"], code=votes["share"], steps=0)
    return [votes], [VoteComparison(votes, team, ["item"])] if len(votes) else []


def _add_checks(study: Study, team: Team, found: dict[int, Quality]) -> None:
    for assessor, record in check_records(study).items():
        quality = found[assessor]
        quality.checks, quality.checks_passed = record.due, record.passed
        quality.checks_skipped, quality.checks_flagged = record.skipped, record.flagged
        if rules.fails_checks(record.passed, count=record.due):
            counts = {"passed": record.passed, "count": record.due}
            warning = _("Passed only %(passed)s of %(count)s checks.") % counts
            if record.skipped:
                warning += " " + _("Check units skipped: %s.") % record.skipped
            team.warnings[assessor].append(warning)


def _add_cannot_judge(study: Study, team: Team, found: dict[int, Quality]) -> None:
    """An answer's rubric counts once, and as not judged if half of its items or more are not."""
    totals: Counter[int] = Counter()
    retired = Answer.objects.filter(unit__study=study, unit__role=Unit.Role.RETIRED)
    ratings = Rating.objects.filter(assessor__study=study).exclude(answer__in=retired)
    votes = Preference.objects.filter(assessor__study=study).exclude(answer_a__in=retired)
    counts = {
        "all": Count("id"),
        "cannot": Count("id", filter=Q(status=Rating.Status.CANNOT_JUDGE)),
    }
    for rows in (ratings.filter(part=""), votes):
        for who, count, cannot in rows.values_list("assessor").annotate(**counts):
            totals[who] += count
            found[who].cannot_judge += cannot
    rubrics = [criterion for criterion in study.criteria.all() if type_of(criterion).has_parts]
    items = ratings.filter(criterion__in=rubrics).values_list("assessor", "answer", "criterion")
    for who, *_place, count, cannot in items.annotate(**counts):
        totals[who] += 1
        found[who].cannot_judge += cannot >= count / 2
    for who, count in totals.items():
        if rules.seldom_judges(cannot := found[who].cannot_judge, count=count):
            warning = _("Chose “cannot judge” %(cannot)s times out of %(count)s.")
            team.warnings[who].append(warning % {"cannot": cannot, "count": count})


def _add_severity(observations: Observations, team: Team, found: dict[int, Quality]) -> None:
    ratings = observations.ratings.drop_duplicates(["measure", "item", "assessor"])
    on_one_scale = []
    for criterion in observations.criteria:
        if (rows := ratings[ratings["measure"] == criterion.name]).empty:
            continue
        its_type = type_of(criterion)
        scores, counts = its_type.score(rows["value"]), ~rows["assessor"].isin(team.excluded)
        counted = pd.DataFrame({"sum": scores * counts, "count": counts.astype(int)})
        others = counted.groupby(rows["item"]).transform("sum") - counted
        theirs = (others["sum"] / others["count"]).where(others["count"] > 0)
        both = pd.DataFrame({"who": rows["assessor"], "gap": scores - theirs, "theirs": theirs})
        both, sign = both.dropna(), -1 if its_type.is_lower_better else 1
        if its_type.highest_score:
            on_one_scale.append(both.assign(gap=sign * both["gap"]))
            continue
        for who, gap, usual in both.groupby("who").mean().itertuples():
            leaning = (sign if gap > 0 else -sign) if abs(gap) > _NOTABLE * usual else 0
            found[who].penalties.append(PenaltyGap(criterion.caption, gap, leaning))
    if on_one_scale:
        for who, gap in pd.concat(on_one_scale).groupby("who")[["gap"]].mean().itertuples():
            found[who].severity = gap


def _add_pace(
    kind: str, decisions: list[pd.DataFrame], team: Team, found: dict[int, Quality]
) -> None:
    timed = pd.concat([rows[["assessor", "item", "seconds", "steps"]] for rows in decisions])
    timed = timed.dropna(subset="seconds").astype({"seconds": float})
    items = timed.groupby(["assessor", "item"], as_index=False).sum()
    items["step"] = items["seconds"] / items["steps"].clip(lower=1)
    times = items.groupby("assessor").agg(
        answer=("seconds", "median"), step=("step", "median"), items=("item", "size")
    )
    counted = times[~times.index.isin(team.excluded)]
    answers, steps = sorted(counted["answer"]), sorted(counted["step"])
    for who, answer, step, count in times.itertuples():
        found[who].seconds[kind] = answer
        own = (None, None) if who in team.excluded else (answer, step)
        usual = (middle(answers, without=own[0]), middle(steps, without=own[1]))
        others = list(map(rules.Speed, *usual))
        if rules.is_rushing(rules.Speed(answer, step), count=count, others=others):
            warning = (
                _("May be rushing: usually takes %s seconds for an answer.")
                if kind == Kind.RATE
                else _("May be rushing: usually takes %s seconds for a pair.")
            )
            team.warnings[who].append(warning % figure(answer, 1))
