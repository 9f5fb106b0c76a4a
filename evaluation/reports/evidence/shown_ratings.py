"""An answer's ratings on one criterion, as a page shows each type's."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

from django.utils.translation import gettext as _

from evaluation.criteria import type_of
from evaluation.criteria.spans import Span, moved
from evaluation.models import Answer, Assessor, Criterion, Rating, RubricItem, Settlement
from evaluation.reports.by_type.score_words import ScoreWords, score_words
from evaluation.reports.evidence.cell_query import item_token
from evaluation.reports.evidence.span_overlay import Marking, Overlay, span_overlay
from evaluation.reports.formatting import figure, points_figure


@dataclass(frozen=True)
class ShownRatings:
    """Each rating in words. Those that don't count are among them."""

    #: In workbench/ratings/.
    template: ClassVar[str] = "words"

    criterion: Criterion
    answer: Answer
    score: float | None
    #: The settled values, by part.
    settlements: Mapping[str, Any]
    ratings: list[Rating]

    @cached_property
    def words(self) -> ScoreWords:
        return score_words(self.criterion)

    @property
    def caption(self) -> str:
        has_score = type_of(self.criterion).has_score
        return self.words.directed(self.criterion.caption) if has_score else self.criterion.caption

    @property
    def shown(self) -> str:
        if self.score is None:
            return "—" if type_of(self.criterion).has_score else ""
        return self.words.answer_figure(self.score) if self.words.yes else figure(self.score)

    def _say(self, value: Any) -> str | None:
        return None if value is None else type_of(self.criterion).say(value)

    @property
    def settled(self) -> str | None:
        return self._say(self.settlements.get(""))

    @property
    def said(self) -> list[tuple[Rating, str | None]]:
        return [(rating, self._say(rating.given)) for rating in self.ratings]


class RubricRatings(ShownRatings):
    """A table of the rubric's items by assessor."""

    template = "rubric"

    @property
    def assessors(self) -> list[Assessor]:
        return list(dict.fromkeys(rating.assessor for rating in self.ratings))

    @property
    def rows(self) -> Iterator[tuple[RubricItem, str, str, list[str], list[Rating]]]:
        """Each item, its token, its points, a word for each column, and its commented ratings."""
        assessors = self.assessors
        for item in self.answer.unit.rubric_items.filter(criterion=self.criterion):
            own = {rating.assessor: rating for rating in self.ratings if rating.part == item.key}
            cells = [
                self._say(own[who].given) or _("Cannot judge") if who in own else "—"
                for who in assessors
            ]
            if self.settlements:
                cells.append(self._say(self.settlements.get(item.key)) or "—")
            commented = [rating for rating in own.values() if rating.comment]
            yield (
                item,
                item_token(item.text, item.points),
                points_figure(item.points),
                cells,
                commented,
            )


class SpanRatings(ShownRatings):
    """The errors, laid over the answer's text."""

    template = "spans"

    @property
    def overlay(self) -> Overlay:
        markings = [
            Marking(r.assessor.name, r.data, r.assessor.excluded and _("Excluded"), r.comment)
            for r in self.ratings
        ]
        if "" in self.settlements:
            markings.append(Marking(_("Settled rating"), self._settled_spans()))
        return span_overlay(self.criterion, self.answer.text, markings)

    def _settled_spans(self) -> list[Span]:
        """They may have been marked in an identical answer, with other white space around it."""
        spans, text = self.settlements[""], self.answer.text
        rows = Settlement.objects.filter(criterion=self.criterion, answer__unit=self.answer.unit_id)
        texts = [own for data, own in rows.values_list("data", "answer__text") if data == spans]
        twins = [own for own in texts if own.strip() == text.strip()]
        return moved(spans, text=text if text in twins or not twins else twins[-1], to=text)


SHOWN: dict[str, type[ShownRatings]] = {"rubric": RubricRatings, "spans": SpanRatings}
