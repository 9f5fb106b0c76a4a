"""The fields of a task's page: their names, and their values as the page writes them."""

from dataclasses import dataclass, replace

from evaluation.assessing.task_state import Verdicts
from evaluation.assessing.wording_editions import edition_in, ending_of
from evaluation.models import Criterion, Item, Opinion, Preference
from evaluation.models.survey import POINTS

OUTCOMES = ("left", "right", "tie", "both_bad")
CANNOT_JUDGE = "cannot_judge"
SKIP, FLAG = "skip", "flag"


@dataclass(frozen=True)
class Field:
    """An answer on a criterion, a pair, or the comment on either."""

    item: Item
    criterion: Criterion | None = None
    is_comment: bool = False
    #: That of the wording in which a decision is asked for.
    edition: int = 1

    @property
    def name(self) -> str:
        if self.is_comment:
            return f"c-{self.item.token}"
        # With the scale in the name, a page from before it changed can't rate on the new one.
        scale = f"-{c.pk}-{c.min}-{c.max}" if (c := self.criterion) else ""
        return f"j-{self.item.token}{scale}{ending_of(self.edition)}"

    def accepts(self, value: str) -> bool:
        choices = map(str, self.criterion.points) if self.criterion else OUTCOMES
        return self.is_comment or value in (*choices, CANNOT_JUDGE)

    def value(self, verdicts: Verdicts) -> str:
        if self.is_comment:
            return self.item.comment
        if self.criterion:
            rating = verdicts.rating(self.item, self.criterion)
            return (
                ""
                if rating is None
                else CANNOT_JUDGE
                if rating.value is None
                else f"{rating.value}"
            )
        preference = verdicts.preference(self.item)
        values = {winner_for(value, self.item): value for value in (*OUTCOMES, CANNOT_JUDGE)}
        return values[preference.winner] if preference else ""


class OpinionField(Field):
    def accepts(self, value: str) -> bool:
        return value in map(str, POINTS)

    def value(self, verdicts: Verdicts) -> str:
        return str(verdicts.opinion.value) if verdicts.opinion else ""


class UnderstandingField(Field):
    """Like a comment, it is optional, and may come before the decision."""

    def accepts(self, value: str) -> bool:
        return value in map(str, Opinion.UNDERSTANDING)

    def value(self, verdicts: Verdicts) -> str:
        return str(self.item.understood or "")


def remark(item: Item, verdicts: Verdicts) -> Field:
    return (UnderstandingField if verdicts.is_survey else Field)(item, is_comment=True)


def decisions(item: Item, verdicts: Verdicts) -> list[Field]:
    if verdicts.is_survey:
        return [OpinionField(item, edition=verdicts.edition(None))]
    criteria: list[Criterion | None] = [*verdicts.criteria] or [None]
    return [Field(item, c, edition=verdicts.edition(c)) for c in criteria]


def named(name: str, verdicts: Verdicts) -> Field | None:
    """The field of this name, in the edition that the name gives."""
    items = (item for item in verdicts.items if item.token in name)
    theirs = (f for item in items for f in (*decisions(item, verdicts), remark(item, verdicts)))
    as_shown = (replace(field, edition=edition_in(name)) for field in theirs)
    return next((field for field in as_shown if field.name == name), None)


def winner_for(value: str, item: Item) -> str:
    sides = {"left": item.left, "right": Preference.mirrored(item.left), CANNOT_JUDGE: ""}
    return sides.get(value, value)


def tidy(value: str) -> str:
    """A form and a script send line ends differently."""
    return value.replace("\r\n", "\n").replace("\r", "\n").strip()
