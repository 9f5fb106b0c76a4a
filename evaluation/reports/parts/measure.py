"""The measure that a part of the report is about, and its rows of the results."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol, TypeVar

import pandas as pd

from evaluation.reports.results import Results


class _OfSetup(Protocol):
    @property
    def setup(self) -> str: ...


Row = TypeVar("Row", bound=_OfSetup)


@dataclass(frozen=True)
class Measure:
    """A criterion, or preference, or accuracy, in one setup."""

    results: Results
    setup: str
    name: str
    #: Its ratings, votes or choices.
    judgments: pd.DataFrame

    @property
    def is_judged(self) -> bool:
        return "assessor" in self.judgments

    def own(self, rows: Iterable[Row]) -> list[Row]:
        return [
            row
            for row in rows
            if row.setup == self.setup and getattr(row, "measure", self.name) == self.name
        ]

    def evidence(self, **narrowed: object) -> dict[str, object]:
        return {"setup": self.setup, "measure": self.name, "by": self.results.split} | narrowed
