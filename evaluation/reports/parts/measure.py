"""The measure that a part of the report is about, and its rows of the results."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, TypeVar

import pandas as pd
from django.utils.translation import gettext as _

from evaluation.models import Criterion
from evaluation.models.usual_texts import setup_caption
from evaluation.reports.by_type.score_words import ScoreWords, score_words
from evaluation.reports.categories import TURN
from evaluation.reports.results import Results


class _OfSetup(Protocol):
    @property
    def setup(self) -> str: ...


Row = TypeVar("Row", bound=_OfSetup)


def units_header(results: Results) -> str:
    """The heading of a column of `units`."""
    return _("Conversations") if results.observations.has_conversations else _("Units")


def as_shown(results: Results, criterion: Criterion) -> Criterion:
    """A copy whose title and words for its values are as these results may quote them."""
    shown = copy(criterion)
    shown.title = results.mask(criterion.title, in_wording=True)
    shown.labels = results.mask(criterion.labels, in_wording=True)
    return shown


def rated_criterion(results: Results, setup: str, measure: str) -> Criterion | None:
    """The criterion behind a measure's scores, as shown. Accuracy has none."""
    criterion = results.observations.criterion_of(setup, measure)
    return criterion and as_shown(results, criterion)


@dataclass(frozen=True)
class Measure:
    """A criterion, or preference, or accuracy, in one setup."""

    results: Results
    setup: str
    name: str
    #: Its ratings, votes or choices.
    judgments: pd.DataFrame
    #: As shown, if they are ratings.
    criterion: Criterion | None = None

    def alone(self) -> "Measure":
        """The same for a page of its own, which computes no other measure's tables."""
        return replace(self, results=self.results.about(self.setup, self.name))

    @cached_property
    def words(self) -> ScoreWords:
        return score_words(self.criterion)

    @property
    def setup_caption(self) -> str:
        return setup_caption(self.setup)

    @property
    def is_judged(self) -> bool:
        return "assessor" in self.judgments

    @property
    def has_conversations(self) -> bool:
        return self.results.observations.has_conversations

    @property
    def is_planned(self) -> bool:
        """Whether only a plan's looks may compare the systems on it."""
        return self.results.is_planned(self.setup, self.name)

    @property
    def is_uneven(self) -> bool:
        """Whether the looks have left some systems with fewer judged units than others."""
        return self.results.is_uneven(self.setup, self.name)

    @property
    def stand_ins(self) -> list[tuple[str, str]]:
        """The pairs whose ordinary test is withheld, so that a look's verdict stands in."""
        places = sorted(self.results.stand_ins)
        return [(a, b) for *measure, a, b in places if measure == [self.setup, self.name]]

    @property
    def orders_by_score(self) -> bool:
        return not (self.is_planned or self.is_uneven)

    def category_name(self, category: str) -> str:
        is_turn = self.has_conversations and self.results.split == TURN and category.isdecimal()
        return _("Turn %s") % category if is_turn else category

    def own(self, rows: Iterable[Row]) -> list[Row]:
        return [
            row
            for row in rows
            if row.setup == self.setup and getattr(row, "measure", self.name) == self.name
        ]

    def pair_evidence(self, a: str, b: str) -> dict[str, object]:
        """For a difference, which may be a look's."""
        plan = self.results.plan
        row = (
            plan and self.results.is_of_a_look(self.setup, self.name, a, b) and plan.last_look(a, b)
        )
        look = {"look": row.look} if row else {}
        return self.evidence(system=a, versus=b, **look)

    def evidence(self, **narrowed: object) -> dict[str, object]:
        return {"setup": self.setup, "measure": self.name, "by": self.results.split} | narrowed
