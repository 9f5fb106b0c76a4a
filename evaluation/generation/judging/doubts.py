"""Whether the prose around a verdict puts it in doubt."""

import re
from collections.abc import Iterator

from evaluation.generation.judging.plain_text import plain
from evaluation.generation.judging.questions import JudgeQuestion
from evaluation.generation.judging.said_values import RETRACTION, Said, is_in, read_alone

_REFUSAL = re.compile(
    r"\b(?:cannot|can['’]t|unable to|won['’]t|will not) (?:rate|judge|evaluate|assess|score)"
    r"(?: (?:it|(?:this|that|these|the)(?: (?:answer|response)s?)?))?(?! ?\w)"
    r"|(?:평가|판단)할 수 없(?:습니다|다|음)"
)
_EXAMPLE = re.compile(
    r"(?:\b(?:example|for instance|e\.g\.|hypothetical)|예시|예를 들)[^.]{0,80}:$"
)
#: Numbers that are no values: a list's, a range, a scale's top, and one that points to a place.
_OTHER_NUMBERS = re.compile(
    r"^\W{0,4}\d+[.)] |\b\d+ ?(?:[-–~]|to) ?\d+|(?:/|out of) ?\d+|\b\d+점 만점|\[\d+\]"
    r"|\b(?:step|item|line|point|paragraph|sentence|turn|section) \d+"
)
_NUMBER = r"(?<![.,$€£₩])\d+(?:\.\d+)?(?![.,]\d|%)"
_NOT_COMPARED = r"(?<!\w)(?<!than )(?<!than answer )(?<!than response )(?<!not )"
#: A word that is meant as a value ends its clause. Otherwise it counts or describes something.
_CLAUSE_END = (
    r"(?=$|[.,;:!?)。]| [-–—(]|점|입니다|이다|으?로"
    r"| (?:instead|rather|not|because|since|would|overall|here|then|too|as well|points?|stars?)\b)"
)
#: A number before one of these counts nothing.
_NO_NOUN = r"(?:for|on|in|as|is|was|seems|fits|after|given|but|though|now|actually|sorry)\b"


def is_disowned(before: list[str]) -> bool:
    """Whether the prose before a verdict refuses to give one, or brings it in as an example."""
    return any(map(_REFUSAL.search, before)) or any(map(_EXAMPLE.search, before[-1:]))


def is_taken_back(question: JudgeQuestion, said: Said, after: list[str]) -> bool:
    """Whether the prose after a verdict withdraws it, or names another value of its question."""
    if any(RETRACTION.search(line) or _REFUSAL.search(line) for line in after):
        return said.verdict is not None
    named = (read_alone(question, words) for words in set(_named(question, said, after)))
    return any(other and not is_in(other.verdict, said.verdict) for other in named)


def _named(question: JudgeQuestion, said: Said, lines: list[str]) -> Iterator[str]:
    its_type = question.type
    is_scale = its_type is not None and its_type.level == "ordinal"
    # A scale's labels are everyday words, unless the judge gives its verdicts in them.
    words = [] if is_scale and said.words[0].isdigit() else [*map(plain, question.words)]
    if its_type and not is_scale and not its_type.has_lists:
        words += ["yes", "no"]
    value = "|".join([*map(re.escape, words), *([_NUMBER] if is_scale else [])])
    patterns = [rf"{_NOT_COMPARED}({value}){_CLAUSE_END}"]
    if is_scale:
        patterns.append(rf"(?<!not )\ban? ({_NUMBER})(?![-\w])")
        patterns.append(rf"{_NOT_COMPARED}({_NUMBER}) {_NO_NOUN}")
    elif its_type and its_type.has_lists:
        patterns.append(rf"^[\W\d]{{0,6}}(?:and |also )?({value})(?!\w)")
    for line in lines:
        text = _OTHER_NUMBERS.sub("", line).strip() if is_scale else line
        for pattern in patterns:
            yield from re.findall(pattern, text)
