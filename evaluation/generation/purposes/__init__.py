"""The purposes of model calls, by name. Runs store these names, so never change one."""

from typing import Any

from evaluation.generation.purposes.answers import AnswerPurpose
from evaluation.generation.purposes.base import Purpose
from evaluation.generation.purposes.choice_reading import ChoiceReadingPurpose
from evaluation.generation.purposes.drafts import DraftPurpose
from evaluation.generation.purposes.judging import JudgingPurpose

PURPOSES: dict[str, type[Purpose[Any]]] = {
    "answers": AnswerPurpose,
    "choice_reading": ChoiceReadingPurpose,
    "drafts": DraftPurpose,
    "judging": JudgingPurpose,
}
