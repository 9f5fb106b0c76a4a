"""Reading the words that participants see for a background level, such as Woman for f."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from evaluation.models import Study
from evaluation.survey.strata import crossed, normalize_level, split_attribute


class BackgroundLevels:
    """A label stands for its level, unless two levels share it or somebody has it as a level."""

    def __init__(self, study: Study, people: Iterable[Mapping[str, str]]) -> None:
        taken = {pair for attributes in people for pair in attributes.items()}
        self._levels: dict[tuple[str, str], str] = {}
        for question in study.background.all():
            own = {*question.levels, *(level for name, level in taken if name == question.name)}
            uses = Counter(map(_word, question.labels.values()))
            uses.update(_word(level) for level in own)
            for level, label in question.labels.items():
                if uses[_word(label)] == 1:
                    self._levels[question.name, _word(label)] = level

    def of_person(self, attributes: Mapping[str, str]) -> dict[str, str]:
        return {name: self._level(name, text) for name, text in attributes.items()}

    def of_population(self, attribute: str, text: str) -> str:
        """The level of an attribute that may be crossed."""
        names = split_attribute(attribute)
        # A part may end in a plus of its own, as 60+ does.
        parts = re.split(r"\+(?=[^+])", text) if len(names) > 1 else [text]
        if len(parts) != len(names):
            return text
        return normalize_level(crossed(map(self._level, names, parts)))

    def _level(self, name: str, text: str) -> str:
        return self._levels.get((name, _word(text)), text)


def _word(text: str) -> str:
    return normalize_level(text).casefold()
