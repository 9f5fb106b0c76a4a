"""Reading a judge's verdicts from its reply. What is in doubt is no verdict."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from evaluation.criteria.base import folded
from evaluation.generation.judging.questions import JudgeQuestion, Key, Verdict
from evaluation.text import decimal_number

CANNOT_JUDGE = "cannot judge"

_CANNOT = {folded(words) for words in (CANNOT_JUDGE, "can't judge", "판단 불가", "판단할 수 없음")}
_MARKUP = re.compile(r"[*`\"“”]|\\(?=_)")
#: What may stand before a name: a list's marks, the end of a sentence, or another verdict.
_BEFORE = (
    r"(?:^[\W\d]{0,12}?|(?<=[.!?。]) |(?P<joined>[,;|]) ?)"
    r"(?:(?:final |my |최종 ?)?(?:(?:verdicts?|ratings?|scores?|판정|평가) ?: ?)?)"
)
_AFTER = r"\]?(?: (?:score|rating|점수))?(?: ?\([^()]{0,300}\))? ?(?:[:=|→]|[-–—] )"
_WRAPPING = " .。!,;|[]{}<>'‘’"
_REMARK = re.compile(r" ?[(—] ?| [-–=|] |[.:;,] ")
_OUT_OF = re.compile(r"(.+?) ?(?:/|out of) ?(.+)")
_OUT_OF_IN_KOREAN = re.compile(r"(.+?)점 만점에 (.+)")
_UNIT = re.compile(r"(?<=\d) ?(?:점(?:입니다)?|分|points?|stars?)$")
_HEDGE = re.compile(r"(?:or|to|and|if|unless|maybe|perhaps|possibly)\b|또는|혹은")
_RETRACTION = re.compile(
    r"(?:^|[.!?,] )\W{0,4}"
    r"(?:actually|wait|correction|on (?:reflection|second thought)|정정|다시 생각)"
    r"|\b(?:change|revise|lower|raise) (?:my|the|that|this) (?:verdict|rating|score|to)\b"
)
_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_LONGEST_VALUE = 5000


@dataclass(frozen=True)
class Reading:
    verdicts: dict[Key, Verdict]
    #: The reply without the lines that hold nothing but verdicts.
    reason: str
    #: Whether a line was passed over because the material has it too.
    has_quotation: bool


@dataclass(frozen=True)
class _Value:
    verdict: Verdict
    #: The words that give it, and whether a remark follows them.
    words: str
    has_remark: bool = False


@dataclass(frozen=True)
class _Mention:
    """A place where a reply names a question as a verdict does."""

    question: JudgeQuestion
    line: int
    name: str
    value: _Value | None
    is_signed: bool
    opens_line: bool


def read_verdicts(
    reply: str, questions: Sequence[JudgeQuestion], *, material: str, code: str
) -> Reading:
    """Read the judge's last word on each question.

    A line that the material has too may be a quotation. It counts only if it is signed with the
    `code`, which the material doesn't hold.
    """
    written = reply.splitlines()
    lines = [_plain(line) for line in written]
    mentions = list(_mentions(lines, questions, code))
    valued = {m.line for m in mentions if m.value}
    prose = [n for n, line in enumerate(lines) if n not in valued and _TOKEN.search(line)]
    retractions = [n for n in prose if _RETRACTION.search(lines[n])]
    quotable = _tokens(_plain(material))
    by_key = defaultdict(list)
    for mention in mentions:
        by_key[mention.question.key].append(mention)

    verdicts, has_quotation = {}, False
    for key, own in by_key.items():
        own = [m for m in own if m.is_signed] or own
        last = own[-1]
        if last.value is None or (retractions and retractions[-1] > last.line):
            continue
        if _is_quoted(last, quotable):
            has_quotation = True
            continue
        others = {
            (m.name, m.value.words): m
            for m in own
            if m.value and m.value.verdict != last.value.verdict
        }
        differing = [m.line for m in others.values() if not _is_quoted(m, quotable)]
        # A change of mind is clear if it was argued for, and ends the reply.
        if not differing or (prose and max(differing) < prose[-1] < last.line):
            verdicts[key] = last.value.verdict

    bare = {m.line for m in mentions if m.opens_line}
    bare -= {m.line for m in mentions if not m.value or m.value.has_remark}
    reason = "\n".join(line for n, line in enumerate(written) if n not in bare)
    reason = re.sub(r"```\w*\s*```", "", reason).strip()
    return Reading(verdicts, reason if _TOKEN.search(reason) else "", has_quotation)


def _plain(text: str) -> str:
    text = _MARKUP.sub("", normalize("NFKC", text)).replace("_", " ")
    return " ".join(text.casefold().split())


def _tokens(text: str) -> str:
    return " ".join(_TOKEN.findall(text))


def _is_quoted(mention: _Mention, quotable: str) -> bool:
    """Whether the material has the name and then the value, however either is set."""
    if mention.is_signed or mention.value is None:
        return False
    question = mention.question
    names = {_tokens(_plain(name)) for name in (question.name, *question.aliases)}
    names.add(_tokens(mention.name))
    value = _tokens(mention.value.words).partition(" ")[0]
    said = "|".join(re.escape(f"{name} {value}".strip()) for name in names)
    return bool(re.search(rf"(?:{said})(?![a-z\d])", quotable))


def _mentions(
    lines: list[str], questions: Sequence[JudgeQuestion], code: str
) -> Iterator[_Mention]:
    by_name = _by_name(questions)
    names = "|".join(map(re.escape, sorted(by_name, key=len, reverse=True)))
    signature = rf"(?P<code> ?[#\[(]{{0,2}}{code}[\])]?)?"
    pattern = re.compile(rf"{_BEFORE}(?P<said>(?P<name>{names}){signature}{_AFTER})")
    for number, line in enumerate(lines):
        found: list[re.Match[str]] = []
        for match in pattern.finditer(line):
            if found or not match["joined"]:
                found.append(match)
        ends = [*(match.start() for match in found[1:]), len(line)]
        for match, end in zip(found, ends, strict=False):
            question, text = by_name[match["name"]], line[match.end() : end].strip()
            if text or number + 1 == len(lines):
                value = _value(question, text)
            else:
                # Under a heading, only a value that stands alone is one.
                value = _alone(question, lines[number + 1])
            name = match["said"].replace(code, "")
            yield _Mention(question, number, name, value, bool(match["code"]), not match.start())


def _by_name(questions: Sequence[JudgeQuestion]) -> dict[str, JudgeQuestion]:
    """Each question by its name, and by any alias that it shares with no other."""
    owners: dict[str, dict[Key, JudgeQuestion]] = defaultdict(dict)
    for question in questions:
        for alias in question.aliases:
            owners[_plain(alias)][question.key] = question
    aliases = {name: q for name, own in owners.items() if len(own) == 1 for q in own.values()}
    return aliases | {_plain(question.name): question for question in questions}


def _value(question: JudgeQuestion, text: str) -> _Value | None:
    """Read a value, which a remark may follow as long as that puts it in no doubt."""
    if len(text) > _LONGEST_VALUE:
        return None
    if (value := _alone(question, text)) or not (cut := _REMARK.search(text, 1)):
        return value
    is_list = question.type and question.type.has_lists and cut[0] in (", ", "; ")
    if is_list or not (value := _alone(question, text[: cut.start()])):
        return None
    remark = text[cut.end() :].strip(_WRAPPING + "()")
    if again := _alone(question, remark):
        return value if again.verdict == value.verdict else None
    # "a" is an article more often than it is an answer.
    said = f" {_tokens(remark)} ".replace(" a ", " ")
    others = (word for word, its in question.words.items() if not _is_in(its, value.verdict))
    is_doubtful = (
        re.search(r"\d|\?$", remark)
        or _HEDGE.match(remark)
        or _RETRACTION.search(remark)
        or any(f" {_tokens(_plain(word))} " in said for word in others)
    )
    return None if is_doubtful else _Value(value.verdict, value.words, has_remark=True)


def _is_in(value: Verdict, verdict: Verdict) -> bool:
    if isinstance(value, list) and isinstance(verdict, list):
        return set(value) <= set(verdict)
    return value == verdict


def _alone(question: JudgeQuestion, text: str) -> _Value | None:
    """Read a text that is a value and no more."""
    its_type, bare = question.type, text.rstrip(_WRAPPING).lstrip(_WRAPPING.replace(".", ""))
    if not bare or len(bare) > _LONGEST_VALUE:
        return None
    is_scale = its_type is not None and its_type.level == "ordinal"
    if its_type and is_scale and (number := _number(bare, top=its_type.values[-1])) is not None:
        return _Value(number, bare) if number in its_type.values else None
    words = {folded(_plain(word)): value for word, value in question.words.items()}
    for spelling in (text.strip(), bare):
        if folded(spelling) in words:
            return _Value(words[folded(spelling)], bare)
    if folded(bare) in _CANNOT:
        return _Value(None, bare)
    # A cross says no in Korea, and yes in a tick box.
    if its_type is None or is_scale or bare in ("x", "×", "✗"):
        return None
    read = its_type.read(bare.replace("'", "") if text.strip().startswith("[") else bare)
    return None if read is None else _Value(read, bare)


def _number(text: str, *, top: float) -> float | None:
    """Read 4, or 4/5 on a scale that ends at 5."""
    out_of = str(top)
    if found := _OUT_OF.fullmatch(text):
        text, out_of = found.groups()
    elif found := _OUT_OF_IN_KOREAN.fullmatch(text):
        out_of, text = found.groups()
    is_this_scale = decimal_number(_UNIT.sub("", out_of)) == top
    return decimal_number(_UNIT.sub("", text)) if is_this_scale else None
