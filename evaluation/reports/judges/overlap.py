"""What one version of a judge and the assessors both rated, on one measure in one setup."""

from functools import cached_property

import numpy as np
import pandas as pd

from evaluation.criteria import type_of
from evaluation.criteria.base import CriterionType
from evaluation.reports.judges.raters import JudgeRater, Place, Rater
from evaluation.stats.estimate import ROUNDING
from evaluation.text import gettext_noop

NOTHING_SHARED = gettext_noop("The judge and the assessors have rated nothing in common.")
NOT_PENALTIES = gettext_noop("The judge’s own scale can’t be set against penalties.")
_SET_ASIDE = gettext_noop("The judge was changed, so only the ratings of the set-aside half count.")

_PAIR = ["answer_a", "answer_b"]


class Overlap:
    def __init__(self, place: Place, judge: JudgeRater, assessors: Rater) -> None:
        self.place, self.judge, self.assessors = place, judge, assessors
        #: The first columns of its rows.
        self.names = (*place, str(judge.version))
        #: None for votes.
        self.criterion = next(
            (c for c in assessors.observations.criteria if c.name == place[1]), None
        )
        self.type: CriterionType | None = type_of(self.criterion) if self.criterion else None
        self.has_score = self.type is None or self.type.has_score
        self.is_nominal = self.type is None or self.type.level == "nominal"
        self.is_rescaled = place[1] in judge.rescaled
        #: Whether the judge's scores and the assessors' are in the same unit.
        self.is_comparable = not (self.is_rescaled and self.type and not self.type.values)
        self.note = _SET_ASIDE if judge.version.is_changed else ""

    @cached_property
    def scores(self) -> pd.DataFrame:
        """The answers, each with its place and the score of the `assessors` and of the `judge`.

        A pair has a row for each side, with the `other` answer, and its share of the vote on 0-100.
        """
        if self.type is None:
            return self._sides() if self.place in self.assessors.given else pd.DataFrame()
        rated, judged = (r.scored.get(self.place) for r in (self.assessors, self.judge))
        if rated is None or judged is None:
            return pd.DataFrame()
        rated = rated.rename(columns={"score": "assessors"})
        return rated.join(judged["score"].rename("judge"), how="inner").reset_index(names="answer")

    @property
    def count(self) -> int:
        """The answers or pairs of `scores`."""
        return len(self.scores) if self.type else len(self.scores) // 2

    @property
    def most(self) -> int:
        """The answers or pairs that the study has for a judge to rate, at most."""
        observations = self.assessors.observations
        answers = observations.answers[observations.answers["setup"] == self.place[0]]
        if self.criterion and type_of(self.criterion).has_parts:
            return int(answers["key"].isin(observations.rubrics_of(self.criterion)["key"]).sum())
        if self.type:
            return len(answers)
        sizes = answers.groupby(["unit", "trial"]).size()
        return int((sizes * (sizes - 1) // 2).sum())

    def _sides(self) -> pd.DataFrame:
        rated, judged = (
            100 * rater.given[self.place].groupby(_PAIR)["share"].mean()
            for rater in (self.assessors, self.judge)
        )
        both = pd.concat({"assessors": rated, "judge": judged}, axis=1, join="inner")
        first = both.reset_index(names=["answer", "other"])
        second = (100 - both).reset_index(names=["other", "answer"])
        sides = pd.concat([first, second], ignore_index=True)
        return sides.join(self.assessors.observations.answers, on="answer")

    @cached_property
    def judgments(self) -> pd.DataFrame:
        """Each assessor's `value` for an `item` beside the `judge`'s, and its nearest `point`.

        Identical answers are one item, and each item of a rubric is one. The items of one rubric,
        and a system's turns in one conversation, are one `case`. Values count a scale's steps.
        """
        rated = self.assessors.given.get(self.place)
        return pd.DataFrame() if rated is None else self._join(rated, self.judge.given[self.place])

    @property
    def possible_judgments(self) -> pd.DataFrame:
        """The rows that `judgments` would have if the judge had rated everything."""
        if (rated := self.assessors.given.get(self.place)) is None:
            return pd.DataFrame()
        return self._join(rated, rated.drop_duplicates(["answer", "part"] if self.type else _PAIR))

    def _join(self, rated: pd.DataFrame, judged: pd.DataFrame) -> pd.DataFrame:
        answers = self.assessors.observations.answers
        if self.type is None:
            own = judged.set_index(_PAIR)["share"].rename("judge")
            rows = rated.join(own, on=_PAIR, how="inner").rename(columns={"share": "value"})
            rows = rows.assign(answer=rows["item"], point=rows["judge"])
            sides = [rows[side] for side in _PAIR]
        else:
            rows = self._ratings(self.type, rated, judged)
            sides = [rows["answer"]]
        cases = answers.groupby(["conversation", "system", "trial"]).ngroup()
        return rows.assign(
            case=rows.groupby([side.map(cases) for side in sides]).ngroup(),
            item=np.unique(rows["item"], return_inverse=True)[1],
        )

    def _ratings(
        self, its_type: CriterionType, rated: pd.DataFrame, judged: pd.DataFrame
    ) -> pd.DataFrame:
        values, own = rated["value"].to_numpy(), judged["value"].to_numpy()
        if not its_type.has_score:
            sets = pd.concat([rated["data"], judged["data"]]).map(frozenset)
            values, own = np.split(pd.factorize(sets)[0].astype(float), [len(rated)])
        elif not its_type.values:
            values, own = np.array([its_type.number(d) for d in rated["data"]], float), own.round(9)
        else:
            steps = len(its_type.values) - 1
            values = (steps * its_type.score(values) / 100).round()
            own = steps * (own if self.is_rescaled else its_type.score(own) / 100)
        rows = rated[["answer", "part", "item", "assessor", "conversation", "key"]]
        rows = rows.assign(value=values).merge(judged[["answer", "part"]].assign(judge=own))
        if (rows["item"] != rows["answer"]).any():
            rows = rows.sort_values("answer")
            rows["judge"] = rows.groupby(["item", "part"])["judge"].transform("first")
            rows = rows.drop_duplicates(["item", "part", "assessor"])
        return rows.assign(
            answer=rows["item"],
            item=rows.groupby(["item", "part"]).ngroup(),
            point=np.floor(rows["judge"] + 0.5 + ROUNDING) if its_type.values else rows["judge"],
        )
