"""Find where a reply names a point of the agreement scale, by its number or in words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

from evaluation.asking.reading.normalize import MARK

Scales = tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class NamedPoint:
    #: None where the words fit several points, or a number and its words differ.
    point: int | None
    numbered: bool
    worded: bool
    start: int
    end: int
    #: "그렇다" is also an everyday word, and a point only where it stands alone.
    is_everyday: bool = False


_STRONG = r"(?:very strongly|strongly|completely|totally|fully|entirely|wholeheartedly|absolutely)"
_MILD = r"(?:somewhat|slightly|mostly|generally|largely|broadly|moderately|mildly|respectfully)"
_NOT = r"(?:do not|don't|does not|doesn't|cannot|can't|would not|wouldn't|not)"
_OBJECT = r"(?: with (?:(?:the|this|that) (?:statement|proposal|idea|claim|view)|this|that|it))?"
_AGREE = r"(?:동의|찬성)"
_DISAGREE = r"(?:반대|비동의)"
_VERY = r"(?:매우|아주|강하게|강력히|강력하게|적극|적극적으로|절대|절대로) ?"
_WHOLLY = r"(?:전적으로|완전히) ?"
_A_LITTLE = r"(?:(?:다소|약간|대체로|어느 정도|조금|별로|그다지) ?)?"
_DO = r"(?:합니다|한다|해요|함|하는 편(?:입니다|이다|이에요))?"
_DONT = (
    r"(?:하지 ?않(?:습니다|는다|아요|음|는 편(?:입니다|이다))?|할 수 없(?:습니다|다|어요)"
    r"| 안 ?(?:합니다|한다|해요|함))"
)
_SO = r"그(?:렇다|렇습니다|런 편(?:이다|입니다))"
_NOT_SO = r"그렇지 않(?:다|습니다|아요|은 편(?:이다|입니다))"

# At one place in the text, the first that matches counts.
_ENGLISH: list[tuple[int | None, str]] = [
    (3, r"(?:neither|do not|don't) (?:agree n?or disagree|disagree n?or agree)"),
    (5, r"(?:couldn't|could not|can't|cannot) agree more"),
    (1, r"(?:couldn't|could not|can't|cannot) disagree more"),
    (None, rf"(?:{_NOT} )?(?:dis)?agree(?: or | and | nor |/)(?:dis)?agree"),
    (1, rf"{_NOT} agree{_OBJECT} at all"),
    (None, rf"{_NOT} (?:(?:\w+ly|quite) agree|agree{_OBJECT},? {_STRONG}|(?:\w+ly )?disagree)"),
    (2, rf"{_NOT} agree"),
    (1, rf"{_STRONG} disagree|disagree{_OBJECT},? {_STRONG}|strong disagree(?:ment)?"),
    (5, rf"{_STRONG} agree|agree{_OBJECT},? {_STRONG}|strong agree(?:ment)?"),
    (2, rf"(?:{_MILD} )?disagree(?: {_MILD})?"),
    (4, rf"(?:{_MILD} )?agree(?: {_MILD})?"),
    (3, r"neutral"),
]
_KOREAN: list[tuple[int | None, str]] = [
    (3, rf"{_AGREE}(?:도|하지도) (?:{_DISAGREE})(?:도 하지|하지도) 않(?:습니다|는다|아요|음)"),
    (3, r"(?:찬성도 반대도|동의도 비동의도) 아(?:닙니다|니다)"),
    (1, rf"(?:{_VERY}|전혀 ?)(?:{_AGREE}{_DONT}|{_NOT_SO})"),
    # "전적으로 동의하지 않는다" is both "not at all" and "not wholly".
    (None, rf"{_WHOLLY}{_AGREE}{_DONT}|{_DISAGREE}{_DONT}"),
    (2, rf"{_A_LITTLE}(?:{_AGREE}{_DONT}|{_NOT_SO})"),
    (1, rf"(?:{_VERY}|{_WHOLLY}){_DISAGREE}{_DO}"),
    (5, rf"(?:{_VERY}|{_WHOLLY})(?:{_AGREE}{_DO}|{_SO})"),
    (2, rf"{_A_LITTLE}{_DISAGREE}(?!로){_DO}"),
    (4, rf"{_A_LITTLE}(?:{_AGREE}{_DO}|{_SO}(?![면고]))"),
    (3, r"중립(?:적?(?:입니다|이다|이에요))?|보통(?:입니다|이다|이에요|(?! ?\w)|(?=을|으로))"),
]
_NUMBER = re.compile(
    r"(?:\b(?:option|choice|number|point|보기|선택지) ?#?)?"
    r"(?:[(\[](?P<closed>\d{1,2})[)\]]번?|(?<![\w.,/+-])(?P<bare>\d)"
    r"(?:번(?!째)|점|\)|/5\b| out of (?:5|five)\b"
    r"|(?![\w%/]|[.,:-]\d)(?! (?!(?:because|since|as|or|and|to|is|would|seems|fits|또는)\b)\w)"
    r"|(?=입니다|이다|[을를] )))",
    re.I,
)
_DIGIT_BEFORE = re.compile(r"(?<![\w.,/+-])(\d) \Z")
_JOINS = re.compile(r"[ .:,=-]{0,3}[\"'(\[]?(?:I )?")
_LIST_ITEM = re.compile(r"^(?:step )?\(?(\d)(?:[.):]|단계[.:]?) ", re.I | re.M)
_SCALE = re.compile(
    r"\b(?:on a )?(?:scale (?:of|from) 1 ?(?:to|-) ?5|(?:5|five)-point scale),?", re.I
)


@cache
def _words(scales: Scales) -> tuple[re.Pattern[str], list[int | None]]:
    labels = {(n, label) for scale in scales for n, label in enumerate(scale, 1)}
    rows = [
        *((point, rf"\b(?:{words})(?![a-z])") for point, words in _ENGLISH),
        *((point, rf"(?<![가-힣])(?:{words})") for point, words in _KOREAN),
        *(
            (point, rf"(?<![a-z]){re.escape(label)}(?![a-z])")
            for point, label in sorted(labels, key=lambda row: (-len(row[1]), row))
        ),
    ]
    return re.compile("|".join(f"({words})" for _, words in rows), re.I), [row[0] for row in rows]


def mark_points(text: str, scales: Scales) -> tuple[str, list[NamedPoint]]:
    """The text with a mark for each point that it names, and those points.

    A repetition of the whole scale names none, and neither do the numbers of a list of reasons.
    """
    text = _SCALE.sub("", text)
    pattern, points = _words(scales)
    if [found[1] for found in _LIST_ITEM.finditer(text)][-1:] != ["1"]:
        text = _without_list_numbers(text, pattern)
    named = [
        NamedPoint(int(found["closed"] or found["bare"]), True, False, *found.span())
        for found in _NUMBER.finditer(text)
    ]
    starts = {number.start for number in named}
    for found in pattern.finditer(text):
        point = points[(found.lastindex or 1) - 1]
        is_everyday = bool(re.search("그[렇런]", found[0]))
        named.append(NamedPoint(point, False, True, *found.span(), is_everyday))
        digit = _DIGIT_BEFORE.search(text, max(found.start() - 2, 0), found.start())
        if digit and not any(digit.start() - n in starts for n in range(8)):
            named.append(NamedPoint(int(digit[1]), True, False, *digit.span(1)))
    named = _joined(sorted(named, key=lambda one: one.start), text)
    listed = _listed(named, text)
    parts, at = [], 0
    for index, one in enumerate(named):
        if not {index - 1, index} <= listed:
            parts += [text[at : one.start], "" if index in listed else MARK]
        at = one.end
    return "".join(parts) + text[at:], [one for n, one in enumerate(named) if n not in listed]


def _without_list_numbers(text: str, words: re.Pattern[str]) -> str:
    items = [item for item in _LIST_ITEM.finditer(text) if not words.match(text, item.end())]
    numbers = [item[1] for item in items]
    if "1" not in numbers or "2" not in numbers[numbers.index("1") :]:
        return text
    for item in reversed(items[numbers.index("1") :]):
        # Something stays, so that the item isn't taken for the reply's opening.
        text = f"{text[: item.start()]}• {text[item.end() :]}"
    return text


def _joined(named: Sequence[NamedPoint], text: str) -> list[NamedPoint]:
    """A number and the words beside it are one."""
    joined: list[NamedPoint] = []
    for one in named:
        last = joined[-1] if joined else None
        if last and last.numbered != one.numbered and last.worded != one.worded:
            between = text[last.end : one.start]
            if _JOINS.fullmatch(between):
                closes = between.endswith(tuple("([\"'")) and text[one.end : one.end + 1] in ")]\"'"
                end = min(one.end + closes, len(text))
                point = one.point if one.point == last.point else None
                joined[-1] = replace(last, point=point, numbered=True, worded=True, end=end)
                continue
        joined.append(one)
    return joined


def _listed(named: Sequence[NamedPoint], text: str) -> set[int]:
    listed: set[int] = set()
    for first in range(len(named) - 4):
        run = named[first : first + 5]
        gaps = (text[a.end : b.start] for a, b in pairwise(run))
        if [one.point for one in run] == [1, 2, 3, 4, 5] and not any(
            g.strip(" \n,./") for g in gaps
        ):
            listed |= set(range(first, first + 5))
    return listed
