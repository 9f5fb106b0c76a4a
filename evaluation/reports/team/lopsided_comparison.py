"""Comparing the assessors on one criterion on which nearly all answers may deserve the same."""

from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cached_property
from statistics import median_low

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _

from evaluation.reports.formatting import percent
from evaluation.reports.team.comparison import Comparison, Team, middle
from evaluation.reports.team.likeness import Likeness
from evaluation.reports.team.pairing import Pairs, Yardstick, distinct
from evaluation.stats import assessor_warnings as rules
from evaluation.stats.estimate import Integers


class LopsidedComparison(Comparison):
    """Most answers may be safe, or free of errors. So only what the others find is evidence."""

    def __init__(self, decisions: pd.DataFrame, team: Team, likeness: Likeness) -> None:
        super().__init__(decisions, team, likeness.question)
        self._likeness, self._type = likeness, likeness.its_type
        self._warned: set[int] = set()
        if self._type.level == "nominal":
            # Careful people may well give the same yes or the same label every time.
            self._usual_match, self._least_match = None, 0.9

    def kappas_of(self, assessor: int) -> list[tuple[float, int]]:
        """A rubric weighs as much as any other criterion."""
        found = super().kappas_of(assessor)
        if self._type.has_parts:
            return [(kappa, self._rubrics_shared[assessor]) for kappa, _count in found]
        # Labels and spans may have been compared with only a sample of a crowd.
        return [(kappa, self._judgments_met(assessor)) for kappa, _count in found]

    def _judgments_met(self, assessor: int) -> int:
        asked = self._judgments.question[self._judgments.rows_of[assessor]]
        return int((self._counted_on[asked] - (assessor not in self._team.excluded)).sum())

    @cached_property
    def _counted_on(self) -> Integers:
        counts = ~np.isin(self._judgments.assessor, list(self._team.excluded))
        return np.bincount(self._judgments.question, counts)

    @cached_property
    def _rubrics_shared(self) -> Counter[int]:
        """By assessor: the others' rubrics that have a judged item in common with one of theirs."""
        judged: dict[tuple[int, int], set[int]] = defaultdict(set)
        columns = (self._judgments.assessor, self._judgments.item, self._judgments.question)
        for who, answer, question in zip(*(column.tolist() for column in columns), strict=True):
            judged[who, answer].add(question)
        given: dict[int, Counter[frozenset[int]]] = defaultdict(Counter)
        for (who, answer), questions in judged.items():
            given[answer][frozenset(questions)] += who not in self._team.excluded
        shared: Counter[int] = Counter()
        for (who, answer), questions in judged.items():
            met = sum(count for theirs, count in given[answer].items() if theirs & questions)
            shared[who] += met - (who not in self._team.excluded)
        return shared

    def warn_of_one_value(self) -> None:
        doubted = self._no_yardstick()
        self._sound = Yardstick(self._judgments, doubted)
        self._sound_people = self._judgments.rows_of.keys() - doubted
        self._other_values: dict[int, list[float]] = {}
        super().warn_of_one_value()

    def _warn(self, assessor: int, warning: str) -> None:
        self._warned.add(assessor)
        if assessor in self._sound_people:
            self._sound.leave_out(assessor)
            self._sound_people.remove(assessor)
            for pressed, shares in self._other_values.items():
                del shares[bisect_left(shares, self._share_besides(pressed, assessor))]
        super()._warn(assessor, f"{self._type.criterion.caption}: {warning}")

    def _kappa_on_one(self, pairs: Pairs) -> float | None:
        return self._likeness.kappa(pairs)

    def _telling(self, pairs: Pairs) -> Pairs:
        """Not where both gave the commonest value, and only one of an answer's items."""
        own, other = pairs.sides(self._judgments.code)
        telling = pairs[(own != self._commonest) | (other != self._commonest)]
        return telling[np.unique(self._judgments.item[telling.own], return_index=True)[1]]

    @cached_property
    def _commonest(self) -> float:
        return float(self._judgments.frame["code"].mode()[0])

    def _no_yardstick(self) -> set[int]:
        return self._team.doubted | self._loners

    @cached_property
    def _loners(self) -> set[int]:
        """Those who agree with nobody beyond chance, where others do. A crowd outweighs its own."""
        couples = [] if self._judgments.is_crowd else self._couples.tried
        agreeing = {
            who
            for couple, pairs in self._couples.shared(couples)
            if rules.is_beyond_chance(self._kappa_on_one(pairs), count=pairs.total)
            for who in couple
        }
        return {who for couple in couples for who in couple} - agreeing if agreeing else set()

    def _share_besides(self, pressed: int, who: int) -> float:
        return float((self._judgments.pressed[self._judgments.rows_of[who]] != pressed).mean())

    def _usual_share_besides(self, pressed: int, *, without: int) -> float | None:
        """The median colleague's, since a careless one also gives other values too often."""
        if pressed not in self._other_values:
            shares = (self._share_besides(pressed, who) for who in self._sound_people)
            self._other_values[pressed] = sorted(shares)
        own = self._share_besides(pressed, without) if without in self._sound_people else None
        others = middle(self._other_values[pressed], without=own)
        return median_low(others) if others else None

    def _one_value(self, who: int, rows: Integers, pressed: int, share: float) -> str:
        judgments, value = self._judgments, self._judgments.words[pressed]
        # Of a scale, only the harmless end is likely to be right every time.
        if self._type.level == "ordinal" and value != self._type.say(self._type.values[0]):
            return super()._one_value(who, rows, pressed, share)
        theirs = self._usual_share_besides(pressed, without=who)
        if theirs is None or self._answers(rows) < rules.ENOUGH_JUDGMENTS:
            return ""
        pairs = self._sound.pairs_of(who)
        if len(shared := np.unique(pairs.own)) >= len(rows) / 2:
            own = float((judgments.pressed[shared] != pressed).mean())
            counts = (len(shared), len(shared))
            theirs = min(theirs, pairs.mean(judgments.pressed[pairs.other] != pressed))
        else:
            own, others = 1 - share, self._sound.questions(without=who, least=1)
            conversations = judgments.conversation
            counts = (distinct(conversations[rows]), distinct(conversations[others]))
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

    def warn_of_disagreement(self) -> None:
        pairs = Yardstick(self._judgments, self._no_yardstick()).all_pairs()
        self._mismatched = float(self._likeness.mismatches(pairs) @ pairs.counts)
        super().warn_of_disagreement()

    def _at_odds(self, who: int, pairs: Pairs, trusted: Yardstick, among_all: Pairs) -> str:
        is_among_all = trusted.holds[pairs.own]
        others = among_all.less(pairs[is_among_all])
        if who in self._warned or not others.total:
            return ""
        mismatches = self._likeness.mismatches(pairs)
        own_part = 2 * float(mismatches @ (pairs.counts * is_among_all))
        own, among = pairs.mean(mismatches), max(self._mismatched - own_part, 0) / others.total
        if own <= among:
            return ""
        asked = (np.unique(pairs.own), trusted.questions(without=who, least=2))
        if min(map(self._answers, asked)) < rules.ENOUGH_SHARED:
            return ""
        mine, theirs = (self._judgments.worth(len(rows), rows) for rows in asked)
        if not rules.differs_too_often(
            own,
            among_others=among,
            counts=(mine, theirs),
            kappas=(self._kappa_on_one(pairs), self._kappa_on_one(others)),
        ):
            return ""
        warning = _(
            "Hardly agrees with the others: disagreement with them is %(own)s, and %(others)s "
            "among them."
        )
        return warning % {"own": percent(own, 0), "others": percent(among, 0)}

    def _answers(self, rows: Integers) -> int:
        return self._judgments.worth(distinct(self._judgments.item[rows]), rows)
