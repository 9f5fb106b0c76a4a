"""A bundle's earlier wordings, and the column by which judgments name theirs."""

from collections import defaultdict
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, ValidationError

from evaluation.errors import InputError
from evaluation.loading.cells import Row
from evaluation.loading.columns import IGNORE, column_flag
from evaluation.loading.study_file import Text
from evaluation.models import Study, Wording
from evaluation.models.rewording import current_wordings
from evaluation.tables.table import line_place

WORDINGS, NUMBER = "wordings", "wording_number"
_MOST_WORDINGS = 10**6


class _Line(BaseModel):
    kind: Wording.Kind
    name: str
    wording_number: Annotated[int, Field(ge=1, le=_MOST_WORDINGS)]
    current: Literal["yes", ""]
    question: Text
    labels: dict[Text, Text]
    guidelines: Text


def load_wordings(study: Study, data: bytes) -> None:
    """Store the earlier wordings. The current ones have come with the design."""
    questions = {(wording.kind, wording.name): wording for wording in current_wordings(study)}
    seen = set()
    for number, text in enumerate(data.splitlines(), start=1):
        try:
            line = _Line.model_validate_json(text)
        except ValidationError as error:
            problem = error.errors()[0]
            column = ".".join(map(str, problem["loc"]))
            raise InputError.at(line_place(number), column, problem["msg"]) from None
        if (current := questions.get((line.kind, line.name))) is None:
            raise InputError.at(line_place(number), "name", _("is no question of the study’s"))
        if (key := (line.kind, line.name, line.wording_number)) in seen:
            raise InputError.at(line_place(number), NUMBER, _("is in the bundle twice"))
        seen.add(key)
        if not line.current:
            study.wordings.create(
                kind=line.kind,
                criterion=current.criterion,
                background=current.background,
                number=line.wording_number,
                **line.model_dump(include={"question", "labels", "guidelines"}),
            )


class WordingIndex:
    """Finds the wording that a loaded judgment was given under."""

    def __init__(self, study: Study, kind: str) -> None:
        self._earlier: dict[int | None, dict[int, int]] = defaultdict(dict)
        rows = study.wordings.filter(kind=kind, number__isnull=False)
        for criterion, number, pk in rows.values_list("criterion", "number", "id"):
            self._earlier[criterion][number or 0] = pk

    def find(self, row: Row, criterion: int | None = None) -> int | None:
        """The earlier wording's id, or None for the current one."""
        earlier, number = self._earlier[criterion], row.integer(NUMBER, 1, _MOST_WORDINGS)
        if number in earlier:
            return earlier[number]
        if number not in (None, max(earlier, default=0) + 1):
            cause = _(
                "names a wording that this study doesn’t have. A bundle brings the wordings with "
                "it. If they all mean the same, ignore the column"
            )
            raise row.error(NUMBER, cause, flag=column_flag(IGNORE, row.headers[NUMBER]))
        return None
