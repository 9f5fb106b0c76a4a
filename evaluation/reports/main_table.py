"""The main table's columns and figures: a row for each system, and a column for each category."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from evaluation.models import Criterion
from evaluation.reports.formatting import figure
from evaluation.reports.result_tables.of_scores import Score

MAIN_TABLE = "main_table"
_SCOPES = ("overall", "macro", "category")
_ON_INTERVALS = re.compile(r"[^.]*\b(interval|upper limit)\b[^.]*\. ?")


def has_points(criterion: Criterion | None) -> bool:
    """Whether its scores stand for points of a scale. Shares and penalties don't."""
    return criterion is not None and criterion.type == "scale"


@dataclass(frozen=True)
class Notation:
    """How one measure's scores are written."""

    intervals: bool = True
    #: The ends of the scale, if they are on its own points.
    ends: tuple[float, float] | None = None

    @property
    def places(self) -> int:
        """Two, or as many as tell half a point on 0-100."""
        low, high = self.ends or (0, 100)
        return max(2, math.ceil(math.log10(200 / (high - low))))

    def convert(self, row: Score) -> Score:
        """The row in this notation, not yet rounded."""
        if not self.intervals:
            note = _ON_INTERVALS.sub("", row.note).strip()
            row = replace(row, ci_low=None, ci_high=None, note=note)
        if not self.ends:
            return row
        least, most = self.ends
        score, low, high = (
            None if value is None else least + (most - least) * value / 100
            for value in (row.score, row.ci_low, row.ci_high)
        )
        return replace(row, score=score, ci_low=low, ci_high=high)

    def rounded(self, value: float | None) -> float | None:
        return None if value is None else float(figure(value, self.places).replace("−", "-"))


def score_columns(rows: Iterable[Score], notation: Notation) -> list[tuple[str, str]]:
    """Each column's scope and category. The categories' mean is one only if it says more."""
    shown = {
        (row.scope, row.category, row.system): notation.rounded(notation.convert(row).score)
        for row in rows
    }
    columns = dict.fromkeys(
        (scope, category)
        for (scope, category, system), score in shown.items()
        if scope != "macro" or score != shown["overall", "", system]
    )
    return sorted(columns, key=lambda column: _SCOPES.index(column[0]))
