"""From a reply to the option that it chose, in the unit's own numbering."""

from typing import Any, NamedTuple

from evaluation.asking.prompts import shown_question
from evaluation.asking.reading import read_choice
from evaluation.asking.shuffling import parsed
from evaluation.models import Answer, Unit


class Offered(NamedTuple):
    #: As an answer stores it.
    outcome: str
    text: str
    is_chosen: bool
    is_correct: bool


def offered(answer: Answer) -> list[Offered]:
    """The options of a choice, in the order in which they were shown."""
    unit = answer.unit
    return [
        Offered(str(n), unit.options[n - 1], str(n) == answer.outcome, n == unit.correct)
        for n in parsed(answer.option_order, unit)
    ]


def shown_options(unit: Unit, option_order: str) -> list[str]:
    return [unit.options[number - 1] for number in parsed(option_order, unit)]


def outcome_at(place: int | str, unit: Unit, option_order: str) -> str:
    """The outcome of a reply that chose this place, or refrained, or was invalid."""
    return str(parsed(option_order, unit)[place - 1]) if isinstance(place, int) else place


def read_by_rules(
    unit: Unit, text: str, *, option_order: str, finish_reason: str = ""
) -> dict[str, Any]:
    """The fields of an answer that say what it chose."""
    reading = read_choice(
        text,
        options=shown_options(unit, option_order),
        question="\n".join((unit.context, unit.statement, shown_question(unit))),
        truncated=finish_reason == "length",
    )
    return {
        "option_order": option_order,
        "outcome": outcome_at(reading.outcome, unit, option_order),
        "method": Answer.Method.RULES,
        "undecided": reading.undecided,
    }
