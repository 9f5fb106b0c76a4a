"""A criterion that asks yes or no of each item of a unit's own rubric."""

from collections.abc import Sequence

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from evaluation.criteria.base import Expectation
from evaluation.criteria.yes_no import YesNo


class Rubric(YesNo):
    """A rating is of one item. What is scored is the points met, over the positive points."""

    title = gettext_lazy("Rubric")
    settings = ()
    has_parts = True

    @property
    def summary(self) -> str:
        return _("yes or no for each item of a rubric")

    @property
    def control(self) -> str:
        return "checklist"

    def expectation(self, words: Sequence[str], part: str) -> Expectation | None:
        """The words are the ids of the items that are met."""
        is_met = part in words
        return Expectation((self.say(is_met),), lambda value: value == is_met)
