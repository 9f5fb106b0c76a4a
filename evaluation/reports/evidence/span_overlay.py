"""Several people's error spans, laid over one answer's raw text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_uppercase
from typing import NamedTuple
from unicodedata import bidirectional

from evaluation.criteria.spans import Span, Spans
from evaluation.models import Criterion
from evaluation.text import plain_number

#: The kinds of underline that span_overlay.css has. Beyond them, only the letters differ.
_LINES = 4
_LONGEST_QUOTE = 120
_DIRECTIONS = {"L": "ltr", "R": "rtl", "AL": "rtl"}
#: How far before a number its letter is looked for.
_LOOK_BACK = 100


class Marking(NamedTuple):
    """What one person marked, with offsets into the text that it is laid over."""

    name: str
    #: None for "cannot judge".
    spans: Sequence[Span] | None
    #: A word to put beside the name, such as "Excluded".
    badge: str = ""
    comment: str = ""


@dataclass(frozen=True)
class MarkedError:
    #: The person's letter and a number, as in "B2". It follows the error in the text.
    tag: str
    line: int
    span: Span
    #: Empty for an error with no place.
    quote: str
    penalty: float


@dataclass(frozen=True)
class Layer:
    marking: Marking
    letter: str
    line: int
    errors: list[MarkedError]

    @property
    def penalty(self) -> float:
        return plain_number(sum(error.penalty for error in self.errors))


@dataclass(frozen=True)
class Piece:
    """A stretch of the text in which no error starts or ends."""

    text: str
    #: How many errors cover it, and their underlines.
    depth: int
    lines: list[int]
    #: The errors that end with it.
    ending: list[MarkedError]
    #: That in which its end runs, and so their tags. Empty after punctuation or a space.
    direction: str


@dataclass(frozen=True)
class Overlay:
    text: str
    layers: list[Layer]

    @property
    def unplaced(self) -> list[MarkedError]:
        return [error for layer in self.layers for error in layer.errors if not error.quote]

    @property
    def pieces(self) -> Iterator[Piece]:
        starts, ends = defaultdict(list), defaultdict(list)
        for error in (error for layer in self.layers for error in layer.errors if error.quote):
            starts[error.span["start"] or 0].append(error)
            ends[error.span["end"] or 0].append(error)
        covering: dict[str, int] = {}
        for start, end in pairwise(sorted({0, len(self.text), *starts, *ends})):
            covering |= {error.tag: error.line for error in starts[start]}
            # Cut in two, a CRLF would break the line twice.
            is_cut = self.text[end - 1 : end + 1] == "\r\n"
            text = self.text[start : end - 1 if is_cut else end]
            direction = _last_direction(self.text[max(end - _LOOK_BACK, 0) : end])
            yield Piece(text, len(covering), sorted(set(covering.values())), ends[end], direction)
            for error in ends[end]:
                del covering[error.tag]


def span_overlay(criterion: Criterion, text: str, markings: Sequence[Marking]) -> Overlay:
    """What the template workbench/span_overlay.html shows."""
    penalty, layers = Spans(criterion).penalty, []
    for place, marking in enumerate(markings):
        rounds, at = divmod(place, len(ascii_uppercase))
        letter, line = ascii_uppercase[at] * (rounds + 1), place % _LINES
        errors = [
            MarkedError(f"{letter}{n}", line, span, _quote(text, span), plain_number(penalty(span)))
            for n, span in enumerate(marking.spans or (), start=1)
        ]
        layers.append(Layer(marking, letter, line, errors))
    return Overlay(text, layers)


def _last_direction(text: str) -> str:
    """That of the last character, if it is a letter. A digit goes by the letter before it."""
    kinds = [kind for kind in map(bidirectional, reversed(text)) if kind != "NSM"]
    deciding = kinds if kinds[:1] in (["EN"], ["AN"]) else kinds[:1]
    return _DIRECTIONS.get(next((k for k in deciding if k in _DIRECTIONS or k == "B"), ""), "")


def _quote(text: str, span: Span) -> str:
    marked, half = text[span["start"] or 0 : span["end"] or 0], _LONGEST_QUOTE // 2
    return marked if len(marked) <= _LONGEST_QUOTE else f"{marked[:half]} … {marked[-half:]}"
