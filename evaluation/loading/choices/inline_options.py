"""Options that are numbered or lettered inside a text."""

import re
from dataclasses import dataclass, field
from functools import cache
from string import ascii_lowercase, ascii_uppercase

from django.utils.translation import gettext as _

from evaluation.text import quoted

_CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"
#: What a published prompt may end in, after its options.
_ANSWER_CUE = re.compile(r"\n\s*#*\s*(정답|답|answer)\s*:\s*\Z", re.IGNORECASE)

_NUMBERS = [str(number) for number in range(1, 21)]
_FAMILIES = [
    [form.format(label) for label in labels]
    for labels in (_NUMBERS, ascii_uppercase, ascii_lowercase)
    for form in ("({})", "{})", "{}.")
] + [list(_CIRCLED), list("❶❷❸❹❺❻❼❽❾❿"), list("➀➁➂➃➄➅➆➇➈➉"), list("ⒶⒷⒸⒹⒺⒻⒼⒽⒾⒿ")]
_BLANK_LINE = re.compile(r"\n\s*\n")


@dataclass(frozen=True)
class Options:
    texts: list[str] = field(default_factory=list)
    #: The number that the file gives the first of them, if it numbers them.
    first: int | None = None


@dataclass(frozen=True)
class _Run:
    family: list[str]
    marks: list[re.Match[str]]
    own_lines: bool

    @property
    def start(self) -> int:
        return self.marks[0].start()

    @property
    def end(self) -> int:
        return self.marks[-1].end()


def has_inline_options(text: str) -> bool:
    return bool(_runs(text))


def split_options(text: str) -> tuple[str, Options]:
    """Split "Why? (1) Because (2) No reason" into the question and its options.

    Raises ValueError, with the cause, if the text could be split in more than one way.
    """
    if not (runs := _runs(text)):
        return text, Options()
    outer = [run for run in runs if not any(_is_within(text, run, other) for other in runs)]
    run = max(outer or runs, key=lambda found: found.start)
    if not outer or _is_doubtful(text, run, outer):
        cause = _(
            "the options from %(marker)s on skip or repeat a marker, so it is unclear where each "
            "begins. Put each on its own line, in order, or in its own column"
        )
        raise ValueError(cause % {"marker": quoted(run.family[0])})
    ends = [mark.start() for mark in run.marks[1:]] + [len(_ANSWER_CUE.sub("", text))]
    texts = [text[mark.end() : end].strip() for mark, end in zip(run.marks, ends, strict=True)]
    if _BLANK_LINE.search(texts[-1]) and not any(map(_BLANK_LINE.search, texts[:-1])):
        raise ValueError(
            _("the text after the last option could be part of it. Move it before the options")
        )
    return text[: run.start].strip(), Options(texts, _first(run.family))


def without_markers(options: Options) -> Options:
    """Take off the markers that all the options begin with, since shuffling moves them."""
    for family in _FAMILIES:
        if not 1 < len(options.texts) <= len(family):
            continue
        pairs = list(zip(family, options.texts, strict=False))
        if all(_pattern(marker, True).match(text) for marker, text in pairs):
            texts = [text.removeprefix(marker).strip() for marker, text in pairs]
            if all(texts):
                return Options(texts, _first(family) if options.first is None else options.first)
    return options


def _first(family: list[str]) -> int | None:
    return 1 if family[0].strip("().").isdigit() else None


@cache
def _pattern(marker: str, own_line: bool) -> re.Pattern[str]:
    inline = "" if len(marker) == 1 else r"(?<!\S)"
    after = r"(?=\s)" if marker.endswith(".") else ""
    return re.compile((r"^[ \t]*" if own_line else inline) + re.escape(marker) + after, re.M)


def _runs(text: str) -> list[_Run]:
    """For each kind of marker, those in order from the last place where a run of them begins."""
    runs = []
    for family in _FAMILIES:
        if family[0] in text and (found := _from(text, family, True) or _from(text, family, False)):
            runs.append(found[-1])
    return runs


def _from(text: str, family: list[str], own_lines: bool) -> list[_Run]:
    runs = []
    for first in _pattern(family[0], own_lines).finditer(text):
        marks = [first]
        for marker in family[1:]:
            if not (found := _pattern(marker, own_lines).search(text, marks[-1].end())):
                break
            marks.append(found)
        if len(marks) == 1:
            break
        runs.append(_Run(family, marks, own_lines))
    return runs


def _is_within(text: str, run: _Run, other: _Run) -> bool:
    """Whether a run is part of another's options, as in "① (A) x (B) y ② (A) y (B) x"."""
    if run is other:
        return False
    if other.own_lines and run.start >= other.end and "\n" not in text[other.end : run.end]:
        return not run.own_lines
    opening = _pattern(run.family[0], run.own_lines)
    return bool(opening.search(text, other.start, other.end))


def _is_doubtful(text: str, run: _Run, runs: list[_Run]) -> bool:
    count = len(run.marks)
    rivals = _from(text, run.family, run.own_lines) + [
        other for other in runs if "\n" not in text[other.end : run.marks[0].end()]
    ]
    unread = [_pattern(marker, False) for marker in run.family[count : count + 2]]
    again = [_pattern(marker, run.own_lines) for marker in run.family[:count]]
    return (
        any(len(rival.marks) > count for rival in rivals)
        or any(pattern.search(text, run.end) for pattern in unread)
        or any(len(pattern.findall(text, run.start)) > 1 for pattern in again)
    )
