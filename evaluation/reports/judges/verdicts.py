"""The substitution test of a judge on one measure, and what it still lacks."""

import math
from functools import cached_property

import numpy as np
import pandas as pd

from evaluation.reports.judges import tables
from evaluation.reports.judges.overlap import NOT_PENALTIES, Overlap
from evaluation.reports.judges.tables import JudgeVerdict, sentences
from evaluation.stats.reliability.substitution import LEAST_ITEMS, item_wins, substitution
from evaluation.text import gettext_noop

TOO_LITTLE = gettext_noop(
    "The test needs an assessor with 30 items that the judge and another assessor rated too."
)
FEW_JUDGED = gettext_noop("The judge itself has rated too little for the test.")
SMALL_STUDY = gettext_noop("The study has too few units for the test, so add some first.")
UNFINISHED = gettext_noop("The assessors have rated enough, but the judge lacks some of it.")
NOT_YES_OR_NO = gettext_noop("The judge’s own scale doesn’t say where no turns into yes.")
AVERAGED = gettext_noop(
    "In the test, the items of a rubric, and a system’s turns in a conversation, count as one."
)


def _shared(rows: pd.DataFrame) -> pd.DataFrame:
    return rows if rows.empty else rows[rows["item"].duplicated(keep=False)]


class JudgeTest:
    def __init__(self, overlap: Overlap) -> None:
        self.overlap = overlap

    @property
    def _obstacle(self) -> str:
        if not self.overlap.is_comparable:
            return NOT_PENALTIES
        return NOT_YES_OR_NO if self.overlap.is_rescaled and self.overlap.is_nominal else ""

    @cached_property
    def shared(self) -> pd.DataFrame:
        """The judgments of the items that several assessors rated."""
        return _shared(self.overlap.judgments)

    @cached_property
    def wins(self) -> pd.DataFrame:
        """For each case of an assessor who has enough: their `own` wins, and the `judges`."""
        if (rows := self.shared).empty or self._obstacle:
            return pd.DataFrame()
        is_nominal = self.overlap.is_nominal
        columns = ("item", "value", "point" if is_nominal else "judge")
        own, judges = item_wins(*(rows[c].to_numpy() for c in columns), is_nominal=is_nominal)
        cases = rows.assign(own=own, judges=judges).groupby(["assessor", "case", "conversation"])
        found = cases[["own", "judges"]].mean().reset_index()
        found = found[found.groupby("assessor")["case"].transform("size") >= LEAST_ITEMS]
        return found.assign(assessor=np.unique(found["assessor"], return_inverse=True)[1])

    @cached_property
    def row(self) -> JudgeVerdict:
        overlap, wins = self.overlap, self.wins
        margin = overlap.judge.version.judge.margin
        items = self.shared["case"].nunique() if len(self.shared) else 0
        is_rubric = overlap.type is not None and overlap.type.has_parts
        averaged = AVERAGED if is_rubric or overlap.judge.observations.has_conversations else ""
        if self._obstacle:
            lack = (*overlap.names, tables.UNTESTABLE, None, None, margin, 0, items, None, None)
            return JudgeVerdict(*lack, self._obstacle)
        if wins.empty:
            answers, assessors, reason = self._lack()
            needs = (answers, assessors, sentences(reason, averaged, overlap.note))
            return JudgeVerdict(
                *overlap.names, tables.UNTESTED, None, None, margin, 0, items, *needs
            )
        found = substitution(
            wins["assessor"].to_numpy(), wins["own"].to_numpy(), wins["judges"].to_numpy(), margin
        )
        verdict = tables.PASSED if found.is_passed else tables.FAILED
        counts = (wins["assessor"].nunique(), wins["case"].nunique(), None, None)
        figures = (*overlap.names, verdict, found.winning_rate, found.advantage, margin, *counts)
        return JudgeVerdict(*figures, sentences(averaged, overlap.note))

    @property
    def warning(self) -> str:
        """What the judge's own figures say of the test."""
        warnings = {tables.PASSED: "", tables.FAILED: tables.FAILED_NOTE}
        return warnings.get(self.row.verdict, tables.UNTESTED_NOTE)

    def _lack(self) -> tuple[int, int, str]:
        """How many more answers how many assessors should rate once the judge is done, and why.

        One will do where somebody has already rated enough alone.
        """
        overlap, missing, assessors = self.overlap, LEAST_ITEMS, 2
        if len(rows := overlap.possible_judgments):
            rated = rows.groupby("assessor")["case"].nunique()
            shared = _shared(rows).groupby("assessor")["case"].nunique()
            shared = shared.reindex(rated.index, fill_value=0)
            if (rated >= LEAST_ITEMS).any():
                shared, assessors = shared[rated >= LEAST_ITEMS], 1
            missing -= int(shared.max())
        if missing <= 0:
            return 0, 0, UNFINISHED
        judged = overlap.judge.given[overlap.place]
        judged = judged.drop_duplicates("answer" if overlap.type else "item")
        turns = judged["unit"].nunique() / judged["conversation"].nunique()
        # Of what is rated for a changed judge, only half is set aside.
        each = turns * (2 if overlap.judge.version.is_changed else 1)
        few = FEW_JUDGED if len(judged) < LEAST_ITEMS * each else ""
        if few and overlap.most < LEAST_ITEMS * each:
            few = SMALL_STUDY
        return math.ceil(missing * each), assessors, sentences(TOO_LITTLE, few)
