"""Loading the earlier wordings that a bundle holds."""

from collections.abc import Sequence
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field, ValidationError

from evaluation.errors import InputError
from evaluation.library_messages import shape_cause
from evaluation.loading.loaders.judgments.wording_numbers import MOST_WORDINGS, NUMBER
from evaluation.models import Study, Wording
from evaluation.models.guards.rewording import current_wordings
from evaluation.studies.design.study_file_values import Text
from evaluation.tables.table import line_place

WORDINGS = "wordings"


class WordingLine(BaseModel):
    kind: Wording.Kind
    name: str
    wording_number: Annotated[int, Field(ge=1, le=MOST_WORDINGS)]
    current: Literal["yes", ""]
    question: Text
    labels: dict[Text, Text]
    guidelines: Text


def read_wordings(data: bytes) -> list[WordingLine]:
    lines = []
    for number, text in enumerate(data.splitlines(), start=1):
        try:
            lines.append(WordingLine.model_validate_json(text))
        except ValidationError as error:
            problem = error.errors()[0]
            column = ".".join(map(str, problem["loc"]))
            raise InputError.at(line_place(number), column, shape_cause(problem)) from None
    return lines


def store_wordings(study: Study, lines: Sequence[WordingLine]) -> None:
    """Store the earlier wordings. The current ones have come with the design."""
    questions = {(wording.kind, wording.name): wording for wording in current_wordings(study)}
    seen = set()
    for number, line in enumerate(lines, start=1):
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
