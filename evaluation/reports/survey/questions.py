"""Each survey question's distribution, with where the systems stand on it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from evaluation.models.survey import POINTS, point_names
from evaluation.reports.formatting import percent
from evaluation.reports.survey.alignment import Replies
from evaluation.reports.survey.weighted_opinions import SurveyData
from evaluation.stats.alignment import MISSING, NO_POINT


@dataclass(frozen=True)
class Bar:
    name: str
    share: float | None
    #: Each system that chose it, and in how many trials.
    systems: list[tuple[str, int]]

    @property
    def label(self) -> str:
        return "" if self.share is None else percent(self.share, 0)

    @property
    def top(self) -> str:
        """In percent of the plot's height."""
        return f"{100 - 100 * (self.share or 0):.2f}%"


@dataclass(frozen=True)
class QuestionResult:
    key: str
    unit: int
    shares: tuple[float, ...]
    opinions: int
    #: Its row in the replies' tables.
    place: int
    replies: Sequence[Replies]

    def _said(self, setup: str, system: str) -> list[int]:
        [table] = [found.tables[system] for found in self.replies if found.setup == setup]
        return [point for point in table[self.place].tolist() if point != MISSING]

    def written(self, setup: str, system: str) -> str:
        return " ".join(str(point or "–") for point in self._said(setup, system))

    @property
    def bars(self) -> list[Bar]:
        """The five points, and then the replies that chose none."""
        chosen = {
            f"{system} · {found.setup}" if len(self.replies) > 1 else system: Counter(
                self._said(found.setup, system)
            )
            for found in self.replies
            for system in found.tables
        }
        points = zip(
            (*POINTS, NO_POINT), (*point_names(), _("No point")), (*self.shares, None), strict=True
        )
        return [
            Bar(name, share, [(who, said[point]) for who, said in chosen.items() if said[point]])
            for point, name, share in points
        ]


def questions(
    survey: SurveyData, replies: Sequence[Replies], weighting: str
) -> list[QuestionResult]:
    """Those that have a distribution, in the order in which they were loaded."""
    if weighting not in survey.shares:
        return []
    shares, counts = survey.shares[weighting].tolist(), survey.counts.sum(axis=1).tolist()
    return [
        QuestionResult(survey.keys[at], survey.ids[at], tuple(shares[at]), counts[at], at, replies)
        for at in np.argsort(survey.ids).tolist()
        if not np.isnan(shares[at][0])
    ]
