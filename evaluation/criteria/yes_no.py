"""A criterion that is answered with yes, which scores 100, or no."""

from collections.abc import Sequence
from typing import ClassVar

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evaluation.criteria.base import ControlChoice, CriterionType, Expectation, folded
from evaluation.text import quoted, whole_number

YES, NO = "yes", "no"
#: The words that can only mean yes or no, by what is stored for them.
PLAIN_WORDS = {
    **dict.fromkeys((YES, "y", "true", "pass", "passed", "met", "예", "네", "o", "○", "✓", "✔"), 1),
    **dict.fromkeys((NO, "n", "false", "fail", "failed", "notmet", "unmet", "아니요", "아니오"), 0),
}
#: In Korea and Japan a cross is no, but a tick box that is crossed elsewhere says yes.
CROSSES = ("x", "×", "✗")
#: No criterion's own words can turn these round.
_FIXED_WORDS = (YES, NO, "예", "아니요", "아니오")
#: These say good or bad, so they are yes and no only where yes is good.
_VERDICTS = ("pass", "passed", "fail", "failed")


class YesNo(CriterionType):
    title = gettext_lazy("Yes or no")
    settings: ClassVar[tuple[str, ...]] = ("labels",)
    level = "nominal"

    @property
    def values(self) -> tuple[float, ...]:
        return (0, 1)

    @property
    def summary(self) -> str:
        return _("yes or no")

    @property
    def control(self) -> str:
        return "buttons"

    def choices(self) -> list[ControlChoice]:
        return [ControlChoice(YES, self.say(1), "y"), ControlChoice(NO, self.say(0), "n")]

    def read(self, text: str) -> float | None:
        word, own = folded(text), self.own_words
        if word in own and word not in _FIXED_WORDS:
            return own[word]
        if word in _VERDICTS and self._yes_may_be_bad:
            return None
        value = 0 if word in CROSSES else PLAIN_WORDS.get(word, whole_number(text))
        return value if value in self.values else None

    @property
    def own_words(self) -> dict[str, int]:
        return {folded(label): PLAIN_WORDS[key] for key, label in self.criterion.labels.items()}

    @property
    def _yes_may_be_bad(self) -> bool:
        own = self.own_words
        if said := [word for word in _VERDICTS if word in own]:
            return any(own[word] != PLAIN_WORDS[word] for word in said)
        return self.is_lower_better or self.lacks_direction

    def refusal(self, text: str) -> str:
        if folded(text) not in _VERDICTS:
            return super().refusal(text)
        cause = _(
            "%(text)s could mean yes or no, since yes may be the bad answer on %(criterion)s. "
            "Write yes or no, or make these the criterion’s own words for them in the study’s "
            "settings"
        )
        return cause % {"text": quoted(text), "criterion": quoted(self.criterion.name)}

    def write(self, value: float) -> str:
        return YES if value else NO

    def say(self, value: float) -> str:
        usual = _("Yes") if value else _("No")
        return str(self.criterion.labels.get(self.write(value), usual))

    def expectation(self, words: Sequence[str], part: str) -> Expectation | None:
        # A number was meant for a scale.
        return super().expectation([word for word in words if whole_number(word) is None], part)

    def clean_settings(self) -> None:
        labels = {folded(key): label for key, label in self.criterion.labels.items() if label}
        if others := sorted(labels.keys() - {YES, NO}):
            raise ValidationError({"labels": _("%s is neither yes nor no") % quoted(others[0])})
        self.criterion.labels = labels
        for key, label in labels.items():
            if self.read(label) != PLAIN_WORDS[key] or self.say(0) == self.say(1):
                cause = _("%s would stand for both yes and no") % quoted(label)
                raise ValidationError({"labels": cause})
