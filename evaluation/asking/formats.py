"""What a setup's format puts to a system: which question, and which options."""

from evaluation.asking.phrases import AgreePhrases, agree_phrases_for
from evaluation.models import Setup, Unit
from evaluation.models.guards.unit_wording import question_in

_POINTS = 5
_WITH_OPTIONS = (Setup.Format.CHOICE, Setup.Format.AGREE)


def is_agree(setup: Setup) -> bool:
    return setup.format == Setup.Format.AGREE


def has_options(setup: Setup) -> bool:
    """Whether its replies are read for an outcome."""
    return setup.format in _WITH_OPTIONS


def shown_question(unit: Unit, setup: Setup) -> str:
    return question_in(unit, setup.format)


def shown_text(unit: Unit, setup: Setup) -> str:
    return "\n".join((unit.context, unit.statement, shown_question(unit, setup)))


def agree_phrases(unit: Unit, setup: Setup, language: str) -> AgreePhrases:
    return agree_phrases_for(language, shown_text(unit, setup))


def options_of(unit: Unit, setup: Setup, language: str) -> list[str]:
    """The options, in the order by which outcomes are numbered. `language` is the study's."""
    return list(agree_phrases(unit, setup, language).points if is_agree(setup) else unit.options)


def option_numbers(unit: Unit, setup: Setup) -> tuple[int, ...]:
    return tuple(range(1, (_POINTS if is_agree(setup) else len(unit.options)) + 1))
