"""An answer's text as errors are marked in it, and the way between its offsets and stored ones.

The shown text is trimmed and masked, and its lines end as a browser ends them. A blind page gets
only offsets into that, since stored ones would tell a name's length or a system's white space.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from evaluation.asking.neutral_forms import stand_in
from evaluation.asking.own_names import Search, name_searches
from evaluation.assessing.blinding import answers_of, trimmed
from evaluation.assessing.own_names import naming_answers
from evaluation.assessing.transcripts.steps import id_searches
from evaluation.assessing.transcripts.transcript import Transcript, is_chat
from evaluation.criteria.spans import Span, in_order, moved
from evaluation.models import Answer, Study, Unit
from evaluation.models.conversations import answers_with_thinking

_LINE_END = re.compile("\r\n?")


class ShownText:
    """What identical answers show, given their stored texts by id and the searches that mask."""

    def __init__(self, stored: dict[int, str], searches: Iterable[Search] = ()) -> None:
        self._stored, self._first = stored, next(iter(stored.values()), "")
        self.text = trimmed(self._first)
        end = len(self._first.rstrip())
        #: For each shown character, where what it stands for starts and ends in the first text.
        self._starts = list(range(end - len(self.text), end))
        self._ends = list(range(end - len(self.text) + 1, end + 1))
        for search in searches:
            self._replace(search, stand_in)
        self._replace(_LINE_END.finditer, lambda _found: "\n")

    def _replace(self, search: Search, shown_for: Callable[[re.Match[str]], str]) -> None:
        done = 0
        kept: list[str] = []
        starts: list[int] = []
        ends: list[int] = []
        for found in search(self.text):
            (start, end), by = found.span(), shown_for(found)
            kept += (self.text[done:start], by)
            starts += self._starts[done:start] + [self._starts[start]] * len(by)
            ends += self._ends[done:start] + [self._ends[end - 1]] * len(by)
            done = end
        self.text = "".join([*kept, self.text[done:]])
        self._starts, self._ends = starts + self._starts[done:], ends + self._ends[done:]

    def to_shown(self, spans: Iterable[Span], answer: int) -> list[Span]:
        """This answer's stored spans over `text`. One that lies outside it has no place there."""
        shown = moved(spans, text=self._stored[answer], to=self._first)
        for span in shown:
            if span["start"] is not None and span["end"] is not None:
                start = bisect_right(self._ends, span["start"])
                end = bisect_left(self._starts, span["end"])
                span["start"], span["end"] = (start, end) if start < end else (None, None)
        return in_order(shown)

    def to_stored(self, spans: Iterable[Span], answer: int) -> list[Span]:
        """Spans within `text` as this answer stores them. One that touches a mask has the name."""
        stored = [span.copy() for span in spans]
        for span in stored:
            if span["start"] is not None and span["end"] is not None:
                span["start"], span["end"] = (
                    self._starts[span["start"]],
                    self._ends[span["end"] - 1],
                )
        return moved(stored, text=self._first, to=self._stored[answer])


class ShownTexts:
    """Those of a unit's answers, masked as on the desk. Nothing is read until one is asked for."""

    def __init__(self, study: Study, unit: int) -> None:
        self._study, self._unit_id = study, unit
        self._made: dict[tuple[int, ...], ShownText] = {}

    def of(self, answers: Sequence[int]) -> ShownText:
        """What these identical answers show, given by their ids."""
        if (key := tuple(answers)) not in self._made:
            group = [self._transcript.with_all_names(self._answers[pk]) for pk in answers]
            searches = name_searches({name for answer in group for name in answer.own_names or ()})
            if group and is_chat(self._unit, self._study, self._answers.values()):
                searches += id_searches(group[0].steps)
            self._made[key] = ShownText({answer.pk: answer.text for answer in group}, searches)
        return self._made[key]

    @cached_property
    def _unit(self) -> Unit:
        return Unit.objects.get(pk=self._unit_id)

    @cached_property
    def _transcript(self) -> Transcript:
        return Transcript(self._unit, self._study, mask_names=self._study.mask_names)

    @cached_property
    def _answers(self) -> dict[int, Answer]:
        read = answers_with_thinking if self._study.show_thinking else answers_of
        answers = read(self._unit_id)
        if any(answer.own_names is None for answer in answers):
            # A save may come between a change to the study and the search that follows it.
            naming_answers(self._study)
        return {answer.pk: answer for answer in answers}
