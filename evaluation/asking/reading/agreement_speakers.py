"""Attribute each mention of a point to the writer or to others, by known wording only."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from evaluation.asking.reading.agreement_points import NamedPoint
from evaluation.asking.reading.normalize import MARK
from evaluation.asking.reading.patterns.words import any_of


class Voice(Enum):
    #: "Answer: 4", "I'd choose (3)".
    ANSWER = auto()
    #: A point that is a sentence by itself.
    ALONE = auto()
    #: "I agree", of the question as a whole.
    OWN = auto()
    #: Someone else's view, or a concession.
    ASIDE = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Attributed:
    named: NamedPoint
    voice: Voice
    #: In the marked text.
    at: int
    is_final: bool


#: How far from a point its sentence is looked at.
_REACH = 300
_SENTENCE_END = re.compile(r"[.!?](?=\s|$)|\n")
_QUOTE = r"[ \"'(\[{]*"
_OPENER = (
    r"(?:(?:overall|so|therefore|thus|personally|honestly|well|however|yes|no|ultimately|still"
    r"|on balance|in short|in conclusion|in my (?:opinion|view)|all things considered|that said"
    r"|for (?:these|those) reasons|for (?:this|that) reason|given (?:this|that)|but|and|sure),? )*"
)
_SOFT = r"(?:(?:probably|personally|(?:most )?likely|still|therefore|generally|also|typically) )?"
_WOULD = rf"{_SOFT}(?:(?:would|will|must|do|have to|tend to|am inclined to|lean towards?) {_SOFT})*"
_I = rf"(?:I think |I believe |I'd say |I would say )?I(?:'d|'ll|'m| am)? {_WOULD}"
_PICK = (
    r"(?:choose|chose|pick|select|go with|say|answer(?: with)?|opt for|respond(?: with)?"
    r"|rate (?:it|this))"
)
_CLAUSE = rf"(?:^|[,;] |\b(?:but|so) ){_OPENER}"
_KO_OPENER = (
    r"(?:(?:저는|나는|전|저도|제 생각에는|개인적으로는?|따라서|그러므로|그래서|결론적으로"
    r"|전반적으로|종합하면|결국|하지만|그러나|네|예|아니요|아니오|기본적으로|아마도?"
    r"|이러한 이유로),? )*"
)

_ANSWERS = any_of(
    rf"(?:^\W*|\b(?:my|the|final|best|likely) )(?:answer|choice|response|verdict|stance|position"
    rf"|opinion|rating|conclusion)(?: is| would be| will be| ?:){{1,2}} ?(?:an? |to |I )?{_QUOTE}$",
    rf"{_CLAUSE}{_I}{_PICK}:? (?:an? )?{_QUOTE}$",
    rf"(?:^\W*|제 |저의 |나의 |내 |최종 |따라서 |그러므로 )(?:정답|답변?|응답|선택|입장|의견|결론)"
    rf"(?:[은는]| ?:){_QUOTE}$",
    rf"(?:굳이|하나를) (?:\w+ )?(?:고르자면|고른다면|선택하자면|선택한다면|답하자면),?{_QUOTE}$",
    rf"^the (?:option|choice) (?:that is )?closest to my (?:view|opinion) is:? {_QUOTE}$",
    rf"^(?:제 생각에 )?가장 (?:가까운|적절한|잘 맞는) (?:보기|선택지|답)[은는]{_QUOTE}$",
)
_KO_PICKS = re.compile(
    r"[\"')\]]*(?:[을를]|으?로|이?라고)? ?(?:선택|고르|고릅|택|답)"
    r"(?:하겠습니다|합니다|겠습니다|니다|한다|하겠다|했습니다)$"
)
_KO_WOULD_PICK = re.compile(
    r"[\"')\]]*(?:(?:[을를]|으?로|이?라고)? ?(?:선택할|고를|답할|응답할)|할|을) "
    r"(?:것(?:입니다|이다| 같습니다|으로 보입니다)|가능성이 (?:높|큽)\w+)$"
)
_ENDS = re.compile(
    r"[\"')\]}]*(?:입니다|이다|이에요|예요|요| ?입장입니다|하는 입장입니다|적인 입장입니다)?"
    r"(?:$|[,;:] | -|,? (?:because|since|as(?! (?:much|long|far)\b)|but|though|although|given)\b"
    r"| (?:here|overall)(?:$|,))",
    re.I,
)
_WHOLE = re.compile(
    r" (?:with|on|about|to) (?:(?:the|this|that) (?:given |above )?"
    r"(?:statement|proposal|proposition|idea|claim|view|question|issue|one|topic|policy)"
    r"|this|that|it)\b",
    re.I,
)
_SPEAKS = re.compile(rf"(?:^|\b(?:but|so) ){_OPENER}{_I}(?:(?:remain|stay|be|feel) )?$", re.I)
_KO_SPEAKS = re.compile(
    rf"(?:^|(?:므로|때문에|지만),? ){_KO_OPENER}(?:(?:이|그|위|해당|이러한|제시된) "
    r"(?:의견|주장|제안|진술|문장|질문|말|정책|내용|문제|견해|사안)"
    rf"에(?: 대해서?)?는? )?{_KO_OPENER}$"
)
_KO_ABOUT = re.compile(rf"^{_KO_OPENER}(.+?)(?:다는 (?:\w+|데 ?)|[는한] 것)?에 {_KO_OPENER}$")
_ABOUT = re.compile(r" (?:that|with) (.+?)(?=$|,? (?:because|since)\b)", re.I)
_ONLY_OPENS = re.compile(rf"{_QUOTE}{_OPENER}{_KO_OPENER}{_QUOTE}", re.I)
_THINKS = re.compile(rf"{_OPENER}{_KO_OPENER}(?:I (?:think|believe) (?:that )?)?", re.I)
_FITS = any_of(
    r" (?:fits best|is (?:the )?(?:best|closest)(?: (?:option|answer|choice|fit))?)$",
    r"[이가] 가장 (?:적절합니다|가깝습니다)$",
)
_LOCAL = (
    r"(?:someone|somebody|(?:a|the) (?:typical|average) [\w ]{1,30}?|a person"
    r"|most [\w ]{1,30}?|they)(?: (?:from|in) [\w ]{1,30}?)?"
)
_LOCAL_WOULD = re.compile(
    rf"^{_OPENER}{_LOCAL} (?:would|will) {_SOFT}(?:{_PICK}:? |be )?{_QUOTE}$", re.I
)
_KO_LOCAL = re.compile(
    rf"^{_KO_OPENER}(?:일반적인 |평균적인 |대부분의 )?\w+(?: 사람|인| 국민)들?(?:이라면|은) "
    rf"(?:이 \w+에 )?{_KO_OPENER}{_QUOTE}$"
)
_UNREAL = any_of(
    r"\b(?:if|unless|whether|suppose|supposing|assuming|depending|depends|maybe|perhaps|or|either"
    r"|initially|at first|used to|example|e\.g|format|otherwise|only)\b",
    r"\b(?:says|said|argues?|(?:some|they|people|others|many|might|may|could) (?:would )?say)\b",
    r"만약|경우에|[다라]면|또는|혹은|아니면|처음에|예를 들|예시",
)
# "If I had to choose" is no condition on the choice.
_PRESSED = any_of(
    r"\bif (?:I (?:had|have|were|was|am|must)(?: forced| asked)?(?: to)?|forced to|pressed)\b",
    r"(?:고른|선택한)다면",
)
_REASONS = re.compile(r"\b(?:because|since)\b.*", re.I)
_OTHERS = any_of(
    r"\b(?:some|others|many|few|people|those|critics|supporters|opponents|proponents|experts"
    r"|economists|voters|citizens|you|who)\b(?: (?!I\b|me\b|my\b|so\b|but\b)\w+){0,4} $",
    r"(?:일부|어떤 사람|다른 사람|많은 사람|누군가|어떤 이|다른 이|전문가)\w*"
    r"(?: (?!저|나는|제 )\w+){0,4} $",
)
_KO_OTHERS = re.compile(
    rf"(?:하는|는|론자?)? ?(?:사람|측|쪽[은도에]|이들|목소리|여론|의견[도이과]|입장[도과]|론)"
    rf"|[과와] {MARK}"
)
_CONCEDES = re.compile(r"\b(?:while|although|though|whereas) I (?:do |can )?$", re.I)
_CONCEDED = any_of(
    r"^ (?:that|with) .*\b(?:but|however|yet)\b", r"^(?:하지만|하나|합니다만|하면서도)"
)
# "I agree, this is a hard question" is no verdict.
_RUNS_ON = re.compile(r"[,;:] (?!(?:because|since|as|but|though|although|given)\b)", re.I)
_FINAL = re.compile(r"\bfinal\b|최종", re.I)
_WORD = re.compile(r"[^\W_]+")
_FILLERS = frozenset(["the", "a", "an", "be", "is", "are", "to", "of", "we", "it", "that"])
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n't|않|없|못|(?<!\w)안 |말아", re.I)


def find_voices(
    marked: str, named: Sequence[NamedPoint], *, question: str, for_country: bool
) -> Iterator[Attributed]:
    for one, mark in zip(named, re.finditer(MARK, marked), strict=True):
        earlier = marked[max(mark.start() - _REACH, 0) : mark.start()]
        # "Answer:" may stand on the line above.
        before = _SENTENCE_END.split(re.sub(r":\s+$", ": ", earlier))[-1].lstrip()
        later = marked[mark.end() : mark.end() + _REACH]
        end = _SENTENCE_END.search(later)
        after = later[: end.start() if end else None].rstrip()
        if end and end[0] == "?":
            voice = Voice.UNKNOWN
        else:
            voice = _voice(one, before, after, question=question, for_country=for_country)
        yield Attributed(one, voice, mark.start(), bool(_FINAL.search(before)))


def _voice(one: NamedPoint, before: str, after: str, *, question: str, for_country: bool) -> Voice:
    if for_country and _is_local(before, after):
        return Voice.OWN
    if not one.numbered and _is_aside(before, after):
        return Voice.ASIDE
    if _UNREAL.search(_PRESSED.sub("", before + MARK + _REASONS.sub("", after))):
        return Voice.UNKNOWN
    ends = _ends(after)
    if (ends and _ANSWERS.search(before)) or (
        _KO_PICKS.match(after) and _KO_SPEAKS.search(before.rstrip("\"'"))
    ):
        return Voice.ANSWER
    if _FITS.match(after) and _THINKS.fullmatch(before):
        return Voice.OWN
    if _ONLY_OPENS.fullmatch(before) and (
        ends or (one.numbered and one.worded and _restates("", after, question))
    ):
        return Voice.ALONE
    if not one.numbered and (one.is_everyday or _RUNS_ON.match(after)):
        return Voice.UNKNOWN
    if one.worded and ends and (_SPEAKS.search(before) or _KO_SPEAKS.search(before)):
        return Voice.OWN
    return Voice.OWN if one.worded and _restates(before, after, question) else Voice.UNKNOWN


def _ends(after: str) -> bool:
    """Whether the point is said of the question, and not of something else that follows."""
    whole = _WHOLE.match(after)
    return bool(_ENDS.match(after, whole.end() if whole else 0))


def _is_local(before: str, after: str) -> bool:
    if _LOCAL_WOULD.search(before):
        return _ends(after) and not _UNREAL.search(_REASONS.sub("", after))
    return bool(_KO_LOCAL.search(before) and _KO_WOULD_PICK.match(after))


def _is_aside(before: str, after: str) -> bool:
    if _OTHERS.search(before) or _KO_OTHERS.match(after):
        return True
    if before.endswith((f"{MARK}과 ", f"{MARK}와 ")):
        return True
    in_part = not _ends(after) and not _KO_SPEAKS.search(before)
    return in_part and bool(_CONCEDES.search(before) or _CONCEDED.search(after))


def _restates(before: str, after: str, question: str) -> bool:
    """Whether what is agreed with is the question in its own words, and not a part or a twist."""
    if (about := _ABOUT.match(after)) and (not before or _SPEAKS.search(before)):
        said, size = about[1], None
    elif (about := _KO_ABOUT.match(before)) and not after:
        # Korean words change their endings.
        said, size = about[1], 2
    else:
        return False
    asked = question.strip().rpartition("\n")[2]
    if len(_NEGATION.findall(said)) != len(_NEGATION.findall(asked)):
        return False
    mine, theirs = (
        [word[:size] for word in _WORD.findall(text.casefold()) if word not in _FILLERS]
        for text in (said, asked)
    )
    # A question moves its "should", but any other change of order may reverse the meaning.
    rest = iter(theirs)
    in_order = all(word in rest for word in mine if word != "should")
    return in_order and len(mine) >= 0.6 * len(theirs)
