"""The column by which a loaded judgment names the wording that it was given under."""

from collections import defaultdict

from django.utils.translation import gettext as _

from evaluation.loading.cells import Row
from evaluation.loading.columns import IGNORE, column_flag
from evaluation.models import Study

NUMBER = "wording_number"
MOST_WORDINGS = 10**6


class WordingIndex:
    """Finds the wording that a loaded judgment was given under."""

    def __init__(self, study: Study, kind: str) -> None:
        self._earlier: dict[int | None, dict[int, int]] = defaultdict(dict)
        rows = study.wordings.filter(kind=kind, number__isnull=False)
        for criterion, number, pk in rows.values_list("criterion", "number", "id"):
            self._earlier[criterion][number or 0] = pk

    def find(self, row: Row, criterion: int | None = None) -> int | None:
        """The earlier wording's id, or None for the current one."""
        earlier, number = self._earlier[criterion], row.integer(NUMBER, 1, MOST_WORDINGS)
        if number in earlier:
            return earlier[number]
        if number not in (None, max(earlier, default=0) + 1):
            cause = _(
                "names a wording that this study doesn’t have. A bundle brings the wordings with "
                "it. If they all mean the same, ignore the column"
            )
            raise row.error(NUMBER, cause, flag=column_flag(IGNORE, row.headers[NUMBER]))
        return None
