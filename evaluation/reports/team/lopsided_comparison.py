"""Comparing the assessors on one criterion on which nearly all answers may deserve the same."""

from functools import cached_property
from statistics import median_low

import pandas as pd
from django.utils.translation import gettext as _

from evaluation.reports.formatting import percent
from evaluation.reports.team.comparison import Comparison, Team, without, worth
from evaluation.reports.team.likeness import Likeness
from evaluation.stats import assessor_warnings as rules


class LopsidedComparison(Comparison):
    """Most answers may be safe, or free of errors. So only what the others find is evidence."""

    def __init__(self, decisions: pd.DataFrame, team: Team, likeness: Likeness) -> None:
        super().__init__(decisions, team, likeness.question)
        self._likeness, self._type = likeness, likeness.its_type
        self._pairs = self._pairs.assign(mismatch=likeness.mismatches(self._pairs))
        self._warned: set[int] = set()
        if self._type.level == "nominal":
            # Careful people may well give the same yes or the same label every time.
            self._usual_match, self._least_match = None, 0.9

    def _warn(self, assessor: int, warning: str) -> None:
        self._warned.add(assessor)
        super()._warn(assessor, f"{self._type.criterion.caption}: {warning}")

    def _kappa_on_one(self, pairs: pd.DataFrame) -> float | None:
        return self._likeness.kappa(pairs)

    def _kappas(self, pairs: pd.DataFrame) -> list[tuple[float, int]]:
        """A rubric weighs as much as any other criterion."""
        answers = len(pairs.drop_duplicates(["item", "assessor", "assessor_other"]))
        return [(kappa, answers) for kappa, _count in super()._kappas(pairs)]

    def _chance(self, pairs: pd.DataFrame) -> float:
        own, other = (pairs[side].value_counts(normalize=True) for side in ("code", "code_other"))
        return float((own * other).sum())

    def _telling(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """Not where both gave the commonest value, and only one of an answer's items."""
        telling = pairs[
            (pairs["code"] != self._commonest) | (pairs["code_other"] != self._commonest)
        ]
        return telling.drop_duplicates("item")

    @cached_property
    def _commonest(self) -> float:
        return float(self._judgments["code"].mode()[0])

    def _no_yardstick(self) -> set[int]:
        return self._team.doubted | self._loners

    @cached_property
    def _loners(self) -> set[int]:
        """Those who agree with nobody beyond chance, where others do."""
        agreeing = {
            who
            for couple, rows in self._couples.items()
            if rules.is_beyond_chance(self._kappa_on_one(rows), count=len(rows))
            for who in couple
        }
        return {who for couple in self._couples for who in couple} - agreeing if agreeing else set()

    def _one_value(self, who: int, rows: pd.DataFrame, value: str, share: float) -> str:
        # Of a scale, only the harmless end is likely to be right every time.
        if self._type.level == "ordinal" and value != self._type.say(self._type.values[0]):
            return super()._one_value(who, rows, value, share)
        if share < rules.NEARLY_ALL or _answers(rows) < rules.ENOUGH_JUDGMENTS:
            return ""
        others = self._judgments[~self._judgments["assessor"].isin({who, *self._no_yardstick()})]
        if others.empty:
            return ""
        # The median colleague, since a careless one also gives other values too often.
        shares = (others["pressed"] != value).groupby(others["assessor"]).mean()
        theirs = float(median_low(shares))
        own, counts = 1 - share, (rows["conversation"].nunique(), others["conversation"].nunique())
        pairs = self._pairs_of.get(who, self._pairs[:0])
        pairs = pairs[pairs["assessor_other"].isin(others["assessor"])]
        shared = pairs.drop_duplicates(self._question)
        if len(shared) >= len(rows) / 2:
            own, counts = float((shared["pressed"] != value).mean()), (len(shared), len(shared))
            theirs = min(theirs, float((pairs["pressed_other"] != value).mean()))
        if not rules.overlooks(own, others_share=theirs, counts=counts):
            return ""
        warning = _(
            "Gives one value for nearly everything: %(share)s of ratings are “%(value)s”, and "
            "%(others)s of the others’."
        )
        return warning % {
            "share": percent(share, 0),
            "value": value,
            "others": percent(1 - theirs, 0),
        }

    def _at_odds(self, who: int, pairs: pd.DataFrame, trusted: pd.DataFrame) -> str:
        others = without(who, trusted)
        if who in self._warned or min(_answers(pairs), _answers(others)) < rules.ENOUGH_SHARED:
            return ""
        own, among = (float(rows["mismatch"].mean()) for rows in (pairs, others))
        if own <= among:
            return ""
        if not rules.differs_too_often(
            own,
            among_others=among,
            counts=(self._questions(pairs), self._questions(others)),
            kappas=(self._kappa_on_one(pairs), self._kappa_on_one(others)),
        ):
            return ""
        warning = _(
            "Hardly agrees with the others: disagreement with them is %(own)s, and %(others)s "
            "among them."
        )
        return warning % {"own": percent(own, 0), "others": percent(among, 0)}

    def _questions(self, pairs: pd.DataFrame) -> int:
        return worth(pairs.groupby(self._question).ngroups, pairs)


def _answers(rows: pd.DataFrame) -> int:
    return worth(rows["item"].nunique(), rows) if len(rows) else 0
