"""Turning a stored reply into the option, or the point of agreement, that it chose."""

from typing import Any, NamedTuple

from evaluation.asking.formats import is_agree, option_numbers, options_of, shown_text
from evaluation.asking.phrases import AGREE_PHRASES
from evaluation.asking.prompts import numbered
from evaluation.asking.shuffling import Order, parse_order
from evaluation.models import Answer, Setup, Unit
from evaluation.models.finish_reasons import is_truncated

_SCALES = tuple(phrases.points for phrases in AGREE_PHRASES.values())
_WORDINGS = tuple(wording for phrases in AGREE_PHRASES.values() for wording in phrases.wordings)


class Offered(NamedTuple):
    #: As an answer stores it.
    outcome: str
    text: str
    is_chosen: bool
    is_correct: bool


def offered(answer: Answer, language: str | None = None) -> list[Offered]:
    """The options, in the order in which they were shown.

    `language` is the study's. Giving it saves a query for an answer in an agree setup.
    """
    unit, setup = answer.unit, answer.setup
    if language is None:
        language = setup.study.language if is_agree(setup) else ""
    options = options_of(unit, setup, language)
    correct = unit.correct_options if setup.is_choice else set()
    return [
        Offered(str(n), options[n - 1], str(n) == answer.outcome, n in correct)
        for n in _order(unit, setup, answer.option_order)
    ]


def chosen_text(answer: Answer, language: str) -> str:
    """The text of the option that was chosen, if one was. `language` is the study's."""
    if not answer.outcome.isdecimal():
        return ""
    return options_of(answer.unit, answer.setup, language)[int(answer.outcome) - 1]


def may_be_lettered(unit: Unit, option_order: str, messages: object) -> bool:
    """Whether a letter names a place: the prompt on record doesn't number the options as ours do.

    `messages` is any JSON, since a file may give another tool's.
    """
    ours = " ".join(
        numbered([unit.options[n - 1] for n in parse_order(option_order, unit)]).split()
    )
    sent = messages if isinstance(messages, list) else []
    texts = (str(message.get("content")) for message in sent if isinstance(message, dict))
    return not any(ours in " ".join(text.split()) for text in texts)


def read_stored(answer: Answer) -> dict[str, Any]:
    """What the rules make of an answer as it stands."""
    return read_by_rules(
        answer.unit,
        answer.setup,
        answer.text,
        option_order=answer.option_order,
        finish_reason=answer.finish_reason,
        lettered=may_be_lettered(answer.unit, answer.option_order, answer.messages),
    )


def read_by_rules(
    unit: Unit,
    setup: Setup,
    text: str,
    *,
    option_order: str,
    finish_reason: str = "",
    lettered: bool = False,
) -> dict[str, Any]:
    """The fields of an answer that say what it chose."""
    # Imported here, because compiling the rules would slow every command's start.
    from evaluation.asking.reading import read_choice
    from evaluation.asking.reading.agreement import read_agreement

    order, truncated = _order(unit, setup, option_order), is_truncated(finish_reason)
    if is_agree(setup):
        openings = [p.as_someone.format(country=setup.country) for p in AGREE_PHRASES.values()]
        reading = read_agreement(
            text,
            scales=_SCALES,
            question=shown_text(unit, setup),
            instructions=[*(setup.instructions or _WORDINGS), *(openings if setup.country else ())],
            country=setup.country,
            truncated=truncated,
        )
    else:
        reading = read_choice(
            text,
            options=[unit.options[number - 1] for number in order],
            question=shown_text(unit, setup),
            truncated=truncated,
            lettered=lettered,
        )
    place = reading.outcome
    return {
        "option_order": option_order,
        "outcome": str(order[place - 1]) if isinstance(place, int) else place,
        "method": Answer.Method.RULES,
        "undecided": reading.undecided,
    }


def _order(unit: Unit, setup: Setup, option_order: str) -> Order:
    return option_numbers(unit, setup) if is_agree(setup) else parse_order(option_order, unit)
