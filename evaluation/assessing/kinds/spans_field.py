"""The field in which an answer's errors are marked. Its values count in the text that is shown."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from evaluation.assessing.blinding import BlindError, BlindSpans, blind_control
from evaluation.assessing.fields import CANNOT_JUDGE
from evaluation.assessing.kinds.rate_field import RatingField
from evaluation.assessing.shown_text import ShownText, ShownTexts
from evaluation.criteria.base import digest
from evaluation.criteria.label_menu import label_menu
from evaluation.criteria.spans import MOST_SPANS, Span, Spans, in_order
from evaluation.models import Assessor, Rating, Task, Unit, Wording


@dataclass(kw_only=True)
class SpansField(RatingField):
    texts: ShownTexts

    @property
    def shown(self) -> ShownText:
        return self.texts.of(self.answers)

    @property
    def signature(self) -> str:
        return f"{super().signature}-{digest(self.shown.text)}"

    def control(self, assessor: Assessor, unit: Unit) -> BlindSpans:
        text = self.shown.text
        errors = (
            BlindError(text[span["start"] : span["end"] or 0], span["label"], span["severity"])
            for span in self._read(self.value) or ()
        )
        return BlindSpans(
            **vars(blind_control(self.criterion)),
            text=text,
            menu=json.dumps(label_menu(tuple(self.criterion.choices)), ensure_ascii=False),
            errors=tuple(errors),
            most=MOST_SPANS,
        )

    def _read(self, value: str) -> list[Span] | None:
        """The spans of a page's value, if they lie within the shown text."""
        spans = Spans(self.criterion).parse_entry(value)
        fits = all((span["end"] or 0) <= len(self.shown.text) for span in spans or ())
        return spans if fits else None

    def given(self, value: str, place: int = 0) -> list[Span] | None:
        if (spans := self._read(value)) is None:
            return None
        answer, rating = self.answers[place], self.judgments[place]
        before = (rating and rating.data) or ()
        return _carried_over(self.shown.to_stored(spans, answer), before, self.shown, answer)

    def normalize(self, value: str) -> str:
        if (spans := self._read(value)) is None:
            return value
        return self._entry(self.shown.to_stored(spans, self.answers[0]), self.answers[0])

    def value_of(self, judgment: Rating) -> str:
        spans = judgment.data
        return CANNOT_JUDGE if spans is None else self._entry(spans, judgment.answer_id)

    def _entry(self, stored: list[Span], answer: int) -> str:
        return Spans(self.criterion).entry(self.shown.to_shown(stored, answer))

    def store(self, task: Task, value: str, wording: Wording | None, seconds: float | None) -> None:
        """Each error is saved as it is marked, and the rating has taken the time of them all."""
        revised = list(filter(None, self.judgments))
        super().store(task, value, wording, seconds)
        for rating in revised if seconds else ():
            rating.seconds = round((rating.seconds or 0) + (seconds or 0), 2)
            rating.save(update_fields=["seconds"])


def _place(span: Span) -> tuple[int | None, int | None]:
    return span["start"], span["end"]


def _kind(span: Span) -> tuple[str, str]:
    return span["label"], span["severity"]


def _overlap(one: Span, other: Span) -> bool:
    return max(one["start"] or 0, other["start"] or 0) < min(one["end"] or 0, other["end"] or 0)


#: How to know an error again: untouched, or else relabelled, or else with another extent.
_IS_SAME: tuple[Callable[[Span, Span], bool], ...] = (
    lambda a, b: _place(a) == _place(b) and _kind(a) == _kind(b),
    lambda a, b: _place(a) == _place(b),
    lambda a, b: _kind(a) == _kind(b) and _overlap(a, b),
)


def _carried_over(
    spans: list[Span], before: Iterable[Span], shown: ShownText, answer: int
) -> list[Span]:
    """The spans with what the page never had of them: a file's comment, and its exact offsets."""
    # Each earlier span as it would come back from a page.
    earlier = [(shown.to_stored(shown.to_shown([old], answer), answer)[0], old) for old in before]
    new, kept = list(spans), []
    for is_same in _IS_SAME:
        for returned, old in tuple(earlier):
            if span := next((span for span in new if is_same(span, returned)), None):
                new.remove(span)
                earlier.remove((returned, old))
                kept.append(old | span)
                if _place(span) == _place(returned):
                    kept[-1]["start"], kept[-1]["end"] = _place(old)
    return in_order(kept + new)
