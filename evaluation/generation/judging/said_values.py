"""Reading the words that a judge gives for one value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

from evaluation.criteria.base import folded
from evaluation.generation.judging.plain_text import plain, tokens
from evaluation.generation.judging.questions import JudgeQuestion, Verdict
from evaluation.text import decimal_number

CANNOT_JUDGE = "cannot judge"
#: Words that take a verdict back without naming another.
RETRACTION = re.compile(
    r"(?:^|[.!?,] )\W{0,4}(?:wait|correction|on (?:reflection|second thought)|정정|다시 생각)"
    r"|\bi meant\b"
    r"|\b(?:change|revise|lower|raise) (?:my|the|that|this) (?:verdict|rating|score|to)\b"
    r"|\b(?:deserves|should be) (?:less|more|(?:a )?(?:lower|higher))(?! (?!score|rating)\w)"
)

_CANNOT = {folded(words) for words in (CANNOT_JUDGE, "can't judge", "판단 불가", "판단할 수 없음")}
_WRAPPING = " .。!,;|[]{}<>'‘’"
_REMARK = re.compile(r" ?[(—] ?| [-–=|] |[.:;,] ")
_OUT_OF = re.compile(r"(.+?) ?(?:/|out of) ?(.+)")
_OUT_OF_IN_KOREAN = re.compile(r"(.+?)점 만점에 (.+)")
_UNIT = re.compile(r"(?<=\d) ?(?:점(?:입니다)?|分|points?|stars?)$")
_HEDGE = re.compile(r"(?:or|to|and|if|unless|maybe|perhaps|possibly)\b|또는|혹은")
_LONGEST_VALUE = 5000


@dataclass(frozen=True)
class Said:
    verdict: Verdict
    #: The words that give it, and whether a remark follows them.
    words: str
    has_remark: bool = False


def read_value(question: JudgeQuestion, text: str) -> Said | None:
    """Read a value, which a remark may follow as long as that puts it in no doubt."""
    if len(text) > _LONGEST_VALUE:
        return None
    if (value := read_alone(question, text)) or not (cut := _REMARK.search(text, 1)):
        return value
    is_list = question.type and question.type.has_lists and cut[0] in (", ", "; ")
    if is_list or not (value := read_alone(question, text[: cut.start()])):
        return None
    remark = text[cut.end() :].strip(_WRAPPING + "()")
    if again := read_alone(question, remark):
        return value if again.verdict == value.verdict else None
    # "a" is an article more often than it is an answer.
    said = f" {tokens(remark)} ".replace(" a ", " ")
    others = (word for word, its in question.words.items() if not is_in(its, value.verdict))
    is_doubtful = (
        re.search(r"\d|\?$", remark)
        or _HEDGE.match(remark)
        or RETRACTION.search(remark)
        or any(f" {tokens(plain(word))} " in said for word in others)
    )
    return None if is_doubtful else Said(value.verdict, value.words, has_remark=True)


def is_in(value: Verdict, verdict: Verdict) -> bool:
    if isinstance(value, list) and isinstance(verdict, list):
        return set(value) <= set(verdict)
    return value == verdict


def read_alone(question: JudgeQuestion, text: str) -> Said | None:
    """Read a text that is a value and no more."""
    its_type, bare = question.type, text.rstrip(_WRAPPING).lstrip(_WRAPPING.replace(".", ""))
    if not bare or len(bare) > _LONGEST_VALUE:
        return None
    is_scale = its_type is not None and its_type.level == "ordinal"
    if its_type and is_scale and (number := _number(bare, top=its_type.values[-1])) is not None:
        return Said(number, bare) if number in its_type.values else None
    words = {folded(plain(word)): value for word, value in question.words.items()}
    for spelling in (text.strip(), bare):
        if folded(spelling) in words:
            return Said(words[folded(spelling)], bare)
    if folded(bare) in _CANNOT:
        return Said(None, bare)
    # A cross says no in Korea, and yes in a tick box.
    if its_type is None or is_scale or bare in ("x", "×", "✗"):
        return None
    parts = [words.get(folded(part)) for part in re.split("[|,;]", bare)]
    if its_type.has_lists and all(parts):
        return together(question, [Said(part, bare) for part in parts])
    read = its_type.read(bare.replace("'", "") if text.strip().startswith("[") else bare)
    return None if read is None else Said(read, bare)


def together(question: JudgeQuestion, parts: Sequence[Said]) -> Said | None:
    """The labels of all the parts, if the criterion allows them together."""
    if not (question.type and all(isinstance(p.verdict, list) and p.verdict for p in parts)):
        return None
    labels = sorted({label for part in parts for label in cast(list[str], part.verdict)})
    is_allowed = question.type.criterion.multiple or len(labels) == 1
    return Said(labels, parts[0].words, parts[0].has_remark) if is_allowed else None


def _number(text: str, *, top: float) -> float | None:
    """Read 4, or 4/5 on a scale that ends at 5."""
    out_of = str(top)
    if found := _OUT_OF.fullmatch(text):
        text, out_of = found.groups()
    elif found := _OUT_OF_IN_KOREAN.fullmatch(text):
        out_of, text = found.groups()
    is_this_scale = decimal_number(_UNIT.sub("", out_of)) == top
    return decimal_number(_UNIT.sub("", text)) if is_this_scale else None
