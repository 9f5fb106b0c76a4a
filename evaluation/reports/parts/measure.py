from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeVar

import pandas as pd

from evaluation.reports.results import Results

Row = TypeVar("Row")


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
            if vars(row)["setup"] == self.setup and vars(row).get("measure", self.name) == self.name
        ]

    def evidence(self, **narrowed: object) -> dict[str, object]:
        return {"setup": self.setup, "measure": self.name, "by": self.results.split} | narrowed
